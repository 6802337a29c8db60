"""A player's word that they have paid. Each view checks whose claim it is."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from scoring.core.expectations import NewestClaim, RecordedSince
from scoring.core.writes import Write
from scoring.models import Change, Claim
from scoring.money.forms.claims import ClaimForm
from scoring.money.selectors.claims import newest_claim_id, newest_entry_id
from scoring.money.services import claims
from scoring.web.access import check_own, check_own_or_keeps_score, for_players
from scoring.web.lookups import line_or_404, tab_or_404
from scoring.web.responses import action_view, form_view, posted, refused, saved, write_from


@for_players
@action_view
def say_paid(request: HttpRequest, line_id: int) -> HttpResponse:
    form = _form(request, line_id)
    if not form.is_valid():
        return refused(form.first_error())
    claims.say_paid(write=write_from(request, NewestClaim), line_id=line_id, **form.claim())
    return saved()


@for_players
def say_part_paid(request: HttpRequest, line_id: int) -> HttpResponse:
    form, line = _form(request, line_id), line_or_404(line_id)

    def save(write: Write) -> Change:
        return claims.say_paid(write=write, line_id=line_id, **form.claim())

    expected = NewestClaim(newest_claim_id(line.payer_id, line.payee_id))
    context = {"line": line, "tab": form.tab}
    return form_view(request, form, "money/claim_part.html", context, expected=expected, save=save)


@for_players
@action_view
def confirm(request: HttpRequest, claim_id: int) -> HttpResponse:
    check_own_or_keeps_score(request, get_object_or_404(Claim, pk=claim_id).payee_id)
    write = write_from(request, RecordedSince)
    claims.confirm(write=write, claim_id=claim_id, is_another="another" in request.POST)
    return saved()


@for_players
@action_view
def deny(request: HttpRequest, claim_id: int) -> HttpResponse:
    check_own_or_keeps_score(request, get_object_or_404(Claim, pk=claim_id).payee_id)
    claims.close(write=write_from(request), claim_id=claim_id, state=Claim.State.NOT_ARRIVED)
    return saved()


@for_players
@action_view
def withdraw(request: HttpRequest, claim_id: int) -> HttpResponse:
    check_own(request, get_object_or_404(Claim, pk=claim_id).payer_id)
    claims.close(write=write_from(request), claim_id=claim_id, state=Claim.State.WITHDRAWN)
    return saved()


def _form(request: HttpRequest, line_id: int) -> ClaimForm:
    line = line_or_404(line_id)
    check_own(request, line.payer_id)
    tab = tab_or_404(line.plan.tab_id)
    return ClaimForm(posted(request), tab=tab, initial={"seen_entry": newest_entry_id()})
