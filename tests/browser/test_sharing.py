"""Sending a night to the chat, from the server's page and from a device with no server."""

import io
import json
from base64 import b64decode

import pytest
import segno
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.models import PaymentQR
from scoring.money.services import entries, qrs
from scoring.play.services import sessions
from tests.factories import (
    balances,
    correct_session,
    end,
    fresh,
    night,
    pad_terms,
    player,
    scores,
    start,
    switch,
    win,
)
from tests.money.codes import KHQR, codes_in, khqr, screenshot
from tests.money.steps import carry, pay_line

from . import test_out_of_reach
from .player import declare, expect_saved, open_table, set_up, tap

host, laptop, tablet = test_out_of_reach.host, test_out_of_reach.laptop, test_out_of_reach.tablet

#: Stands in for the phone's share sheet, which no desktop browser has.
SHARE_SHEET = """
navigator.canShare = ({ files }) => files.length > 0;
navigator.share = async ({ files, text }) => {
  if (window.refusal) throw new DOMException("", window.refusal);
  const isFresh = navigator.userActivation.isActive && window.event?.type === "click";
  const bytesOf = async (file) => [...new Uint8Array(await file.arrayBuffer())];
  const read = async (file) => [file.name, file.type, await bytesOf(file)];
  window.shared = { text, isFresh, files: await Promise.all(files.map(read)) };
};
"""
HELD = """() => Object.keys(localStorage).filter((key) => key.includes(":qr:"))
  .map((key) => localStorage[key])"""
FILL_STORAGE = """() => {
  let filler = "";
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try {
      localStorage.setItem("filler", filler + "x".repeat(size));
      filler += "x".repeat(size);
    } catch {}
  }
}"""


def set_qr(name, content, currency="KHR"):
    segno.make_qr(content).save(png := io.BytesIO(), "png", scale=4)
    qrs.set_payment_qr(
        write=Write(), player_id=player(name).pk, currency=currency, png=png.getvalue()
    )


def png_of(image):
    return b64decode(image.get_attribute("src").partition(",")[2])


def pictures(page):
    expect(page.locator("#save-picture")).to_be_visible()
    return [png_of(image) for image in page.locator("chat-picture img").all()]


def after_a_chat(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((1280, 1280))
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=60)
    return jpeg.getvalue()


def scanned(page):
    return sorted(code.text for png in pictures(page) for code in codes_in(after_a_chat(png)))


def text_of(page):
    return page.locator("#share-text").input_value().replace("\xa0", " ")


def expect_held(page, *names):
    """The names in the codes that are in the device's storage."""
    held = f"({HELD})().map((qr) => JSON.parse(qr).account.name).sort().join()"
    page.wait_for_function(f"(names) => {held} === names", arg=",".join(names))


def cut_off(page):
    page.route("**/*", lambda route: route.abort())
    expect(page.locator("#status")).to_contain_text("No connection")


def twenty(points):
    names = [f"លោកយាយ ស្រីពេជ្រចិន្តា {number}" for number in range(10)]
    names += [f"欧阳建国叔叔 {number}" for number in range(10)]
    change = sessions.start_session(write=Write(), names=names, terms=pad_terms(), currency="KHR")
    return scores(fresh(change.session), **dict(zip(names, points, strict=True))), names


@pytest.mark.parametrize("maker", ["server", "device"])
def test_every_qr_of_twenty_players_survives_a_chat(open_page, maker):
    session, names = twenty([*range(11, 18), *[-7] * 12, -14])
    # As long as a bank's own, and one twice that.
    codes = [khqr(f"PAYEE {number}") + "x7Kq" * (90 if number == 3 else 25) for number in range(7)]
    for name, content in zip(names, codes, strict=False):
        set_qr(name, content)
    if maker == "server":
        page = open_page(size=(390, 844))
        page.goto(f"/sessions/{end(session).pk}/settle/")
    else:
        page = open_table(open_page, session)
        expect_held(page, *(f"PAYEE {number}" for number in range(7)))
        cut_off(page)
        tap(page.locator("#end"))
    tap(page.locator("#share"))
    assert scanned(page) == codes
    assert 3 <= len(pictures(page)) <= 5


