"""Moving to another table, and leaving early."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.core.expectations import SessionVersion
from scoring.core.standings import latest_seats
from scoring.games.registry import game_of
from scoring.models import Player, Tab
from scoring.money.selectors.presence import company_on, open_round_of, tables_on
from scoring.money.selectors.tabs import players_on
from scoring.play.services import moving, steps
from scoring.rules import IncidentKind
from scoring.web.lookups import gathering_or_404, player_or_404, session_or_404
from scoring.web.responses import action_view, saved, write_from


@require_safe
def person(request: HttpRequest, gathering_id: int, player_id: int) -> HttpResponse:
    """The tables to which someone can move, each with its chairs if none is free."""
    tab = gathering_or_404(gathering_id).tab
    player, company = get_object_or_404(players_on(tab), pk=player_id), company_on(tab)
    others = []
    for table in (one for one in tables_on(tab) if one.is_open):
        seated = latest_seats(table)
        terms = table.next_terms.record if table.next_terms else open_round_of(table).record.terms
        if player not in seated:
            others.append((table, seated, len(seated) < game_of(terms).max_seats))
    context = {
        "tab": tab,
        "player": player,
        "sits_at": company.tables_of.get(player.pk),
        "others": others,
        "is_open": tab.gathering.is_open,
    }
    return render(request, "play/gatherings/person.html", context)


@action_view
def move(request: HttpRequest, session_id: int, player_id: int) -> HttpResponse:
    """The field "chair" is the id of whoever gives theirs up. Blank, it is a free one."""
    seated = {str(one.pk): one for one in latest_seats(session_or_404(pk=session_id))}
    chair = request.POST.get("chair", "")
    moving.move(
        write=write_from(request),
        session_id=session_id,
        player=player_or_404(player_id),
        # Someone who has got up meanwhile is no longer among them, and the service says so.
        in_place_of=seated.get(chair, Player(pk=0)) if chair else None,
    )
    return saved()


@action_view
def let_off(request: HttpRequest, session_id: int, player_id: int) -> HttpResponse:
    write = write_from(request, SessionVersion)
    steps.record_incident(
        write=write, session_id=session_id, kind=IncidentKind.LEFT, player_id=player_id
    )
    return saved()


@action_view
def leave(request: HttpRequest, tab_id: int, player_id: int) -> HttpResponse:
    tab = get_object_or_404(Tab, pk=tab_id, is_running=False)
    if tab.is_session:
        tab = tab.session.settling_tab
    if not (player := players_on(tab).filter(pk=player_id).first()):
        raise Http404
    moving.leave(write=write_from(request), tab_id=tab.pk, player=player)
    if tab.is_gathering:
        return saved(go_to=tab.gathering.get_absolute_url())
    return saved(go_to=reverse("table", args=[tab.session.pk]))
