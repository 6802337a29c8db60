"""A player's colour and initial. The table's scripts have the same rules, in `drawing/looks.js`."""

from collections.abc import Iterable

from scoring.models import Player
from scoring.models.players import COLOURS

from .names import clusters


def initial(name: str) -> str:
    return next((one for one in clusters(name) if one[0].isalnum()), name[:1]).upper()


def own_colour(player: Player) -> int:
    """The one that they chose, or else the next in turn when they joined."""
    return (player.pk - 1) % COLOURS if player.colour is None else player.colour


def colour_of(player: Player, among: Iterable[Player] = ()) -> int:
    """Their own, unless someone `among` them who joined earlier has it. Then it is a free one."""
    owned = {one.pk: own_colour(one) for one in (*among, player)}
    free = sorted(set(range(COLOURS)).difference(owned.values()))
    given: dict[int, int] = {}
    for pk, own in sorted(owned.items()):
        given[pk] = free.pop(0) if free and own in given.values() else own
    return given[player.pk]
