"""Records `fixtures/second-release/` from that release's own server and page."""

import gzip
import json
import shutil
import sys
import tempfile
from pathlib import Path

import django
from playwright.sync_api import expect, sync_playwright

FOLDER = Path(__file__).parents[2] / "fixtures" / "second-release"


def record(program):
    from tests import processes
    from tests.browser.conftest import COMMANDS
    from tests.browser.player import declare, expect_saved, seat_players, set_up, tap

    home = Path(tempfile.mkdtemp())
    with processes.serving(home, program=program) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which(COMMANDS[0]))
        page = browser.new_page(locale="en")
        page.goto(server.link)
        set_up(page)
        declare(page, "Sophea", 3)
        expect_saved(page)
        page.reload()
        expect(page.locator(".felt")).to_be_visible()
        page.wait_for_timeout(2000)
        processes.run(home, "backup", FOLDER / "ledger.bitledger", program=program)
        database = gzip.compress((home / "ledger.sqlite3").read_bytes(), mtime=0)
        (FOLDER / "ledger.sqlite3.gz").write_bytes(database)

        page.route("**/sync/1/**", lambda route: route.abort())
        declare(page, "Mei", 4)
        declare(page, "Dara", 5)
        tap(page.locator("#add-player"))
        seat_players(page, ["Tevy"])
        tap(page.get_by_role("button", name="Save"))
        declare(page, "Tevy", 2)
        tap(page.locator("#end"))
        tap(page.locator("#pay-0"))
        tap(page.locator(".logo"))
        tap(page.locator("#start-again"))
        declare(page, "Tevy", 1)
        tap(page.locator("#more"))
        tap(page.get_by_role("button", name="Hand over unsent taps"))
        (FOLDER / "taps.txt").write_text(page.locator("#taps-text").input_value())
        stored = page.evaluate("({ ...localStorage })")
    items = {key.split(":table:")[1]: value for key, value in stored.items() if ":table:" in key}
    (FOLDER / "storage.json").write_text(json.dumps(items, indent=1, sort_keys=True) + "\n")
    shutil.rmtree(home)


if __name__ == "__main__":
    django.setup()
    record(sys.argv[1:])
