"""The list of players, and naming, colouring, archiving and merging them."""

from collections import defaultdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.base import limits
from scoring.base.names import name_key
from scoring.core.players import lookalikes, lookalikes_among
from scoring.formatting.looks import own_colour
from scoring.formatting.names import listed
from scoring.models import Player
from scoring.web.access import check_own_or_keeps_score, for_players
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.lookups import number_in, player_or_404
from scoring.web.responses import action_view, form_view, posted, saved, write_from

from . import merging
from . import services as players
from .forms import COLOUR_NAMES, ColourForm, MergeForm, NameForm


@live(ledger_etag)
def everyone(request: HttpRequest) -> HttpResponse:
    similar = lookalikes_among(list(Player.current()), most=3)
    rows = sorted(similar.items(), key=lambda row: row[0].archived)
    return TemplateResponse(request, "players/list.html", {"rows": rows})


def add(request: HttpRequest) -> HttpResponse:
    form = NameForm(posted(request))
    return form_view(
        request,
        form,
        "players/name.html",
        {},
        save=lambda write: players.add_player(write=write, name=form.cleaned_data["new_name"]),
    )


def rename(request: HttpRequest, player_id: int) -> HttpResponse:
    player = player_or_404(player_id)
    form = NameForm(posted(request), initial={"new_name": player.name})
    return form_view(
        request,
        form,
        "players/name.html",
        {"player": player},
        save=lambda write: players.rename(
            write=write,
            player_id=player_id,
            name=form.cleaned_data["new_name"],
            seen_name=form.cleaned_data["was"] or None,
        ),
    )


@for_players
def choose_colour(request: HttpRequest, player_id: int) -> HttpResponse:
    check_own_or_keeps_score(request, player_id)
    player, form = player_or_404(player_id), ColourForm(posted(request))
    return form_view(
        request,
        form,
        "players/colour.html",
        {"player": player, "own": own_colour(player), "swatches": _swatches(player)},
        save=lambda write: players.set_colour(
            write=write, player_id=player_id, colour=form.cleaned_data["colour"]
        ),
    )


def _swatches(player: Player) -> list[tuple[int, object, str]]:
    """Each colour's number and name, and everyone else who has it."""
    others = Player.current().filter(archived=False).exclude(pk=player.pk)
    taken = defaultdict(list)
    for one in others:
        taken[own_colour(one)].append(one.name)
    return [(colour, name, listed(taken[colour])) for colour, name in enumerate(COLOUR_NAMES)]


@action_view
def archive(request: HttpRequest, player_id: int) -> HttpResponse:
    write, archived = write_from(request), request.POST.get("archived") == "on"
    players.set_archived(write=write, player_id=player_id, archived=archived)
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
        save=lambda write: merging.merge(
            write=write, spare_id=spare.pk, kept_id=form.cleaned_data["kept"].pk
        ),
        go_to=lambda change: reverse("players"),
    )


@require_safe
def similar_names(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("new_name", "")[: limits.NAME_LENGTH]
    players = list(Player.current().exclude(pk=number_in(request, "except")))
    is_known = name_key(name) in [player.key for player in players]
    similar = [] if is_known or not name.strip() else lookalikes(name, players)
    return render(request, "core/similar_names.html", {"similar": similar})
