from base64 import b64decode

import pytest
from playwright.sync_api import expect

from scoring.core.players import players_named
from scoring.models import Entry, PaymentQR
from tests.factories import balances, end, fresh, night, player, start, win
from tests.money.codes import KHQR, codes_in, khqr, screenshot
from tests.money.steps import carry, pay_line, watched

from .player import open_table, seat, tap


def settle_up(open_page, session, query="", **options):
    page = open_page(**options)
    page.goto(f"/sessions/{session.pk}/settle/{query}")
    return page


def finished_picture(page):
    tap(page.locator("#share"))
    with page.expect_download() as saved:
        tap(page.locator("#save-picture"))
    shown = page.locator("chat-picture img").get_attribute("src").partition(",")[2]
    assert saved.value.path().read_bytes() == b64decode(shown)
    return b64decode(shown)


def test_each_payees_qr_scans_from_the_finished_pictures(open_page):
    session = night(("Dara", "យាយ សុខ", "欧阳建国老先生", "Vuthy"))
    codes = {"យាយ សុខ": khqr("SOK"), "欧阳建国老先生": "wxp://f2f0" + "x7Kq" * 50, "Vuthy": KHQR}
    for name, content in codes.items():
        player(name).payment_qrs.create(currency="KHR", png=screenshot(content))
    *payees, _payer = codes.values()

    def scanned(page):
        return sorted(code.text for code in codes_in(finished_picture(page)))

    page = settle_up(open_page, session, language="km", size=(390, 844))
    assert scanned(page) == sorted(payees)
    carry(session)
    page.goto("/running/KHR/")
    assert scanned(page) == sorted(payees)
    page.goto(f"/players/{player('Dara').pk}/KHR/")
    assert scanned(page) == [codes["欧阳建国老先生"]]


def test_copied_is_not_shown_for_text_that_has_changed(open_page):
    page = settle_up(open_page, night())
    tap(page.locator("#share"))
    tap(page.locator("[data-copy]"))
    expect(page.locator("[data-copy]")).to_have_text("Copied")
    tap(page.get_by_label("Leave out the money"))
    expect(page.locator("[data-copy]")).to_have_text("Copy")


def test_an_open_qr_follows_a_part_payment_and_is_recorded_after_the_plan_changes(open_page):
    session = win(start(("Vuthy", "Mei", "Dara")), "Mei", 3)
    player("Mei").payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    page = settle_up(open_page, session, f"?leaving={player('Vuthy').pk}")
    tap(page.locator(".line .item"))
    pay_line(session.tab, 0, 500)
    expect(page.locator("#dialog .large")).to_have_text("1,000 ៛")
    win(session, "Dara", 5)
    expect(page.locator("#dialog [data-if-gone]")).to_be_visible()
    tap(page.get_by_role("button", name="Mark paid by QR"))
    tap(page.get_by_role("button", name="Record the payment"))
    expect(page.locator("#dialog")).to_be_hidden()
    expect(page.locator("#notice")).to_be_hidden()
    assert balances(session.tab)["Vuthy"] == -2500
    assert Entry.objects.last().method == "qr"


def test_a_sheet_that_was_redrawn_still_opens_its_part_payment(open_page):
    session = night()
    page = settle_up(open_page, session)
    tap(page.locator(".line .item").first)
    pay_line(session.tab, 0, 500)
    expect(page.locator("#dialog .large")).to_have_text("4,000 ៛")
    tap(page.locator("[id^=part-]"))
    expect(page.locator("#dialog")).to_contain_text("4,000 ៛ is due.")


def test_a_transfer_is_paid_and_undone_on_money_and_nothing_moves(open_page):
    older, _newer = (end(win(start(("Dara", "Mei")), "Mei", red)) for red in (1, 2))
    page = open_page((390, 844))
    page.goto("/balances/")
    last = page.locator(".line").last
    place = last.bounding_box()
    tap(last.locator(".pay"))
    expect(last).to_contain_text("Dara paid Mei")
    assert (balances(older.tab), last.bounding_box()) == ({}, place)
    tap(last.locator(".item"))
    tap(page.get_by_role("button", name="Undo"))
    expect(last).to_contain_text("Dara pays Mei")
    assert balances(older.tab) == {"Dara": -500, "Mei": 500}


