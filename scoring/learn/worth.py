"""What a hand would be worth under each variant, away from any table."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from scoring.base.messages import Message
from scoring.formatting.language import translated
from scoring.rules import (
    Card,
    HouseRules,
    Variant,
    Win,
    completing_cards,
    count_red,
    openings_in,
    pair_up,
    value_of,
)
from scoring.rules.hands import HAND_SIZE
from scoring.rules.value import OPENING_NAMES, hand_name

VARIANTS = tuple(HouseRules.preset(variant) for variant in Variant)


@dataclass(frozen=True)
class Way:
    """One way of winning, and its points under each variant: None where it is no win."""

    name: str
    points: list[int | None]


@dataclass(frozen=True)
class Completion:
    """Cards that complete a hand and make it worth the same."""

    cards: list[Card]
    hand: Message
    ways: list[Way]


def ways_with_pairs(red: int) -> list[Way]:
    def way(name: str, *, self_drawn: bool = False, in_a_row: bool = False) -> Way:
        win = Win(None, red, self_drawn)
        return Way(name, [value_of(house, win, in_a_row=in_a_row).points for house in VARIANTS])

    return [
        way(_("From a discard")),
        way(_("Self-drawn"), self_drawn=True),
        way(_("From a discard, on a streak"), in_a_row=True),
        way(_("Self-drawn, on a streak"), self_drawn=True, in_a_row=True),
    ]


def ways_to_win(cards: Sequence[Card]) -> list[Way]:
    if len(cards) != HAND_SIZE:
        return []
    ways = ways_with_pairs(count_red(cards)) if pair_up(cards).wins else []
    for kind in openings_in(cards):
        win = Win(None, opening=kind)
        points = [
            value_of(house, win).points if kind in house.openings else None for house in VARIANTS
        ]
        ways.append(Way(translated(OPENING_NAMES[kind]), points))
    return ways


def completions(cards: Sequence[Card]) -> list[Completion]:
    by_red: dict[int, list[Card]] = {}
    for card in completing_cards(cards):
        by_red.setdefault(count_red([*cards, card]), []).append(card)
    return [
        Completion(alike, hand_name(red), ways_with_pairs(red)) for red, alike in by_red.items()
    ]
