"""A circle's spare key: a lasting link that pairs a scorekeeper. Only its digest is stored.

The key is worked out from the cookie of the device that made it, and a salt. So that device, and no
other, can show it again, until its owner says that it is kept and the salt is dropped.
"""

import hmac
import secrets
from hashlib import sha256

from bitledger.models import Profile

#: Hexadecimal, as a chat can take an underscore or a dash for formatting.
_LENGTH = 32


def replace(device_secret: str, *, replaces: str) -> None:
    """Does nothing unless `replaces` is the present digest, so a second tap is harmless."""
    Profile.objects.get_or_create(pk=1)
    salt = secrets.token_hex(16)
    Profile.objects.filter(spare_key_digest=replaces).update(
        spare_key_digest=_digest(_key_from(device_secret, salt)), spare_key_salt=salt
    )


def to_show(device_secret: str) -> str:
    """Empty once it is kept, and on every other device."""
    profile = Profile.load()
    key = _key_from(device_secret, profile.spare_key_salt)
    return key if _digest(key) == profile.spare_key_digest else ""


def mark_kept(digest: str) -> bool:
    """False if that is no longer the key."""
    return bool(Profile.objects.filter(spare_key_digest=digest).update(spare_key_salt=""))


def is_right(key: str) -> bool:
    return Profile.objects.filter(spare_key_digest=_digest(key)).exists()


def _key_from(device_secret: str, salt: str) -> str:
    return hmac.digest(device_secret.encode(), salt.encode(), "sha256").hex()[:_LENGTH]


def _digest(key: str) -> str:
    return sha256(key.lower().encode()).hexdigest()
