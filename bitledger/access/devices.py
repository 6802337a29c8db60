"""Paired devices: admitting, recognising, renaming and revoking them."""

import re
import secrets
from datetime import timedelta
from hashlib import sha256
from itertools import count

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bitledger.models import Device, PairingCode
from scoring.models import Player
from scoring.web.access import Role

YEAR = timedelta(days=365)
NIGHT = timedelta(hours=12)

# The first match wins, as most browsers also claim to be the ones listed after them.
_SYSTEMS = {
    "iPad": "iPad",
    "iPhone": "iPhone",
    "Android": "Android",
    "CrOS": "Chromebook",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "Linux": "Linux",
}
_BROWSERS = {
    "Edg": "Edge",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "CriOS": "Chrome",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_NAME_OF_A_MAC = re.compile(rf"Mac( (?:{'|'.join(_BROWSERS.values())}))?(?: \d+)?")


def admit(
    *,
    user_agent: str = "",
    tonight_only: bool = False,
    secret: str = "",
    player: Player | None = None,
) -> tuple[Device, str]:
    """A new device, and the secret for its cookie. With a `player`, it keeps no score."""
    now = timezone.now()
    # Hexadecimal, as a player's is in a link, and a chat can take a dash for formatting.
    secret = secret or secrets.token_hex(24)
    name = " · ".join(filter(None, [str(player or "")[:40], _name_for(user_agent)]))
    Device.objects.filter(expires_at__lte=now).delete()
    device, _is_new = Device.objects.get_or_create(
        digest=_digest(secret),
        defaults={
            "name": _unused(name),
            "player": player,
            "keeps_score": player is None,
            "tonight_only": tonight_only,
            "last_used": now,
            "expires_at": now + (NIGHT if tonight_only else YEAR),
        },
    )
    return device, secret


def live() -> QuerySet[Device]:
    return Device.objects.filter(expires_at__gt=timezone.now())


def role_of(device: Device | None) -> Role:
    if device is None:
        return Role.STRANGER
    if not device.keeps_score:
        return Role.PLAYER if player_id_of(device) else Role.STRANGER
    return Role.TONIGHT if device.tonight_only else Role.SCOREKEEPER


def player_id_of(device: Device) -> int | None:
    """For a device from `recognise`. None until it is let in, and once its player is merged."""
    is_in = device.status == Device.Status.ADMITTED and not getattr(device, "merged_into", None)
    return device.player_id if is_in else None


def recognise(secret: str) -> Device | None:
    # Every poll runs this, and building the query costs the ORM more than running it.
    query = (
        "SELECT *, (SELECT merged_into_id FROM scoring_player WHERE id = player_id) AS merged_into"
        " FROM bitledger_device WHERE digest = %s"
    )
    found: list[Device] = list(Device.objects.raw(query, [_digest(secret)]))
    return found[0] if found and found[0].expires_at > timezone.now() else None


def note_use(device: Device) -> None:
    device.last_used = timezone.now()
    if device.tonight_only:
        # It is later than this only if it was paired under a clock that ran ahead.
        device.expires_at = min(device.expires_at, device.last_used + NIGHT)
    else:
        device.expires_at = device.last_used + YEAR
    # Not save(), which fails if the device was revoked a moment ago.
    Device.objects.filter(pk=device.pk).update(
        last_used=device.last_used, expires_at=device.expires_at
    )


def rename(device: Device, name: str) -> None:
    Device.objects.filter(pk=device.pk).update(name=name)


def note_ipad(device: Device) -> None:
    """Mends the name that an iPad got by claiming to be a Mac. A name that was typed stays."""
    if given := _NAME_OF_A_MAC.fullmatch(device.name):
        device.name = _unused(f"iPad{given[1] or ''}")
        rename(device, device.name)


@transaction.atomic
def revoke(device: Device) -> None:
    """Live codes go too, or the device could pair again with one that it has seen."""
    seen = PairingCode.objects.all()
    (seen if device.keeps_score else seen.filter(player=device.player_id)).delete()
    device.delete()


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def _name_for(user_agent: str) -> str:
    """Brand names only, so that it reads the same in every language."""
    parts = (
        next((name for sign, name in names.items() if sign in user_agent), "")
        for names in (_SYSTEMS, _BROWSERS)
    )
    return " ".join(filter(None, parts)) or "Browser"


def _unused(name: str) -> str:
    taken = set(Device.objects.filter(name__startswith=name).values_list("name", flat=True))
    candidates = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
