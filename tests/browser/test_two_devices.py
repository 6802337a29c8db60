"""Two scorekeepers: what a screen showed is what is saved, and a clash is decided by a person."""

from io import BytesIO

import segno
from django.conf import settings
from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.models import Player, Session
from scoring.money.services import adjustments, entries, qrs
from scoring.play.services import undo
from scoring.players import merging, services
from tests.factories import (
    balances,
    end,
    night,
    pad_terms,
    player,
    points,
    start,
    switch,
    win,
)
from tests.play.test_device_payments import pay
from tests.released import second

from .player import (
    declare,
    expect_saved,
    expect_totals,
    open_table,
    seat,
    seat_players,
    set_up,
    tap,
)

SYNC = "**/sync/1/**"
#: Taps a key in the very moment in which the pad says that it has changed.
TAP_AS_IT_CHANGES = """(selector) => {
  new MutationObserver((_changes, observer) => {
    if (!document.getElementById("pad-changed")) return;
    observer.disconnect();
    document.querySelector(selector).click();
  }).observe(document.getElementById("dialog"), { childList: true, subtree: true });
}"""


def cut_off(page):
    page.context.route(SYNC, lambda route: route.abort())


def reconnect(page):
    page.context.unroute(SYNC)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_pad_is_drawn_again_and_takes_no_tap_that_was_on_its_way(open_page):
    page = open_table(open_page, session := start())
    tap(seat(page, "Mei"))
    key = page.locator(".key[value='5']")
    expect(key).to_contain_text("+15")
    page.evaluate(TAP_AS_IT_CHANGES, ".key[value='5']")
    win(session, "Dara", 1)
    expect(page.locator("#pad-changed")).to_be_visible()
    expect(key).to_contain_text("+10")
    assert points(session)["Mei"] == -1
    tap(key)
    expect_totals(page, Mei="+9")


def test_a_pad_whose_player_is_out_says_so_and_covers_the_table(open_page):
    page = open_table(open_page, session := start())
    tap(seat(page, "Mei"))
    win(session, "Mei", 1)
    expect(page.locator("#dialog h2")).to_have_text("The table has changed")


def test_money_that_was_typed_is_not_recorded_as_points(open_page):
    session = switch(start(["Dara", "Mei"]), pad_terms("Poker", 1))
    page = open_table(open_page, session)
    tap(seat(page, "Dara"))
    page.keyboard.type("9000")
    expect(page.locator("#row-0")).to_contain_text("+9,000 ៛")
    switch(session, pad_terms("Poker", 500))
    expect(page.locator("#pad-changed")).to_be_visible()
    expect(page.locator("#row-0")).not_to_contain_text("9")
    tap(page.locator("#record"))
    expect_saved(page)
    assert balances(session.tab) == {"Dara": 500, "Mei": -500}


def test_undo_on_two_devices_takes_back_one_step_unless_a_person_insists(open_page):
    page = open_table(open_page, session := win(win(start(), "Mei", 3), "Dara", 2))
    undo.undo(write=Write(device="The phone"), session_id=session.pk)
    expect_totals(page, Dara="−3")
    tap(page.locator("#undo"))
    expect(page.locator("#dialog h2")).to_contain_text("The phone undid “Dara’s win”")
    assert points(session)["Mei"] == 9
    tap(button(page, "Undo · Mei’s win"))
    expect_totals(page, Mei="0")


def test_same_as_last_time_on_three_devices_opens_one_table(open_page):
    night()
    pages = [open_page() for _device in range(3)]
    for page in pages:
        page.goto("/")
        expect(page.locator("#start-again")).to_be_visible()
    for page in pages[:2]:
        cut_off(page)
        tap(page.locator("#start-again"))
    declare(pages[1], "Mei", 3)
    for page in pages[:2]:
        reconnect(page)
        expect_saved(page)
    expect(pages[2].get_by_text("Resume")).to_be_visible()
    tap(pages[2].locator("#start-again"))
    for page in pages:
        expect_totals(page, Mei="+9")
    assert Session.objects.count() == 2


def test_a_clash_that_changes_while_it_is_read_says_so_and_keeps_the_answers(open_page):
    page = open_table(open_page, session := start(play="single"), size=(390, 844))
    cut_off(page)
    declare(page, "Mei", 4)
    win(session, "Mei", 5)
    reconnect(page)
    tap(button(page, "Mine"))
    expect(page.locator("#effect tr", has_text="Mei").locator("b")).to_have_text("+6,000 ៛")

    cut_off(page)
    win(session, "Dara", 1)
    tap(page.locator("#decide"))
    reconnect(page)
    expect(page.locator("#clash-changed")).to_be_visible()
    expect(page.locator("#decide")).to_be_disabled()
    assert points(session)["Mei"] == 14
    tap(button(page, "Keep it"))
    tap(page.locator("#decide"))
    expect_saved(page)
    expect_totals(page, Mei="+11")


def test_a_name_that_was_given_up_seats_a_newcomer(open_page):
    page = open_table(open_page, session := start(["Dara", "Mei"]))
    services.rename(write=Write(), player_id=player("Dara").pk, name="Dara K")
    expect(seat(page, "Dara K")).to_be_visible()
    tap(page.locator("#add-player"))
    seat_players(page, ["Dara"])
    tap(button(page, "Save"))
    tap(page.locator("#seat-3"))
    tap(page.locator(".key[value='3']"))
    expect_saved(page)
    assert balances(session.tab) == {"Dara K": -1500, "Mei": -1500, "Dara": 3000}


