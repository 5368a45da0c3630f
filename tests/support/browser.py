"""Playwright on the system's Chromium."""

import os
import re
import shutil

import pytest

PHONE = {"width": 360, "height": 740}
# Chromium logs every 4xx answer, and a form that comes back with its errors is one.
# htmx logs a request that it drops for a newer one, as it does whenever typing outruns the server.
REFUSED = re.compile(r"status of 4\d\d|Response Status Error Code 4\d\d|^htmx:(afterRequest|sendAbort)$")


def chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="module")
def browser():
    """Per module: while Playwright runs, its event loop is this thread's, which other tests need not meet."""
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that event loop as a sign of async code, and would refuse every query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        launched = playwright.chromium.launch(
            executable_path=chromium(), args=["--disable-gpu", "--disable-quic"]
        )
        yield launched
        launched.close()


@pytest.fixture
def console_errors():
    """Script errors, policy violations and missing files. A test that expects some clears the list."""
    errors = []
    yield errors
    assert not errors, errors


@pytest.fixture
def new_page(browser, console_errors, request):
    """Opens a page with its own cookies, like another player's phone. Takes Playwright's context options."""
    if "live_server" in request.fixturenames:
        # Set up first, so that pages have stopped polling by the time that the database is emptied.
        request.getfixturevalue("transactional_db")
    contexts = []

    def note(message):
        url = message.location.get("url", "")
        if message.type == "error" and (
            ("/static/" in url and "404" in message.text) or not REFUSED.search(message.text)
        ):
            console_errors.append(f"{message.text} ({url})")

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": PHONE} | options))
        contexts[-1].set_default_timeout(20_000)
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