def test_a_qr_that_nineteen_pay_survives_a_chat(open_page):
    session, names = twenty([19, *[-1] * 19])
    set_qr(names[0], KHQR)
    page = open_page()
    page.goto(f"/sessions/{end(session).pk}/settle/")
    tap(page.locator("#share"))
    assert set(scanned(page)) == {KHQR}
    with_code = [Image.open(io.BytesIO(png)) for png in pictures(page) if codes_in(png)]
    assert max(picture.height for picture in with_code) <= 2 * 1280


def test_the_share_sheet_gets_the_picture_and_the_text_within_the_tap(open_page):
    page = open_page(size=(390, 844))
    page.add_init_script(SHARE_SHEET)
    page.goto(f"/sessions/{night(name='Mei/Dara').pk}/settle/")
    tap(page.locator("#share"))
    [shown] = pictures(page)
    expect(page.locator("#dialog .primary")).to_have_text(["Send to the chat"])
    tap(page.locator("#send-picture"))
    shared = page.wait_for_function("() => window.shared").json_value()
    assert shared["isFresh"]
    assert shared["files"] == [["Mei-Dara.png", "image/png", list(shown)]]
    assert "\nVuthy pays Sophea · 4,500\xa0៛\n" in shared["text"]

    failure = page.get_by_text("It could not be sent from here.")
    page.evaluate("window.refusal = 'NotAllowedError'")
    tap(page.locator("#send-picture"))
    expect(failure).to_be_visible()
    page.evaluate("window.refusal = 'AbortError'")
    tap(page.locator("#send-picture"))
    expect(failure).to_be_hidden()


def test_with_no_share_sheet_the_seasons_picture_is_saved_and_its_text_copied(open_page):
    night()
    page = open_page()
    page.goto("/leaderboard/?by=KHR")
    tap(page.locator("#share"))
    expect(page.locator("#dialog .primary:visible")).to_have_text(["Save the picture"])
    assert "Sophea +4,500 ៛\n" in text_of(page)


def test_with_no_network_the_device_makes_the_picture_and_the_text(open_page):
    session = win(start(name="Friday"), "Sophea", 3)
    player("Sophea").payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    set_qr("Mei", khqr("MEI", "840"))
    set_qr("Mei", khqr("MEI IN DOLLARS", "840"), "USD")
    page = open_table(open_page, session, size=(390, 844))
    expect_held(page, "MEI", "MEI IN DOLLARS", "SOPHEA")
    assert max(map(len, page.evaluate(HELD))) < 1000
    cut_off(page)
    declare(page, "Mei", 4)
    declare(page, "Dara", 5)
    tap(page.locator("#end"))
    expect(page.locator(".faces .figure")).to_have_text(["+4,500", "+2,500", "−1,000", "−6,000"])

    tap(page.locator("#share"))
    assert scanned(page) == sorted([KHQR, khqr("MEI", "840")])
    heading, *lines = text_of(page).split("\n")
    assert heading.startswith("Friday · ")
    assert heading.endswith(" · 1 round · Make ten · Classic · 500 ៛ a point")
    assert lines == [
        *("Sophea +9 (+4,500 ៛)", "Mei +5 (+2,500 ៛)", "Dara −2 (−1,000 ៛)"),
        *("Vuthy −12 (−6,000 ៛)", "", "Vuthy pays Sophea · 4,500 ៛"),
        *("Vuthy pays Mei · 1,500 ៛", "Dara pays Mei · 1,000 ៛"),
    ]
    tap(page.get_by_label("Leave out the money"))
    expect(page.get_by_label("Leave out the money")).to_be_checked()
    assert text_of(page).split("\n")[1:] == ["Sophea +9", "Mei +5", "Dara −2", "Vuthy −12"]
    assert "៛" not in page.locator("chat-picture").get_attribute("data-picture")
    assert scanned(page) == []
    page.keyboard.press("Escape")

    tap(page.locator("#transfer-1"))
    expect(page.locator("#dialog")).to_contain_text("This code takes USD, not KHR.")
    page.keyboard.press("Escape")
    tap(page.locator("#transfer-0"))
    assert [code.text for code in codes_in(page.locator(".qr").screenshot())] == [KHQR]
    tap(page.locator("#pay-shown"))
    expect(page.locator("h2.label")).to_contain_text("1 of 3 paid")
    tap(page.locator("#share"))
    assert scanned(page) == [khqr("MEI", "840")]
    assert "Vuthy −12 (Play −6,000 ៛ · Payments and costs +4,500 ៛) → −1,500 ៛" in text_of(page)
    assert "pays Sophea" not in text_of(page)


