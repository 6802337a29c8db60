from random import Random

import pytest
from playwright.sync_api import expect

from scoring.learn.views import practice

from .player import outlast_a_double_tap


@pytest.fixture(autouse=True)
def _same_deal_every_time(monkeypatch):
    monkeypatch.setattr(practice, "SystemRandom", lambda: Random(1))
    monkeypatch.setattr(practice.Game, "seed", "seed")


def follow_the_hint(page):
    turn = page.locator("[name=turn]").input_value()
    page.get_by_text("Hint", exact=True).click()
    page.locator(".hinted").click()
    expect(page.locator("[name=turn]")).not_to_have_value(turn)
    outlast_a_double_tap(page)


@pytest.mark.parametrize("size", [(390, 844), (1024, 768)], ids=str)
def test_a_newcomer_plays_a_deal_to_its_end_through_reloads(open_page, size):
    page = open_page(size=size, paired=False)
    page.goto("/practice/")
    page.locator("[name=opponents][value='4']").check()
    page.get_by_role("button", name="Deal the cards").click()
    expect(page.get_by_role("heading", name="Practice, round 1")).to_be_visible()

    expect(page.locator("#hint")).to_be_visible()
    next_round = page.get_by_role("button", name="Next round")
    while not next_round.count():
        follow_the_hint(page)
        expect(page.locator("#prompt")).to_be_focused()
        told = page.locator("main").inner_text()
        page.reload()
        assert page.locator("main").inner_text() == told

    totals = page.locator(".player .figure").all_inner_texts()
    assert len(totals) == 5
    assert sum(int(total.replace("−", "-")) for total in totals) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    next_round.click()
    expect(page.get_by_role("heading", name="Practice, round 2")).to_be_visible()
