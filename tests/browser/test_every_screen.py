"""Set SCREENS to choose screens by name, such as "history,correct-*".

Set SCREENSHOTS to a folder to keep a picture of each screen.
"""

import os
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.models import Player
from scoring.play.services import steps
from tests import factories

from . import screens

pytestmark = pytest.mark.sweep


class Look(NamedTuple):
    theme: str
    audited_width: int
    widths_with_larger_text: tuple[int, ...]


SIZES = [(1024, 768), (768, 1024), (390, 844), (320, 640)]
LANGUAGES = ["en", "km", "zh-CN"]
#: Each language takes a share of the themes, of the text sizes and of axe, which is slow.
#: The fit is checked at every size in all three.
LOOKS = {
    "en": Look("light", 1024, (768, 320)),
    "zh-hans": Look("light", 768, (1024, 390)),
    "km": Look("dark", 390, (1024, 320)),
}
SET_TEXT_SIZE = """(isLarger) => {
  document.documentElement.classList.toggle("large-text", isLarger);
  return new Promise(requestAnimationFrame);
}"""
SCROLLS_SIDEWAYS = """[document.documentElement, document.getElementById("dialog")]
    .some((box) => box && box.scrollWidth > box.clientWidth)"""
FIND_FAULTS = """async () => {
  // A sticky foot covers a field only until the page is scrolled.
  if (document.querySelector("main .sticky-foot")) scrollTo(0, document.body.scrollHeight);
  document.querySelector("dialog[open]")?.scrollTo(0, 100000);
  const { violations } = await axe.run({
    resultTypes: ["violations"], preload: false, rules: { "target-size": { enabled: true } },
  });
  return violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
}"""
#: A form is outdated, and its preview faded, from an edit until the answer to it.
BUSY = ".htmx-request, .htmx-swapping, .htmx-settling, [aria-busy=true], .outdated"
IS_STILL = f"() => !document.querySelector('{BUSY}')"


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


def is_chosen(name):
    return any(fnmatch(name, one) for one in (os.environ.get("SCREENS") or "*").split(","))


def visit(page, address, taps):
    page.goto(address)
    for selector in taps:
        # A tap would abort a preview that is still loading, which htmx logs as an error.
        page.wait_for_function(IS_STILL)
        # Not a pointer's click, which would have to wait out the double-tap guard.
        page.locator(selector).first.dispatch_event("click")
    page.wait_for_function(IS_STILL)
    page.wait_for_load_state()
    page.wait_for_function(IS_STILL)


def faults_on(page, name):
    page.evaluate(AXE_SCRIPT)
    # Buttons are faded for a moment after what they mean has changed.
    expect(page.locator("[data-held]")).to_have_count(0)
    language = page.locator("html").get_attribute("lang")
    look, names = LOOKS[language], list(Player.current().values_list("name", flat=True))
    page.emulate_media(color_scheme=look.theme)
    for width, height in SIZES:
        is_larger = width in look.widths_with_larger_text
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(SET_TEXT_SIZE, is_larger)
        where = f"{name} at {width}{' with larger text' * is_larger}"
        if folder := os.environ.get("SCREENSHOTS"):
            path = Path(folder) / f"{name}.{language}.{width}.png"
            page.screenshot(path=path, full_page=not page.locator("dialog[open]").count())
        yield from (f"{where}: {fault}" for fault in page.evaluate(screens.FIND_MISFITS, names))
        if width == look.audited_width:
            yield from (f"{where}: {fault}" for fault in page.evaluate(FIND_FAULTS))
        if page.evaluate(SCROLLS_SIDEWAYS):
            yield f"{where}: scrolls sideways"
        is_table_on_tablet = width > 700 and name.startswith("table")
        if is_table_on_tablet and page.evaluate("document.documentElement.scrollHeight") > height:
            yield f"{where} does not fit the screen"
    # What 200% zoom leaves of a tablet.
    page.set_viewport_size({"width": 512, "height": 384})
    page.evaluate(SET_TEXT_SIZE, False)
    if page.evaluate(SCROLLS_SIDEWAYS):
        yield f"{name} at 512: scrolls sideways"


@pytest.mark.parametrize("half", [0, 1])  # Shorter tests share the cores out better.
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_is_accessible_fits_and_keeps_to_itself(open_page, language, half):
    faults = []
    listings = [(None, screens.empty_screens), (None, screens.full_screens)]
    pages = {None: open_page(language=language)}
    for secret in screens.OTHER_VISITORS:
        pages[secret] = open_page(language=language, paired=False, secret=secret)
    for page in pages.values():
        watch_for_faults(page, faults)
    for secret, listing in [*listings, *screens.OTHER_VISITORS.items()]:
        page = pages[secret]
        for name, address, *taps in [one for one in listing() if is_chosen(one[0])][half::2]:
            visit(page, address, taps)
            faults += faults_on(page, name)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_screens_of_a_new_circle_are_accessible_and_fit(open_page, circles, language):
    page, faults = open_page(language=language, paired=False), []
    watch_for_faults(page, faults)

    def start(invitation):
        page.locator("#id_name").fill(" ".join(screens.LONG_NAMES[:2]))
        page.keyboard.press("Enter")
        page.wait_for_url("**/#new")
        return f"{page.url.partition('#')[0]}new/?started"

    for name, address, *taps in screens.circle_screens(start):
        visit(page, address, taps)
        faults += faults_on(page, name) if is_chosen(name) else ()
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_screens_of_a_device_out_of_reach_are_accessible_and_fit(open_page, language):
    session, page = factories.start(screens.LONG_NAMES), open_page(language=language)
    factories.win(session, screens.LONG_NAMES[0], 3)
    factories.switch(session, factories.terms(stake=1000))
    faults = []

    def look_at(name, *taps):
        for selector in taps:
            expect(page.locator("[data-held]")).to_have_count(0)
            page.locator(selector).first.dispatch_event("click")
        faults.extend(faults_on(page, name) if is_chosen(name) else ())

    steps.run_out(write=Write(), session_id=session.pk)
    visit(page, f"/sessions/{session.pk}/table/", [])
    look_at("question", "#ran-out")
    page.route("**/sync/1/**", lambda route: route.abort())
    look_at("table-unsent", "#same-entry", "#seat-2", ".key[value='5']")
    look_at("settle-out-of-reach", "#end", "#pay-1")
    look_at("transfer-out-of-reach", "#transfer-0")
    look_at("send-out-of-reach", "#dialog [data-close]", "#share", "#dialog:has(#save-picture) h2")
    look_at("home-unsent", "#dialog [data-close]", "#back")
    look_at("hand-over", "#hand-over-taps")
    factories.win(session, screens.LONG_NAMES[2], 8)
    page.unroute("**/sync/1/**")
    look_at("clash", "#dialog [data-close]", ".clash")
    look_at("clash-answered", "#all-both", ".clash:has(#decide:enabled)")
    assert not faults, "\n".join(faults)
