import pytest
from django.urls import reverse
from playwright.sync_api import expect

from scoring.models import Declaration
from tests import factories

from .player import expect_saved, expect_totals, outlast_a_double_tap, seat, tap

THREE_RED = "10H 10S 2D 8C 4H 6S 5C 5S"


def tap_quickly(page, cards):
    """At places measured beforehand, so that a picker that moved or was swapped loses a tap."""
    boxes = [page.locator(f"[name=card][value='{card}']").bounding_box() for card in cards.split()]
    for box in boxes:
        assert min(box["width"], box["height"]) >= 48
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("size", [(1024, 768), (360, 800)], ids=["tablet", "small phone"])
def test_a_hand_is_checked_as_it_is_tapped(open_page, size):
    page = open_page(size=size, paired=False)
    page.goto("/check-hand/")

    tap_quickly(page, "AH 9S 2D 8C KH KS 3D")
    expect(page.locator(".completions").get_by_role("img")).to_have_count(4)

    tap_quickly(page, "4C")
    expect(page.locator(".unpaired")).to_have_count(2)

    tap_quickly(page, "4C 7C")
    expect(page.get_by_role("heading", name="this hand wins")).to_be_in_viewport()


def open_picker(page, session, name):
    page.goto(reverse("table", args=[session.pk]))
    tap(seat(page, name))
    tap(page.locator("#pad-rest"))
    tap(page.locator("#enter-hand"))
    expect(page.locator(".picker")).to_be_visible()
    outlast_a_double_tap(page)


@pytest.mark.parametrize("size", [(1024, 768), (390, 844)], ids=["tablet", "phone"])
def test_a_false_hand_is_mended_recorded_and_shown_in_history(open_page, size):
    session, page = factories.start(), open_page(size=size)
    open_picker(page, session, "Mei")

    tap_quickly(page, "10H JS 2D 8C 4H 6S 5C 5S")
    expect(page.locator(".unpaired")).to_have_count(2)
    page.mouse.click(2, 2)
    tap_quickly(page, "JS 10S")
    page.get_by_label("Self-drawn").check()
    record = page.get_by_role("button", name="Record +18")
    expect(record).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict")).to_have_css("opacity", "1")
    record.click()

    expect(page.locator("#dialog")).to_be_hidden()
    expect_saved(page)
    assert factories.points(session)["Mei"] == 18
    assert sorted(Declaration.objects.get().cards.split()) == sorted(THREE_RED.split())
    page.goto(reverse("session", args=[session.pk], query={"tab": "rounds"}))
    expect(page.locator(".hand .playing-card")).to_have_count(8)


def test_the_dealers_four_alike_is_recorded_as_an_opening_win(open_page):
    session, page = factories.start(), open_page()
    open_picker(page, session, "Dara")

    tap_quickly(page, "KH KD KS KC 2H 3S 4D 5C")
    page.get_by_role("button", name="Opening win, four alike").click()

    expect(page.locator("#dialog")).to_be_hidden()
    expect_saved(page)
    assert factories.points(session)["Dara"] == 60


def test_a_hand_follows_the_table_and_says_so(open_page):
    session, page = factories.start(), open_page()
    open_picker(page, session, "Mei")
    tap_quickly(page, THREE_RED)
    expect(page.locator(".record")).to_contain_text("Record +9")

    factories.win(session, "Sophea", 1)

    expect(page.locator("#dialog [data-changed]")).to_contain_text("changed while this was open")
    expect(page.locator(".record")).to_contain_text("Record +6")
    tap(page.locator(".record"))
    expect_totals(page, Mei="+5")


def test_a_false_hand_leads_straight_to_its_penalty(open_page):
    page = open_page()
    open_picker(page, factories.start(), "Mei")
    tap_quickly(page, "10H JS 2D 8C 4H 6S 5C 5S")
    tap(page.locator("#false-hand"))
    tap(page.get_by_role("button", name="5 to each"))
    expect_totals(page, Mei="−15", Dara="+5")


@pytest.mark.parametrize("at_table", [False, True])
def test_no_verdict_stands_for_other_cards_while_the_wi_fi_is_down(open_page, at_table):
    page = open_page()
    if at_table:
        open_picker(page, factories.start(), "Mei")
    else:
        page.goto("/check-hand/")
    tap_quickly(page, THREE_RED)
    wins = page.locator("#verdict :is(h2, .record)")
    expect(wins).to_be_visible()
    page.route("**/*hand/**", lambda route: route.abort())
    tap_quickly(page, "10S JS")
    expect(wins).to_be_hidden()
    expect(page.locator(".no-answer")).to_be_visible()
    page.unroute("**/*hand/**")
    expect(page.locator(".unpaired")).to_have_count(2)
    expect(page.locator(".no-answer")).to_be_hidden()
