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
    everyone = sorted({player, *among}, key=lambda one: one.pk)
    free = sorted(set(range(COLOURS)).difference(map(own_colour, everyone)))
    given: dict[Player, int] = {}
    for one in everyone:
        is_taken = own_colour(one) in given.values()
        given[one] = free.pop(0) if is_taken and free else own_colour(one)
    return given[player]
