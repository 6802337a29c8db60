"""Half points, money, totals and buy-ins, from a session file into the ledger and out again."""

import json
from decimal import Decimal
from io import BytesIO

import pytest

from scoring.base.refusals import Refusal
from scoring.exchange.backup.restoring import restore
from scoring.exchange.sessions.reader import read_session
from scoring.exchange.sessions.score_sheet import ScoreSheet
from scoring.exchange.verify import verify
from scoring.models import Session
from scoring.parsing.currencies import major_units
from tests import factories
from tests.exchange.ledgers import backed_up, exported, imported, session_file, start_afresh
from tests.pages import page

CHIPS = {"game": "Poker", "scoring": {"kind": "buy-ins"}, "stake": {"currency": "USD"}}


def at(per_point, currency="USD"):
    return {"currency": currency, "per_point": per_point}


def hand(*scores, **keys):
    return {"scores": dict(zip("ABCD", scores, strict=False)), **keys}


def sitting(moves, **keys):
    """From such as "A+20 A=45": a buy-in, and a cash-out."""
    kinds = {"+": "buy_in", "=": "cash_out", "~": "net"}
    return {"moves": [{"player": one[0], kinds[one[1]]: one[2:]} for one in moves.split()], **keys}


def totals(stake, *rounds, **scoring):
    keys = {"game": "Hearts", "scoring": {"kind": "totals", **scoring}, "rounds": rounds}
    return keys | ({"stake": at(stake)} if stake else {})


def pad(stake, *rounds, **keys):
    return {"game": "Mahjong", "stake": stake, "rounds": rounds, **keys}


def chips(moves, **keys):
    return CHIPS | {"rounds": [sitting(moves, **keys)]}


def scored(keys):
    return ScoreSheet(read_session(session_file(**keys))).as_json()


#: Each night's keys, and then the points and the money of A, B, C and D.
NIGHTS = {
    "halves": (
        pad(at("1000", "KHR"), hand(2, -1, -0.5, -0.5), hand(-1.5, 0, 1.5, 0)),
        "0.5 -1 1 -0.5",
        "500 -1000 1000 -500",
    ),
    "half a cent": (pad(at("0.25"), hand(1, -0.5, -0.5)), "1 -0.5 -0.5 0", "0.25 -0.12 -0.13 0"),
    "tenths": (pad(at("1"), *[hand(0.1, "0,2", -0.3)] * 3), "0.3 0.6 -0.9 0", "0.3 0.6 -0.9 0"),
    "in money": (
        pad(at("5"), hand("$12.5", -20, 7.5), scoring={"kind": "zero-sum", "in_money": True}),
        "0 0 0 0",
        "12.5 -20 7.5 0",
    ),
    "one cent, as released": (pad(at("0.01"), hand(150, -150)), "150 -150 0 0", "1.5 -1.5 0 0"),
    "halves at one cent": (pad(at("0.01"), hand(1.5, -1.5)), "1.5 -1.5 0 0", "0.02 -0.02 0 0"),
    "gin": (
        totals("0.10", hand(60, 0), hand(0, 25), hand(50, 0), target=100),
        "110 25 0 0",
        "8.5 -8.5 0 0",
    ),
    "low is good": (totals("0.10", hand(0, 13, 4, 9), best="lowest"), "0 13 4 9", "2.6 -2.6 1 -1"),
    "a match, and the start of another": (
        totals(
            "5",
            hand(0, 20, 6),
            hand(10, 13, 3),
            hand(26, 0, 0),
            best="lowest",
            target=30,
            pays="winner",
        ),
        "36 33 9 0",
        "-5 -5 10 0",
    ),
    "a tie": (
        totals("0.25", hand(40, 0, 0), hand(0, 40, 0, ends_match=True), pays="winner"),
        "40 40 0 0",
        "0.13 0.12 -0.25 0",
    ),
    "a leaver pays the last stake": (
        totals("1", hand(5, 0, 0), hand(5, 0, per_point="3"), target=10, pays="winner"),
        "10 0 0 0",
        "6 -3 -3 0",
    ),
    "other scoring abandons a match": (
        totals(
            "1",
            hand(9, 0),
            hand(0, 5, scoring={"target": 5, "pays": "winner"}),
            target=10,
            pays="winner",
        ),
        "9 5 0 0",
        "-1 1 0 0",
    ),
    "coming back": (
        chips("A+20 B+20 C+20 B+20 C=5 C+10 A=62.50 B=0 C=22.50"),
        "0 0 0 0",
        "42.5 -40 -2.5 0",
    ),
    "over": (
        chips("A+20 B+20 C+40 A=50 B=35 C=0", shared_by="winners"),
        "0 0 0 0",
        "26.67 13.33 -40 0",
    ),
    "short": (
        chips("A+20 B+20 C+20 A=39 B=20 C=0", shared_by="everyone"),
        "0 0 0 0",
        "19.34 0.33 -19.67 0",
    ),
    "borne by one": (chips("A+20 B+20 A=45 B=0", shared_by=["B"]), "0 0 0 0", "25 -25 0 0"),
    "no winners": (chips("A+20 B+20 A=10 B=20", shared_by="winners"), "0 0 0 0", "-5 5 0 0"),
    "nets": (chips("A~12.5 B~-12.50 D~0"), "0 0 0 0", "12.5 -12.5 0 0"),
    "with make ten": (
        {
            "stake": at("1"),
            "rounds": [
                {"wins": [{"player": "A", "red": 2}]},
                sitting("A+20 B+20 A=0 B=40", game="Poker", scoring={"kind": "buy-ins"}),
                hand(1, -1, game="Poker"),
                {"game": "make-ten", "wins": [{"player": "C", "red": 1}]},
            ],
        },
        "6 -4 1 -3",
        "-14 16 1 -3",
    ),
}


