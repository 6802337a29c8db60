"""Nights of poker, Hearts and mahjong, as they are tapped in."""

from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.models import Entry, Session
from scoring.models.records import TermsRecord
from scoring.play.services import steps
from tests import factories
from tests.factories import FOUR, balances, pad_terms, start_game

from .player import expect_saved, expect_totals, open_table, seat, seat_players, tap, unfold

IN_MONEY = TermsRecord("score-pad", "Tien Len", {"in_money": True})


def press(page, *selectors):
    for selector in selectors:
        tap(page.locator(selector))


def keys(page, *pressed):
    for key in pressed:
        page.locator(f".keypad [data-key='{key}']").dispatch_event("click")


def in_list(page, name):
    return page.locator("#dialog .list button", has_text=name)


def set_up(open_page, game, stake, names=FOUR):
    page = open_page(size=(390, 844))
    page.goto("/new/")
    seat_players(page, names)
    unfold(page, "game")
    page.get_by_label(game).check()
    page.locator("#id_currency").select_option("USD")
    page.locator("#id_stake").fill(stake)
    tap(page.locator("#start"))
    return page


def test_a_poker_night_out_of_reach_with_a_banker_a_latecomer_a_leaver_and_chips_that_are_off(
    open_page,
):
    page = set_up(open_page, "Poker", "20", FOUR[:3])
    expect(page.locator(".centre")).to_contain_text("$60.00")
    expect_saved(page)
    page.route("**/sync/**", lambda route: route.abort())
    tap(seat(page, "Sophea"))
    press(page, "#buy")
    tap(seat(page, "Mei"))
    press(page, "#buy-in-cash")
    tap(in_list(page, "Dara"))
    tap(seat(page, "Mei"))
    press(page, "#buy-in-cash", "#undo", "#add-player")
    seat_players(page, ["Vuthy"])
    tap(page.locator("#dialog .primary"))
    tap(seat(page, "Vuthy"))
    press(page, "#buy")
    expect_totals(page, Dara="$20", Sophea="$40", Mei="$40", Vuthy="$20")

    tap(seat(page, "Vuthy"))
    press(page, "#cash-out")
    keys(page, 3, 5, ".", 5)
    expect(page.locator("#record-with-cash")).to_contain_text("Dara pays Vuthy $15.50 now")
    press(page, "#record-with-cash")
    expect(seat(page, "Vuthy")).to_contain_text("+$15.50 In $20, out $35.50", use_inner_text=True)
    expect(page.locator(".centre")).to_contain_text("$84.50")

    press(page, "#end")
    for name, typed in (("Dara", "$70"), ("Sophea", "19.5"), ("Mei", "0")):
        tap(in_list(page, name))
        expect(page.locator("#record")).to_be_disabled()
        page.keyboard.type(typed)
        press(page, "#record")
    expect(page.locator("#off")).to_contain_text("$5 over")
    page.locator("#bearers summary").dispatch_event("click")
    tap(page.locator("#bearers .button", has_text="Dara"))
    press(page, "#by-chosen")
    expect(page.locator(".transfer b")).to_have_text(["$20.50", "$20.00"])
    page.unroute("**/sync/**")
    expect_saved(page)
    assert balances(Session.objects.get().tab) == {"Dara": 4050, "Sophea": -2050, "Mei": -2000}
    assert Entry.objects.filter(voided_at=None).count() == 2


def test_the_results_of_a_night_on_paper_are_typed_and_a_slip_is_mended(open_page):
    session = start_game(factories.chips_terms(), (*FOUR, "Kosal", "Bopha"))
    page = open_table(open_page, session)
    press(page, "#results")
    for typed in ("1,200", "-12.5", "-$7.50", "-1180", "5"):
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
    page.keyboard.type("0")
    page.keyboard.press("Enter")
    expect(page.locator("#off")).to_contain_text("$5 over")
    tap(in_list(page, "Kosal"))
    page.keyboard.type("0")
    press(page, "#record")
    expect_saved(page)
    assert balances(session.tab) == {"Dara": 120000, "Sophea": -1250, "Mei": -750, "Vuthy": -118000}


def test_a_game_of_hearts_is_played_to_its_target_in_front_of_a_watcher(open_page):
    page = set_up(open_page, "Hearts", "0.10")
    tap(seat(page, "Sophea"))
    keys(page, 1, 3, "next", 4, "next", 9)
    press(page, "#record")
    expect_totals(page, Dara="0", Sophea="13", Mei="4", Vuthy="9")
    expect(seat(page, "Dara")).to_contain_text("Leads")
    press(page, "#more", "#share-watch")
    watcher = open_page(paired=False)
    watcher.goto(page.locator("#shared-link").input_value())
    expect(watcher.locator("h1")).to_have_text(f"Table {Session.objects.get().pk}")
    page.keyboard.press("Escape")
    press(page, "#terms")
    expect(page.locator("#dialog")).to_contain_text("A match is in play.")
    page.keyboard.press("Escape")
    tap(seat(page, "Dara"))
    keys(page, 5, "next", 8, 7)
    press(page, "#record")
    for screen in (page, watcher):
        expect(screen.locator(".centre")).to_contain_text("The match goes to Mei")
        expect_totals(screen, Dara="5", Sophea="100", Mei="4", Vuthy="9")
    tap(seat(page, "Vuthy"))
    keys(page, 2)
    press(page, "#record")
    expect_totals(page, Dara="0", Sophea="0", Mei="0", Vuthy="2")
    press(page, "#end", "#end-both")
    page.wait_for_url("**/settle/")
    owed = balances(Session.objects.get().tab)
    assert owed == {"Dara": 1000, "Sophea": -2800, "Mei": 1040, "Vuthy": 760}


