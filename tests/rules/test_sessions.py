"""Whole sessions, with every dealer, value and total written out."""

from dataclasses import dataclass
from itertools import pairwise

import pytest

from scoring.rules import (
    HouseRules,
    Opening,
    Play,
    Round,
    Variant,
    Win,
    add_up,
    next_dealer,
    read_cards,
    score_rounds,
    settle,
)


@dataclass
class Case:
    rules: HouseRules
    #: Each round's seats, dealer and wins. Later dealers must follow from the rules.
    rounds: list
    points: list
    totals: dict
    transfers: int


CASES = {
    "a full elimination round pays 9, 5, -2 and -12": Case(
        HouseRules.preset(Variant.CLASSIC),
        rounds=[("ABCD", "A", [Win("B", 3), Win("C", 4), Win("A", 5)])],
        points=[[3, 4, 5]],
        totals={"A": -2, "B": 9, "C": 5, "D": -12},
        transfers=3,
    ),
    "in single play everyone pays and the winner deals": Case(
        HouseRules.preset(Variant.CLASSIC, play=Play.SINGLE),
        rounds=[("ABCD", "C", [Win("A", 3)]), ("ABCD", "A", [])],
        points=[[3], []],
        totals={"A": 9, "B": -3, "C": -3, "D": -3},
        transfers=3,
    ),
    "classic doubles a self-drawn win": Case(
        HouseRules.preset(Variant.CLASSIC, play=Play.SINGLE),
        rounds=[("ABC", "A", [Win("B", 7, self_drawn=True)])],
        points=[[14]],
        totals={"A": -14, "B": 28, "C": -14},
        transfers=2,
    ),
    "classic doubles all black": Case(
        HouseRules.preset(Variant.CLASSIC),
        rounds=[("AB", "A", [Win("B", 0)])],
        points=[[20]],
        totals={"A": -20, "B": 20},
        transfers=1,
    ),
    "two doublings stop at 20": Case(
        HouseRules.preset(Variant.CLASSIC),
        rounds=[("AB", "A", [Win("B", 8, self_drawn=True)])],
        points=[[20]],
        totals={"A": -20, "B": 20},
        transfers=1,
    ),
    "without doubling nothing passes 10": Case(
        HouseRules.preset(
            Variant.CLASSIC, double_self_draw=False, double_one_colour=False, opening_points=10
        ),
        rounds=[
            ("AB", "A", [Win("B", 8, self_drawn=True)]),
            ("AB", "B", [Win("B", opening=Opening.ONE_COLOUR)]),
        ],
        points=[[10], [10]],
        totals={"A": -20, "B": 20},
        transfers=1,
    ),
    "revised doubles neither self-drawn nor one colour": Case(
        HouseRules.preset(Variant.REVISED),
        rounds=[("AB", "A", [Win("A", 4, self_drawn=True)]), ("AB", "A", [Win("B", 8)])],
        points=[[4], [10]],
        totals={"A": -6, "B": 6},
        transfers=1,
    ),
    "each win in a row doubles once": Case(
        HouseRules.preset(Variant.REVISED, play=Play.SINGLE),
        rounds=[
            ("ABC", "A", [Win("A", 3)]),
            ("ABC", "A", [Win("A", 4)]),
            ("ABC", "A", [Win("A", 5)]),
        ],
        points=[[3], [8], [10]],
        totals={"A": 42, "B": -21, "C": -21},
        transfers=2,
    ),
    "no winner breaks a streak and keeps the dealer": Case(
        HouseRules.preset(Variant.REVISED),
        rounds=[("AB", "A", [Win("B", 3)]), ("AB", "B", []), ("AB", "B", [Win("B", 3)])],
        points=[[3], [], [3]],
        totals={"A": -6, "B": 6},
        transfers=1,
    ),
    "only first wins make a streak": Case(
        HouseRules.preset(Variant.REVISED),
        rounds=[
            ("ABC", "A", [Win("A", 2), Win("B", 3)]),
            ("ABC", "A", [Win("B", 4), Win("A", 1)]),
            ("ABC", "B", [Win("B", 5), Win("A", 1)]),
        ],
        points=[[2, 3], [4, 1], [10, 1]],
        totals={"A": -8, "B": 29, "C": -21},
        transfers=2,
    ),
    "an opening win ends an elimination round": Case(
        HouseRules.preset(Variant.CLASSIC),
        rounds=[("ABCD", "A", [Win("A", opening=Opening.ONE_COLOUR)])],
        points=[[20]],
        totals={"A": 60, "B": -20, "C": -20, "D": -20},
        transfers=3,
    ),
    "an opening win is flat and carries a streak": Case(
        HouseRules.preset(Variant.REVISED, play=Play.SINGLE),
        rounds=[
            ("ABC", "A", [Win("B", 1)]),
            ("ABC", "B", [Win("B", opening=Opening.FOUR_ALIKE)]),
            ("ABC", "B", [Win("B", 2)]),
        ],
        points=[[1], [10], [4]],
        totals={"A": -15, "B": 30, "C": -15},
        transfers=2,
    ),
    "wins stand when the stock runs out": Case(
        HouseRules.preset(Variant.CLASSIC),
        rounds=[("ABCDE", "A", [Win("E", 2), Win("A", 6)])],
        points=[[2, 6]],
        totals={"A": 16, "B": -8, "C": -8, "D": -8, "E": 8},
        transfers=3,
    ),
    "the deal passes over a due dealer who sits out": Case(
        HouseRules.preset(Variant.CLASSIC, play=Play.SINGLE),
        rounds=[("ABC", "A", [Win("B", 2)]), ("ACD", "C", [Win("D", 5)])],
        points=[[2], [5]],
        totals={"A": -7, "B": 4, "C": -7, "D": 10},
        transfers=3,
    ),
    "cards are counted for their red": Case(
        HouseRules.preset(Variant.CLASSIC),
        rounds=[("AB", "A", [Win("A", cards=read_cards("10H 10S 2D 8C 4H 6S 5C 5S"))])],
        points=[[3]],
        totals={"A": 3, "B": -3},
        transfers=1,
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_session_scores_as_written(case):
    rounds = [Round(tuple(seats), dealer, tuple(wins)) for seats, dealer, wins in case.rounds]

    results = list(score_rounds(case.rules, rounds))

    assert [[payout.points for payout in result.payouts] for result in results] == case.points
    assert add_up(case.totals, results) == case.totals
    assert len(settle(case.totals)) == case.transfers
    for before, round in pairwise(rounds):
        assert next_dealer(case.rules, before, round.seats) == round.dealer