def test_the_picture_is_made_after_the_server_has_stopped_and_the_browser_restarted(tablet, laptop):
    with tablet(laptop.server.link) as page:
        set_up(page)
        expect_saved(page)
        [(sophea,)] = laptop.query("SELECT id FROM scoring_player WHERE name = 'Sophea'")
        page.goto(laptop.origin + reverse("set-qr", args=[sophea]) + "?tab=1")
        file = {"name": "qr.png", "mimeType": "image/png", "buffer": screenshot(KHQR)}
        page.locator("[type=file]").set_input_files(file)
        expect(page.get_by_text("SOPHEA", exact=True)).to_be_visible()
        tap(page.locator("main .primary"))
        page.wait_for_url("**/sessions/1/")
        page.goto(laptop.origin)
        expect_held(page, "SOPHEA")
    laptop.stop()
    with tablet() as page:
        test_out_of_reach.resume(page)
        declare(page, "Sophea", 3)
        tap(page.locator("#end"))
        tap(page.locator("#share"))
        assert scanned(page) == [KHQR]
        assert "Dara pays Sophea · 1,500 ៛" in text_of(page)


def test_a_replaced_or_removed_qr_goes_and_an_unpaired_device_forgets_the_rest(open_page):
    session = start()
    set_qr("Sophea", khqr("OLD"))
    set_qr("Mei", khqr("MEI"))
    page = open_table(open_page, session)
    expect_held(page, "MEI", "OLD")

    page.route("**/sync/1/?qr=*", lambda route: route.abort())
    set_qr("Sophea", khqr("NEW"))
    expect_held(page, "MEI")
    page.unroute("**/sync/1/?qr=*")
    expect_held(page, "MEI", "NEW")
    qrs.remove_payment_qr(write=Write(), qr_id=PaymentQR.objects.get(player=player("Mei")).pk)
    expect_held(page, "NEW")

    page.context.clear_cookies()
    page.wait_for_url("**/pair")
    assert page.evaluate(HELD) == []


def test_qrs_make_way_for_a_tap(open_page):
    session = start()
    for name in ("Dara", "Sophea", "Mei"):
        set_qr(name, khqr(name))
    page = open_table(open_page, session)
    expect_held(page, "Dara", "Mei", "Sophea")
    cut_off(page)
    page.evaluate(FILL_STORAGE)
    declare(page, "Mei", 4)
    stored = page.evaluate("({ ...localStorage })")
    taps = [json.loads(value) for key, value in stored.items() if ":command:" in key]
    assert [(one["kind"], one["red"]) for one in taps] == [("win", 4)]
    assert page.evaluate(HELD) == []


def settle_on_the_device(open_page, session):
    page = open_page()
    page.goto(f"/#settle/{session.uid}")
    expect(page.locator(".hero")).to_be_visible()
    return page


def test_a_paid_line_keeps_its_place_once_the_ledger_has_it(open_page):
    session = night()
    page = settle_on_the_device(open_page, session)
    tap(page.locator("#pay-0"))
    expect(page.locator(".transfer.paid")).to_have_count(1)
    expect_saved(page)
    assert balances(session.tab) == {"Mei": 2500, "Dara": -1000, "Vuthy": -1500}
    expect(page.locator(".transfer small")).to_have_text(
        ["Vuthy paid Sophea", "Vuthy pays Mei", "Dara pays Mei"]
    )
    entries.void_entry(write=Write(), entry_id=session.tab.entries.get().pk)
    expect(page.locator(".transfer small").first).to_have_text("Vuthy pays Sophea")


def test_the_device_shows_the_ledgers_plan_while_another_pays_its_lines(open_page):
    session = night()
    pay_line(session.tab, 0, 4000)
    page = settle_on_the_device(open_page, session)
    expect(page.locator(".transfer .figure")).to_have_text(["500 ៛", "1,500 ៛", "1,000 ៛"])
    pay_line(session.tab, 1)
    expect(page.locator(".transfer small")).to_have_text(
        ["Vuthy pays Sophea", "Vuthy paid Mei", "Dara pays Mei"]
    )


#: Taps the first Mark paid in the very moment that the list changes, and says if it was taken.
TAP_ON_CHANGE = """() => new MutationObserver((_changes, observer) => {
  const button = document.querySelector(".pay");
  if (!button.closest(".line, li").textContent.includes("9,000")) return;
  observer.disconnect();
  window.taken = false;
  button.addEventListener("click", () => { window.taken = true; });
  button.click();
}).observe(document.body, { subtree: true, childList: true, characterData: true })"""


