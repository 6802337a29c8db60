import pytest
from playwright.sync_api import expect

from scoring.games.make_ten.facts import house_rules
from scoring.models import Declaration, Session
from tests.factories import fresh, night, points, start, win

from .player import (
    declare,
    end_and_settle,
    expect_saved,
    expect_totals,
    open_table,
    seat,
    seat_players,
    set_up,
    tap,
    unfold,
)


def test_a_night_from_set_up_to_who_pays_whom(open_page):
    page = open_page()
    page.goto("/")
    set_up(page)
    expect(page.locator(".centre")).to_contain_text(
        "Dara deals: 8 cards to the dealer, 7 to the others"
    )
    for name, red in (("Sophea", 3), ("Mei", 4), ("Dara", 5)):
        declare(page, name, red)
    expect_totals(page, Sophea="+9", Mei="+5", Dara="−2", Vuthy="−12")
    page.reload()
    page.set_viewport_size({"width": 768, "height": 1024})
    expect(page.locator(".centre")).to_contain_text("Sophea deals")
    end_and_settle(page)
    expect(page.locator(".line .who")).to_have_text(
        ["Vuthy pays Sophea", "Vuthy pays Mei", "Dara pays Mei"]
    )
    page.go_back()
    expect(page.locator(".centre")).to_contain_text("Night ended")
    tap(page.locator("#undo"))
    expect(page.locator(".centre")).to_contain_text("Round 2")


def test_the_pad_opens_with_no_request_and_shows_what_each_key_pays(open_page):
    page = open_table(open_page, start())
    page.wait_for_load_state("networkidle")
    requests = []
    page.on("request", lambda request: requests.append(request))
    tap(seat(page, "Mei"))
    key = page.locator("#dialog .key[value='4'] .gain:visible")
    expect(key).to_have_text("+12")
    tap(page.locator("#pad-self-drawn"))
    expect(key).to_have_text("+24")
    asked = [one.url for one in requests if "bitledger-seen" not in one.headers]
    assert [url for url in asked if not url.endswith("icon.svg")] == []  # That one is cached.


def test_self_drawn_is_switched_afterwards_and_undo_names_each_step(open_page):
    page = open_table(open_page, win(start(), "Mei", 4))
    tap(page.locator("#self-drawn"))
    expect(page.locator(".last")).to_contain_text("4 red, self-drawn ×2 = 8, from 3 players = +24")
    tap(page.locator("#undo", has_text="Self-drawn"))
    tap(page.locator("#undo", has_text="Mei’s win"))
    expect_totals(page, Mei="0")
    tap(page.locator("#redo", has_text="Mei’s win"))
    expect_totals(page, Mei="+12")


def test_a_double_tap_records_once_even_when_the_reply_comes_between(open_page):
    session = start()
    page = open_table(open_page, session)
    page.locator("#ran-out").dblclick(delay=60)
    expect(page.locator(".centre")).to_contain_text("Round 2")
    # The second half lands on a key of the pad that the first half opened.
    seat(page, "Mei").dblclick()
    expect(page.locator("#dialog .keys")).to_be_visible()
    expect_saved(page)
    assert (fresh(session).last_round, Declaration.objects.count()) == (2, 0)


def test_players_join_sit_out_and_change_seats(open_page):
    page = open_table(open_page, start())
    tap(page.locator("#seats"))
    tap(page.get_by_role("button", name="Take out of the seats Sophea"))
    page.locator("#id_new_name").fill("Sopea")
    expect(page.locator("#similar")).to_contain_text("Sophea")
    page.locator("#id_new_name").fill("Bopha")
    tap(page.get_by_role("button", name="Add"))
    tap(page.get_by_role("button", name="Move up Bopha"))
    page.get_by_role("radio", name="Bopha Dealer").check()
    tap(page.get_by_role("button", name="Save"))
    expect(page.locator(".seat .name")).to_have_text(["Dara", "Mei", "Bopha", "Vuthy"])
    expect(seat(page, "Bopha")).to_contain_text("Dealer")


def test_a_preset_sets_its_switches_and_a_refused_form_keeps_them(open_page):
    page = open_page()
    page.goto("/new/")
    unfold(page, "rules")
    page.get_by_label("Revised").check()
    page.locator("#id_new_name").fill("Dara")
    tap(page.locator("#start"))
    expect(page.get_by_role("alert").filter(has_text="2 to 5 players, not 1")).to_be_visible()
    expect(page.locator("#problem")).to_be_focused()
    page.locator("#id_new_name").fill("Mei")
    tap(page.locator("#start"))
    expect_saved(page)
    rules = house_rules(Session.objects.get().opening_terms.record)
    assert (rules.double_streak, rules.double_self_draw, rules.opening_points) == (True, False, 10)


