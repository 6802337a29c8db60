"""Nights with changing terms, incidents and other games, from a file to each place they show."""

import csv
import json
from collections import Counter
from decimal import Decimal
from io import BytesIO

import pytest
from django.utils.html import strip_tags

from scoring.base.refusals import Refusal
from scoring.core.rounds import read_rounds
from scoring.exchange.backup.restoring import restore
from scoring.exchange.csv_export import write_csv
from scoring.exchange.sessions.reader import read_session
from scoring.exchange.sessions.score_sheet import ScoreSheet
from scoring.exchange.verify import verify
from scoring.models import Player, Session
from scoring.money.selectors.statements import tab_statements
from scoring.parsing.currencies import major_units
from tests import factories
from tests.exchange.ledgers import (
    FIXTURES,
    backed_up,
    exported,
    imported,
    session_file,
    start_afresh,
)
from tests.pages import page
from tests.state import every_row

NIGHTS = json.loads((FIXTURES / "nights.json").read_text())
RIEL = {"currency": "KHR", "per_point": "500"}
each_night = pytest.mark.parametrize("night", NIGHTS.values(), ids=list(NIGHTS))


def scored(document):
    return ScoreSheet(read_session(json.dumps(document).encode())).as_json()


def stored(night):
    assert imported(json.dumps(night["session"]).encode()).imported == 1
    return Session.objects.get()


def check_ledger(night):
    session = Session.objects.get()
    names = dict(Player.objects.values_list("pk", "name"))
    assert [names.get(one.dealer_id) for one in read_rounds(session)] == night["dealers"]
    assert factories.points(session) == night["totals"]
    owed = factories.balances(session.tab)
    money = {name: major_units(owed.get(name, 0), session.currency) for name in night["money"]}
    assert money == {name: Decimal(amount) for name, amount in night["money"].items()}
    assert verify().findings == []


@each_night
def test_score_gives_the_dealers_totals_and_money(night):
    result = scored(night["session"])
    assert [round["dealer"] for round in result["rounds"]] == night["dealers"]
    assert (result["totals"], result["money"]) == (night["totals"], night["money"])
    left = Counter({name: Decimal(amount) for name, amount in night["money"].items()})
    for transfer in result["transfers"]:
        left[transfer["from"]] += Decimal(transfer["amount"])
        left[transfer["to"]] -= Decimal(transfer["amount"])
    assert not any(left.values())


@each_night
def test_it_is_the_same_when_imported_exported_and_restored(night):
    file = exported(stored(night))
    check_ledger(night)
    assert scored(json.loads(file)) == scored(night["session"])
    assert imported(file).already_here == 1
    backup = backed_up()
    start_afresh()
    restore(BytesIO(backup))
    check_ledger(night)
    assert exported(Session.objects.get()) == file


@each_night
def test_the_sheet_of_rounds_and_the_statements_add_up_to_the_money(night):
    session = stored(night)
    write_csv("rounds", file := BytesIO())
    points, money = Counter(), Counter()
    for row in csv.DictReader(file.getvalue().decode("utf-8-sig").splitlines()):
        points[row["player"]] += int(row["points"])
        money[row["player"]] += Decimal(row["money"])
    assert points == Counter(night["totals"])
    assert money == Counter({name: Decimal(amount) for name, amount in night["money"].items()})
    for statement in tab_statements(session.tab, Player.objects.all()):
        assert major_units(statement.balance, session.currency) == money[statement.player.name]


def test_with_several_stakes_a_transfer_is_only_money():
    result = scored(NIGHTS["everything in one night"]["session"])
    assert [round["game"] for round in result["rounds"]] == ["make-ten"] * 2 + [
        "Tien Len",
        "make-ten",
    ]
    assert result["rounds"][2] == {
        "game": "Tien Len",
        "dealer": None,
        "wins": [],
        "changes": {"A": 2, "B": 0, "C": -2},
    }
    assert result["transfers"] == [
        {"from": "A", "to": "B", "amount": "8500"},
        {"from": "C", "to": "B", "amount": "5000"},
    ]


def test_export_writes_terms_only_where_they_change():
    rounds = json.loads(exported(stored(NIGHTS["everything in one night"])))["rounds"]
    terms = [sorted(round.keys() & {"game", "rules", "per_point"}) for round in rounds]
    assert terms == [[], ["per_point", "rules"], ["game"], ["game"]]


def test_terms_on_a_voided_round_carry_on():
    rounds = [
        {"per_point": "900", "voided": True, "wins": []},
        {"wins": [{"player": "B", "red": 1}]},
    ]
    assert scored(json.loads(session_file(stake=RIEL, rounds=rounds)))["money"]["B"] == "2700"


