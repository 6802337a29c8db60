"""What the ledger holds every game to, and how games are told apart."""

from dataclasses import replace

import pytest
from django.utils import translation
from django.utils.html import strip_tags

from scoring.core.writes import Write
from scoring.games.interface import ScoreLine
from scoring.games.ready_made import shown_name, stored_name
from scoring.games.registry import GAMES
from scoring.models import Ledger
from scoring.models.records import TermsRecord
from scoring.play.services import undo
from scoring.play.table.catalogue import catalogue
from scoring.stats.season import season_of
from scoring.web.periods import PeriodForm
from tests import factories
from tests.factories import balances, end, pad_terms, scores, start_game, switch, totals_terms
from tests.pages import outcome, page, send
from tests.play.test_correction_forms import Page
from tests.state import refused

TWO = ("Dara", "Mei")


def season(game=""):
    ledger = Ledger.load()
    return season_of(PeriodForm({}).period(ledger.zone), game=game, by="", ledger=ledger)


def ranking(game=""):
    return [(place.rank, place.player.name, place.written) for place in season(game).places]


def night_of(name, won):
    return end(scores(start_game(pad_terms(name), TWO), Dara=won, Mei=-won))


@pytest.mark.parametrize(
    "figures", [{"changes": {0: 5, 1: 3}}, {"changes": {}, "money": {0: 5, 1: 3}}]
)
def test_a_game_whose_books_do_not_balance_is_refused(monkeypatch, figures):
    session, game = start_game(pad_terms(), TWO), GAMES["score-pad"]
    right = game.score

    def wrong(record, players, memory):
        by_id = {
            name: {record.seats[place]: one for place, one in given.items()}
            for name, given in figures.items()
        }
        return replace(right(record, players, memory), lines=[ScoreLine(str, **by_id)])

    monkeypatch.setattr(game, "score", wrong)
    with refused("does not equal what is lost"):
        scores(session, Dara=1, Mei=-1)


def test_a_match_ended_by_hand_pays_and_undo_takes_that_back(client):
    session = scores(start_game(totals_terms("Uno", 100, pays="winner"), TWO), Dara=30, Mei=5)
    assert balances(session.tab) == {}
    factories.end_match(session)
    assert balances(session.tab) == {"Dara": 100, "Mei": -100}
    rounds = page(client, "session", session.pk, tab="rounds")
    assert "The match goes to Dara" in rounds
    assert "$1.00 a match" in rounds
    with refused("ended once"):
        factories.end_match(session)
    undo.undo(write=Write(), session_id=session.pk)
    assert balances(session.tab) == {}


def test_a_corrected_score_moves_the_end_of_its_match(client):
    session = start_game(totals_terms(stake=100, best="lowest", target=20, pays="winner"), TWO)
    scores(scores(session, Dara=19, Mei=0), Dara=0, Mei=26)
    assert balances(session.tab) == {"Dara": 100, "Mei": -100}
    Page(client, "correct-round", session.pk, 1).save(score_0="20")
    assert balances(session.tab) == {}
    assert ranking() == [(1, "Dara", "1"), (2, "Mei", "1")]


def test_totals_with_no_stake_have_a_winner_and_no_transfers(client):
    session = end(scores(start_game(totals_terms("Gin", 0, target=100), TWO, ""), Dara=25, Mei=110))
    result = " ".join(strip_tags(page(client, "session", session.pk)).split())
    assert "Mei 110 1 match Dara 25" in result
    assert "pays" not in result
    assert "Mei won 1 match" in page(client, "history")


@pytest.mark.parametrize(
    ("best", "order"), [("lowest", ["Dara", "Mei", "Vuthy"]), ("highest", ["Vuthy", "Mei", "Dara"])]
)
def test_the_season_ranks_by_matches_and_then_knows_which_way_is_good(client, best, order):
    rules = {"best": best} if best == "lowest" else {}
    session = start_game(totals_terms(target=20, **rules), ("Dara", "Mei", "Vuthy"))
    scores(session, Dara=1, Mei=5.5, Vuthy=20)
    assert ranking() == [(1, order[0], "1"), (2, order[1], "0"), (3, order[2], "0")]
    assert "5.5 a round" in page(client, "leaderboard")
    assert "Matches won" in page(client, "player", factories.player("Mei").pk)


