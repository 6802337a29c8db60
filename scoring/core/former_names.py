"""The names that players had before, which older files still use."""

from collections import defaultdict

from scoring.base.names import name_key
from scoring.models import Change, Player


def former_names() -> dict[str, list[Player]]:
    """By a name's key, those who were renamed or merged away from it, the latest first."""
    holders = {player.key: player for player in Player.current()}
    former = defaultdict(list)
    changes = Change.objects.filter(
        session=None, tab=None, kind__in=(Change.Kind.RENAME, Change.Kind.MERGE)
    )
    # Going back in time, `holders` says what has become of whoever had each name then.
    for details in changes.order_by("-pk").values_list("details", flat=True):
        if player := holders.get(name_key(details["now"])):
            holders[name_key(details["was"])] = player
            former[name_key(details["was"])].append(player)
    return dict(former)


def players_by_any_id() -> dict[int, Player]:
    """The id of a merged player leads to the one who was kept."""
    players = Player.objects.in_bulk()

    def kept(player: Player) -> Player:
        while player.merged_into_id:
            player = players[player.merged_into_id]
        return player

    return {pk: kept(player) for pk, player in players.items()}