@pytest.mark.parametrize(("keys", "points", "money"), NIGHTS.values(), ids=list(NIGHTS))
def test_a_night_has_the_same_figures_wherever_it_goes(client, keys, points, money):
    points, money = list(map(json.loads, points.split())), list(map(Decimal, money.split()))
    sheet = scored(keys)
    assert repr(list(sheet["totals"].values())) == repr(points)
    assert list(map(Decimal, sheet["money"].values())) == money

    imported(session_file(**keys))
    file, backup = exported(Session.objects.get()), backed_up()
    assert ScoreSheet(read_session(file)).as_json() == sheet
    start_afresh()
    restore(BytesIO(backup))
    session = Session.objects.get()
    owed = factories.balances(session.tab)
    assert [major_units(owed.get(name, 0), session.currency) for name in "ABCD"] == money
    assert list(factories.points(session).values()) == points
    assert verify().findings == []
    assert (exported(session), imported(file).imported) == (file, 0)
    assert "Correct round 1" in page(client, "session", session.pk, tab="rounds")


def test_transfers_are_in_points_only_where_money_is_whole_points_at_one_stake():
    transfer = {"from": "B", "to": "A", "amount": "8.50"}
    assert scored(NIGHTS["gin"][0])["transfers"] == [transfer]
    assert scored(pad(at("0.50"), hand(17, -17)))["transfers"] == [transfer | {"points": 17}]


def test_with_no_stake_nobody_pays_for_totals():
    gin = totals("", hand(110, 25))
    assert scored(gin)["transfers"] == []
    gin["rounds"] += (hand(-0.5, 0.5, game="Mahjong"),)
    assert scored(gin)["transfers"] == [{"from": "A", "to": "B", "points": 0.5}]


@pytest.mark.parametrize("name", ["Poker", "totals", "buy-ins", "score-pad", "Hearts"])
def test_a_name_never_selects_a_kind_of_scoring(name):
    assert scored({"game": name, "rounds": [hand(3, -3)]})["totals"]["A"] == 3


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (chips("A+20 B+20 A=45 B=0"), r"Round 1.*\$5.00 over"),
        (chips("A+20 B+20 A=39 B=0"), r"\$1.00 short"),
        (chips("A+20 B+20 A=40"), "Everyone must cash out"),
        (chips("A+20 B=20"), "B has no chips"),
        (chips("A+0 B+20"), "more than zero"),
        (chips("A+20 B+20 A=-1"), "negative"),
        (chips("A+20 B~0 A=20"), "not both"),
        (chips("A+20 B+20 A=45 B=0", shared_by=["C"]), "Only someone who played"),
        (chips("A+20 B+20") | {"stake": None}, "needs a currency"),
        (CHIPS | {"rounds": [hand(1, -1)]}, "has no “scores”"),
        (CHIPS | {"rounds": [hand(1, -1, game="Mahjong")]}, "needs a stake"),
        ({"stake": {"currency": "USD"}}, "needs a stake"),
        ({"scoring": {"kind": "totals"}}, "Make ten has its own scoring"),
        (totals("", hand(1, 0), target=0), "above zero"),
        (totals("", hand(1, 0), in_money=True), "“in_money” is unknown"),
        (totals("", hand(0.125, 0)), "two decimals"),
        (pad(at("1"), hand(0.5, -0.25)), r"add up to \+0.25"),
    ],
)
def test_what_cannot_be_is_refused_with_its_cause(keys, cause):
    with pytest.raises(Refusal, match=cause):
        scored(keys)
