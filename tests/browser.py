"""Headless Chromium for the tests of pages that open from disk.

A test module imports the fixtures `browser` and `page`, and opens its own page with `page.goto(path.as_uri())`.
"""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
OFFLINE_SCHEMES = ("file:", "data:", "blob:")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """One for a module, not the session: while Playwright runs, no other code can start an event loop."""
    if not CHROMIUM:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=CHROMIUM)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A blank page with its own storage. A console message, an error, a dialog or use of the network fails the test.

    They are gathered in `page.problems`, from which a test removes any that it provoked.
    """
    context = browser.new_context(viewport=DESKTOP)
    opened = context.new_page()
    opened.problems = problems = []

    def note_request(request):
        if not request.url.startswith(OFFLINE_SCHEMES):
            problems.append(request.url)

    def note_dialog(dialog):
        problems.append(dialog.message)
        dialog.dismiss()

    opened.on("console", lambda message: problems.append(message.text))
    opened.on("pageerror", lambda error: problems.append(error.stack or error.message))
    opened.on("dialog", note_dialog)
    opened.on("request", note_request)
    yield opened
    context.close()
    assert problems == []


def serious_violations(page):
    """What axe-core finds serious or critical in the page as it is now: each rule's id, with the elements' HTML."""
    # To preload, axe would fetch the page's styles, which a page on disk may not do.
    violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    serious = (violation for violation in violations if violation["impact"] in ("serious", "critical"))
    return {violation["id"]: [node["html"] for node in violation["nodes"]] for violation in serious}


def scrolls_sideways(page):
    """Whether the page is wider than its window."""
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
