"""A night with everything in it, tap by tap."""

from contextlib import contextmanager

from playwright.sync_api import expect

from scoring.models import Session
from scoring.models.records import TermsRecord
from tests.factories import pad_terms, start, switch

from .player import (
    declare,
    end_and_settle,
    expect_saved,
    expect_totals,
    open_table,
    other_than_a_win,
    seat,
    seat_players,
    set_up,
    tap,
    unfold,
)

NINE = ("Dara", "Sophea", "Mei", "Vuthy", "Bopha", "Kosal", "Lina", "Rith", "Yan")


@contextmanager
def at_most(page, taps):
    before = getattr(page, "taps", 0)
    yield
    assert page.taps - before <= taps


def in_dialog(page, name):
    return page.locator("#dialog").get_by_role("button", name=name)


def on_bench(page, name):
    return page.locator(".bench .button", has_text=name)


def row(page, name):
    return page.locator(".entry-row", has_text=name)


def type_on_keypad(page, *keys):
    for key in keys:
        tap(page.locator(f".keypad [data-key='{key}']"))


def expect_seats(page, *names):
    expect(page.locator(".seat .name")).to_have_text(list(names))


def test_a_mixed_night_takes_few_taps_and_ends_in_one_settle_up(open_page):
    page = open_page()
    page.goto("/")
    set_up(page, NINE)
    expect_seats(page, *NINE[:5])
    with at_most(page, 3):
        other_than_a_win(page, "Bopha", "#sit-out")

    # Round 1 at 500: Mei pays 5 to three, Sophea wins 3 from three, and Vuthy is let off.
    with at_most(page, 4):
        other_than_a_win(page, "Mei", "#penalty")
        tap(in_dialog(page, "5 to each"))
    declare(page, "Sophea", 3)
    with at_most(page, 3):
        other_than_a_win(page, "Vuthy", "#left")
    with at_most(page, 2):
        tap(on_bench(page, "Kosal"))
        tap(seat(page, "Vuthy"))
    expect(page.locator(".centre")).to_contain_text("Next round: Dara, Sophea, Mei, Kosal")
    declare(page, "Mei", 4)
    expect_totals(page, Dara="−2", Sophea="+14", Mei="−14", Kosal="0")
    expect(on_bench(page, "Vuthy")).to_contain_text("+2")
    # Vuthy's column stays, so that the row adds up.
    expect(page.locator(".recent tbody td")).to_have_text(["−2", "+14", "−14", "", "+2"])

    # Round 2 at 1,000: Kosal wins 2 from three.
    with at_most(page, 3):
        other_than_a_win(page, "Dara", ".swap:has-text('Mei')")
    expect_seats(page, "Mei", "Sophea", "Dara", "Kosal")
    tap(page.locator("#terms"))
    tap(page.locator("#other-terms"))
    page.locator("#id_stake").fill("1,000")
    tap(in_dialog(page, "Save"))
    declare(page, "Kosal", 2)
    tap(page.locator("#ran-out"))
    expect(page.locator(".recent .mark")).to_have_text(
        "Make ten · Classic · 1,000 ៛ a point from here"
    )

    # Rounds 3 and 4, Tien Len at 1,000: Dara +2, Kosal +1, Mei −1, Sophea −2; then typed amounts.
    tap(page.locator("#terms"))
    tap(page.locator("#other-terms"))
    unfold(page, "game")
    page.get_by_label("Tien Len").check()
    tap(in_dialog(page, "Save"))
    with at_most(page, 4):
        tap(seat(page, "Dara"))
        tap(row(page, "Kosal"))
        tap(row(page, "Mei"))
        tap(page.locator("#record"))
    expect_totals(page, Dara="−1,000 ៛", Sophea="+3,000 ៛", Mei="−10,000 ៛", Kosal="+7,000 ៛")
    tap(seat(page, "Mei"))
    tap(page.locator("#way-amounts"))
    type_on_keypad(page, 7)
    for name, keys in (("Sophea", ("sign", 2)), ("Dara", (1, "sign")), ("Kosal", ("sign", 3))):
        tap(row(page, name))
        type_on_keypad(page, *keys)
    expect(page.locator("#sum")).to_have_text("This adds up to +1, not to zero.")
    expect(page.locator("#record")).to_be_disabled()
    type_on_keypad(page, "back")
    expect(row(page, "Kosal")).to_contain_text("−4the rest")
    tap(page.locator("#record"))

    # Round 5, make ten at 500 again. Kosal won last, so deals, and wins 1 from three.
    with at_most(page, 3):
        tap(page.locator("#terms"))
        tap(in_dialog(page, "500 ៛ a point"))
    expect(seat(page, "Kosal")).to_contain_text("Dealer")
    declare(page, "Kosal", 1)
    end_and_settle(page)

    # Dara −2,500, Sophea +500, Mei −3,500, Vuthy +1,000, Kosal +4,500.
    lines = page.locator(".line")
    expect(lines.locator(".who")).to_have_text(
        ["Mei pays Kosal", "Dara pays Vuthy", "Dara pays Kosal", "Dara pays Sophea"]
    )
    expect(lines.locator(".figure")).to_have_text(["3,500 ៛", "1,000 ៛", "1,000 ៛", "500 ៛"])
    assert Session.objects.get().rounds_played == 5


