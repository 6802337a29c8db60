"""What a screen shows is what Save does, and a refusal is in view."""

import pytest
from playwright.sync_api import expect

from scoring.core.writes import Write
from scoring.play.services import seating
from tests import factories

from .player import tap
from .test_night import NINE

PHONE = (390, 750)
# What WebKit does to a page that Back brings out of its cache. Playwright keeps no such cache.
RESET_AS_IN_WEBKIT = """() => {
  dispatchEvent(new PageTransitionEvent("pagehide", { persisted: true }));
  dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
  document.querySelector("main form").reset();
}"""


def six_red():
    session = factories.start()
    factories.win(session, "Dara", 6)
    return factories.end(session)


@pytest.mark.parametrize("from_cache", [False, True])
def test_after_back_a_correction_previews_and_saves_what_its_fields_say(open_page, from_cache):
    session, page = six_red(), open_page()
    page.goto(f"/sessions/{session.pk}/rounds/1/")
    hand, after = page.get_by_label("Hand").first, page.locator("#preview td:last-child").first
    hand.select_option(label="All red")
    expect(after).to_contain_text("+60")
    if from_cache:
        page.evaluate(RESET_AS_IN_WEBKIT)
    else:
        tap(page.locator("#back"))
        page.wait_for_url(f"**/sessions/{session.pk}/?tab=rounds")
        page.go_back()
    expect(hand).to_have_value("6")
    expect(after).to_contain_text("+18")

    page.locator("[name=drawn-0]").check()
    expect(after).to_contain_text("+36")
    tap(page.locator("#save"))
    page.wait_for_url(f"**/sessions/{session.pk}/?tab=rounds")
    assert factories.points(session)["Dara"] == 36


def test_after_back_an_echo_and_a_verdict_follow_their_fields(open_page):
    page = open_page()
    page.goto(f"/sessions/{six_red().pk}/correct/")
    page.locator("#id_stake").fill("2k")
    expect(page.locator(".echo")).to_contain_text("2,000")
    page.evaluate(RESET_AS_IN_WEBKIT)
    expect(page.locator(".echo")).to_contain_text("= 500")

    page.goto("/check-hand/")
    page.locator("[value=AH]").check()
    expect(page.locator("#verdict")).to_contain_text("1 of 8")
    page.evaluate(RESET_AS_IN_WEBKIT)
    expect(page.locator("#verdict")).to_contain_text("0 of 8")


def test_after_back_set_up_still_has_the_stake_that_it_echoes(open_page):
    page = open_page()
    page.goto("/new/")
    page.locator("#id_currency").select_option("KHR")
    page.locator("#id_stake").fill("2000")
    page.evaluate(RESET_AS_IN_WEBKIT.replace("main form", "#set-up"))
    expect(page.locator("#id_stake")).to_have_value("2000")
    expect(page.locator("#stake-said")).to_contain_text("2,000")
    expect(page.locator("#switches")).not_to_have_attribute("open", "")


def test_nothing_is_saved_before_the_first_preview(open_page):
    page, held = open_page(), []
    page.route("**/*?preview=1", lambda route: held.append(route))
    with page.expect_request("**/*?preview=1"):
        page.goto(f"/sessions/{six_red().pk}/rounds/add/")
    expect(page.locator("#save")).to_be_disabled()
    held[0].continue_()
    expect(page.locator("#save")).to_be_enabled()


def test_a_corrections_refusal_stays_in_view_until_the_form_is_changed(open_page):
    session, page = six_red(), open_page(size=(390, 400))
    page.goto(f"/sessions/{session.pk}/rounds/1/")
    expect(page.locator("#preview")).to_contain_text("+18")
    factories.correct_session(session, stake=1000)
    page.locator("[name=drawn-0]").check()
    tap(page.locator("#save"))
    refusal = page.locator("#correction .errors")
    expect(refusal).to_be_focused()
    expect(page.locator("#preview")).to_contain_text("+36,000")
    expect(refusal).to_be_in_viewport(ratio=1)
    page.locator("[name=drawn-0]").uncheck()
    expect(refusal).to_have_count(0)


