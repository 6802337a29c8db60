"""The table in Chromium: what it weighs, and how soon a tap shows."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests import processes
from tests.stress.table import Table as PostedTable
from tests.stress.tablet import Tablet

from .client import Table
from .report import Figure, ratio
from .timings import QUEUED
from .worker import ask

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chromium-headless-shell")
FIRST_RELEASE = "e03615f"
SLOWDOWN, ROUND_TRIP_MS, WARM_UP, TAPS = 4, 400, 3, 21
PAUSE_MS = 600
#: A finger rests on the key. With no time between, the lift would wait for the press to be drawn.
PRESS_MS = 100
#: Sooner after the wins that made a table, it would ask whether a tap repeats one of them.
SAME_ENTRY_SECONDS = 31
#: From lifting the finger off a key to the end of the frame that has the new totals.
TIME_THE_NEXT_TAP = """() => {
  const totals = () => [...document.querySelectorAll(".total")].map((b) => b.textContent).join();
  const before = totals();
  let tapped;
  addEventListener("click", (event) => (tapped = event.timeStamp), { capture: true, once: true });
  window.shown = new Promise((resolve, reject) => {
    setTimeout(reject, 20000, "The totals did not change.");
    new MutationObserver((_, observer) => {
      if (totals() === before) return;
      observer.disconnect();
      // At this priority it runs before any work that the page has put off until after the frame.
      const stop = () => resolve(performance.now() - tapped);
      requestAnimationFrame(() => scheduler.postTask(stop, { priority: "user-blocking" }));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}"""


@contextmanager
def _chromium():
    with sync_playwright() as playwright:
        installed = next(filter(None, map(shutil.which, BROWSERS)), None)  # Else Playwright's own.
        flags = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=installed, args=flags)


def _new_page(chromium, site=None, locale="en"):
    """Without the service worker, which a home network's plain http does not get either."""
    size = {"width": 1024, "height": 768}
    context = chromium.new_context(locale=locale, viewport=size, service_workers="block")
    if site:
        origin, cookies = site.browser.origin, site.browser.cookies.items()
        context.add_cookies(
            [{"name": one, "value": value, "url": origin} for one, value in cookies]
        )
    return context.new_page()


def cold_table(site):
    """From the start page with an empty cache. In Khmer, which needs the most of the font."""
    uid = Table(site.browser, site.paths["table"]).night["uid"]
    with _chromium() as chromium:
        page, requests = _new_page(chromium, site, "km"), []
        # Polls go on whatever is tapped.
        page.on("request", lambda one: one.headers.get("bitledger-seen") or requests.append(one))
        page.goto(f"{site.browser.origin}/#table/{uid}")
        page.locator(".seat").first.wait_for()
        page.evaluate("document.fonts.ready")
        page.wait_for_timeout(500)
        sizes = [request.sizes() for request in requests]
        wire = sum(max(one["responseHeadersSize"] + one["responseBodySize"], 0) for one in sizes)
        fonts = sum(request.resource_type == "font" for request in requests)

        requests.clear()
        page.locator("button.seat.card").first.click()
        page.locator("#dialog .key").first.wait_for()
        page.wait_for_timeout(500)
        asked = [one for one in requests if not one.url.endswith("icon.svg")]  # That one is cached.
    yield Figure("Requests to open the declare pad", len(asked), "", 0)
    seen = f"fonts: {fonts}"
    yield Figure("Cold table page, font included", wire / 1000, " KB", 130, measured=seen)
    yield Figure("Cold table page: requests", len(sizes), "", 10)


class Screen:
    """A table on a slow processor, and a network with the given round trip or with none at all."""

    def __init__(self, page, address, *, round_trip_ms=0, queued=0):
        self.page, self.times = page, []
        page.goto(address)
        page.locator(".seat").first.wait_for()
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        speeds = {"downloadThroughput": -1, "uploadThroughput": -1, "latency": round_trip_ms}
        tools.send("Network.emulateNetworkConditions", {"offline": queued > 0, **speeds})
        page.keyboard.type("132435" * (queued // 3))
        self.slow_down = lambda rate: tools.send("Emulation.setCPUThrottlingRate", {"rate": rate})

    def time_a_win(self):
        # Only while it is measured: a slowed page keeps a core busy.
        self.slow_down(SLOWDOWN)
        self.page.locator("button.seat.card").first.click()
        self.page.wait_for_timeout(PAUSE_MS)
        self.page.evaluate(TIME_THE_NEXT_TAP)
        self.page.locator("#dialog .key[value='3']").click(delay=PRESS_MS)
        self.times.append(self.page.evaluate("window.shown") / 1000)
        self.slow_down(1)
        self.page.wait_for_timeout(PAUSE_MS)

    @property
    def usual(self):
        return median(self.times[WARM_UP:])


def tap_to_frame(site, folder):
    """The screens take turns, so that a slow moment falls on all of them alike."""
    with _chromium() as chromium, ExitStack() as stack:
        tables = ask(site.home, "open_tables", 3)
        released = _first_release(chromium, folder / "first-release", stack)
        time.sleep(SAME_ENTRY_SECONDS)
        networks = ({}, {"round_trip_ms": ROUND_TRIP_MS}, {"queued": QUEUED})
        near, far, away = (
            Screen(_new_page(chromium, site), site.browser.origin + paths["table"], **network)
            for paths, network in zip(tables, networks, strict=True)
        )
        for _ in range(WARM_UP + TAPS):
            for screen in (near, far, away, released):
                screen.time_a_win()
    yield Figure(
        f"From a tap to its totals, {ROUND_TRIP_MS} ms away", far.usual * 1000, " ms", aim=100
    )
    yield ratio("The same ÷ with no round trip", far.usual, near.usual, 1.2)
    yield ratio("The same ÷ the first release with none", far.usual, released.usual, 0.5)
    yield ratio(f"A tap with {QUEUED} queued ÷ with none", away.usual, near.usual, 1.5)


def _first_release(chromium, folder, stack):
    """Its source comes from git, and runs on today's libraries."""
    folder.mkdir()
    source = subprocess.check_output(
        ["git", "archive", FIRST_RELEASE], cwd=Path(__file__).parent.parent.parent
    )
    subprocess.run(["tar", "x"], input=source, cwd=folder, check=True)
    program = [sys.executable, str(folder / "manage.py")]
    server = stack.enter_context(processes.serving(folder / "home", program=program))
    table = PostedTable(Tablet(server))
    server.type("\n")
    page = _new_page(chromium)
    page.goto(server.next_link())
    return Screen(page, f"{server.origin}{table.path}table/")
