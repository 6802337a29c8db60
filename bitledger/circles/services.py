"""Starting, deleting and bringing back circles."""

import secrets
from datetime import timedelta
from hashlib import sha256
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.db import connections, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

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
_REPEAT_WINDOW = timedelta(hours=1)
_USED_INVITATION = _("This invitation has been used, or is too old. Ask for a new one.")


def start(name: str, *, browser: str = "", address: str = "", invitation: str = "") -> str:
    """Gives the new circle's slug.

    `browser` is a secret of whoever asks. `address` is a stranger's, whose circles are counted.
    """
    circle = _reserve(name, browser or secrets.token_hex(), address, invitation)
    slug = circle.slug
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


def _recently_started(browser: str, about: str) -> QuerySet[Circle]:
    return Circle.objects.filter(
        started_by=_digest(f"{browser} {about}"),
        started_at__gt=timezone.now() - _REPEAT_WINDOW,
        deleted_at=None,
    )


@transaction.atomic(using=DIRECTORY)
def _reserve(name: str, browser: str, address: str, invitation: str) -> Circle:
    if connections[DIRECTORY].vendor == "postgresql":
        with connections[DIRECTORY].cursor() as cursor:
            cursor.execute("LOCK bitledger_circle IN EXCLUSIVE MODE")
    now = timezone.now()
    if first := _recently_started(browser, invitation or name).first():
        return first
    if invitation:
        check_invitation(invitation, browser)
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
    circle = Circle.objects.create(
        slug=get_random_string(SLUG_LENGTH, ALPHABET.lower()),
        started_at=now,
        started_by=_digest(f"{browser} {invitation or name}"),
        started_from=starter,
    )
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


def check_invitation(token: str, browser: str) -> None:
    live = Invitation.objects.filter(circle=None, expires_at__gt=timezone.now())
    if not (live.filter(digest=_digest(token)) or _recently_started(browser, token)):
        raise Refusal(_USED_INVITATION)


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def delete(slug: str) -> None:
    Circle.objects.filter(slug=slug, deleted_at=None).update(deleted_at=timezone.now())


def bring_back(slug: str) -> None:
    """Also one that the list has lost, by damage or by going back to a copy."""
    kept = {"deleted_at": None, "never_lapses": True, "is_ready": True}
    Circle.objects.update_or_create(kept, kept | {"started_at": timezone.now()}, slug=slug)


def unlisted_slugs() -> set[str]:
    return store().stored_slugs() - set(Circle.objects.values_list("slug", flat=True))


def erase(circle: Circle) -> None:
    """The row goes last, so that an erasure which is cut short is taken up again."""
    as_read = Circle.objects.filter(
        slug=circle.slug, is_ready=circle.is_ready, deleted_at=circle.deleted_at
    )
    if as_read.update(is_ready=False):  # Not if it was brought back a moment ago.
        with entered(circle.slug):
            store().erase()
        circle.delete()