def test_the_table_is_asked_who_sat_in_a_merged_players_chair(open_page):
    for name in ("Rith", "Rithy", "Bopha"):
        services.add_player(write=Write(), name=name)
    page = open_page()
    page.goto("/")
    expect(page.locator("#new-table")).to_be_visible()
    cut_off(page)
    set_up(page, ["Rith", "Rithy"])
    tap(page.locator("#seat-1"))
    tap(page.locator(".key[value='3']"))
    merging.merge(write=Write(), spare_id=player("Rith").pk, kept_id=player("Rithy").pk)
    reconnect(page)
    expect(page.locator(".question h3")).to_have_text("Who sat in Rith’s chair?")
    tap(button(page, "Bopha"))
    tap(page.locator("#decide"))
    expect_totals(page, Bopha="+3", Rithy="−3")


def test_a_payment_that_waits_for_an_answer_makes_up_no_debt_the_other_way(open_page):
    page = open_table(open_page, session := win(start(["Dara", "Mei"]), "Mei", 6))
    cut_off(page)
    tap(page.locator("#end"))
    tap(page.locator("#pay-0"))
    adjustments.carry(write=Write(), tab_id=end(session).tab_id)
    pay(running := entries.running_tab("KHR"), "Dara", "Mei", 3000)
    reconnect(page)
    tap(button(page, "Later"))
    expect(page.locator(".transfer small")).to_have_text(["Dara paid Mei"])
    tap(button(page, "Decide"))
    tap(button(page, "The same payment"))
    tap(page.locator("#decide"))
    expect_saved(page)
    assert balances(running) == {}


def test_the_devices_own_settle_up_shows_while_the_server_hangs(open_page):
    page, held = open_table(open_page, win(start(), "Mei", 3)), []
    page.route(SYNC, lambda route: held.append(route))
    tap(page.locator("#end"))
    assert page.locator(".transfer").count() == 3


def test_a_double_tap_counts_once_on_a_busy_page(open_page):
    page = open_table(open_page, win(win(start(), "Mei", 3), "Dara", 2))
    page.evaluate("""() => {
      const tap = () => new MouseEvent("click", { bubbles: true, detail: 1 });
      const [first, second] = [tap(), tap()];
      document.getElementById("undo").dispatchEvent(first);
      const until = performance.now() + 550;
      while (performance.now() < until);
      document.getElementById("undo").dispatchEvent(second);
    }""")
    expect_totals(page, Mei="+9", Dara="−3")


def test_a_preview_follows_a_win_and_says_so(open_page):
    session, page = win(start(["Dara", "Mei"]), "Mei", 3), open_page()
    page.goto(f"/sessions/{session.pk}/settle/")
    tap(page.locator("#more"))
    tap(page.locator("#adjust"))
    page.locator("#id_player").select_option(label="Dara")
    page.locator("#dialog").get_by_label("Mei", exact=True).check()
    page.locator("#id_amount").fill("1500")
    after = page.locator("#preview tr", has_text="Dara").locator("b")
    expect(after).to_have_text("0 ៛")
    win(session, "Mei", 3)
    expect(after).to_have_text("−1,500 ៛")
    expect(page.locator("#dialog [data-changed]")).to_be_visible()


def test_an_open_qr_follows_a_code_that_is_replaced(open_page):
    session, page = end(win(start(["Dara", "Mei"]), "Mei", 3)), open_page()

    def set_code(text):
        segno.make_qr(text).save(png := BytesIO(), "png", scale=6)
        qrs.set_payment_qr(
            write=Write(), player_id=player("Mei").pk, currency="KHR", png=png.getvalue()
        )

    set_code("old")
    page.goto(f"/sessions/{session.pk}/settle/")
    tap(page.locator(".line .item"))
    code = page.locator("#dialog .payment-qr")
    old = code.get_attribute("src")
    set_code("new")
    expect(page.locator("#dialog [data-if-changed]")).to_be_visible()
    assert code.get_attribute("src") != old


def test_what_the_second_release_left_in_storage_is_shown_played_on_and_sent(open_page):
    second.restored_table()
    page = open_page()
    page.goto("/rules/")
    prefix = f"{settings.CSRF_COOKIE_NAME}:table:"
    page.evaluate(
        "(items) => Object.assign(localStorage, items)",
        {prefix + name: value for name, value in second.stored_on_tablet().items()},
    )
    cut_off(page)
    page.goto(f"/#table/{second.queued()[-1]['night']}")
    expect_totals(page, Tevy="+4")
    declare(page, "Mei", 2)
    tap(page.locator("#add-player"))
    tap(page.locator("#dialog .known").get_by_role("button", name="Vuthy"))
    seat_players(page, ["Bopha"])
    tap(button(page, "Save"))
    services.rename(write=Write(), player_id=player("Mei").pk, name="May")
    reconnect(page)
    expect_saved(page)
    expect_totals(page, May="+5")
    assert [balances(one.tab) for one in Session.objects.order_by("pk")] == [
        {"Dara": -2000, "Sophea": 3500, "May": 1500, "Vuthy": -3000},
        {"Dara": -1500, "Sophea": -1500, "May": 2500, "Vuthy": -1500, "Tevy": 2000},
    ]
    assert Player.objects.count() == 6