def test_the_sheet_marks_new_terms_and_why_explains_each_stake(client):
    session = stored(NIGHTS["everything in one night"])
    sheet = page(client, "session", session.pk, tab="rounds")
    for words in (
        "From here: Revised · Elimination · 1,000 ៛ a point",
        "From here: Tien Len · 1,000 ៛ a point",
        "Penalty of 5, to 2 players = −10",
        "Left the round",
    ):
        assert words in sheet
    statement = page(client, "tab-statement", session.tab_id, factories.player("A").pk)
    assert "−13 points × 500 ៛" in statement
    assert "−2 points × 1,000 ៛" in statement


def test_scores_that_are_money_are_never_shown_as_points(client):
    session = stored(NIGHTS["scored in money"])
    for html in (
        page(client, "session", session.pk, tab="rounds"),
        page(client, "session", session.pk, tab="payments"),
        page(client, "settle", session.pk),
        page(client, "history"),
        page(client, "leaderboard"),
        page(client, "share-session", session.pk),
        page(client, "tab-statement", session.tab_id, factories.player("A").pk),
    ):
        assert "$34.30" in html
        assert "3430" not in strip_tags(html)


def test_statistics_are_kept_for_each_game():
    session = stored(NIGHTS["another game in between"])
    theirs = session.standings.filter(player=factories.player("C"))
    assert {one.game: (one.points, one.money, one.rounds) for one in theirs} == {
        "make-ten": (18, 13500, 2),
        "score-pad:tien len": (-1, -1000, 1),
    }
    assert theirs.get(game="make-ten").statistics["longest_streak"] == 1


def penalty(player="A", **keys):
    return {"kind": "penalty", "player": player, "points": 5} | keys


def left(player, **keys):
    return {"kind": "left", "player": player} | keys


B_WINS = [{"player": "B", "red": 3}]
TIEN_LEN = {"game": "Tien Len", "scores": {"A": 1, "B": -1}}


@pytest.mark.parametrize(
    ("round", "cause"),
    [
        ({"wins": B_WINS, "incidents": [penalty("B", after=1)]}, "B is out of this round"),
        ({"wins": B_WINS, "incidents": [left("B")]}, "B has left this round"),
        ({"wins": [], "incidents": [left("A"), left("A")]}, "A is out of this round"),
        (
            {"seats": ["A", "B"], "wins": B_WINS, "incidents": [penalty(after=1)]},
            "was over before A",
        ),
        ({"seats": ["A", "B"], "wins": B_WINS, "incidents": [left("A")]}, "was over before B"),
        ({"seats": ["B", "C"], "wins": [], "incidents": [penalty()]}, "A is not seated"),
        ({"wins": [], "incidents": [penalty(points=101)]}, "from 1 to 100"),
        ({"wins": [], "incidents": [penalty(points=None)]}, "“points” is missing"),
        ({"wins": [], "incidents": [left("A", points=5)]}, "costs no points"),
        ({"wins": [], "incidents": [penalty(after=1)]}, "“after”.*from 0 to 0"),
        ({"wins": B_WINS, "incidents": [penalty(after=1), penalty()]}, "not in the order"),
        ({"wins": [], "incidents": [penalty(kind="fine")]}, "one of: penalty, left"),
        ({"scores": {"A": 1, "B": -1}}, "Make ten has no “scores”"),
        ({"game": "Tien Len"}, "“scores” is missing"),
        (TIEN_LEN | {"wins": []}, "Tien Len has no “wins”"),
        (TIEN_LEN | {"dealer": "A"}, "Tien Len has no “dealer”"),
        (TIEN_LEN | {"seats": ["A", "B"]}, "leave out “seats”"),
        (TIEN_LEN | {"scores": {"A": 3, "B": -1}}, r"add up to \+2"),
        (TIEN_LEN | {"scores": {"A": 0}}, "2 to 20 players, not 1"),
        (TIEN_LEN | {"scores": {"A": 1, "a": -1}}, "A cannot take two seats"),
        (TIEN_LEN | {"scores": {"A": 1, "Z": -1}}, "Z is not among the players"),
        (TIEN_LEN | {"scores": {"A": 0.125, "B": -0.125}}, "two decimals"),
        (TIEN_LEN | {"scores": [1, -1]}, "name and points"),
        (TIEN_LEN | {"payouts": [2, -1]}, r"add up to \+1"),
        (TIEN_LEN | {"game": " "}, "cannot be empty"),
        ({"wins": [], "payouts": [1, -1]}, "not how a round of Make ten"),
        ({"wins": [], "per_point": "500"}, "has no “stake”"),
    ],
)
def test_an_impossible_round_is_refused_with_its_number_and_stores_nothing(round, cause):
    file, before = session_file(rounds=[{"wins": []}, round]), every_row()
    with pytest.raises(Refusal, match=f"^Round 2: .*{cause}"):
        read_session(file)
    assert imported(file).problems
    assert every_row() == before
