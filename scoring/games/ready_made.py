"""Settings for well-known games. One is stored by its English name, and shown in the reader's."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.conf import settings
from django.utils import translation

from scoring.base.messages import Message, _
from scoring.base.names import name_key
from scoring.formatting.language import translated


@dataclass(frozen=True)
class ReadyMade:
    name: Message
    #: The key of a `Game`, and its rules.
    game: str
    rules: dict[str, Any] = field(default_factory=dict)
    #: How the score pad is first set to take a round.
    way: str = ""


READY_MADE = (
    ReadyMade(_("Tien Len"), "score-pad", way="order"),
    ReadyMade(_("Kat Teh"), "score-pad", way="winner"),
    ReadyMade(_("Mahjong"), "score-pad", way="winner"),
    ReadyMade(_("Poker"), "buy-ins"),
    ReadyMade(_("Hearts"), "totals", {"best": "lowest", "target": 100}),
    ReadyMade(_("Gin rummy"), "totals", {"target": 100}),
    ReadyMade(_("Uno"), "totals", {"target": 500, "pays": "winner"}),
)


@cache
def _by_name_key() -> dict[str, ReadyMade]:
    """Under its name in every language, since the score pad used to offer it in the reader's."""
    found: dict[str, ReadyMade] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {name_key(translated(one.name)): one for one in READY_MADE}
    return found


def stored_name(name: str) -> str:
    ready = _by_name_key().get(name_key(name))
    return str(ready.name) if ready else name


def shown_name(name: str) -> str:
    ready = _by_name_key().get(name_key(name))
    return translated(ready.name) if ready else name


def for_device() -> list[dict[str, Any]]:
    return [
        {
            "terms": {"game": one.game, "name": str(one.name), "rules": one.rules, "stake": 0},
            "label": translated(one.name),
            "keys": [key for key, other in _by_name_key().items() if other is one],
            "way": one.way,
        }
        for one in READY_MADE
    ]
