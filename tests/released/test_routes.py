"""A tap can wait on a tablet across an upgrade, and a page can be bookmarked."""

import re

import pytest

from . import ledger
from .fixture import recorded, waiting_taps
from .pages import rows_in, says


def as_answered_now(tap, released):
    """A correction still leads to the score sheet, which has become a tab of the night's page."""
    if released["goes_to"] and re.match(r"/sessions/\d+/(rounds|correct)/", tap["path"]):
        return released | {"goes_to": f"{released['goes_to']}?tab=rounds"}
    return released


@pytest.mark.parametrize("name", waiting_taps())
def test_a_waiting_tap_gets_the_same_answer_and_has_the_same_effect(tablet, name):
    tap = waiting_taps()[name]

    answers, changed = ledger.effect_of(tap, tablet, recorded()["facts"])

    assert answers == [as_answered_now(tap, released) for released in tap["answers"]]
    assert changed == recorded()["effects"][name]
    for path, sentences in tap["logs"].items():
        lines = rows_in(tablet.read(path), "li")
        assert len(lines) == len(sentences) + len(recorded()["logs"][path])
        for line, released in zip(lines, sentences, strict=False):
            assert says(line, released), f"now: {line}\nwas: {released}"


def test_every_released_page_still_answers(tablet):
    released = recorded()["statuses"]
    assert {path: tablet.get(path).status for path in released} == released