def test_a_round_is_scored_by_keyboard_with_focus_kept_and_results_announced(open_page):
    page = open_table(open_page, start(), reduced_motion="reduce")
    for keys, heard in (("23", "3 red, from 3 players = +9"), ("3s4", "self-drawn ×2 = 8")):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#announcer")).to_contain_text(heard)
    expect(seat(page, "Mei")).to_be_focused()
    assert page.evaluate("document.getAnimations().length") == 0
    page.keyboard.press("u")
    expect_totals(page, Mei="−3")
    expect(page.locator("#undo")).to_be_focused()
    page.keyboard.press("c")
    expect(page.locator(".centre")).to_contain_text("Round 2")


def test_undo_redo_self_drawn_and_cards_ran_out_never_move(open_page):
    for size in ((1024, 768), (390, 750)):
        page = open_table(open_page, start(("Dara", "Sophea", "Mei", "Vuthy", "Bo")), size=size)
        buttons, places = page.locator(".action .button"), []
        for key in "2345suuurc":
            page.keyboard.press(key)
            places.append([button.bounding_box() for button in buttons.all()])
        assert all(boxes == places[0] for boxes in places)
        assert len(places[0]) == 4
        expect(page.locator("#undo")).to_be_in_viewport(ratio=1)


def double_tap(locator, apart_ms=430):
    """The page's clock is set for each half, so that a busy machine cannot pull them apart."""
    page, box = locator.page, locator.bounding_box()
    first = page.evaluate("Date.now()") / 1000 + 1
    for moment in (first, first + apart_ms / 1000):
        page.clock.set_fixed_time(moment)
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(100)
    page.clock.set_system_time(first + 1)


