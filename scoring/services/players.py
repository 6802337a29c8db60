"""Players: finding them by name, renaming, archiving, and their payment QRs."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction

from scoring.models import Change, PaymentQR, Player
from scoring.reading.names import name_key, read_name
from scoring.rules import Refusal
from scoring.rules.words import _

from .locks import lock_players
from .taps import Stale, Tap, last_of, log, once

_MERGED = _("That player was merged into another.")


@transaction.atomic(savepoint=False)
def players_named(names: Iterable[str]) -> list[Player]:
    """The player for each name, created if new. The first spelling stays."""
    lock_players()
    return [
        Player.current().get_or_create(key=name_key(name), defaults={"name": name})[0]
        for name in map(read_name, names)
    ]


@once
def add_player(*, tap: Tap, name: str) -> Change:
    _save_name(player := Player(name=read_name(name)))
    return log(tap, Change.Kind.ADD_PLAYER, details={"player": player.name})


@once
def rename(*, tap: Tap, player_id: int, name: str, seen_name: str | None = None) -> Change:
    player = lock_player(player_id)
    if seen_name not in (None, player.name):
        raise Stale(last_of(Change.Kind.RENAME))
    details = {"was": player.name, "now": read_name(name)}
    player.name = details["now"]
    _save_name(player)
    return log(tap, Change.Kind.RENAME, details=details)


@once
def set_archived(*, tap: Tap, player_id: int, archived: bool) -> Change:
    player = lock_player(player_id)
    if player.archived == archived:
        raise Stale(last_of(Change.Kind.ARCHIVE))
    player.archived = archived
    player.save()
    return log(tap, Change.Kind.ARCHIVE, details={"player": player.name, "on": archived})


@once
def set_payment_qr(*, tap: Tap, player_id: int, currency: str, png: bytes) -> Change:
    player = lock_player(player_id)
    player.payment_qrs.filter(currency=currency).update(retired=True)
    player.payment_qrs.create(currency=currency, png=png)
    details = {"player": player.name, "currency": currency, "on": True}
    return log(tap, Change.Kind.PAYMENT_QR, details=details)


@once
def remove_payment_qr(*, tap: Tap, qr_id: int) -> Change:
    qr = PaymentQR.objects.defer("png").get(pk=qr_id)
    if not PaymentQR.objects.filter(pk=qr_id, retired=False).update(retired=True):
        raise Stale(last_of(Change.Kind.PAYMENT_QR))
    details = {"player": qr.player.name, "currency": qr.currency, "on": False}
    return log(tap, Change.Kind.PAYMENT_QR, details=details)


def lock_player(player_id: int) -> Player:
    lock_players()
    player = Player.current().filter(pk=player_id).first()
    if player is None:
        raise Refusal(_MERGED)
    return player


def check_not_merged(players: Iterable[Player]) -> None:
    """For players who were read before the caller locked a tab."""
    if Player.objects.filter(pk__in=[one.pk for one in players]).exclude(merged_into=None).exists():
        raise Refusal(_MERGED)


def _save_name(player: Player) -> None:
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise Refusal(_("There is already a player called %(name)s.", name=player.name)) from None
