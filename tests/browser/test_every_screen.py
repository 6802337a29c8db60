"""Set SCREENSHOTS to a folder to keep a picture of each screen."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from . import screens

SIZES = [(1024, 768), (768, 1024), (390, 844)]
LANGUAGES = ["en", "km", "zh-CN"]
AXE_OPTIONS = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
SCROLLS_SIDEWAYS = """[document.documentElement, document.getElementById("dialog")]
    .some((box) => box && box.scrollWidth > box.clientWidth)"""
IS_STILL = "() => !document.querySelector('.htmx-request, .htmx-swapping, .htmx-settling')"


def watch_for_faults(page, faults):
    def on_console(message):
        # The pairing and not-found pages rightly come with an error status, which Chromium logs.
        is_the_page = message.location["url"] == page.url and "status of 40" in message.text
        if message.type == "error" and not is_the_page:
            faults.append(f"{page.url}: {message.text}")

    def on_request(request):
        if not request.url.startswith("http://table.test:"):
            faults.append(f"{page.url} asked for {request.url}")

    page.on("console", on_console)
    page.on("request", on_request)


def visit(page, address, taps):
    page.goto(address)
    for selector in taps:
        # Not a pointer's click, which would have to wait out the double-tap guard.
        page.locator(selector).first.dispatch_event("click")
        page.wait_for_function(IS_STILL)
    page.wait_for_load_state()
    page.wait_for_function(IS_STILL)


def faults_on(page, name, size):
    if folder := os.environ.get("SCREENSHOTS"):
        language = page.locator("html").get_attribute("lang")
        path = Path(folder) / f"{name}.{language}.{size[0]}.png"
        page.screenshot(path=path, full_page=not page.locator("dialog[open]").count())
    for violation in Axe().run(page, options=AXE_OPTIONS).response["violations"]:
        yield f"{name}: {violation['id']} at {[node['target'] for node in violation['nodes']][:3]}"
    if page.evaluate(SCROLLS_SIDEWAYS):
        yield f"{name} scrolls sideways"
    on_a_tablet = size[0] > 700 and name.startswith("table")
    if on_a_tablet and page.evaluate("document.documentElement.scrollHeight") > size[1]:
        yield f"{name} does not fit the screen"


@pytest.mark.parametrize("size", SIZES, ids=lambda size: str(size[0]))
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_is_accessible_fits_and_keeps_to_itself(open_page, language, size):
    faults = []
    scorekeeper, stranger = open_page(size, language), open_page(size, language, paired=False)
    watch_for_faults(scorekeeper, faults)
    watch_for_faults(stranger, faults)
    for page, listing in (
        (scorekeeper, screens.empty_screens),
        (scorekeeper, screens.full_screens),
        (stranger, screens.stranger_screens),
    ):
        for name, address, *taps in listing():
            visit(page, address, taps)
            faults += faults_on(page, name, size)
    assert not faults, "\n".join(faults)
