"""The dialogs and forms whose fields follow the round that they are for."""

from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.play.services import seating
from tests.factories import FOUR, balances, pad_terms, player, start, switch, terms, win

from .player import declare, expect_saved, open_table, seat_players, tap, unfold

PHONE = (390, 844)


def save(page):
    tap(page.locator("#dialog .primary"))


def for_this_round(page):
    tap(page.locator("#dialog [data-when=this]"))


def test_a_night_through_changes_that_keep_who_sits_and_what_waits(open_page):
    session = switch(win(start(play="single", currency="USD", stake=100), "Mei", 1), pad_terms())
    seating.change_seats(write=Write(), session_id=session.pk, names=[*FOUR, "Bo", "Jo"])
    page = open_table(open_page, session, size=PHONE)
    tap(page.locator("#terms"))
    tap(page.locator("#dialog .offers button", has_text="Make ten").first)
    save(page)
    expect(page.locator("#problem")).to_have_text("A round seats 2 to 5 players, not 6.")
    for name in ("Vuthy", "Bo"):
        tap(page.locator("#dialog .faces button", has_text=name))
    save(page)
    expect(page.locator(".seat .name")).to_have_text(["Dara", "Sophea", "Mei", "Jo"])
    declare(page, "Jo", 1)
    expect_saved(page)

    # In a round that has begun, $4 a point and Bo for Jo wait for the next.
    win(switch(session, terms(stake=100)), "Dara", 1)
    switch(session, terms(stake=400))
    seating.change_seats(write=Write(), session_id=session.pk, names=[*FOUR[:3], "Bo"])
    expect(page.locator(".centre")).to_contain_text("Bo")
    tap(page.locator("#terms"))
    tap(page.locator("#other-terms"))
    unfold(page, "rules")
    page.locator("[name=preset][value=revised]").check()
    for_this_round(page)
    expect(page.locator("#id_stake")).to_have_value("1.00")
    save(page)
    tap(page.locator("#seats"))
    tap(page.locator("#dialog [data-do=move-up]").nth(1))
    for_this_round(page)
    save(page)
    expect(page.locator(".seat .name")).to_have_text(["Sophea", "Dara", "Mei", "Jo"])
    tap(page.locator("#ran-out"))
    expect(page.locator("#terms")).to_contain_text("Revised · $4")
    expect(page.locator(".seat .name")).to_have_text(["Sophea", "Dara", "Mei", "Bo"])
    expect_saved(page)
    owed = {"Dara": 100, "Sophea": -300, "Mei": 100, "Vuthy": -100, "Jo": 200}
    assert balances(session.tab) == owed

    page.goto(f"/sessions/{session.pk}/rounds/add/")
    page.locator("[name=winner-0]").select_option(label="Dara")
    page.locator("[name=hand-0]").select_option("2")
    page.locator("#id_number").fill("1")
    expect(page.locator("[name=seat-3]")).to_have_value(str(player("Vuthy").pk))
    expect(page.locator("#preview .changed", has_text="Vuthy")).to_contain_text("−$3")


def test_a_paper_night_needs_its_year_and_shows_its_date(open_page):
    page = open_page(size=PHONE)
    page.goto("/")
    tap(page.locator("#new-table"))
    seat_players(page, FOUR[:2])
    unfold(page, "date")
    page.locator("#id_date").press_sequentially("0314")
    tap(page.locator("#start"))
    expect(page.locator("#date-problem")).to_contain_text("the year")
    page.locator("#id_date").fill("2025-03-14")
    tap(page.locator("#start"))
    expect(page.locator("h1")).to_contain_text("Mar 14, 2025")
