"""Players' names in a drop-down list, which cuts off whatever it has no room for."""

from collections.abc import Sequence
from itertools import takewhile

from scoring.formatting.names import clusters, width
from scoring.models import Player

#: How many letters' width a list shows on the narrowest phone, with larger text.
_ALWAYS_SHOWN = 12


def player_choices(players: Sequence[Player]) -> list[tuple[int, str]]:
    names = [player.name for player in players]
    return [(player.pk, _label(player.name, names)) for player in players]


def _label(name: str, names: Sequence[str]) -> str:
    """If it begins as another does for longer than is shown, the part that differs goes first."""
    if width(name) <= _ALWAYS_SHOWN:
        return name
    shared = max((_shared_start(name, one) for one in names if one != name), key=len, default="")
    if width(shared) < _ALWAYS_SHOWN or shared == name:
        return name
    return f"…{name.removeprefix(shared).strip()} · {name}"


def _shared_start(name: str, other: str) -> str:
    pairs = zip(clusters(name), clusters(other), strict=False)
    return "".join(mine for mine, _theirs in takewhile(lambda pair: pair[0] == pair[1], pairs))