def test_a_dialog_drops_an_old_error_and_says_when_its_preview_has_no_answer(open_page):
    page = open_page(size=PHONE)
    page.goto(f"/sessions/{six_red().pk}/settle/")
    tap(page.locator("#shared-cost"))
    page.locator("#id_payer").select_option(label="Mei")
    page.locator("#id_note").fill("Noodles")
    page.locator("#id_amount").fill("lots")
    tap(page.locator("#dialog .primary"))
    expect(page.locator("#id_amount")).to_be_focused()
    expect(page.locator("#id_amount_error")).to_be_in_viewport()

    page.route("**/*?preview", lambda route: route.abort())
    page.locator("#id_amount").fill("8000")
    expect(page.locator("#dialog .no-answer")).to_be_visible()
    page.unroute("**/*?preview")
    expect(page.locator("#preview")).to_contain_text("Mei")
    expect(page.locator("#dialog :is(.errors, [aria-invalid])")).to_have_count(0)
    expect(page.locator("#dialog .no-answer")).to_be_hidden()


def test_a_refusal_that_comes_as_a_new_page_is_focused(open_page):
    page = open_page(size=(390, 300), paired=False)
    page.goto("/")
    page.locator("#code").fill("ZZZZ-ZZZZ")
    tap(page.locator("#pair"))
    expect(page.locator("#code-error")).to_be_in_viewport(ratio=1)
    expect(page.locator("#code")).to_be_focused()


def test_a_pictures_dialog_opens_at_its_heading_with_save_in_view(open_page):
    six_red()
    page = open_page(size=(1024, 500))
    page.goto("/leaderboard/")
    tap(page.locator("#share"))
    expect(page.locator("chat-picture img")).to_be_visible()
    expect(page.locator("#dialog h2")).to_be_focused()
    expect(page.locator("#save-picture")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [(1024, 768), PHONE])
def test_a_round_of_nine_opens_with_correct_in_view(open_page, size):
    session = factories.switch(factories.start(NINE[:4], bench=NINE[4:]), factories.pad_terms())
    seating.change_seats(write=Write(), session_id=session.pk, names=NINE)
    factories.scores(session, **dict(zip(NINE, range(-400, 401, 100), strict=True)))
    page = open_page(size=size)
    page.goto(f"/sessions/{session.pk}/?tab=rounds")
    expect(page.locator("#correct-1")).to_be_hidden()
    tap(page.locator("#round-1 summary"))
    expect(page.locator("#round-1 tbody th")).to_have_text(list(NINE))
    expect(page.locator("#correct-1")).to_be_in_viewport(ratio=1)


def test_fourteen_rounds_are_a_line_each_and_are_printed_in_full(open_page):
    session, page = factories.start(), open_page(size=PHONE)
    for name in ("Dara", "Sophea", "Mei") * 14:
        factories.win(session, name, 3)
    page.goto(f"/sessions/{session.pk}/?tab=rounds")
    expect(page.locator(".rounds summary")).to_have_count(14)
    assert page.locator(".rounds").bounding_box()["height"] < 14 * 60
    for event, opened in (("beforeprint", 14), ("afterprint", 0)):
        page.evaluate("(name) => dispatchEvent(new Event(name))", event)
        expect(page.locator(".rounds [open]")).to_have_count(opened)


def test_correct_shows_the_wins_and_reorders_them_from_a_fold(open_page):
    session, page = factories.night(), open_page(size=PHONE)
    page.goto(f"/sessions/{session.pk}/rounds/1/")
    expect(page.locator("#correction :is(select, input):visible")).to_have_count(9)
    tap(page.locator(".seldom summary").nth(1))
    tap(page.locator("[data-move-up]:visible"))
    expect(page.locator("#preview tr", has_text="Mei")).to_contain_text("+6,000")
    tap(page.locator("#save"))
    page.wait_for_url("**/?tab=rounds")
    assert factories.points(session) == {"Mei": 12, "Sophea": 2, "Dara": -2, "Vuthy": -12}
