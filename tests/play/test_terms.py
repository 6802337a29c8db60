"""One session goes on through new terms, incidents and other games."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scoring.core.rounds import read_rounds
from scoring.core.standings import session_chart, totals_of
from scoring.core.writes import Write
from scoring.games import rounds
from scoring.models import Session
from scoring.play.services import seating, sessions, steps, undo
from tests.factories import (
    FOUR,
    balances,
    end,
    fresh,
    incident,
    open_round,
    pad_terms,
    points,
    scores,
    start,
    switch,
    terms,
    win,
)
from tests.state import refused


def reseat(session, names, **options):
    seating.change_seats(write=Write(), session_id=session.pk, names=names, **options)


def seated(session):
    round = open_round(session).round
    return [str(one) for one in round.seats], str(round.dealer)


def test_a_night_that_raises_its_stake_and_changes_its_rules_at_round_ten_stays_one_session():
    session = start(play="single")
    for name in ["Dara"] * 8 + ["Mei"]:
        win(session, name, 1)
    switch(session, terms("revised", 1000, play="single"))
    assert seated(session) == (list(FOUR), "Mei")
    end(win(session, "Mei", 2))  # A streak, which the new rules double.
    assert Session.objects.count() == 1
    assert points(session) == {"Dara": 19, "Sophea": -13, "Mei": 7, "Vuthy": -13}
    assert balances(session.tab) == {"Dara": 7500, "Sophea": -8500, "Mei": 9500, "Vuthy": -8500}


@pytest.mark.parametrize(("when", "won"), [(None, 4500), ("next", 4500), ("this", 9000)])
def test_a_stake_that_is_raised_during_a_hand_waits_unless_it_is_for_this_round(when, won):
    session = switch(win(start(), "Mei", 3), terms(stake=1000), when)
    assert balances(session.tab)["Mei"] == won
    steps.run_out(write=Write(), session_id=session.pk)
    assert (read_rounds(session)[1].terms.stake, fresh(session).next_terms) == (1000, None)


def test_a_newcomer_who_waits_for_the_next_round_does_not_pay_for_this_one():
    session = start(play="single")
    reseat(session, [*FOUR, "Bopha"], when="next")
    assert points(win(session, "Mei", 3))["Bopha"] == 0
    assert seated(session) == ([*FOUR, "Bopha"], "Mei")


def test_the_new_rules_give_the_direction_in_which_the_deal_passes():
    session = win(start(play="single"), "Mei", 3)
    reseat(session, ["Dara", "Sophea", "Vuthy"])
    assert seated(session)[1] == "Vuthy"
    switch(session, terms(direction="anticlockwise"))
    assert seated(session)[1] == "Sophea"


def test_a_named_dealer_stays_until_the_deal_is_left_to_the_rules():
    session = win(start(play="single"), "Mei", 3)
    reseat(session, FOUR, dealer="Vuthy")
    assert seated(switch(session, terms(stake=900)))[1] == "Vuthy"
    reseat(session, FOUR)
    assert seated(session)[1] == "Mei"


def test_make_ten_goes_on_with_its_own_dealer_after_another_game():
    revised = terms("revised", play="single")
    session = switch(win(start(variant="revised", play="single"), "Mei", 3), pad_terms())
    scores(session, Dara=3, Sophea=-1, Mei=-1, Vuthy=-1)
    assert seated(switch(session, revised)) == (list(FOUR), "Mei")
    assert points(win(session, "Mei", 3))["Mei"] == 9 - 1 + 9


def test_looking_at_another_game_without_playing_it_breaks_no_streak():
    session = switch(win(start(variant="revised", play="single"), "Mei", 3), pad_terms())
    assert points(win(switch(session, terms("revised")), "Mei", 3))["Mei"] == 9 + 18


def test_a_round_with_only_an_incident_is_played_and_kept():
    session = end(incident(start(), "Dara", 5))
    assert (session.rounds_played, points(session)["Dara"]) == (1, -15)


def test_leaving_opens_the_next_round_when_one_player_remains():
    session = incident(start(("Dara", "Mei")), "Dara")
    assert (session.last_round, seated(session)[1]) == (2, "Dara")


def test_what_does_not_belong_to_the_game_or_the_session_is_refused():
    session, on_the_pad = win(start(), "Mei", 3), switch(start(), pad_terms())
    with refused("another game starts with the next"):
        switch(session, pad_terms(), "this")
    with refused("not how a round of Make ten"):
        scores(session, Dara=1, Sophea=-1, Mei=0, Vuthy=0)
    with refused("each round needs a stake"):
        switch(session, terms(stake=0))
    with refused("not how a round of Tien Len"):
        win(on_the_pad, "Mei", 3)
    with refused("Round 1: Its scores are missing"):
        steps.run_out(write=Write(), session_id=on_the_pad.pk)
    with refused(r"add up to \+1"):
        scores(on_the_pad, Dara=2, Sophea=-1, Mei=0, Vuthy=0)


def test_same_as_last_time_takes_the_opening_terms():
    last = end(win(switch(win(start(play="single"), "Mei", 3), terms(stake=5000)), "Mei", 1))
    again = sessions.start_again(write=Write(), session_id=last.pk).session
    assert again.opening_terms.record == terms(play="single")


def test_a_win_the_switch_and_an_undo_do_no_more_work_late_in_a_night(monkeypatch):
    scored, check_round = [], rounds.check_round

    def counting(*arguments, **options):
        scored.append(arguments)
        return check_round(*arguments, **options)

    def work_after(played):
        session = start(play="single")
        for _ in range(played):
            win(session, "Dara", 2)
        scored.clear()
        with CaptureQueriesContext(connection) as queries:
            win(session, "Mei", 3)
            steps.set_self_drawn(write=Write(), session_id=session.pk, self_drawn=True)
            undo.undo(write=Write(), session_id=session.pk)
        return len(queries), len(scored)

    monkeypatch.setattr(rounds, "check_round", counting)
    assert work_after(30) == work_after(3)


def test_the_chart_of_a_night_for_points_follows_the_game_that_was_played_last():
    session = switch(win(start(["Dara", "Mei"], currency=""), "Dara", 3), pad_terms(stake=0))
    switch(scores(session, Dara=-40, Mei=40), terms(stake=0))
    session = win(session, "Dara", 4)
    totals = totals_of(session)
    chart = session_chart(session, totals, totals.ranked())
    assert {label for _height, label in chart.levels} == {"0", "+7", "−7"}
