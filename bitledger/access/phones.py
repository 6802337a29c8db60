"""Players' own phones: inviting them, and letting them in."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from bitledger.models import Device, Profile
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.players import lock_player, merged_players
from scoring.core.writes import Stale, Write, idempotent, last_of, log_change
from scoring.models import Change, Player

from . import devices

Status = Device.Status
REQUESTS_LAPSE_AFTER = timedelta(days=2)
REQUESTS_FOR_ONE_PLAYER = 3
#: Those that were turned down count too, until they lapse.
REQUESTS_IN_ALL = 100


@dataclass(frozen=True)
class Request:
    device: Device
    #: Whose it would be. After a merge, that is not whose it was.
    player: Player
    #: How many phones that player has already.
    others: int


def invite_token() -> str:
    Profile.objects.get_or_create(pk=1)
    Profile.objects.filter(invite_token="").update(invite_token=secrets.token_hex(12))
    return Profile.load().invite_token


@transaction.atomic
def replace_invitation(old_token: str) -> None:
    """Requests go with it. A second tap does nothing, as the token is then another."""
    if Profile.objects.filter(invite_token=old_token).update(invite_token=secrets.token_hex(12)):
        Device.objects.exclude(status=Status.ADMITTED).delete()
        log_change(Write(), Change.Kind.PHONE, details={"what": "replaced"})


@transaction.atomic
def ask(player_id: int, *, user_agent: str, secret: str, earlier: Device | None = None) -> Device:
    """It takes the place of the browser's `earlier` request, which the log has already."""
    player, now = lock_player(player_id), timezone.now()
    asking = devices.live().exclude(status=Status.ADMITTED)
    theirs = asking.filter(player=player, status=Status.WAITING)
    if known := devices.recognise(secret):
        return known
    is_again = earlier and _waiting().filter(pk=earlier.pk).delete()[0]
    if theirs.count() >= REQUESTS_FOR_ONE_PLAYER or asking.count() >= REQUESTS_IN_ALL:
        raise Refusal(_("Too many requests are waiting. Ask a scorekeeper to answer them."))
    device, _secret = devices.admit(user_agent=user_agent, secret=secret, player=player)
    device.status, device.expires_at = Status.WAITING, now + REQUESTS_LAPSE_AFTER
    device.save()
    if not is_again:
        _log(Write(), "asked", player)
    return device


def requests() -> list[Request]:
    waiting = list(_waiting().select_related("player").order_by("pk"))
    if not waiting:
        return []
    now_is = merged_players(device.player_id or 0 for device in waiting)
    admitted = list(devices.live().filter(status=Status.ADMITTED).values_list("player", flat=True))
    ids = {one: now_is.get(one.player_id or 0, one.player_id or 0) for one in waiting}
    players = Player.objects.in_bulk(ids.values())
    return [Request(device, players[pk], admitted.count(pk)) for device, pk in ids.items()]


@idempotent
def let_in(*, write: Write, device_id: int, player_id: int) -> Change:
    """`player_id` is whom the scorekeeper was shown."""
    player = lock_player(player_id)
    if not any((one.device.pk, one.player) == (device_id, player) for one in requests()):
        raise Stale(last_of(Change.Kind.PHONE))
    Device.objects.filter(pk=device_id).update(
        player=player, status=Status.ADMITTED, expires_at=timezone.now() + devices.YEAR
    )
    return _log(write, "let_in", player)


@idempotent
def turn_down(*, write: Write, device_id: int) -> Change:
    device = _waiting().select_related("player").filter(pk=device_id).first()
    if not (device and device.player):
        raise Stale(last_of(Change.Kind.PHONE))
    lapses = min(device.expires_at, timezone.now() + REQUESTS_LAPSE_AFTER)
    Device.objects.filter(pk=device_id).update(status=Status.TURNED_DOWN, expires_at=lapses)
    return _log(write, "turned_down", device.player)


@idempotent
def play_as(*, write: Write, device: Device, player_id: int | None) -> Change:
    """A scorekeeper's device is a player's too, or with no id no longer."""
    player = lock_player(player_id) if player_id else None
    Device.objects.filter(pk=device.pk).update(player=player)
    return _log(write, "let_in", player) if player else _log(write, "forgot", None)


def note_paired(device: Device) -> None:
    if device.player:
        _log(Write(device=device.name), "let_in", device.player)


def _waiting() -> QuerySet[Device]:
    was_merged = Q(status=Status.ADMITTED, player__merged_into__isnull=False)
    return devices.live().filter(Q(status=Status.WAITING) | was_merged, keeps_score=False)


def _log(write: Write, what: str, player: Player | None) -> Change:
    return log_change(write, Change.Kind.PHONE, details={"what": what, "player": str(player or "")})
