"""Payment QRs."""

from base64 import b64encode
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from scoring.base import limits
from scoring.models import PaymentQR
from scoring.money.forms.qrs import PaymentQRForm
from scoring.money.selectors.qrs import reading_of
from scoring.money.services import qrs
from scoring.web.access import (
    check_own_or_keeps_score,
    for_players,
    heavy,
    keeps_score,
    takes_upload,
)
from scoring.web.lookups import number_in, player_or_404, tab_or_404
from scoring.web.responses import action_view, posted, saved, write_from


@for_players
@heavy("POST")
@takes_upload(2 * limits.PICTURE_BYTES)  # The form names the limit to a picture just over it.
def set_qr(request: HttpRequest, player_id: int) -> HttpResponse:
    """With `?tab=ID`, for a transfer on that tab: in its currency, and then back to it."""
    check_own_or_keeps_score(request, player_id)
    player, initial = player_or_404(player_id), {}
    back = reverse("player", args=[player_id]) if keeps_score(request) else reverse("me")
    if tab_id := number_in(request, "tab"):
        tab = tab_or_404(tab_id)
        back, initial = tab.get_absolute_url(), {"currency": tab.currency}
    form = PaymentQRForm(posted(request), request.FILES or None, initial=initial)
    if "preview" in request.GET:
        return render(request, "money/qr_preview.html", _preview(form))
    if not form.is_valid():
        context = {"player": player, "form": form, "back": back}
        return render(request, "money/set_qr.html", context, status=422 if form.is_bound else 200)
    currency, png = form.cleaned_data["currency"], form.cleaned_data["picture"].png
    qrs.set_payment_qr(write=write_from(request), player_id=player_id, currency=currency, png=png)
    return redirect(back)


@for_players
@action_view
def remove_qr(request: HttpRequest, qr_id: int) -> HttpResponse:
    for owner_id in PaymentQR.objects.filter(pk=qr_id).values_list("player", flat=True):
        check_own_or_keeps_score(request, owner_id)
    qrs.remove_payment_qr(write=write_from(request), qr_id=qr_id)
    return saved()


@for_players
@require_safe
def show_qr(request: HttpRequest, qr_id: int) -> HttpResponse:
    qr = get_object_or_404(PaymentQR, pk=qr_id)
    return qr_picture(qr, redrawn="redrawn" in request.GET)


def qr_picture(qr: PaymentQR, *, redrawn: bool = True) -> HttpResponse:
    reading = reading_of(qr) if redrawn else None
    name = content_disposition_header(False, f"{qr.player.name} {qr.currency}.png")
    png = reading.png if reading else bytes(qr.png)
    return HttpResponse(png, "image/png", headers={"Content-Disposition": name})


def _preview(form: PaymentQRForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"problem": form.first_error() if form.files else ""}
    reading = form.cleaned_data["picture"]
    png = b64encode(reading.png).decode()
    return {"reading": reading, "png": png, "currency": form.cleaned_data["currency"]}
