"""Correction forms. Each shows its effect as it is filled in, from the edit that it would save."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.expectations import SessionVersion
from scoring.core.players import recent_players
from scoring.core.rounds import read_round, read_rounds, terms_used
from scoring.core.standings import players_of
from scoring.formatting.language import translated
from scoring.games.forms import RoundForm
from scoring.games.registry import game_of
from scoring.games.terms import essential_terms
from scoring.models import Ledger, Player, Session
from scoring.models.records import RoundRecord
from scoring.play.forms.corrections import (
    AddedRoundForm,
    ReplacePlayerForm,
    RunTermsForm,
    SessionForm,
)
from scoring.play.services import corrections
from scoring.play.services.corrections import Correction
from scoring.play.services.preview import mark_of, preview
from scoring.web.forms import Form, WholeNumberField
from scoring.web.lookups import session_or_404
from scoring.web.responses import form_view, posted

Describe = Callable[[Session], Correction]

#: How many who were not at the session a form offers, latest players first.
OUTSIDERS_OFFERED = 40


def correct_round(request: HttpRequest, session_id: int, number: int) -> HttpResponse:
    session = _session_with_round(session_id, number)
    form = _round_form(request, session, read_round(session, number))
    title = gettext("Correct round %(number)s") % {"number": number}
    return _correction(
        request,
        form,
        "play/history/correct_round.html",
        {"session": session, "title": title, "number": number, "round_form": form},
        lambda session: corrections.corrected_round(session, number, form.corrected()),
    )


def add_round(request: HttpRequest, session_id: int) -> HttpResponse:
    """With `?game=KEY`, of that one of the session's games."""
    session = session_or_404(pk=session_id)
    games = {terms.game_key: terms for terms in terms_used(session)}
    terms = games.get(request.GET.get("game", ""), next(iter(games.values())))
    last = session.last_round + (session.ended_at is not None)
    place = _number_in(request, "place", last) or last
    is_released = request.method == "POST" and "place" not in request.POST
    blank = corrections.round_to_add(session, place, terms)
    # A released page asked for scores in the unit of the game's latest terms.
    round_form = _round_form(
        request, session, replace(blank, terms=terms) if is_released else blank
    )
    form = AddedRoundForm(posted(request), round_form=round_form, initial={"number": last})
    context = {"session": session, "round_form": round_form, "place": place}
    if "moved" in request.GET and form.is_bound:
        place = _number_in(request, "number", last) or place
        moved = round_form.moved_to(corrections.round_to_add(session, place, terms))
        context |= {"round_form": moved, "place": place}
        response = render(request, "play/history/correct_round.html#round_fields", context)
        response["HX-Trigger-After-Settle"] = json.dumps({"retry": {"target": "#preview"}})
        return response
    return _correction(
        request,
        form,
        "play/history/correct_round.html",
        {**context, "title": gettext("Add a forgotten round"), "games": games},
        lambda session: corrections.added_round(
            session, form.cleaned_data["number"], round_form.corrected()
        ),
    )


def correct_terms(request: HttpRequest, session_id: int, number: int) -> HttpResponse:
    """Starts from the run of rounds that have the terms of round `number`."""
    session = _session_with_round(session_id, number)
    rounds = read_rounds(session, number)
    terms = rounds[0].terms
    form = RunTermsForm(posted(request), terms=terms, currency=session.currency)
    run = list(takewhile(lambda one: essential_terms(one.terms) == essential_terms(terms), rounds))
    form.initial = {**form.initial, "first": number, "last": number + len(run) - 1}
    return _correction(
        request,
        form,
        "play/history/correct_terms.html",
        {"session": session, "title": gettext("Stake or rules of some rounds")},
        lambda session: corrections.corrected_terms(
            session, *form.run(), form.new_terms(), terms.game_key
        ),
    )


def replace_player(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    form = ReplacePlayerForm(
        posted(request),
        session=session,
        players=_players_on_offer(request, session),
        initial={"first": 1, "last": session.last_round},
    )
    return _correction(
        request,
        form,
        "play/history/replace_player.html",
        {"session": session, "title": gettext("Put one player in another’s place")},
        lambda session: corrections.replaced_player(session, *form.run(), *form.old_and_new()),
    )


def correct_session(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    form = SessionForm(posted(request), session=session, zone=Ledger.load().zone)
    return _correction(
        request,
        form,
        "play/history/correct_session.html",
        {"session": session, "title": gettext("Correct the whole night")},
        lambda session: corrections.corrected_session(
            session, form.change_terms, **form.settings()
        ),
    )


def _session_with_round(session_id: int, number: int) -> Session:
    session = session_or_404(pk=session_id)
    if not 1 <= number <= session.last_round:
        raise Http404
    return session


def _number_in(request: HttpRequest, name: str, last: int) -> int | None:
    """A posted round number, if it is one from 1 to `last`."""
    try:
        return int(WholeNumberField(min_value=1, max_value=last).clean(request.POST.get(name)))
    except ValidationError:
        return None


def _round_form(request: HttpRequest, session: Session, record: RoundRecord) -> RoundForm:
    players = _players_on_offer(request, session)
    return game_of(record.terms).round_form(
        posted(request), record=record, players=players, currency=session.currency
    )


def _players_on_offer(request: HttpRequest, session: Session) -> list[Player]:
    """Those who came, then recent players, and anyone who was on offer when the form was sent."""
    present = players_of(session)
    outsiders = [player for player in recent_players() if player.pk not in present]
    sent = {value for value in request.POST.values() if re.fullmatch(r"[0-9]{1,18}", str(value))}
    chosen = Player.current().filter(pk__in=sent) if sent else ()
    offered = [*(present[pk] for pk in session.roster), *outsiders[:OUTSIDERS_OFFERED], *chosen]
    return list(dict.fromkeys(offered))


def _correction(
    request: HttpRequest, form: Form, template: str, context: dict[str, Any], describe: Describe
) -> HttpResponse:
    session = context["session"]
    if "preview" in request.GET and form.is_bound:
        return render(request, "play/history/preview.html", _preview(session, form, describe))

    def describe_as_previewed(locked: Session) -> Correction:
        # A browser's Back can put old values in the fields without telling the preview.
        correction = describe(locked)
        if request.POST.get("previewed") not in (None, mark_of(correction)):
            preview(locked.pk, describe)  # An impossible one is refused with its own cause.
            raise Refusal(_("The form was not what the preview showed. Check it, and save again."))
        return correction

    return form_view(
        request,
        form,
        template,
        context,
        expected=SessionVersion(session.version),
        save=lambda write: corrections.correct(
            write=write, session_id=session.pk, describe=describe_as_previewed
        ),
        go_to=lambda change: reverse("session", args=[session.pk], query={"tab": "rounds"}),
    )


def _preview(session: Session, form: Form, describe: Describe) -> dict[str, Any]:
    if not form.is_valid():
        return {"problem": form.first_error()}
    try:
        return {"preview": preview(session.pk, describe)}
    except Refusal as refusal:
        return {"problem": translated(refusal.message)}
