"""Adding a player, and changing their name, their colour and whether they are archived."""

from django.db import IntegrityError, transaction

from scoring.base.messages import _
from scoring.base.names import read_name
from scoring.base.refusals import Refusal
from scoring.core.players import lock_player
from scoring.core.writes import Stale, Write, idempotent, last_of, log_change
from scoring.models import Change, Player


@idempotent
def add_player(*, write: Write, name: str) -> Change:
    _save_name(player := Player(name=read_name(name)))
    return log_change(write, Change.Kind.ADD_PLAYER, details={"player": player.name})


@idempotent
def rename(*, write: Write, player_id: int, name: str, seen_name: str | None = None) -> Change:
    player = lock_player(player_id)
    if seen_name not in (None, player.name):
        raise Stale(last_of(Change.Kind.RENAME))
    details = {"was": player.name, "now": read_name(name)}
    if details["now"] == player.name:
        raise Refusal(_("That changes nothing."))
    player.name = details["now"]
    _save_name(player)
    return log_change(write, Change.Kind.RENAME, details=details)


@idempotent
def set_colour(*, write: Write, player_id: int, colour: int) -> Change:
    player = lock_player(player_id)
    player.colour = colour
    player.save()
    return log_change(write, Change.Kind.COLOUR, details={"player": player.name, "now": colour})


@idempotent
def set_archived(*, write: Write, player_id: int, archived: bool) -> Change:
    player = lock_player(player_id)
    if player.archived == archived:
        raise Stale(last_of(Change.Kind.ARCHIVE))
    player.archived = archived
    player.save()
    return log_change(write, Change.Kind.ARCHIVE, details={"player": player.name, "on": archived})


def _save_name(player: Player) -> None:
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise Refusal(_("There is already a player called %(name)s.", name=player.name)) from None
