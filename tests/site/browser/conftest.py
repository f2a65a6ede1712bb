import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.browser.steps import PHONE

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed (no chromium on PATH)")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes Playwright's event loop for asynchronous code, and would refuse queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own, and fails the test on any script error."""
    contexts, errors = [], []

    def note_blocked(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_navigation_timeout(120_000)  # the site may still be starting
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", note_blocked)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def phone(new_page):
    return new_page(**PHONE)


@pytest.fixture
def manager_page(new_page, live_server, manager_client):
    """A logged-in page of a server in this process, which starts much faster than `site`."""
    page = new_page(base_url=live_server.url)
    session = manager_client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    return page
