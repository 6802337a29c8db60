"""Setting and removing payment QRs."""

from django.db import connection
from django.db.models import QuerySet

from scoring.core.players import lock_player
from scoring.core.writes import Stale, Write, idempotent, last_of, log_change
from scoring.models import Change, PaymentQR


@idempotent
def set_payment_qr(*, write: Write, player_id: int, currency: str, png: bytes) -> Change:
    player = lock_player(player_id)
    erase(player.payment_qrs.filter(currency=currency))
    player.payment_qrs.create(currency=currency, png=png, set_by=write.device)
    details = {"player": player.name, "currency": currency, "on": True}
    return log_change(write, Change.Kind.PAYMENT_QR, details=details)


@idempotent
def remove_payment_qr(*, write: Write, qr_id: int) -> Change:
    found = PaymentQR.objects.filter(pk=qr_id)
    qr = found.defer("png").first()
    if qr is None or not erase(found):
        raise Stale(last_of(Change.Kind.PAYMENT_QR))
    details = {"player": qr.player.name, "currency": qr.currency, "on": False}
    return log_change(write, Change.Kind.PAYMENT_QR, details=details)


def erase(qrs: QuerySet[PaymentQR]) -> int:
    """A screenshot of a bank's app can show an account, so it is not left in the file either."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA secure_delete = ON")
    return qrs.delete()[0]
