"""Tapping out a hand: to check it, or to record it at a table."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from scoring.base.refusals import Refusal
from scoring.core.rounds import read_round
from scoring.core.standings import players_of
from scoring.games.make_ten.facts import KEY, house_rules
from scoring.games.make_ten.house import variant_name
from scoring.games.make_ten.offers import payouts_for
from scoring.learn import worth
from scoring.learn.forms import HandEntryForm, PickerForm
from scoring.models import Session
from scoring.rules import count_red, pair_up
from scoring.rules.cards import write_cards
from scoring.rules.hands import HAND_SIZE
from scoring.web.access import public
from scoring.web.responses import explain, refused


@public
@require_safe
def check_hand(request: HttpRequest) -> HttpResponse:
    form = PickerForm(request.GET)
    cards = form.picked()
    context = {
        "variants": [variant_name(rules) for rules in worth.VARIANTS],
        "ways": worth.ways_to_win(cards),
        "completions": worth.completions(cards),
    }
    return _show(request, "learn/check.html", form, context)


@require_safe
def enter_hand(request: HttpRequest, session_id: int) -> HttpResponse:
    """The picker for the shared dialog. It only previews: the table enters the win."""
    session = get_object_or_404(Session, pk=session_id)
    form = HandEntryForm(request.GET)
    if form.errors.keys() - {"card"}:
        raise BadRequest("The player is missing.")
    if form.cleaned_data["player"] not in session.roster:
        return refused(_("That player is not at this table."))
    players = players_of(session)
    player = players[form.cleaned_data["player"]]
    context: dict[str, Any] = {"session": session, "player": player}
    current = read_round(session, session.last_round) if session.is_open else None
    if current is None:
        context["refusal"] = _("This night has ended.")
    elif current.terms.game != KEY:
        context["refusal"] = _("This table is playing another game now.")
    else:
        context["rules"] = house_rules(current.terms)
        if len(cards := form.picked()) == HAND_SIZE:
            self_drawn = form.cleaned_data["self_drawn"]
            try:
                context["payouts"] = payouts_for(
                    current, players, player.pk, cards, self_drawn=self_drawn
                )
            except Refusal as refusal:
                context["refusal"] = explain(refusal)
    return _show(request, "learn/enter.html", form, context)


def _show(
    request: HttpRequest, template: str, form: PickerForm, context: dict[str, Any]
) -> HttpResponse:
    """After a tap only the verdict is sent, so that the picker is never swapped under a finger."""
    cards = form.picked()
    context |= {
        "form": form,
        "cards": cards,
        "written": write_cards(cards),
        "red": count_red(cards),
        "wins": pair_up(cards).wins,
    }
    after_a_tap = request.headers.get("HX-Target") == "verdict"
    return render(request, f"{template}#verdict" if after_a_tap else template, context)
