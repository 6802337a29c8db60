"""A deal against computer players. It never reads or writes the ledger."""

from contextlib import suppress
from dataclasses import replace
from random import SystemRandom

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from scoring.base.refusals import Refusal
from scoring.games.make_ten.facts import make_ten_terms
from scoring.games.make_ten.rules_query import read_rules_query
from scoring.learn import practice_cookie
from scoring.learn.forms import PracticeForm
from scoring.learn.practice_cookie import Game
from scoring.learn.practice_screen import screen_for
from scoring.rules import HouseRules
from scoring.rules.practice import Practice
from scoring.web.access import public
from scoring.web.responses import explain, posted

NEXT_ROUND = "next"
USUAL_OPPONENTS = 3


@public
@require_safe
@never_cache
def table(request: HttpRequest) -> HttpResponse:
    game = practice_cookie.load(request)
    return _show(request, game) if game else start(request)


@public
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    """Offers the house rules in the query string, or else those of the last game."""
    last = practice_cookie.load(request)
    rules = last.practice.rules if last else HouseRules()
    with suppress(Refusal):
        rules = read_rules_query(request.GET) or rules
    opponents = len(last.practice.totals) - 1 if last else USUAL_OPPONENTS
    initial = PracticeForm.initial_for(make_ten_terms(rules)) | {"opponents": opponents}
    form = PracticeForm(posted(request), initial=initial)
    if not form.is_valid():
        return render(request, "learn/practice_start.html", {"form": form, "last": last})
    practice = Practice.start(
        form.house_rules(), opponents=form.cleaned_data["opponents"], chance=SystemRandom()
    )
    return _go_on(request, Game(practice))


@public
@require_POST
def move(request: HttpRequest) -> HttpResponse:
    game = practice_cookie.load(request)
    if game is None:
        return redirect("practice")
    if request.POST.get("turn") != game.turn:
        return _show(
            request, game, _("That screen was out of date. This is the deal as it stands.")
        )
    chosen = request.POST.get("move", "")
    try:
        if chosen == NEXT_ROUND:
            practice = game.practice.dealt_again(game.seed)
        else:
            practice = game.practice.after(chosen, game.seed)
    except Refusal as refusal:
        return _show(request, game, explain(refusal))
    return _go_on(request, replace(game, practice=practice))


def _show(request: HttpRequest, game: Game, problem: str = "") -> HttpResponse:
    screen = screen_for(game.practice, game.practice.deal(game.seed))
    context = {"screen": screen, "turn": game.turn, "problem": problem, "next_round": NEXT_ROUND}
    return render(request, "learn/practice.html", context)


def _go_on(request: HttpRequest, game: Game) -> HttpResponse:
    response = redirect("practice")
    practice_cookie.store(request, response, game)
    return response
