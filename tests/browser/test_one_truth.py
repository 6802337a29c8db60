"""Several devices, on Wi-Fi that drops requests and replies."""

import json
import time

from django.conf import settings
from playwright.sync_api import expect

from bitledger.access import codes
from bitledger.models import Device
from scoring.models import Declaration
from tests.factories import night, player, start, win

from .player import declare, expect_saved, expect_totals, open_table, seat, tap

SYNC = "**/sync/1/**"


def cut_off(context):
    context.route(SYNC, lambda route: route.abort())


def share_watch_link(page):
    tap(page.locator("#more"))
    tap(page.locator("#share-watch"))
    return page.locator("#shared-link").input_value()


def test_two_scorekeepers_enter_one_win_while_a_watcher_looks_on(open_page):
    session = start(play="single")
    tablet, phone = open_table(open_page, session), open_table(open_page, session, size=(390, 844))
    Device.objects.update(name="The tablet")
    watcher = open_page(paired=False)
    watcher.goto(share_watch_link(tablet))
    tablet.keyboard.press("Escape")

    tap(seat(phone, "Mei"))
    declare(tablet, "Mei", 3)
    expect_totals(watcher, Mei="+9")
    expect(watcher.locator(".plan")).to_contain_text("Dara pays Mei")
    expect(phone.locator("#dialog h2")).to_contain_text("Round 2")
    tap(phone.locator("#dialog .key[value='3']"))
    expect(phone.locator("#dialog")).to_contain_text("The tablet recorded Mei, 3 red,")
    expect(phone.locator("#dialog")).to_contain_text("Is this another win?")
    tap(phone.locator("#same-entry"))
    assert Declaration.objects.count() == 1
    declare(phone, "Mei", 3)
    tap(phone.locator("#another-entry"))
    expect_totals(tablet, Mei="+18")

    share_watch_link(tablet)
    tap(tablet.get_by_role("button", name="Revoke the link"))
    expect(watcher.locator(".seat")).to_have_count(0)


def test_cards_ran_out_on_two_devices_ends_one_round(open_page):
    session = start()
    tablet, phone = open_table(open_page, session), open_table(open_page, session)
    tap(tablet.locator("#ran-out"))
    expect(phone.locator(".centre")).to_contain_text("Round 2")
    tap(phone.locator("#ran-out"))
    expect(phone.locator("#dialog")).to_contain_text("Did it happen again?")


def test_a_dropped_request_waits_visibly_and_survives_reopening_the_page(open_page):
    page = open_table(open_page, start(play="single"))
    cut_off(page.context)
    declare(page, "Mei", 3)
    declare(page, "Dara", 1)
    expect(page.locator("#status")).to_have_text("Kept on this device · 2 taps to send")
    expect_totals(page, Mei="+8")

    address, context = page.url, page.context
    page.close()
    reopened = context.new_page()
    reopened.goto(address)
    expect(reopened.locator("#status")).to_contain_text("2 taps to send")
    context.unroute(SYNC)
    expect_saved(reopened)
    expect_totals(reopened, Mei="+8")
    assert Declaration.objects.count() == 2


def test_only_the_ledgers_own_answer_counts_as_saved(open_page):
    page = open_table(open_page, start())
    page.route(SYNC, lambda route: route.fulfill(status=403, body="A hotel's Wi-Fi page"))
    declare(page, "Mei", 3)
    expect(page.locator("#status")).to_contain_text("1 tap to send")
    page.route(SYNC, lambda route: route.fulfill(body="A hotel's Wi-Fi page"))
    declare(page, "Dara", 3)
    expect(page.locator("#status")).to_contain_text("2 taps to send")


def test_two_tabs_share_one_queue(open_page):
    one = open_table(open_page, start(play="single"))
    other = one.context.new_page()
    other.goto(one.url)
    cut_off(one.context)
    declare(one, "Mei", 3)
    expect_totals(other, Mei="+9")
    declare(other, "Dara", 1)
    expect(one.locator("#status")).to_contain_text("2 taps to send")
    one.context.unroute(SYNC)
    for page in (one, other):
        expect_saved(page)
        expect_totals(page, Mei="+8")
    assert Declaration.objects.count() == 2


def test_a_repeated_win_is_questioned_though_the_other_devices_clock_is_slow(open_page):
    session = start(play="single")
    tablet, phone = open_page(), open_table(open_page, session)
    tablet.clock.set_system_time(time.time() - 600)
    tablet.goto(phone.url)
    declare(tablet, "Mei", 3)
    expect_totals(phone, Mei="+9")
    declare(phone, "Mei", 3)
    expect(phone.locator("#dialog")).to_contain_text("Is this another win?")