def test_half_points_a_double_payer_and_two_against_two(open_page):
    page = open_table(open_page, start_game(pad_terms("Mahjong", 1000), currency="KHR"))
    tap(seat(page, "Dara"))
    keys(page, ".", 5)
    for name in ("Mei", "Vuthy", "Vuthy"):
        page.locator(".payers .button", has_text=name).dispatch_event("click")
    press(page, "#record")
    expect_totals(page, Dara="+1.5", Sophea="−0.5", Mei="−1", Vuthy="0")
    tap(seat(page, "Sophea"))
    tap(page.locator(".entry-row", has_text="Mei"))
    keys(page, 3)
    press(page, "#record")
    expect_totals(page, Dara="−1.5", Sophea="+2.5", Mei="+2", Vuthy="−3")


def test_what_is_typed_in_riel_stays_with_its_player_when_chairs_are_swapped(open_page):
    page = open_table(open_page, start_game(IN_MONEY, FOUR[:2], "KHR"))
    tap(seat(page, "Dara"))
    keys(page, 2, "000")
    press(page, "#way-order")
    keys(page, 1, "000")
    press(page, "#record", "#dialog .swap", "#way-amounts", "#record")
    expect_totals(page, Dara="+2,000 ៛", Sophea="−2,000 ៛")


def test_each_game_is_offered_with_its_own_stake_and_payouts(open_page):
    session = factories.win(factories.start(currency="USD", stake=25, play="single"), "Mei", 1)
    in_money = factories.switch(session, IN_MONEY)
    scores = dict(zip(in_money.roster, (2000, 1000, -1000, -2000), strict=True))
    steps.record_scores(
        write=Write(), session_id=session.pk, scores=scores, payouts=list(scores.values())
    )
    page = open_table(open_page, session)
    press(page, "#terms", "#other-terms")
    unfold(page, "game")
    page.get_by_label("Make ten").first.check()
    expect(page.locator("#stake-said")).to_have_text("$0.25 a point")
    page.get_by_label("Tien Len").check()
    page.get_by_label("Enter amounts of money").uncheck()
    page.locator("#id_stake").fill("0.01")
    tap(page.locator("#dialog .primary"))
    expect(page.locator("#terms")).to_contain_text("Tien Len · $0.01 a point")
    tap(seat(page, "Dara"))
    expect(page.locator(".payouts b")).to_have_text(["+2", "+1", "−1", "−2"])


def test_going_to_make_ten_with_six_sitting_asks_who_plays(open_page):
    six = (*FOUR, "Kosal", "Bopha")
    session = start_game(pad_terms("Kat Teh", 25), six)
    page = open_table(open_page, session)
    press(page, "#terms", "#other-terms")
    unfold(page, "game")
    page.get_by_label("Make ten").first.check()
    press(page, "#dialog .primary")
    expect(page.locator("#dialog h2")).to_have_text("Who plays?")
    press(page, "#dialog .primary")
    expect(page.locator("#problem")).to_contain_text("2 to 5")
    tap(page.locator("#dialog .faces button", has_text="Sophea"))
    press(page, "#dialog .primary")
    expect_totals(page, Dara="0", Mei="0", Vuthy="0", Kosal="0", Bopha="0")
    expect_saved(page)
    assert session.rounds.get().seats == [
        factories.player(name).pk for name in six if name != "Sophea"
    ]


def test_a_keyboard_types_sums_and_what_is_no_figure_cannot_be_recorded(open_page):
    page = open_table(open_page, start_game(factories.chips_terms()))
    for typed, shown in {"20 + 20": "$40.00", "$30-4.50": "$25.50", "5k": "", "-5": ""}.items():
        tap(seat(page, "Mei"))
        press(page, "#cash-out")
        page.keyboard.type(typed)
        expect(page.locator("#dialog")).to_contain_text(shown or typed.replace("-", "−"))
        expect(page.locator("#record")).to_be_enabled(enabled=bool(shown))
        page.keyboard.press("Escape")
        expect(page.locator("#dialog")).to_be_hidden()
    expect_totals(page, Dara="$20", Sophea="$20", Mei="$20", Vuthy="$20")


def test_terms_that_were_played_in_another_currency_are_not_offered(open_page):
    factories.night(currency="USD", stake=25)
    page = open_table(open_page, start_game(pad_terms("Mahjong", 10_000), currency="KHR"))
    press(page, "#terms")
    expect(page.locator(".offers button")).to_have_count(1)
