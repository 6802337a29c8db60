"""The small parts that every page is made of. `docs/screens.md` shows them."""

from collections.abc import Iterable

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from scoring.core.bundles import bundle
from scoring.core.formatting import looks
from scoring.core.formatting.numbers import signed, signed_money
from scoring.models import Player

from .ledger import tone

register = template.Library()
register.simple_tag(bundle)


@register.simple_tag
def icon(name: str) -> str:
    """After naming a new one of Lucide's, run `make assets`."""
    sprite = static("scoring/built/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.simple_tag
def avatar(player: Player, among: Iterable[Player] = ()) -> str:
    """It is never alone: the name stands beside it."""
    return format_html(
        '<i class="avatar colour-{}" data-initial="{}" aria-hidden="true"></i>',
        looks.colour_of(player, among),
        looks.initial(player.name),
    )


@register.simple_tag
def amount(value: int, currency: str = "") -> str:
    """A gain or a loss, in points if there is no currency."""
    text = signed_money(value, currency) if currency else signed(value)
    return format_html('<b class="figure {}">{}</b>', tone(value), text)
