"""A night is one page, which opens on its result."""

import re

import pytest

from tests.factories import night, start, win
from tests.pages import page

from .steps import carry, pay_line, share_cost, watched


def words(html):
    """What is on show before any sheet is opened."""
    shown = re.sub(r"<template.*?</template>", "", html, flags=re.DOTALL)
    return " ".join(re.sub(r"<[^>]*>", " ", shown).split())


@pytest.mark.parametrize("route", ["session", "settle"])
def test_both_released_routes_open_on_the_result(client, route):
    session = night()
    pay_line(session.tab, 2)
    text = words(page(client, route, session.pk))
    assert "Sophea +4,500 ៛ Mei +2,500 ៛ Dara −1,000 ៛ Vuthy −6,000 ៛ Who pays whom" in text
    assert "1 of 3 paid 4,500 ៛ Vuthy pays Sophea Mark paid" in text
    assert "1,000 ៛ Dara paid Mei ✓ Paid" in text
    assert "Settle later" in text


def test_the_rounds_are_on_their_own_tab(client):
    session = night()
    assert 'id="correct-1"' in page(client, "session", session.pk, tab="rounds")
    assert 'id="correct-1"' not in page(client, "session", session.pk, tab="unknown")


def test_a_night_for_points_has_no_payments(client):
    html = page(client, "session", night(currency="").pk, tab="payments")
    assert "Result Rounds Sophea +9 Mei +5 Dara −2 Vuthy −12" in words(html)


def test_a_table_in_play_cannot_be_left_to_settle_later(client):
    assert "Settle later" not in page(client, "session", win(start(), "Mei", 3).pk)


def test_a_night_that_was_put_off_gives_what_was_won_and_not_its_opposite(client):
    session = night()
    carry(session)
    for html in (
        page(client, "session", session.pk),
        page(client, "session", session.pk, tab="payments"),
        page(client, "share-session", session.pk),
        watched(session).replace("\u00a0", " "),
    ):
        assert "Unpaid, netted with other nights." in html
        assert "+4,500 ៛" in html
        assert "−4,500 ៛" not in html


def test_the_result_says_when_the_transfers_count_more_than_play(client):
    session = night()
    pay_line(session.tab, 0, 500)
    assert "also count" not in page(client, "session", session.pk)
    share_cost(client, session, "Dara", 400)
    assert "The transfers also count what is under Payments." in page(client, "session", session.pk)
