"""Putting a sheet's guess right, on a phone."""

from django.urls import reverse
from playwright.sync_api import expect

from scoring.exchange.sheets import uploads
from tests.exchange.sheets.ledger import won

SHEET = "Data,Giocatore,Profitto\n2025-02-05,Ugo,12\n,Pia,-12\n,Pot,3"


def test_columns_and_rows_are_changed_in_the_drawing_and_answers_are_kept(open_page):
    page = open_page((390, 844))
    page.goto(reverse("import-sheet", args=[uploads.keep([("a.csv", SHEET.encode())])]))
    expect(page.locator("#preview")).to_contain_text("Say what each column is")
    page.select_option("#column-0-1", "player")
    expect(page.locator("#column-0-2")).to_have_value("skip")
    page.select_option("#column-0-2", "net")
    expect(page.locator("#id_name-ugo")).to_have_value("Ugo")
    page.select_option("#id_currency", "KHR")
    expect(page.locator("#preview")).to_contain_text("over")
    page.get_by_text("The winners bear it").click()
    expect(page.locator("#totals")).to_contain_text("Pot")
    page.click("#row-0-4")
    expect(page.locator("#totals")).not_to_contain_text("Pot")
    page.click("#confirm")
    page.wait_for_url("**/?import=*")
    assert won() == {"Ugo": 12, "Pia": -12}
