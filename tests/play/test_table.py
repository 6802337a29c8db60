"""The routes of the first release's table, which waiting taps still use."""

import re

import pytest
from django.urls import reverse

from scoring.core.writes import Write
from scoring.models import Session
from scoring.players import services as players
from tests.factories import FOUR, fresh, night, player, points, start, terms, win
from tests.pages import outcome, page, send
from tests.state import every_row

CLASSIC = {
    "preset": "classic",
    "play": "elimination",
    "direction": "clockwise",
    "double_self_draw": "on",
    "double_one_colour": "on",
    "opening": "colour_or_four",
    "opening_points": "20",
}


def declare(client, session, name, **fields):
    return send(
        client, "declare", session.pk, version=session.version, player=player(name).pk, **fields
    )


def test_set_up_opens_a_table_and_takes_a_name_that_was_only_typed(client):
    response = send(
        client,
        "set-up",
        seat=["Dara", "Mei"],
        new_name=" Bo ",
        dealer="Mei",
        currency="USD",
        stake="0,25",
        **CLASSIC,
    )
    session = Session.objects.get()
    assert response["HX-Redirect"] == reverse("table", args=[session.pk])
    assert (session.currency, session.opening_terms.record) == ("USD", terms(stake=25))
    assert points(session) == {"Dara": 0, "Mei": 0, "Bo": 0}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"seat": ["Dara"]}, "2 to 5 players, not 1"),
        ({"currency": "KHR", "stake": "10.25"}, "no fractions"),
        ({"currency": "KHR", "stake": "2000000000"}, "over the limit of 1,000,000,000"),
        ({"currency": "KHR"}, "Enter an amount"),
        ({"stake": "500"}, "Choose a currency"),
        ({"new_name": "x" * 61}, "limit of 60"),
    ],
)
def test_a_refused_set_up_names_the_cause_and_stores_nothing(client, fields, cause):
    before = every_row()
    response = send(
        client, "set-up", **{"seat": ["Dara", "Mei"], "name": "Friday", **CLASSIC, **fields}
    )
    assert outcome(response) == "invalid"
    assert cause in response.text
    assert every_row() == before


def test_riel_dollars_and_yuan_are_offered_first(client):
    offered = re.findall(r'<option value="(\w*)"', page(client, "set-up"))
    assert offered[:4] == ["", "KHR", "USD", "CNY"]
    assert "THB" in offered


def test_the_next_session_ends_the_one_that_it_replaces(client):
    old = win(start(), "Mei", 3)
    send(client, "set-up", query=f"?after={old.pk}", version=old.version, seat=FOUR, **CLASSIC)
    assert [session.is_open for session in Session.objects.order_by("pk")] == [False, True]


def test_a_win_is_saved_with_its_sum(client):
    session = win(start(), "Sophea", 3)
    assert outcome(declare(client, session, "Mei", red=4, self_drawn="on")) == "saved"
    assert "4 red, self-drawn ×2 = 8, from 2 players = +16" in page(
        client, "session", session.pk, tab="rounds"
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"red": 9}, "0 to 8 red cards"),
        ({"red": "x"}, "whole number"),
        ({"cards": "AH ZZ"}, "not a card"),
    ],
)
def test_an_impossible_win_gets_a_sentence(client, fields, cause):
    response = declare(client, start(), "Mei", **fields)
    assert (response.status_code, outcome(response)) == (409, "refused")
    assert cause in response.text


def test_the_second_scorekeeper_is_told_who_was_first(client, paired_client):
    session = start(play="single")
    declare(client, session, "Mei", red=3)
    response = declare(paired_client("Phone"), session, "Mei", red=3)
    assert response.text == "This came first, from Tablet: Mei won +9 in round 1"


def test_a_write_needs_a_post_and_a_version(client):
    session = start()
    assert client.get(reverse("run-out", args=[session.pk])).status_code == 405
    assert send(client, "run-out", session.pk).status_code == 400
    assert send(client, "run-out", 999, version=0).status_code == 404
    assert fresh(session).version == 0


def test_a_name_stays_text_on_every_screen(client):
    session = night(("<i>a", "O'Neil", "=1+1", '"><i>'), name="<i>x")
    for route in (
        "table",
        "settle",
        "session",
        "session-log",
        "share-session",
        "seats",
        "add-round",
    ):
        assert "<i>a" not in (html := page(client, route, session.pk))
        assert "<i>x" not in html
        assert '"><i>' not in html.replace("</b><i></i>", "")


def test_seats_from_before_a_rename_do_not_seat_the_old_name_as_a_newcomer(client):
    session = start()
    basis = client.get(reverse("seats", args=[session.pk])).context["basis"]
    players.rename(write=Write(), player_id=player("Dara").pk, name="Darah")
    before = every_row()
    response = send(client, "seats", session.pk, version=0, basis=basis, seat=FOUR[:3])
    assert outcome(response) == "refused"
    assert every_row() == before