def test_half_points_are_owed_as_they_are(client):
    session = scores(start_game(pad_terms(stake=0), TWO, ""), Dara=0.1, Mei=-0.1)
    end(scores(session, Dara=0.2, Mei=-0.2))
    assert "0.3 points" in page(client, "session", session.pk)
    assert ranking() == [(1, "Dara", "+0.3"), (2, "Mei", "−0.3")]


def test_a_stake_corrected_to_one_cent_leaves_points_as_points_and_money_as_money(client):
    session = scores(start_game(pad_terms(stake=50), TWO), Dara=3, Mei=-3)
    switch(session, TermsRecord("score-pad", "Tien Len", {"in_money": True}))
    scores(session, Dara=1250, Mei=-1250)
    Page(client, "correct-session", session.pk).save(stake="0.01")
    assert balances(session.tab) == {"Dara": 1253, "Mei": -1253}
    assert "$0.01 a point" in page(client, "session", session.pk)
    Page(client, "correct-terms", session.pk, 1).save(stake="2", last="2")
    assert balances(session.tab) == {"Dara": 1850, "Mei": -1850}


@pytest.mark.parametrize("name", ["ទៀនឡេន", "越南十三张", "tien len"])
def test_a_ready_made_game_has_one_leaderboard_whatever_it_was_stored_as(name):
    night_of("Tien Len", 2), night_of(name, 3)
    assert season().games == {"score-pad:tien len": "Tien Len"}
    assert ranking() == [(1, "Dara", "+5"), (2, "Mei", "−5")]
    with translation.override("km"):
        assert (stored_name(name), shown_name(name)) == ("Tien Len", "ទៀនឡេន")


def test_two_games_can_be_merged_and_parted_again(client):
    night_of("Big Two", 2), night_of("Big 2", 3)
    spare, kept = "score-pad:big 2", "score-pad:big two"
    assert outcome(send(client, "merge-games", spare=spare, kept=kept)) == "saved"
    assert season().games == {kept: "Big Two"}
    assert ranking(spare) == [(1, "Dara", "+5"), (2, "Mei", "−5")]
    assert [one["terms"]["name"] for one in catalogue(by_uid=True)["recent"]] == ["Big Two"]
    assert outcome(send(client, "merge-games", part=spare)) == "saved"
    assert ranking(spare) == [(1, "Dara", "+3"), (2, "Mei", "−3")]
    assert "Big 2 parted from Big Two" in page(client, "ledger-log")


def test_totals_are_not_merged_with_points_that_are_paid(client):
    night_of("Big Two", 2), scores(start_game(totals_terms(), TWO), Dara=1, Mei=2)
    reply = send(client, "merge-games", spare="totals:hearts", kept="score-pad:big two")
    assert "scored too differently" in reply.text


def test_a_device_is_offered_only_terms_that_were_played_and_every_games_last():
    night_of("Big Two", 1)
    for stake in range(2, 24):
        scores(start_game(pad_terms(stake=stake), TWO), Dara=1, Mei=-1)
    start_game(pad_terms("Never played"), TWO)
    offered = [
        (one["terms"]["name"], one["terms"]["stake"]) for one in catalogue(by_uid=True)["recent"]
    ]
    assert offered == [*(("Tien Len", stake) for stake in range(23, 11, -1)), ("Big Two", 500)]


def test_a_stake_for_a_match_is_not_given_to_a_game_that_pays_for_each_point(client):
    uno = replace(totals_terms(pays="winner", target=5), name="Uno", stake=500)
    session = scores(start_game(uno, TWO), Dara=5, Mei=0)
    scores(factories.switch(session, replace(totals_terms(), stake=10)), Dara=0, Mei=3)
    form = Page(client, "correct-session", session.pk)
    assert "Stake for each match" in page(client, "correct-session", session.pk)
    form.save(stake="6")
    assert factories.balances(session.tab) == {"Dara": 570, "Mei": -570}


def test_the_chat_is_told_who_won_a_match_for_no_money(client):
    terms = replace(totals_terms(best="lowest", target=100), stake=0)
    session = factories.end(scores(start_game(terms, TWO, ""), Dara=103, Mei=8))
    assert "Mei 8 · 1 match" in page(client, "share-session", session.pk)
