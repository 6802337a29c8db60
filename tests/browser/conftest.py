"""Chromium against a live server, at a plain-http origin as on a home network."""

import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from bitledger.access import devices

HOST = "table.test"
#: The first has no windows to draw, and is much the quickest.
COMMANDS = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
]
PLACES = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
#: The address bar's pop-ups take a second of each test. This list replaces Playwright's own.
FEATURES_OFF = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "MediaRouter"),
    *("OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch", "AimEnabled"),
]
FLAGS = [
    f"--disable-features={','.join(FEATURES_OFF)}",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP *.* ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--in-process-gpu",
]
NO_BROWSER = (
    "No Chromium or Chrome was found, so the browser tests cannot run. Install either "
    "(on Debian: apt install chromium-headless-shell), or run: "
    ".venv/bin/playwright install chromium"
)
REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) => {
  reportError(new Error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
});
"""

expect.set_options(timeout=15_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="package")
def chromium():
    """Playwright's launcher, and the options that it needs here."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        candidates = [*COMMANDS, *PLACES, playwright.chromium.executable_path]
        found = next(filter(None, map(shutil.which, candidates)), None)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield playwright.chromium, {"executable_path": found, "args": FLAGS}


@pytest.fixture(scope="package")
def browser(chromium):
    launcher, options = chromium
    launched = launcher.launch(**options)
    yield launched
    launched.close()


@pytest.fixture
def open_page(browser, live_server, transactional_db):
    """Opens a page as a new device. Other options go to Playwright's `new_context`."""
    origin = f"http://{HOST}:{live_server.thread.port}"
    contexts, errors = [], []

    def open_page(size=(1024, 768), language="en", paired=True, secret="", **options):
        viewport = {"width": size[0], "height": size[1]}
        context = browser.new_context(
            base_url=origin, viewport=viewport, locale=language, **options
        )
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("weberror", lambda event: errors.append(event.error))
        if paired:
            _, secret = devices.admit()
        if secret:
            context.add_cookies(
                [{"name": settings.DEVICE_COOKIE_NAME, "value": secret, "url": origin}]
            )
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
