"""Players: finding them by name, renaming, archiving, and their payment QRs."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction

from scoring.models import Change, Player
from scoring.reading.names import name_key, read_name
from scoring.rules import Refusal
from scoring.rules.words import _

from .taps import Stale, Tap, log, once


def players_named(names: Iterable[str]) -> list[Player]:
    """The player for each name, created if new. The first spelling stays."""
    return [
        Player.current().get_or_create(key=name_key(name), defaults={"name": name})[0]
        for name in map(read_name, names)
    ]


@once
def rename(*, tap: Tap, player_id: int, name: str, seen_name: str | None = None) -> Change:
    player = lock_player(player_id)
    if seen_name not in (None, player.name):
        raise Stale(Change.objects.filter(kind=Change.Kind.RENAME).order_by("pk").last())
    details = {"was": player.name, "now": read_name(name)}
    player.name = details["now"]
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise Refusal(_("There is already a player called %(name)s.", name=player.name)) from None
    return log(tap, Change.Kind.RENAME, details=details)


@once
def set_archived(*, tap: Tap, player_id: int, archived: bool) -> Change:
    player = lock_player(player_id)
    if player.archived == archived:
        raise Stale(Change.objects.filter(kind=Change.Kind.ARCHIVE).order_by("pk").last())
    player.archived = archived
    player.save()
    return log(tap, Change.Kind.ARCHIVE, details={"player": player.name, "on": archived})


@once
def set_payment_qr(*, tap: Tap, player_id: int, currency: str, png: bytes | None) -> Change:
    """Replace a player's QR for a currency or, with no picture, remove it."""
    player = lock_player(player_id)
    player.payment_qrs.filter(currency=currency).update(retired=True)
    if png is not None:
        player.payment_qrs.create(currency=currency, png=png)
    details = {"player": player.name, "currency": currency, "on": png is not None}
    return log(tap, Change.Kind.PAYMENT_QR, details=details)


def lock_player(player_id: int) -> Player:
    player = Player.current().select_for_update(no_key=True).filter(pk=player_id).first()
    if player is None:
        raise Refusal(_("That player was merged into another."))
    return player