def test_the_line_grows_more_insistent_as_days_pass(open_page):
    page = open_table(open_page, start(), has_touch=True, is_mobile=True)
    cut_off(page.context)
    declare(page, "Mei", 3)
    expect(page.locator("#status.kept")).to_have_text("Kept on this tablet · 1 tap to send")
    now = page.evaluate("Date.now() / 1000")
    page.clock.set_fixed_time(now + 2.5 * 86400)
    expect(page.locator("#status.overdue")).to_contain_text("waiting 2 days")
    page.clock.set_fixed_time(now + 5 * 86400)
    expect(page.locator(".alert")).to_contain_text("These taps are nowhere else")


def test_full_storage_is_said_before_the_first_tap_which_is_still_sent(open_page):
    page = open_page()
    page.add_init_script("""Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    }""")
    page.goto(f"/sessions/{start().pk}/table/")
    expect(page.locator(".alert")).to_contain_text("storage is full or blocked")
    declare(page, "Mei", 3)
    expect_saved(page)
    assert Declaration.objects.count() == 1


def test_a_revoked_device_forgets_the_ledger_and_keeps_its_taps(open_page):
    night(("Zebulon", "Quennel", "Xiomara"))
    page = open_table(open_page, start())
    cut_off(page.context)
    declare(page, "Mei", 3)
    Device.objects.all().delete()
    page.context.unroute(SYNC)
    expect(page.locator("#unsent-taps")).to_contain_text("Unsent taps on this device: 1")
    assert "Zebulon" not in page.evaluate("JSON.stringify(localStorage)")

    page.get_by_label("Pairing code").fill(codes.issue())
    tap(page.locator("#pair"))
    expect(page.locator(".hero").first).to_contain_text("Mei +4,500 ៛")
    expect_saved(page)
    assert Declaration.objects.filter(player__name="Mei").count() == 1


def test_copied_taps_are_pasted_on_another_device_which_decides_their_conflict(open_page):
    session = start(play="single")
    tablet, phone = open_table(open_page, session), open_page()
    cut_off(tablet.context)
    declare(tablet, "Mei", 3)
    win(session, "Dara", 1)
    tap(tablet.locator("#more"))
    tap(tablet.get_by_role("button", name="Hand over unsent taps"))
    phone.goto("/data/")
    tap(phone.locator("#import-fold summary"))
    phone.locator("textarea").fill(tablet.locator("#taps-text").input_value())
    tap(phone.locator("form:has(textarea) button"))
    tap(phone.locator("#adopt-taps"))
    expect(phone.locator(".version.mine")).to_contain_text("Mei: 3 red")
    tap(phone.get_by_role("button", name="Both"))
    tap(phone.locator("#decide"))
    expect_saved(phone)
    tablet.context.unroute(SYNC)
    expect_saved(tablet)
    expect_totals(tablet, Mei="+8")


def test_a_tap_that_the_first_release_left_on_the_device_lands(open_page):
    session, page = start(), open_page()
    page.goto("/rules/")
    path = f"/sessions/{session.pk}"
    fields = [["player", str(player("Mei").pk)], ["version", "0"], ["red", "3"]]
    waiting = {"key": "old", "url": f"{path}/declare/", "fields": fields, "label": "Mei declares"}
    waiting |= {"page": f"{path}/table/", "inDialog": True}
    name = f"{settings.CSRF_COOKIE_NAME}:tap:old"
    page.route("**/declare/", lambda route: route.abort())
    page.evaluate("(item) => localStorage.setItem(...item)", [name, json.dumps(waiting)])
    page.goto(f"{path}/table/")
    page.unroute("**/declare/")
    expect_totals(page, Mei="+9")


def test_a_stale_csrf_token_loses_no_tap(open_page):
    page = open_table(open_page, start())
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    declare(page, "Mei", 3)
    expect_saved(page)
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    declare(page, "Dara", 3)
    expect_saved(page)
    assert Declaration.objects.count() == 2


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
    tap(phone.locator(".line .item").first)
    tap(phone.locator("[id^=part-]"))
    phone.locator("#id_amount").fill("2000")
    tap(tablet.locator(".line .pay").last)
    expect(phone.locator(".line.paid")).to_have_count(1)
    expect(phone.locator("#id_amount")).to_have_value("2000")
    tap(phone.get_by_role("button", name="Save"))
    expect(tablet.locator(".line .figure").first).to_contain_text("2,500")


def test_a_tap_left_by_a_closed_tab_is_sent_by_one_that_is_still_open(open_page):
    closing = open_table(open_page, start())
    staying = closing.context.new_page()
    staying.goto(closing.url)
    cut_off(closing.context)
    declare(closing, "Mei", 3)
    expect(closing.locator("#status")).to_contain_text("1 tap to send")
    closing.close()
    staying.context.unroute(SYNC)
    expect_saved(staying)
    assert Declaration.objects.count() == 1
