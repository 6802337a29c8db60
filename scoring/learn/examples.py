"""The examples on the rules page. Their cards are chosen here; every number is the engine's."""

from dataclasses import dataclass, replace

from scoring.formatting.language import translated
from scoring.games.make_ten.house import SWITCHES, value_name
from scoring.rules import (
    Card,
    HouseRules,
    Play,
    Round,
    RoundResult,
    Value,
    Win,
    read_card,
    read_cards,
    score_round,
    value_of,
)
from scoring.rules.house import SETTINGS

from .worth import VARIANTS

MAKE_TEN_PAIRS = read_cards("AH 9S 2C 8D 3D 7C 4S 6H 5H 5C")
ALIKE_PAIRS = read_cards("10S 10D JH JS QC QD KH KC")
WINNING_HANDS = (
    "10H 10S 2D 8C 4H 6S 5C 5S",
    "2H 8D 4C 6H 5D 5S AH 9C",
    "10S 10C JH JS QC QS KC KS",
    "10H 10D 10S 10C AD 9C 2H 8S",
    "AH 9D 2D 8H 3H 7S 4D 6H",
    "AS 9C 2C 8S 3S 7C 5S 5C",
)
FALSE_HANDS = tuple(map(read_cards, ["10H JS 2D 8C 4H 6S 5C 5D", "2H 2S 4D 6C 5H 5S AD 9C"]))
OPENING_HANDS = {"four_alike": "KH KS KD KC 2H 4S 7D 9C", "one_colour": "AH 3D 4H 5D 8H 10D JH KD"}
DISCARD = read_card("7H")
PLAYERS = ("Dara", "Sophea", "Mei", "Vuthy")


@dataclass(frozen=True)
class Example:
    cards: tuple[Card, ...]
    value: Value


@dataclass(frozen=True)
class Sum:
    """How one player's points in a round add up, such as "4×2−3" and 5."""

    player: str
    terms: str
    points: int


def winning_hands(rules: HouseRules) -> list[Example]:
    return [_example(rules, Win(None, cards=read_cards(cards))) for cards in WINNING_HANDS]


def opening_hands(rules: HouseRules) -> list[Example]:
    return [
        _example(rules, Win(None, opening=kind, cards=read_cards(OPENING_HANDS[kind])))
        for kind in rules.openings
    ]


def values(rules: HouseRules) -> list[Value]:
    """A plain win, then one for each doubling that the house has, then all of them at once."""
    plain = value_of(rules, Win(None, 3))
    doubled = (
        value_of(rules, Win(None, 4, self_drawn=True)),
        value_of(rules, Win(None, 5), in_a_row=True),
    )
    one_colour = value_of(rules, Win(None, 0))
    dearest = value_of(rules, Win(None, 8, self_drawn=True), in_a_row=True)
    return [plain, *(value for value in doubled if value.doublings), one_colour, dearest]


def worked_round(rules: HouseRules, play: Play) -> RoundResult[str]:
    dara, sophea, mei, _vuthy = PLAYERS
    wins = (Win(sophea, 3), Win(mei, 4), Win(dara, 5))
    round = Round(PLAYERS, dara, wins if play == Play.ELIMINATION else wins[:1])
    return score_round(replace(rules, play=play), round)


def sums(result: RoundResult[str]) -> list[Sum]:
    def terms(player: str) -> str:
        won = [f"{p.points}×{len(p.payers)}" for p in result.payouts if p.win.player == player]
        paid = [f"−{payout.points}" for payout in result.payouts if player in payout.payers]
        return "".join(won + paid)

    ranked = sorted(result.changes.items(), key=lambda change: -change[1])
    return [Sum(player, terms(player), points) for player, points in ranked]


def variants_side_by_side() -> list[tuple[str, list[str]]]:
    return [
        (translated(SETTINGS[key].label), [value_name(rules, key) for rules in VARIANTS])
        for key in SWITCHES
    ]


def _example(rules: HouseRules, win: Win[None]) -> Example:
    return Example(win.cards, value_of(rules, win))
