"""A change of game keeps who is sitting, and a change for this round keeps what waits."""

import pytest

from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.games.waiting import carried_seats
from scoring.play.services import seating, steps, undo
from tests.factories import FOUR, balances, fresh, pad_terms, scores, start, switch, terms, win
from tests.state import refused

from .tablet import SINGLE, Tablet

WITH_KOSAL = ["Dara", "Sophea", "Mei", "Kosal"]


def reseat(session, names, when=None):
    seating.change_seats(write=Write(), session_id=session.pk, names=names, when=when)
    return fresh(session)


def on_the_pad(names):
    """Mei has won 500 from each of the four, and `names` have sat down to another game."""
    return reseat(switch(win(start(play="single"), "Mei", 1), pad_terms()), names)


def draw(session, names):
    return scores(session, **dict.fromkeys(names, 0))


@pytest.mark.parametrize("when", ["this", "next"])
def test_going_back_to_make_ten_charges_those_who_are_sitting(when):
    session = switch(on_the_pad(WITH_KOSAL), terms(play="single"), when)
    if when == "next":
        draw(session, WITH_KOSAL)
    win(session, "Dara", 2)
    owed = {"Dara": 2500, "Sophea": -1500, "Mei": 500, "Vuthy": -500, "Kosal": -1000}
    assert balances(session.tab) == owed


@pytest.mark.parametrize("when", ["this", "next"])
def test_too_many_for_the_game_must_say_who_plays(client, when):
    six = [*FOUR, "Bo", "Jo"]
    session = on_the_pad(six)
    with refused("2 to 5 players, not 6"):
        switch(session, terms(), when)
    tablet = Tablet(client, session)
    tablet.add("terms", terms=SINGLE, when=when, keeps_rest=True, seats=["Dara", "Jo"])
    assert tablet.send() == []
    if when == "next":
        draw(session, six)
    win(session, "Jo", 2)
    owed = {"Dara": -1500, "Sophea": -500, "Mei": 1500, "Vuthy": -500, "Jo": 1000}
    assert balances(session.tab) == owed


def test_a_newcomer_cannot_crowd_out_the_game_that_waits():
    session = switch(on_the_pad([*FOUR, "Bo"]), terms(), "next")
    with refused("next round would then seat 6"):
        reseat(session, [*FOUR, "Bo", "Jo"], "this")


@pytest.mark.parametrize("when", ["this", "next"])
def test_a_released_pages_win_lands_with_the_people_whom_it_showed(client, when):
    session = on_the_pad([*WITH_KOSAL, "Bo", "Jo"])
    tablet = Tablet(client, session)
    tablet.add("terms", terms=SINGLE, when=when)
    if when == "next":
        tablet.add("scores", scores=dict.fromkeys([*WITH_KOSAL, "Bo", "Jo"], 0))
    tablet.add("win", player="Vuthy", red=2)
    assert tablet.send() == []
    owed = {name: amount for name, amount in balances(session.tab).items() if amount}
    assert owed == {"Dara": -1500, "Sophea": -1500, "Mei": 500, "Vuthy": 2500}


def test_changes_for_this_round_keep_the_swap_and_the_stake_that_wait():
    session = switch(reseat(start(), WITH_KOSAL, "next"), terms(stake=2000), "next")
    reseat(session, ["Bo", "Sophea", "Mei", "Vuthy"], "this")
    switch(session, terms(play="single"), "this")
    win(win(session, "Mei", 1), "Mei", 1)
    owed = {"Sophea": -2500, "Mei": 7500, "Vuthy": -500, "Kosal": -2000, "Bo": -2500}
    assert balances(session.tab) == owed
    assert [one.terms for one in read_rounds(session)[1:]] == [terms(stake=2000, play="single")] * 2


def test_undo_gives_back_what_waited_as_it_was():
    session = reseat(start(), WITH_KOSAL, "next")
    assert reseat(session, WITH_KOSAL, "this").next_seats == []
    undo.undo(write=Write(), session_id=session.pk)
    steps.run_out(write=Write(), session_id=session.pk)
    assert balances(win(session, "Kosal", 1).tab)["Kosal"] == 1500


@pytest.mark.parametrize(
    ("now", "waiting", "carried"),
    [
        ("DBCA", "ABCK", "KBCA"),
        ("ABC", "ABCK", "ABCK"),
        ("KBCD", "ABCK", "KBC"),
        ("ABCN", "ABCK", "ABCKN"),
        ("NBCD", "CBAD", "CBND"),
        ("ABCDN", "ABD", "ABDN"),
        ("BACD", "ABCD", "BACD"),
    ],
)
def test_the_change_that_waits_is_made_on_the_new_seats(now, waiting, carried):
    assert "".join(carried_seats("ABCD", now, waiting)) == carried