@pytest.mark.parametrize("screen", ["Money", "device"])
def test_mark_paid_takes_no_tap_as_its_list_changes(open_page, screen):
    session, page = night(), open_page(size=(390, 844))
    page.goto(reverse("balances") if screen == "Money" else f"/#settle/{session.uid}")
    expect(page.locator(".pay")).to_have_count(3)
    page.evaluate(TAP_ON_CHANGE)
    correct_session(session, stake=1000)
    page.wait_for_function("() => 'taken' in window")
    assert page.evaluate("taken") is False
    tap(page.locator(".pay").first)
    expect(page.locator(".paid .figure")).to_have_text(["9,000 ៛"])
    expect(page.locator("#status:not(.saved)")).to_have_count(0)


def test_an_open_transfer_cannot_be_paid_once_another_device_has(open_page):
    session = night()
    set_qr("Sophea", KHQR)
    page = settle_on_the_device(open_page, session)
    tap(page.locator("#transfer-0"))
    expect(page.locator("#dialog .qr")).to_be_visible()
    pay_line(session.tab, 0, 4500)
    expect(page.locator("#dialog")).to_contain_text("The plan has changed.")
    expect(page.locator("#dialog h2")).to_have_text("Vuthy pays Sophea")
    expect(page.locator("#dialog .qr, #pay-shown")).to_have_count(0)


def test_an_open_picture_follows_the_night(open_page):
    session = night()
    page = settle_on_the_device(open_page, session)
    tap(page.locator("#share"))
    assert scanned(page) == []
    set_qr("Sophea", KHQR)
    expect(page.locator("chat-picture[data-picture*=SOPHEA]")).to_be_visible()
    assert scanned(page) == [KHQR]


def test_the_servers_open_picture_follows_the_ledger_and_says_so(open_page):
    session, page = night(), open_page(size=(390, 844))
    set_qr("Sophea", KHQR)
    page.goto(reverse("settle", args=[session.pk]))
    tap(page.locator("#share"))
    expect(page.locator("#save-picture")).to_be_visible()
    pay_line(session.tab, 0, 4000)
    set_qr("Sophea", khqr("NEW ACCOUNT"))
    expect(page.locator("chat-picture[data-picture*='NEW ACCOUNT']")).to_be_visible()
    expect(page.locator("#dialog .note")).to_be_visible()
    assert scanned(page) == [khqr("NEW ACCOUNT")]
    assert "Vuthy pays Sophea · 500 ៛" in text_of(page)


def test_a_payment_that_waits_leaves_room_to_start_a_night(open_page):
    session, page = night(), open_page(size=(390, 844))
    page.goto(reverse("settle", args=[session.pk]))
    page.route("**/*", lambda route: route.abort() if route.request.post_data else route.fallback())
    tap(page.locator(".pay").first)
    page.goto("/")
    expect(page.locator("#unsaved")).to_be_visible()
    page.locator("#start-again").click()
    expect(page.locator(".seat")).to_have_count(4)


def test_a_netted_night_that_ends_again_out_of_reach_gives_no_transfers(open_page):
    carry(session := night())
    sessions.play_on(write=Write(), session_id=session.pk)
    page = open_table(open_page, session)
    cut_off(page)
    declare(page, "Vuthy", 2)
    tap(page.locator("#end"))
    tap(page.locator("#share"))
    assert text_of(page).endswith("\n\nWhat was unpaid is netted with other nights.")


def test_out_of_reach_home_opens_the_last_night(open_page):
    night()
    page = open_page(size=(390, 844))
    page.goto("/")
    expect(page.locator("#start-again")).to_be_visible()
    cut_off(page)
    tap(page.locator("#last-night"))
    expect(page.locator(".transfer .figure")).to_have_text(["4,500 ៛", "1,500 ៛", "1,000 ៛"])


def test_points_of_two_games_make_no_transfers(open_page):
    session = switch(win(start(["Dara", "Mei"], currency=""), "Dara", 3), pad_terms(stake=0))
    page = settle_on_the_device(open_page, end(scores(session, Dara=-40, Mei=40)))
    expect(page.locator(".hero")).to_contain_text("Tien Len")
    expect(page.locator(".faces .figure")).to_have_text(["+40", "−40"])
    expect(page.locator(".transfer")).to_have_count(0)
