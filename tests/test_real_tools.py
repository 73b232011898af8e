"""The verdicts that the README promises, with the real tools."""

import socket

import pytest

ERROR_PAGE = "<html><head><title>500 Internal Server Error</title></head><body></body></html>"


@pytest.mark.parametrize(
    ("outcome", "command", "status", "reason"),
    [
        ("passing", "pytest", 0, "completed"),
        ("passing", "pytest -v -s -o log_cli=true", 0, "completed"),
        ("failing", "pytest", 1, "tests_failed"),
        ("missing import", "pytest", 2, "missing_dependency"),
        ("empty", "pytest", 3, "no_tests"),
        ("skipped", "pytest", 3, "skipped"),
    ],
)
def test_pytest(shell, suite, outcome, command, status, reason):
    suite(outcome)
    assert shell.vrun("--json-file", "r.json", *command.split()).returncode == status
    assert shell.valid_result((shell.folder / "r.json").read_text())["reason"] == reason


@pytest.mark.parametrize(("outcome", "status"), [("failing", 1), ("passing", 0)])
def test_pytest_behind_tail(shell, suite, outcome, status):
    suite(outcome)
    result = shell.judged("sh", "-c", "pytest | tail -5")
    assert (result["exit_code"], result["status"]) == (0, status)


def test_missing_command_is_blocked(shell):
    result = shell.judged("no-such-tool")
    assert (result["status"], result["reason"]) == (2, "missing_command")
    assert (result["decided_by"], result["exit_code"]) == ("process", 127)


@pytest.mark.needs("cargo")
@pytest.mark.parametrize(("source", "status"), [("", 3), ("#[test]\nfn adds() {}\n", 0)])
def test_cargo_test(shell, source, status):
    if shell.run("cargo", "--version").returncode:
        pytest.skip("cargo has no toolchain")
    shell.write("Cargo.toml", '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n')
    shell.write("src/lib.rs", source)
    assert shell.vrun("cargo", "test", CARGO_NET_OFFLINE="true").returncode == status


@pytest.mark.needs("curl")
@pytest.mark.parametrize(
    ("answer", "status", "retryable"),
    [
        ((200, '{"status": "ok", "errors": []}'), 0, False),
        ((500, ERROR_PAGE), 1, False),
        ((429, '{"message": "Too Many Requests"}'), 2, True),
    ],
)
def test_curl(shell, serve, answer, status, retryable):
    result = shell.judged("curl", "-s", serve(answer))
    assert (result["status"], result["retryable"]) == (status, retryable)


@pytest.mark.needs("curl")
def test_silent_curl_to_a_closed_port(shell):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = shell.judged("curl", "-s", f"http://127.0.0.1:{unused.getsockname()[1]}/")
    assert (result["status"], result["retryable"]) == (2, True)


def test_true(shell):
    assert shell.vrun("true").returncode == 0


def test_cat_of_a_log_full_of_errors(shell):
    errors = "ERROR connection refused\nTraceback (most recent call last):\nFATAL: out of memory\n"
    shell.write("app.log", errors * 20)
    assert shell.vrun("cat", "app.log").returncode == 0


@pytest.mark.needs("gcc")
def test_gcc_with_warnings(shell):
    shell.write("a.c", "int main(void) { int error; return 0; }\n")
    done = shell.vrun("gcc", "-Wall", "-c", "a.c")
    assert "warning" in done.stderr
    assert done.returncode == 0


@pytest.mark.needs("make")
def test_make_stops_when_every_test_is_skipped(shell, suite):
    suite("skipped")
    shell.write("Makefile", "release:\n\tvrun pytest\n\ttouch released\n")
    assert shell.run("make").returncode == 2
    assert not (shell.folder / "released").exists()


@pytest.mark.parametrize("outcome", ["passing", "failing", "missing import", "skipped"])
def test_retry_runs_exactly_when_the_label_is_not_success(shell, suite, outcome):
    suite(outcome)
    shell.sh("retry() { echo again >>retried; }; for i in 1; do vrun pytest tests/ || retry; done")
    assert (shell.folder / "retried").exists() == (outcome != "passing")


@pytest.mark.needs("make", "gcc")
def test_evidence_names_the_cause_before_the_wrap_up(shell):
    shell.write("a.c", "int main(void) { return count; }\n")
    shell.write("Makefile", "a: a.c\n\tgcc -o a a.c\n")
    first, *others = shell.judged("make")["evidence"]
    assert "undeclared" in first["text"]
    assert any("Error 1" in line["text"] for line in others)
