"""What a device needs to score make ten: every value that a hand can have, from the engine."""

from dataclasses import asdict
from itertools import product
from typing import Any

from scoring.formatting.language import translated
from scoring.rules import HouseRules, Opening, Payout, Value, Win, value_of
from scoring.rules.facts import MAX_PENALTY
from scoring.rules.house import SETTINGS
from scoring.rules.seating import MAX_SEATS
from scoring.rules.value import DOUBLING_NAMES

from . import house

#: In the order of the pad's keys.
RED_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 0)
PENALTIES = (1, 2, 3, 5, 10, 20)
USUAL_PENALTY = 5


def device_data() -> dict[str, Any]:
    values: dict[str, tuple[int, Value]] = {}

    def number_of(value: Value) -> int:
        """Few of the values differ, so each is sent once."""
        return values.setdefault(str(value.explanation), (len(values), value))[0]

    houses = {}
    for choices in product(*(SETTINGS[key].choices for key in house.SWITCHES)):
        rules = HouseRules(**dict(zip(house.SWITCHES, choices, strict=True)))
        houses[",".join(str(choice).lower() for choice in choices)] = {
            hand: list(map(number_of, ways)) for hand, ways in _hands(rules).items()
        }
    return {
        "scoring_settings": house.SWITCHES,
        "houses": houses,
        "values": [_in_words(value) for _number, value in values.values()],
        "usual_rules": asdict(HouseRules()),
        "settings": [_setting(key) for key in SETTINGS],
        "presets": [_preset(key) for key in house.PRESETS],
        "reds": RED_COUNTS,
        "openings": list(Opening),
        "penalties": PENALTIES,
        "usual_penalty": USUAL_PENALTY,
        "most_penalty": MAX_PENALTY,
        "most_seats": MAX_SEATS,
    }


def _hands(rules: HouseRules) -> dict[str, list[Value]]:
    """Each hand's values, by self-drawn, in a row and by the dealer, read as a binary number."""
    ways = list(product((False, True), repeat=3))
    hands = {
        str(red): [
            value_of(rules, Win(None, red, self_drawn), in_a_row=in_a_row, by_dealer=by_dealer)
            for self_drawn, in_a_row, by_dealer in ways
        ]
        for red in RED_COUNTS
    }
    for kind in rules.openings:
        hands[kind] = [value_of(rules, Win(None, opening=kind))] * len(ways)
    return hands


def _in_words(value: Value) -> dict[str, Any]:
    any_win = Win(0, RED_COUNTS[0])
    payouts = (Payout(any_win, value, tuple(range(count)), False) for count in range(1, MAX_SEATS))
    return {
        "points": value.points,
        "hand": translated(value.hand),
        "tags": [translated(DOUBLING_NAMES[doubling]) for doubling in value.doublings],
        "lines": [translated(payout.explanation) for payout in payouts],
    }


def _setting(key: str) -> dict[str, Any]:
    setting = SETTINGS[key]
    words = [house.choice_name(key, choice) for choice in setting.choices]
    if setting.in_variants:
        words = [f"{translated(setting.label)}: {name}" for name in words]
    return {"key": key, "choices": list(setting.choices), "words": words}


def _preset(key: str) -> dict[str, Any]:
    rules = house.PRESETS[key]
    return {
        "key": key,
        "name": str(house.PRESET_NAMES[key]),
        "variant": rules.variant,
        "sets": {switch: getattr(rules, switch) for switch in house.SWITCHES},
    }