def test_no_double_tap_does_a_second_thing(open_page):
    page = open_table(open_page, win(start(), "Mei", 4))
    double_tap(page.locator("#self-drawn"))
    expect_totals(page, Mei="+24")
    tap(seat(page, "Mei"))
    double_tap(page.locator("#notice button"))
    expect(page.locator("#dialog")).to_be_hidden()
    expect(page.locator("#end")).to_be_enabled()
    double_tap(seat(page, "Sophea"))
    double_tap(page.locator("#pad-self-drawn"))
    expect(page.locator("#pad-self-drawn")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    tap(page.locator("#seats"))
    double_tap(page.get_by_role("button", name="Take out of the seats Dara"))
    expect(page.locator(".seat-list li")).to_have_count(3)


def test_self_drawn_after_undoing_back_to_a_win_keeps_the_later_wins(open_page):
    session = win(win(start(), "Sophea", 3), "Mei", 4)
    page = open_table(open_page, session)
    page.keyboard.type("usr")
    expect_totals(page, Sophea="+18", Mei="+2")
    expect_saved(page)
    assert points(session)["Mei"] == 2


def test_keys_typed_while_the_server_is_slow_record_the_right_players(open_page):
    session = start()
    page = open_table(open_page, session)
    held = []
    page.route("**/sync/1/", lambda route: held.append(route))
    page.keyboard.type("234512")
    expect_totals(page, Dara="−6", Sophea="+9", Mei="−10", Vuthy="+7")
    page.unroute("**/sync/1/")
    expect_saved(page)
    assert points(session) == {"Dara": -6, "Sophea": 9, "Mei": -10, "Vuthy": 7}


def test_back_closes_a_pad_and_never_leads_to_a_blank_form(open_page):
    page = open_page()
    page.goto("/")
    set_up(page)
    tap(seat(page, "Mei"))
    page.go_back()
    expect(page.locator("#dialog")).to_be_hidden()
    declare(page, "Dara", 3)
    page.go_back()
    expect(page.get_by_role("link", name="Resume")).to_be_visible()


def test_set_up_shows_changed_switches_and_a_variant_resets_them(open_page):
    night(double_streak=True)
    page = open_page()
    page.goto("/new/")
    expect(page.locator("#rules-said")).to_have_text("Classic, changed · Elimination")
    expect(page.locator("#changed-rules")).to_have_text("A streak doubles: Yes")
    expect(page.locator("#stake-said")).to_have_text("500 ៛ a point")
    expect(page.locator("#stake-echo")).to_have_text("A best hand wins 10,000 ៛ from each")
    unfold(page, "rules")
    page.locator("[name=preset][value=classic]").click()
    expect(page.locator("#rules-said")).to_have_text("Classic · Elimination")
    expect(page.locator("[name=double_streak]")).not_to_be_checked()


def test_a_bad_stake_is_refused_in_view_and_the_server_reads_other_spellings(open_page):
    page = open_page(size=(390, 750))
    page.goto("/new/")
    seat_players(page, ["Dara", "Mei"])
    page.locator("#id_currency").select_option("KHR")
    page.locator("#id_stake").fill("10.25")
    tap(page.locator("#start"))
    expect(page.locator("#stake-problem")).to_have_text("The riel has no fractions.")
    expect(page.locator("#stake-problem")).to_be_in_viewport()
    expect(page.locator("#id_stake")).to_be_focused()
    page.locator("#id_stake").fill("5k")
    tap(page.locator("#start"))
    expect(page.locator("#terms")).to_contain_text("5,000 ៛ a point")


def test_changing_the_language_keeps_what_was_typed(open_page):
    page = open_page()
    page.goto("/")
    tap(page.locator("#new-table"))
    seat_players(page, ["Dara", "Mei"])
    page.locator("#id_new_name").fill("Bo")
    unfold(page, "date")
    page.locator("#id_name").fill("Friday")
    tap(page.locator("#menu-button"))
    tap(page.get_by_role("button", name="中文"))
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(page.locator(".seat-list b")).to_have_text(["Dara", "Mei"])
    expect(page.locator("#id_new_name")).to_have_value("Bo")
    expect(page.locator("#id_name")).to_have_value("Friday")


def test_the_next_session_starts_from_the_same_seats(open_page):
    session, page = night(("Bo", "Dara", "Mei"), stake=200), open_page()
    night()
    page.goto(f"/new/?after={session.pk}")
    expect(page.locator(".seat-list b")).to_have_text(["Bo", "Dara", "Mei"])
    expect(page.locator("#id_stake")).to_have_value("200")


def test_the_pad_offers_openings_and_shows_a_streak_as_the_house_allows(open_page):
    page = open_table(open_page, win(start(variant="revised"), "Mei", 1))
    openings, best = page.locator("[data-opening]"), page.locator(".key[value='7'] .gain")
    page.keyboard.press("1")
    tap(page.locator("#pad-rest"))
    expect(openings).to_have_count(0)
    page.keyboard.press("Escape")
    page.keyboard.type("c1")
    expect(best).to_have_text("+21")
    tap(page.locator("#pad-rest"))
    expect(openings).to_have_count(0)
    page.keyboard.press("Escape")
    page.keyboard.press("3")
    expect(best).to_have_text("+42")
    tap(page.locator("#pad-rest"))
    expect(openings.locator("b")).to_have_text(["Opening win, four alike", "+30"])


LONG = ("Sovannarith", "Christopher", "Grandmother", "Mohammed", "Chanthavy")
ALIKE = ("Maximiliana Featherstonehaugh Senior", "Maximiliana Featherstonehaugh Junior")
STICKS_OUT = """(seat) => {
  const box = seat.getBoundingClientRect();
  return [...seat.querySelectorAll(".name, .total, .beneath")].some((part) => {
    const { right, bottom, top } = part.getBoundingClientRect();
    return right > box.right || bottom > box.bottom || top < box.top;
  });
}"""


@pytest.mark.parametrize("size", [(360, 740), (1024, 680)])
def test_a_seat_shows_enough_to_tell_whom_to_tap_also_in_larger_text(open_page, size):
    page = open_table(open_page, start(LONG), size=size)
    expect(page.locator(".seat .name")).to_have_text(list(LONG))
    tap(page.locator("#more"))
    page.get_by_label("Larger text").check()
    page.goto(f"/sessions/{start((*ALIKE, *LONG[:3])).pk}/table/")
    expect(page.locator("html")).to_have_class("large-text")
    for place, end in enumerate(("Senior", "Junior")):
        expect(page.locator(".seat .name").nth(place)).to_contain_text(end)
    assert not [one for one in page.locator(".seat").all() if one.evaluate(STICKS_OUT)]


def test_a_name_stays_text(open_page):
    names = ("<i>a", "{total}", "__proto__", '"><i>')
    page = open_table(open_page, win(start(names, name="<i>x"), "<i>a", 1))
    expect(page.locator(".seat .name")).to_have_text(list(names))
    expect(page.locator("h1")).to_have_text("<i>x")
    declare(page, "__proto__", 2)
    expect_totals(page, __proto__="+3")