def test_a_newcomer_can_wait_for_the_next_round_and_a_returner_gets_their_chair(open_page):
    page = open_table(open_page, start(play="single"))
    other_than_a_win(page, "Sophea", "#sit-out")
    declare(page, "Mei", 1)
    tap(on_bench(page, "Sophea"))
    tap(page.locator("#pick-when-next"))
    tap(page.locator("#free-chair"))
    declare(page, "Dara", 3)
    expect_seats(page, "Dara", "Sophea", "Mei", "Vuthy")
    expect_totals(page, Dara="+5", Sophea="0")


def test_two_chairs_are_swapped_in_two_taps_at_the_score_pad_too(open_page):
    page = open_table(open_page, switch(start(), pad_terms()), size=(360, 740))
    with at_most(page, 2):
        tap(seat(page, "Dara"))
        tap(page.locator("#dialog .swap", has_text="Mei"))
    expect_seats(page, "Mei", "Sophea", "Dara", "Vuthy")


def test_a_poker_night_kept_on_paper_is_entered_in_money_under_its_own_date(open_page):
    page = open_page()
    page.goto("/new/")
    seat_players(page, [*NINE, "Zed"])
    page.locator("#id_currency").select_option("USD")
    unfold(page, "game")
    page.get_by_label("Another game").first.check()
    tap(page.locator("#start"))
    expect(page.locator("#id_game_name")).to_be_focused()
    page.locator("#id_game_name").fill("Hold’em")
    page.get_by_label("Enter amounts of money").check()
    unfold(page, "date")
    page.locator("#id_date").fill("2025-03-14")
    tap(page.locator("#start"))
    tap(seat(page, "Zed"))
    page.keyboard.type("12.5")
    for name in NINE[:-1]:
        row(page, name).dispatch_event("click")
        page.keyboard.type("-12.50" if name == "Mei" else "0")
    tap(page.locator("#record"))
    expect_totals(page, Zed="+$12.50", Mei="−$12.50", Dara="$0.00")
    expect_saved(page)
    session = Session.objects.get()
    assert (session.started_at.year, session.started_at.month) == (2025, 3)
    assert session.opening_terms.record == TermsRecord("score-pad", "Hold’em", {"in_money": True})


def test_a_game_remembers_its_payouts_on_another_device(open_page):
    page = open_page()
    page.goto("/new/")
    seat_players(page, NINE[:3])
    unfold(page, "game")
    page.get_by_label("Kat Teh").check()
    tap(page.locator("#start"))
    tap(seat(page, "Mei"))
    tap(page.locator("#way-order"))
    tap(page.locator("#way-payouts"))
    type_on_keypad(page, 5)
    tap(row(page, "Place 2"))
    type_on_keypad(page, 2, "sign")
    tap(page.locator("#record"))
    tap(row(page, "Dara"))
    tap(page.locator("#record"))
    expect_totals(page, Mei="+5", Dara="−2", Sophea="−3")
    expect_saved(page)

    other = open_page()
    other.goto("/")
    tap(other.locator("#start-again"))
    tap(seat(other, "Dara"))
    tap(other.locator("#way-order"))
    expect(other.locator(".payouts b")).to_have_text(["+5", "−2", "−3"])


def test_a_raised_stake_and_new_rules_at_round_10_stay_one_night(open_page):
    page = open_table(open_page, start(play="single"))
    tap(page.locator("#more"))
    tap(page.locator("#share-watch"))
    watcher = open_page(paired=False)
    watcher.goto(page.locator("#shared-link").input_value())
    page.keyboard.press("Escape")
    page.keyboard.type("11" * 8 + "31")
    tap(page.locator("#terms"))
    tap(page.locator("#other-terms"))
    page.locator("#id_stake").fill("1000")
    unfold(page, "rules")
    page.locator("[name=preset][value=revised]").check()
    tap(in_dialog(page, "Save"))
    expect(page.locator(".centre")).to_contain_text("Round 10")
    expect(seat(page, "Mei").locator(".tag")).to_have_text(["Dealer", "Next win ×2"])
    declare(page, "Mei", 2)
    expect(seat(watcher, "Mei")).to_contain_text("+9,500 ៛")
    expect(seat(watcher, "Mei")).to_contain_text("2 in a row")
    end_and_settle(page)
    # Dara +7,500, Mei +9,500, and the other two −8,500 each.
    expect(page.locator(".line .figure")).to_have_text(["8,500 ៛", "7,500 ៛", "1,000 ៛"])
    assert Session.objects.count() == 1
