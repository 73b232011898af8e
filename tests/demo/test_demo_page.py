"""The page as a visitor uses it."""

import base64
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

FAILED_BUILD = (
    "cc -c a.c\na.c:4:9: error: 'größe' undeclared\nmake: *** [Makefile:3: a.o] Error 1\n"
)
DROP = """([content, size]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(content), (char) => char.charCodeAt(0));
    dataTransfer.items.add(new File([bytes, new Uint8Array(size)], "build.log"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def drop(page, content, padding_bytes=0):
    page.evaluate(DROP, [base64.b64encode(content).decode(), padding_bytes])


def assert_shows(page, result):
    expect(page.locator("#verdict")).to_have_attribute("aria-busy", "false")
    assert page.inner_text("#label") == result["label"]
    assert page.inner_text("#reason") == result["reason"]
    percents = [float(text.rstrip("%")) for text in page.locator(".percent").all_inner_texts()]
    assert percents == pytest.approx([100 * p for p in result["probabilities"].values()], abs=0.1)
    marked = page.locator(".line:has(mark)").evaluate_all("ls => ls.map(l => +l.dataset.number)")
    assert marked == sorted(line["line"] for line in result["evidence"])


def test_it_opens_on_an_example_and_each_gets_its_label(page, predict):
    examples = page.evaluate("import('./examples.js').then((module) => module.EXAMPLES)")
    assert page.input_value("#log") == examples[0]["log"]
    labels = {}
    for example in examples:
        page.get_by_role("button", name=example["title"]).click()
        assert_shows(page, predict(example["command"], example["exit_code"], example["log"]))
        labels[example["title"]] = page.inner_text("#label")
    assert labels == {example["title"]: example["label"] for example in examples}


def test_it_answers_as_you_type(page, predict):
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#label")).to_be_empty()
    page.keyboard.type("sh: 1: mkae: not found")
    assert_shows(page, predict(None, None, "sh: 1: mkae: not found"))
    page.get_by_label("Command").fill("mkae all")
    page.get_by_label("Exit status").fill("127")
    assert_shows(page, predict("mkae all", 127, "sh: 1: mkae: not found"))


def test_a_bad_exit_status_gets_a_message_and_no_verdict(page):
    page.fill("#exit-code", "1.5")
    expect(page.locator("#meaning")).to_contain_text("whole number")
    expect(page.locator("#label")).to_be_empty()


def test_it_works_by_keyboard(page):
    reached = []
    for _ in range(page.locator("button, textarea, input:visible").count()):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.id"))
    assert reached[-5:] == ["command", "exit-code", "log", "open", "clear"]
    second = page.locator("#examples button").nth(1)
    second.press("Enter")
    expect(second).to_have_attribute("aria-pressed", "true")


def test_log_text_stays_text(page):
    markup = "error: <img src=x onerror=alert(1)> <b>failed</b> &amp;"
    page.fill("#log", markup)
    expect(page.locator("#lines")).to_have_text(markup)
    assert page.locator("main img, main b").count() == 0


def test_dropped_files_are_read_as_python_reads_them(page, predict):
    text = FAILED_BUILD.replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "latin-1"):
        content = f"{encoding} 1%\r{encoding} 100%\r\n{text}".encode(encoding)
        drop(page, content)
        expect(page.locator(".line").first).to_have_text(f"{encoding} 100%")
        assert_shows(page, predict(stdout=content))
        assert page.input_value("#log").startswith(f"{encoding} 1%")


def test_a_long_file_is_folded_around_its_evidence(page, predict, tmp_path):
    content = (b"cc -O2 -c src/unit.c " * 10 + b"\n") * 30_000 + FAILED_BUILD.encode()
    (tmp_path / "long.log").write_bytes(content)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files(tmp_path / "long.log")
    expect(page.locator("#source")).to_contain_text("too long to edit")
    assert_shows(page, predict(stdout=content))
    assert page.locator(".line").count() < 60
    assert page.locator(".line").last.get_attribute("data-number") == "30003"


def test_a_long_paste_is_judged_whole_but_kept_out_of_the_field(page, predict):
    text = "cc -O2 -c src/unit.c\n" * 15_000 + FAILED_BUILD
    page.locator("#log").evaluate(PASTE, text)
    expect(page.locator("#source")).to_contain_text("too long to edit")
    assert_shows(page, predict(stdout=text))
    assert len(page.input_value("#log")) < 10_000


def test_a_file_past_the_stated_size_gets_a_message(page):
    expect(page.locator("#source")).to_contain_text("32 MiB")
    drop(page, b"x", 32 << 20)
    expect(page.get_by_role("alert")).to_contain_text("build.log is over the limit of 32 MiB")


def test_it_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.fill("#log", "error: " + "x" * 500)
    expect(page.locator("#lines")).to_contain_text("xxx")
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_an_export_works_in_a_folder_of_a_plain_host(page, shell):
    assert shell.run("verdict", "demo", "--export", "www/demo").returncode == 0
    verdict = page.inner_text("#verdict")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=shell.folder / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{host.server_port}/demo/")
            expect(page.locator("#verdict")).to_have_text(verdict, use_inner_text=True)
            weights = shell.folder / "www/demo/verdict-q8.bin"
            weights.unlink()
            # Routing turns the browser's cache off.
            page.context.route("**/*", lambda route: route.continue_())
            page.reload()
            expect(page.locator("#meaning")).to_contain_text("cannot read verdict-q8.bin")
        finally:
            host.shutdown()
