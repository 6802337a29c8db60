"""Payment QRs, with what their codes say."""

import io
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache

from django.utils import timezone
from django.utils.translation import gettext as _

from scoring.base.refusals import Refusal
from scoring.core.identity import ledger_id
from scoring.formatting.dates import day
from scoring.models import Ledger, PaymentQR, Player
from scoring.money.qr.codes import Reading, read_qr

_LATELY = timedelta(days=30)


def qrs_of(players: Iterable[Player], currency: str) -> dict[int, PaymentQR]:
    """By player id."""
    qrs = PaymentQR.objects.filter(player__in=players, currency=currency)
    return {qr.player_id: qr for qr in qrs.defer("png")}


def reading_of(qr: PaymentQR) -> Reading | None:
    """None where the picture holds no single code.

    Read when shown, so that a screenshot which an earlier release stored is redrawn too.
    """
    return _reading(ledger_id(), qr.pk, qr.created_at)


def is_one_off(qr: PaymentQR) -> bool:
    """Earlier releases stored such codes. No payer is shown one."""
    reading = reading_of(qr)
    return bool(reading and reading.is_one_off)


def news_of(qr: PaymentQR) -> str:
    """For whoever is about to pay it, if it was set lately."""
    if not qr.set_by or qr.created_at < timezone.now() - _LATELY:
        return ""
    values = {"date": day(qr.created_at, Ledger.load().zone), "device": qr.set_by}
    return _("This QR was added or changed on %(date)s, from %(device)s.") % values


@lru_cache(maxsize=256)
def _reading(_ledger: str, qr_id: int, _created_at: datetime) -> Reading | None:
    png = PaymentQR.objects.filter(pk=qr_id).values_list("png", flat=True).first()
    try:
        reading = read_qr(io.BytesIO(png or b""))
    except Refusal:
        return None
    return reading if reading.is_redrawn else None
