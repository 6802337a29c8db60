"""A real server whose database fails in the middle of a game."""

from playwright.sync_api import expect

from bitledger.database import failures
from tests.processes import serving
from tests.stress.table import Table, read_ledger
from tests.stress.tablet import Tablet

from .player import declare, expect_saved, expect_totals


def test_a_tap_stays_unsaved_with_the_cause_until_the_database_is_back(open_page, ready_home):
    with serving(ready_home) as server:
        table = Table(tablet := Tablet(server))
        page = open_page(paired=False)
        page.goto(server.link)
        page.goto(f"{server.origin}{table.path}table/")
        expect_totals(page, Mei="0")
        file = ready_home / "ledger.sqlite3"

        aside = file.rename(ready_home / "aside")
        declare(page, "Mei", 3)
        expect(page.locator("#status")).to_contain_text("1 tap to send")
        expect(page.locator(".alert")).to_contain_text(str(failures.UNREACHABLE))
        expect_totals(page, Mei="+9")

        aside.rename(file)
        expect_saved(page)
        expect(page.locator(".alert")).to_have_count(0)
        assert len(read_ledger(tablet)["declarations"]) == 1