def test_enter_twice_on_mark_paid_does_not_undo_it(open_page):
    page = settle_up(open_page, night())
    page.locator(".line .pay").first.press("Enter")
    expect(page.locator(".line.paid .tick")).to_be_focused()
    page.keyboard.press("Enter")
    tap(page.locator(".line .pay").first)
    expect(page.locator(".line.paid")).to_have_count(2)
    assert not Entry.objects.exclude(voided_at=None).exists()


def test_a_cost_entered_at_the_table_reaches_the_plan_its_watchers_and_home(open_page):
    session = win(start(), "Mei", 3)
    player("Mei").payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    watched(session)
    phone = open_page((390, 844), paired=False)
    phone.goto(f"/watch/{fresh(session).watch_token}")

    page = open_table(open_page, session)
    tap(page.locator("#more"))
    tap(page.locator("#shared-cost"))
    page.locator("#id_payer").select_option(label="Vuthy")
    page.locator("#id_amount").fill("2.100")
    page.locator("#id_note").fill("Noodles")
    expect(page.locator("#preview")).to_contain_text("What is left over goes to Vuthy.")
    tap(page.get_by_role("button", name="Save"))
    expect(page.locator("#dialog")).to_be_hidden()
    expect(seat(page, "Mei")).to_be_visible()

    expect(phone.locator(".line .figure")).to_have_text(["2,000 ៛", "2,000 ៛"])
    expect(phone.locator(".accounts")).to_contain_text("Noodles +1,500 ៛")
    tap(phone.locator(".line button").first)
    pay_line(session.tab, 0, 500)
    expect(phone.locator("#dialog .large")).to_have_text("1,500 ៛")
    end(session)
    page.goto("/")
    expect(page.locator("#outstanding .figure")).to_have_text("3,500 ៛")


@pytest.mark.parametrize("size", [(1024, 768), (390, 844)])
def test_opening_balances_that_do_not_add_up_say_so_in_view(open_page, size):
    start([f"Player {number}" for number in range(5)], bench=list("ABCDEFG"))
    page = open_page(size)
    page.goto("/running/KHR/")
    tap(page.locator("#more"))
    tap(page.locator("#opening"))
    page.locator("[name^=owes-]").first.fill("500")
    expect(page.locator("#preview")).to_contain_text("come to −500")
    with page.expect_response(lambda response: response.status == 422):
        page.keyboard.press("Enter")
    expect(page.locator("#dialog .errors")).to_be_focused()
    expect(page.locator("#dialog .errors")).to_be_in_viewport(ratio=1)


def test_opening_balances_find_a_player_who_is_not_listed_and_keep_what_was_typed(open_page):
    players_named([f"Player {number:02}" for number in range(20)] + ["Zed"])
    page = open_page()
    page.goto("/running/KHR/")
    tap(page.locator("#more"))
    tap(page.locator("#opening"))
    page.locator("[name^=owes-]").first.fill("500")
    page.locator("#find").fill("zed")
    page.keyboard.press("Enter")
    page.locator(f"[name=owed-{player('Zed').pk}]").fill("500")
    expect(page.locator("#preview")).to_contain_text("Zed")
    tap(page.get_by_role("button", name="Save"))
    expect(page.locator(".line .who")).to_have_text("Player 00 pays Zed")


def test_the_right_picture_replaces_a_wrong_one_after_back(open_page):
    start()
    page = open_page()
    page.goto(f"/players/{player('Mei').pk}/qr/")
    for name in ("WRONG", "MEI"):
        picture = {"name": "qr.png", "mimeType": "image/png", "buffer": screenshot(khqr(name))}
        page.locator("#id_picture").set_input_files(picture)
        expect(page.locator("#preview")).to_contain_text(name)
        tap(page.get_by_role("button", name="Save"))
        page.wait_for_url(f"**/players/{player('Mei').pk}/")
        page.go_back()
    assert codes_in(PaymentQR.objects.get().png)[0].text == khqr("MEI")


def test_a_page_that_back_brings_up_gets_a_new_key(open_page):
    page = open_page()
    page.goto("/data/")
    page.evaluate("""() => {
      document.body.insertAdjacentHTML("beforeend", '<input name="key" value="spent">');
      dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    }""")
    expect(page.locator("[name=key]")).not_to_have_value("spent")
