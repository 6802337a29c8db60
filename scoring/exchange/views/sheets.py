"""A spreadsheet's preview and its import, and taking one back."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from scoring.base.refusals import Refusal
from scoring.core.writes import Write, landed
from scoring.exchange.sheets import preview, taking_back, uploads
from scoring.exchange.sheets.content import Sheet
from scoring.exchange.sheets.drawing import Drawing, choices_in
from scoring.exchange.sheets.forms import SheetForm
from scoring.exchange.sheets.planning import ImportPlan, open_tables, plan_import
from scoring.exchange.sheets.services import import_plan
from scoring.formatting.language import translated
from scoring.games.terms import known_games
from scoring.models import Change, Ledger, SheetImport
from scoring.web.access import device_name, heavy
from scoring.web.forms import Form
from scoring.web.responses import explain, form_view, posted

_NIGHTS_SHOWN, _NOTES_SHOWN, _PLAYERS_SHOWN = 400, 30, 200


@heavy("GET", "HEAD", "POST")
@require_http_methods(["GET", "HEAD", "POST"])
def sheet(request: HttpRequest, upload: str) -> HttpResponse:
    """It is posted with "?preview" after an answer, "?redraw" after a choice, or to import."""
    # An upload is imported once, so its token serves as the write's key.
    write = Write(upload[:64], device_name(request))
    if first := landed(write):
        return _go_to(request, _result_address(first))
    files, tables, chose_badly = uploads.find(upload), [], []
    for place, file in enumerate(files):
        found, problems = open_tables([file], choices_in(request.POST.dict(), place))
        tables += found or open_tables([file])[0]
        chose_badly += problems
    if not files or len(tables) < len(files):
        return _go_to(request, f"{reverse('data')}?gone")
    form = SheetForm(posted(request), tables=[table for _name, table in tables])
    plan = plan_import(tables, form.options()) if form.is_valid() or not form.is_bound else None
    if chose_badly:
        form.add_error(None, translated(chose_badly[0]))
    elif plan and request.method == "POST" and not request.GET.keys() & {"preview", "redraw"}:
        try:
            if request.POST.get("previewed") == plan.digest:
                change = import_plan(write=write, plan=plan)
                uploads.forget(upload)
                return redirect(_result_address(change))
            form.add_error(None, _("What this screen showed has changed since. Look at it again."))
        except Refusal as refusal:
            form.add_error(None, explain(refusal))
    context = {"form": form, "ledger": Ledger.load(), **_preview_of(plan)}
    sheets = plan.sheets if plan else [Sheet()] * len(tables)
    context["drawings"] = [Drawing(at, one[1], sheets[at]) for at, one in enumerate(tables)]
    context["has_doubts"] = any(one.doubtful for one in sheets)
    if "preview" in request.GET:
        return render(request, "exchange/preview.html", context)
    context |= {
        "files": [name for name, _table in tables],
        "games": [terms.name for terms in known_games().values() if terms.name],
    }
    return render(request, "exchange/sheet.html", context)


@heavy("POST")
@require_http_methods(["GET", "HEAD", "POST"])
def take_back(request: HttpRequest, import_id: int) -> HttpResponse:
    return form_view(
        request,
        Form(posted(request)),
        "exchange/take_back.html",
        {"sheet_import": get_object_or_404(SheetImport, pk=import_id)},
        save=lambda write: taking_back.take_back(write=write, import_id=import_id),
        go_to=_result_address,
    )


def _preview_of(plan: ImportPlan | None) -> dict[str, Any]:
    if plan is None:
        return {}
    players = preview.player_rows(plan)
    return {
        "plan": plan,
        "sentences": preview.outcome_sentences(plan),
        "players": _first(players, _PLAYERS_SHOWN),
        "nights": {
            "shown": [preview.night_row(night) for night in plan.nights[:_NIGHTS_SHOWN]],
            "more": max(len(plan.nights) - _NIGHTS_SHOWN, 0),
        },
        "problems": _first(plan.problems, _NOTES_SHOWN),
        "unbalanced": _first(plan.unbalanced + plan.borne, _NOTES_SHOWN),
        "notes": _first(plan.notes, _NOTES_SHOWN),
    }


def _first(items: list[Any], count: int) -> dict[str, Any]:
    return {"shown": items[:count], "more": max(len(items) - count, 0)}


def _go_to(request: HttpRequest, address: str) -> HttpResponse:
    return (
        HttpResponse(headers={"HX-Redirect": address})
        if "HX-Request" in request.headers or "preview" in request.GET
        else redirect(address)
    )


def _result_address(change: Change) -> str:
    return f"{reverse('data')}?import={change.details.get('import', '')}"
