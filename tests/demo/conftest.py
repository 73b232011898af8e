import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

VERDICT = Path(sys.executable).with_name("verdict")
PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def site():
    """The URL of a running `verdict demo`."""
    with subprocess.Popen([VERDICT, "demo"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.kill()


# Not for the whole session: Playwright's event loop would run on under other folders' tests.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, timeout=PATIENCE_MS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, site):
    """The opened demo. A script error or a request to anywhere else fails the test."""
    context = browser.new_context()
    context.set_default_timeout(PATIENCE_MS)
    requests, errors = [], []
    context.on("request", lambda request: requests.append((request.method, request.url)))
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error.message))
    page.goto(site)
    page.wait_for_selector("#verdict[aria-busy=false]")
    yield page
    context.close()
    assert not errors
    for method, url in requests:
        assert method == "GET" and re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w/.-]*", url)
