"""The payment QRs that a device holds, so that a session's picture needs no server.

Replies only list their stamps. Reading a code is slow, so a device asks for each one once.
"""

from hashlib import sha256
from typing import Any

from django.db.models import F, OuterRef, Subquery

from scoring.models import Balance, PaymentQR
from scoring.money.qr.compact import as_data_address
from scoring.money.qr.emv import Account
from scoring.money.selectors.qrs import news_of, reading_of

QRS_HELD = 60


def qrs_by_stamp() -> dict[str, PaymentQR]:
    """Of whoever played last. A stamp changes with the picture, and with whose it is."""
    sessions = Balance.objects.filter(player=OuterRef("player"), tab__is_running=False)
    qrs = PaymentQR.objects.select_related("player").defer("png")
    qrs = qrs.annotate(last_played=Subquery(sessions.order_by("-pk").values("tab")[:1]))
    held = qrs.order_by(F("last_played").desc(nulls_last=True), "-pk")[:QRS_HELD]
    return {_stamp(qr): qr for qr in held}


def qr_for_device(stamp: str) -> dict[str, Any] | None:
    """It has no image if it is for one payment, or if it is a picture, too large to hold."""
    if not (qr := qrs_by_stamp().get(stamp)):
        return None
    reading = reading_of(qr)
    account = (reading and reading.account) or Account()
    return {
        "player": qr.player.uid,
        "currency": qr.currency,
        "image": as_data_address(reading.png) if reading and not reading.is_one_off else "",
        "news": news_of(qr),
        "account": {"name": account.name, "currency": account.currency},
    }


def _stamp(qr: PaymentQR) -> str:
    return sha256(f"{qr.pk} {qr.created_at} {qr.player.uid}".encode()).hexdigest()[:12]
