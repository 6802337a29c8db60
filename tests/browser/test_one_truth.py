"""Several devices, on Wi-Fi that drops requests and replies."""

from django.conf import settings
from playwright.sync_api import expect

from scoring.models import Declaration
from tests.factories import night, start, win

from .player import BOUNCE_MS, declare, expect_totals, open_table, seat, tap

DECLARE = "**/declare/"


def test_two_scorekeepers_enter_one_win_while_a_watcher_looks_on(open_page):
    session = start(play="single")
    tablet, phone = open_table(open_page, session), open_table(open_page, session, size=(390, 844))
    tap(tablet.locator("#share-watch"))
    watcher = open_page(paired=False)
    watcher.goto(tablet.locator("#watch-link").input_value())
    tablet.keyboard.press("Escape")

    tap(seat(phone, "Mei"))
    declare(tablet, "Mei", 3)
    expect_totals(watcher, Mei="+9")
    expect(watcher.locator(".plan")).to_contain_text("Dara pays Mei")
    # The screen behind the open pad has refreshed, and the pad is still the old one.
    expect_totals(phone, Mei="+9")
    tap(phone.locator("#dialog .key[value='3']"))
    expect(phone.locator("#notice")).to_contain_text("Not saved: Mei declares · 3 red")
    expect(phone.locator("#notice")).to_contain_text("Mei won +9 in round 1")
    assert Declaration.objects.count() == 1

    tap(tablet.locator("#share-watch"))
    tap(tablet.get_by_role("button", name="Revoke the link"))
    expect(watcher.locator(".seat")).to_have_count(0)


def test_a_dropped_request_waits_visibly_and_survives_reopening_the_page(open_page):
    page = open_table(open_page, start(play="single"))
    page.context.route(DECLARE, lambda route: route.abort())
    declare(page, "Mei", 3)
    expect(page.locator("#unsaved")).to_contain_text("Not saved yet Mei declares · 3 red")
    expect(page.locator(".saved")).to_be_hidden()
    expect_totals(page, Mei="0")
    page.wait_for_timeout(BOUNCE_MS)
    seat(page, "Dara").click()
    expect(page.locator("#dialog")).to_be_hidden()

    address, context = page.url, page.context
    page.close()
    reopened = context.new_page()
    reopened.goto(address)
    expect(reopened.locator("#unsaved")).to_be_visible()
    context.unroute(DECLARE)
    expect_totals(reopened, Mei="+9")
    expect(reopened.locator("#unsaved")).to_be_hidden()
    assert Declaration.objects.count() == 1


def test_a_dropped_reply_is_retried_and_lands_once(open_page):
    page = open_table(open_page, start(play="single"))
    page.evaluate("""() => {
      const send = window.fetch;
      window.fetch = async (url, options) => {
        const reply = await send(url, options);
        if (options.method === "POST" && !window.repliesArrive) throw new TypeError("dropped");
        return reply;
      };
    }""")
    declare(page, "Mei", 3)
    expect(page.locator("#unsaved")).to_be_visible()
    assert Declaration.objects.count() == 1
    page.evaluate("window.repliesArrive = true")
    expect(page.locator("#unsaved")).to_be_hidden()
    expect(page.locator("#notice")).to_be_hidden()
    expect_totals(page, Mei="+9")
    assert Declaration.objects.count() == 1


def test_a_waiting_tap_is_shown_as_refused_if_the_table_moved_on(open_page):
    session = start()
    page = open_table(open_page, session)
    page.route(DECLARE, lambda route: route.fulfill(body="A hotel's Wi-Fi page"))
    declare(page, "Mei", 3)
    expect(page.locator("#unsaved")).to_be_visible()
    win(session, "Dara", 2)
    page.unroute(DECLARE)
    expect(page.locator("#notice")).to_contain_text("Not saved: Mei declares · 3 red")
    expect_totals(page, Dara="+6", Mei="−2")


def test_a_stale_csrf_token_loses_no_tap(open_page):
    page = open_table(open_page, start())
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    declare(page, "Mei", 3)
    expect_totals(page, Mei="+9")


def test_polling_rests_in_a_hidden_tab_and_catches_up_on_waking(open_page):
    session = start()
    page = open_table(open_page, session)
    set_hidden = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(set_hidden, True)
    page.wait_for_timeout(300)
    win(session, "Mei", 3)
    page.wait_for_timeout(1200)
    expect_totals(page, Mei="0")
    page.evaluate(set_hidden, False)
    expect_totals(page, Mei="+9")


def test_a_refresh_leaves_a_half_filled_payment_alone(open_page):
    session = night()
    tablet, phone = open_page(), open_page()
    for page in (tablet, phone):
        page.goto(f"/sessions/{session.pk}/settle/")
    tap(phone.locator("[id^=part-]").first)
    phone.locator("#id_amount").fill("2000")
    tap(tablet.locator(".line .primary").last)
    expect(phone.locator(".line.paid")).to_have_count(1)
    expect(phone.locator("#id_amount")).to_have_value("2000")
    tap(phone.get_by_role("button", name="Save"))
    expect(tablet.locator(".line .large").first).to_contain_text("2,500")


def test_a_tap_left_by_a_closed_tab_is_sent_by_one_that_is_still_open(open_page):
    closing = open_table(open_page, start())
    staying = closing.context.new_page()
    staying.goto(closing.url)
    closing.context.route(DECLARE, lambda route: route.abort())
    declare(closing, "Mei", 3)
    expect(closing.locator("#unsaved")).to_be_visible()
    closing.close()
    staying.context.unroute(DECLARE)
    expect_totals(staying, Mei="+9")
