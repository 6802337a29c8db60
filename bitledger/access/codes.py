"""Pairing codes: making them, and trading one for a place as a scorekeeper or a player."""

import secrets
import textwrap
import unicodedata
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from bitledger.circles.addresses import current_slug
from bitledger.models import Device, PairingCode, WrongGuess
from scoring.models import Player

from . import devices

#: Crockford's base 32, which leaves out the letters that pass for digits. Eight make 40 bits.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 8
LIFETIME = timedelta(minutes=15)
#: How long a code waits for its first use, if the server that printed it is never stopped cleanly.
LONGEST_WAIT = timedelta(days=30)

GUESS_WINDOW = timedelta(minutes=5)
GUESSES_FROM_ONE_ADDRESS = 10
GUESSES_FROM_ALL = 500
#: What is dated further ahead than this was stored under a clock that has since been put back.
_CLOCK_SLACK = timedelta(minutes=1)

_LOOKALIKES = str.maketrans("OIL", "011")


class WrongCode(Exception):
    """The code is unknown, or no longer live."""


class TooManyGuesses(Exception):
    """The code was not looked at."""


def issue(
    *, tonight_only: bool = False, from_first_use: bool = False, player: Player | None = None
) -> str:
    now = timezone.now()
    code = "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))
    with transaction.atomic():
        PairingCode.objects.filter(expires_at__lte=now).delete()
        PairingCode.objects.create(
            digest=_digest(code),
            tonight_only=tonight_only,
            player=player,
            expires_at=now + (LONGEST_WAIT if from_first_use else LIFETIME),
        )
    return code


def withdraw_if_unused(code: str) -> None:
    PairingCode.objects.filter(
        digest=_digest(code), expires_at__gt=timezone.now() + LIFETIME
    ).delete()


def spaced(code: str) -> str:
    """For reading aloud. It starts with its circle's slug, so any pairing page can take it."""
    return "-".join(textwrap.wrap(current_slug().upper() + code, 4))


def plain(typed: str) -> str:
    """The same for any case, spacing or script of digits."""
    letters = unicodedata.normalize("NFKC", typed[:100]).upper().translate(_LOOKALIKES)
    return "".join(str(unicodedata.digit(sign, sign)) for sign in letters if sign.isalnum())


def redeem(typed: str, *, address: str, user_agent: str) -> tuple[Device, str]:
    """A new device and its secret, as from `devices.admit`."""
    now = timezone.now()
    is_recent = Q(at__gt=now - GUESS_WINDOW, at__lt=now + _CLOCK_SLACK)
    recent = WrongGuess.objects.filter(is_recent)
    with transaction.atomic():
        if (
            recent.filter(address=address).count() >= GUESSES_FROM_ONE_ADDRESS
            or recent.count() >= GUESSES_FROM_ALL
        ):
            raise TooManyGuesses
        # The lock makes a revocation, which voids codes, fall wholly before or after this.
        live = PairingCode.objects.select_for_update().filter(
            expires_at__gt=now, expires_at__lt=now + LONGEST_WAIT + _CLOCK_SLACK
        )
        if (code := live.filter(digest=_digest(typed)).first()) and not _is_merged(code.player):
            code.expires_at = min(code.expires_at, now + LIFETIME)
            code.save()
            return devices.admit(
                user_agent=user_agent, tonight_only=code.tonight_only, player=code.player
            )
        WrongGuess.objects.exclude(is_recent).delete()
        WrongGuess.objects.create(address=address)
    raise WrongCode


def player_of(typed: str) -> Player | None:
    """If it is a live code for a player's phone. For a caller that is paired already."""
    live = PairingCode.objects.filter(digest=_digest(typed), expires_at__gt=timezone.now())
    return Player.current().filter(pk__in=live.values("player")).first()


def _is_merged(player: Player | None) -> bool:
    return bool(player and player.merged_into_id)


def _digest(typed: str) -> str:
    """Keyed, as 40 bits can be searched."""
    return salted_hmac("pairing code", plain(typed), algorithm="sha256").hexdigest()
