"""Players: their pages, names and payment QRs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from scoring.display.chart import Series, line_chart
from scoring.display.dates import day
from scoring.forms.players import MergeForm, NameForm, PaymentQRForm
from scoring.models import Ledger, PaymentQR, Player, Tab
from scoring.queries.balances import positions
from scoring.queries.players import lookalikes
from scoring.queries.stamps import ledger_stamp
from scoring.queries.statistics import career_of, record_of
from scoring.services import merging, players
from scoring.services.taps import new_key

from .live import live
from .lookups import number_in, player_or_404, tab_or_404
from .writes import form_view, posted, saved, tap_from, write


@live(ledger_stamp)
def everyone(request: HttpRequest) -> HttpResponse:
    known = list(Player.current())
    rows = [(player, lookalikes(player.name, known)) for player in known]
    rows.sort(key=lambda row: row[0].archived)
    return TemplateResponse(request, "players/list.html", {"rows": rows})


@live(ledger_stamp)
def player_page(request: HttpRequest, player_id: int) -> HttpResponse:
    player, ledger = player_or_404(player_id), Ledger.load()
    career, record = career_of(player), record_of(player)
    owed = {currency: position.total for currency, [position] in positions(player).items()}
    context: dict[str, Any] = {
        "player": player,
        "ledger": ledger,
        "record": record,
        "career": career,
        "money": [
            (currency, record.money.get(currency, 0), owed.get(currency, 0))
            for currency in record.money | owed
        ],
        "qrs": player.payment_qrs.filter(retired=False).defer("png").order_by("currency"),
    }
    if career.totals:
        series = Series(player.name, 0, [0, *(total for _at, total in career.totals)])
        ends = (_("Start"), day(career.totals[-1][0], ledger.zone))
        context["chart"] = line_chart([series], ends, width=380)
    return TemplateResponse(request, "players/player.html", context)


def add(request: HttpRequest) -> HttpResponse:
    form = NameForm(posted(request))
    return form_view(
        request,
        form,
        "players/name.html",
        {},
        save=lambda tap: players.add_player(tap=tap, name=form.cleaned_data["new_name"]),
    )


def rename(request: HttpRequest, player_id: int) -> HttpResponse:
    player = player_or_404(player_id)
    form = NameForm(posted(request), initial={"new_name": player.name})
    return form_view(
        request,
        form,
        "players/name.html",
        {"player": player},
        save=lambda tap: players.rename(
            tap=tap,
            player_id=player_id,
            name=form.cleaned_data["new_name"],
            seen_name=form.cleaned_data["was"] or None,
        ),
    )


@write
def archive(request: HttpRequest, player_id: int) -> HttpResponse:
    tap, archived = tap_from(request, versioned=False), request.POST.get("archived") == "on"
    players.set_archived(tap=tap, player_id=player_id, archived=archived)
    return saved()


def merge(request: HttpRequest, player_id: int) -> HttpResponse:
    # Not only current players: the retry of a merge names one who is gone.
    spare = get_object_or_404(Player, pk=player_id)
    form = MergeForm(posted(request), spare=spare, initial={"kept": number_in(request, "into")})
    return form_view(
        request,
        form,
        "players/merge.html",
        {"player": spare},
        save=lambda tap: merging.merge(
            tap=tap, spare_id=spare.pk, kept_id=form.cleaned_data["kept"].pk
        ),
        go_to=lambda change: reverse("players"),
    )


def set_qr(request: HttpRequest, player_id: int) -> HttpResponse:
    """With `?tab=ID`, for a transfer on that tab: in its currency, and then back to it."""
    player = player_or_404(player_id)
    back, initial = reverse("player", args=[player_id]), {}
    if tab_id := number_in(request, "tab"):
        tab = tab_or_404(tab_id)
        back, initial = _settle_address(tab), {"currency": tab.currency}
    form = PaymentQRForm(posted(request), request.FILES or None, initial=initial)
    if not form.is_valid():
        context = {"player": player, "form": form, "key": new_key(), "back": back}
        return render(request, "players/set_qr.html", context, status=422 if form.is_bound else 200)
    currency, png = form.cleaned_data["currency"], form.cleaned_data["picture"]
    tap = tap_from(request, versioned=False)
    players.set_payment_qr(tap=tap, player_id=player_id, currency=currency, png=png)
    return redirect(back)


@write
def remove_qr(request: HttpRequest, qr_id: int) -> HttpResponse:
    players.remove_payment_qr(tap=tap_from(request, versioned=False), qr_id=qr_id)
    return saved()


@require_safe
def show_qr(request: HttpRequest, qr_id: int) -> HttpResponse:
    return qr_picture(get_object_or_404(PaymentQR, pk=qr_id, retired=False))


def qr_picture(qr: PaymentQR) -> HttpResponse:
    name = content_disposition_header(False, f"{qr.player.name} {qr.currency}.png")
    return HttpResponse(bytes(qr.png), "image/png", headers={"Content-Disposition": name})


def _settle_address(tab: Tab) -> str:
    if tab.is_running:
        return reverse("running-tab", args=[tab.currency])
    return reverse("settle", args=[tab.session.pk])
