from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.models import Entry
from scoring.money.selectors.balances import positions
from scoring.money.services import payments
from tests.factories import end, night, start, win

from .player import BOUNCE_MS, declare, end_and_settle, open_table, pay_every_line, tap


def test_two_nights_are_part_paid_carried_and_end_with_everyone_square(open_page):
    page = open_table(open_page, start())
    declare(page, "Mei", 7)
    end_and_settle(page)
    tap(page.locator(".line .item").first)
    tap(page.locator("[id^=part-]"))
    page.locator("#id_amount").fill("1.000")
    expect(page.locator("#dialog .echo").first).to_have_text("= 1,000 ៛")
    tap(page.get_by_role("button", name="Save"))
    expect(page.locator(".line .figure")).to_have_text(["2,500 ៛", "3,500 ៛", "3,500 ៛"])
    tap(page.locator("#settle-later"))
    tap(page.locator("#carry"))
    expect(page.locator(".plan")).to_contain_text("Unpaid, netted with other nights")

    page.goto("/")
    tap(page.locator("#start-again"))
    declare(page, "Dara", 2)
    end_and_settle(page)
    page.goto("/balances/")
    tap(page.locator("#net", has_text="3 transfers fewer"))
    tap(page.locator("#carry-all"))
    expect(page.locator("#net")).to_have_count(0)
    tap(page.locator("#running-KHR"))
    expect(page.locator(".line")).to_have_count(3)
    pay_every_line(page)
    expect(page.locator(".plan h2")).to_have_text("Everyone is square.")
    assert positions() == {}


def test_correcting_round_one_of_a_paid_night_makes_only_the_difference_due(open_page):
    session = start(("Dara", "Mei"), variant="revised", play="single")
    win(session, "Dara", 1)
    end(win(session, "Mei", 5))
    payments.pay_line(write=Write(), line_id=payments.current_plan(session.tab).lines[0].pk)
    page = open_page()
    page.goto(f"/sessions/{session.pk}/?tab=rounds")
    tap(page.locator("#round-1 summary"))
    tap(page.locator("#correct-1"))
    page.locator("[name=winner-0]").select_option(label="Mei")
    preview = page.locator("#preview")
    expect(preview).to_contain_text("Mei’s win in round 2 becomes a streak.")
    expect(preview).to_contain_text(
        "Dara had settled this night, and will have a balance of −3,500 ៛."
    )
    tap(page.locator("#save"))
    page.wait_for_url(f"**/sessions/{session.pk}/?tab=rounds")
    tap(page.locator("#settle"))
    expect(page.locator(".line .figure")).to_have_text(["3,500 ៛"])


def test_one_player_settles_and_leaves_while_the_rest_play_on(open_page):
    page = open_table(open_page, win(start(play="single"), "Mei", 2))
    tap(page.locator("#more"))
    tap(page.get_by_role("button", name="Settle up with someone who is leaving"))
    tap(page.get_by_role("link", name="Vuthy"))
    expect(page.locator(".line")).to_have_count(1)
    pay_every_line(page)
    tap(page.locator("#leave"))
    expect(page.locator(".seat .name")).to_have_text(["Dara", "Sophea", "Mei"])


def test_the_result_is_copied_on_plain_http(open_page):
    page = open_page()
    page.goto(f"/sessions/{night().pk}/settle/")
    assert page.evaluate("navigator.clipboard") is None
    tap(page.locator("#share"))
    tap(page.get_by_label("Leave out the money"))
    expect(page.locator("#share-text")).not_to_contain_text("៛")
    tap(page.get_by_role("button", name="Copy", exact=True))
    page.keyboard.press("Escape")
    tap(page.locator("#more"))
    tap(page.locator("#pay-other"))
    page.locator("#id_note").press("ControlOrMeta+v")
    assert "Sophea +9 Mei +5" in page.locator("#id_note").input_value()


def test_a_second_tap_on_mark_paid_does_not_undo_it_however_late(open_page):
    page = open_page()
    page.goto(f"/sessions/{night().pk}/settle/")
    box = page.locator(".line .pay").first.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 10, box["y"] + box["height"] / 2)
        page.wait_for_timeout(BOUNCE_MS + 100)
    expect(page.locator(".line.paid")).to_have_count(1)
    assert Entry.objects.get().voided_at is None


def test_a_correction_cannot_be_saved_until_its_effect_is_shown(open_page):
    page = open_page()
    page.goto(f"/sessions/{night().pk}/rounds/1/")
    expect(page.locator("#preview")).to_contain_text("Sophea")
    page.route("**/*?preview=1", lambda route: route.abort())
    page.locator("[name=drawn-0]").check()
    expect(page.locator("#notice")).to_contain_text("did not answer")
    expect(page.locator("#save")).to_be_disabled()
    page.unroute("**/*?preview=1")
    expect(page.locator("#preview")).to_contain_text("+18")
    expect(page.locator("#save")).to_be_enabled()
    expect(page.locator("#notice")).to_be_hidden()
