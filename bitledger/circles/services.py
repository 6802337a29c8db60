"""Starting, deleting and bringing back circles."""

import secrets
from datetime import timedelta
from hashlib import sha256
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.db import connections, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from bitledger.access.codes import ALPHABET
from bitledger.environment import DIRECTORY
from bitledger.models import Circle, Invitation, Profile
from scoring.base.messages import _
from scoring.base.refusals import Refusal

from .addresses import SLUG_LENGTH
from .entering import entered
from .stores import store

#: How long a deleted circle is kept, an empty one stays open, and an invitation waits.
GRACE = timedelta(days=30)
#: For this long, the same request again is a second tap or a retry, and gets the same circle.
_REPEAT_WINDOW = timedelta(minutes=15)
_USED_INVITATION = _("This invitation has been used, or is too old. Ask for a new one.")


def start(name: str, *, key: str = "", address: str = "", invitation: str = "") -> str:
    """Gives the new circle's slug. `address` is that of a stranger, whose circles are counted."""
    slug = _slug_for(f"{key or secrets.token_hex()} {name}")
    circle = _reserve(slug, address, invitation)
    try:
        with entered(slug):
            store().create()
            Profile.objects.get_or_create(pk=1, defaults={"name": name})
    except Exception:
        if not circle.is_ready:
            erase(circle)  # Which frees the invitation for another try.
        raise
    Circle.objects.filter(slug=slug).update(is_ready=True)
    return slug


def _slug_for(secret: str) -> str:
    digest = salted_hmac("circle", secret, algorithm="sha256").digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:SLUG_LENGTH]).lower()


@transaction.atomic(using=DIRECTORY)
def _reserve(slug: str, address: str, invitation: str) -> Circle:
    if connections[DIRECTORY].vendor == "postgresql":
        with connections[DIRECTORY].cursor() as cursor:
            cursor.execute("LOCK bitledger_circle IN EXCLUSIVE MODE")
    now = timezone.now()
    if first := Circle.objects.filter(slug=slug).first():
        if first.deleted_at or now - first.started_at > _REPEAT_WINDOW:
            raise Refusal(_("This group was started before. Tap Start again for another."))
        return first
    if invitation:
        check_invitation(invitation)
    if Circle.objects.count() >= settings.MOST_CIRCLES:
        raise Refusal(_("This server has no room for another group. Tell whoever runs it."))
    starter = address and _digest_of_address(address)
    today = Circle.objects.filter(started_from=starter, started_at__gt=now - timedelta(days=1))
    if starter and today.count() >= settings.CIRCLES_PER_ADDRESS:
        raise Refusal(
            _(
                "Too many groups were started from this network today. "
                "Try again tomorrow, or on another network."
            )
        )
    circle = Circle.objects.create(slug=slug, started_at=now, started_from=starter)
    if invitation:
        Invitation.objects.filter(digest=_digest(invitation)).update(circle=circle)
    return circle


def _digest_of_address(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ip_address(address)
        if isinstance(parsed, IPv6Address):
            address = str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
    except ValueError:
        pass  # A proxy can send anything, and it is counted as it is.
    return salted_hmac("circle starter", address, algorithm="sha256").hexdigest()


def invite() -> str:
    token = secrets.token_hex(16)
    Invitation.objects.create(digest=_digest(token), expires_at=timezone.now() + GRACE)
    return token


def check_invitation(token: str) -> None:
    live = Invitation.objects.filter(circle=None, expires_at__gt=timezone.now())
    if not live.filter(digest=_digest(token)).exists():
        raise Refusal(_USED_INVITATION)


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def delete(slug: str) -> None:
    Circle.objects.filter(slug=slug, deleted_at=None).update(deleted_at=timezone.now())


def bring_back(slug: str) -> None:
    Circle.objects.filter(slug=slug).update(deleted_at=None, never_lapses=True)


def erase(circle: Circle) -> None:
    """The row goes last, so that an erasure which is cut short is taken up again."""
    as_read = Circle.objects.filter(
        slug=circle.slug, is_ready=circle.is_ready, deleted_at=circle.deleted_at
    )
    if as_read.update(is_ready=False):  # Not if it was brought back a moment ago.
        with entered(circle.slug):
            store().erase()
        circle.delete()
