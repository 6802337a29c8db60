"""The rules of the game on one page, under the house rules in its query string."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring.base.refusals import Refusal
from scoring.games.make_ten import house
from scoring.games.make_ten.rules_query import read_rules_query
from scoring.learn import examples
from scoring.learn.worth import VARIANTS
from scoring.rules import HouseRules, Play
from scoring.rules.value import MAX_POINTS, ONE_COLOUR_POINTS
from scoring.web.access import public
from scoring.web.responses import explain


@public
@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    try:
        agreed, problem = read_rules_query(request.GET), ""
    except Refusal as refusal:
        agreed, problem = None, explain(refusal)
    shown = agreed or HouseRules()
    rounds = {play: examples.worked_round(shown, play) for play in Play}
    context = {
        "problem": problem,
        "rules": shown,
        "variant": house.variant_name(shown),
        "house_settings": house.settings_in_words(agreed) if agreed else [],
        "discard": examples.DISCARD,
        "make_ten_pairs": examples.MAKE_TEN_PAIRS,
        "alike_pairs": examples.ALIKE_PAIRS,
        "winning_hands": examples.winning_hands(shown),
        "false_hands": examples.FALSE_HANDS,
        "opening_hands": examples.opening_hands(shown),
        "values": examples.values(shown),
        "max_points": MAX_POINTS,
        "one_colour_points": ONE_COLOUR_POINTS,
        "worked_rounds": [
            (play, house.choice_name("play", play), result, examples.sums(result))
            for play, result in rounds.items()
        ],
        "variants": [house.variant_name(variant) for variant in VARIANTS],
        "switches": examples.variants_side_by_side(),
    }
    return render(request, "learn/rules.html", context, status=400 if problem else 200)
