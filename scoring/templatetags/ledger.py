"""Filters that every template has, as builtins."""

from collections.abc import Iterable

import segno
from django import template
from django.utils.safestring import SafeString, mark_safe

from scoring.formatting import change_log, dates, entry_words, language, looks, names, numbers
from scoring.games import terms
from scoring.games.interface import Game
from scoring.games.registry import game_of
from scoring.models.players import COLOURS, Player
from scoring.money.selectors.claims import newest_entry_id
from scoring.money.selectors.qrs import is_one_off
from scoring.parsing import amounts

register = template.Library()

register.filter(language.translated)
register.filter(numbers.signed)
register.filter(numbers.score)
register.filter(numbers.in_points)
register.filter(numbers.matches)
register.filter(numbers.rounds)
register.filter(numbers.nights)
register.filter(numbers.tables)
register.filter(numbers.money)
register.filter(numbers.one_decimal)
register.filter(numbers.dollars_and_riel)
register.filter(numbers.handed_over)
register.filter(amounts.write_amount)
register.filter(numbers.signed_money)
register.filter(numbers.currency_name)
register.filter(dates.day)
register.filter(dates.short_day)
register.filter(dates.clock)
register.filter(dates.day_and_clock)
register.filter(names.listed)
register.filter(names.shorten)
register.filter(is_one_off)
register.filter(change_log.describe)
register.filter(entry_words.entry_title)
register.filter(entry_words.tab_title)
register.filter(entry_words.describe_claim)
register.simple_tag(newest_entry_id)
register.filter(entry_words.describe_entry)
register.filter(entry_words.describe_movement)
register.filter(change_log.undo_label)
register.filter(terms.session_terms)
register.filter(terms.session_stakes)
register.filter(terms.terms_in_words)
register.filter(terms.game_name)
register.simple_tag(terms.known_games)
register.simple_tag(terms.move_in_words)
register.filter(game_of)
register.filter(Game.template)
register.filter(terms.rules_in_words)
register.filter(terms.points_by_game)


@register.filter
def tone(number: float) -> str:
    """The CSS class that colours a signed number."""
    return "gain" if number > 0 else "loss" if number < 0 else "even"


@register.filter
def colour(whose: Player | int, among: Iterable[Player] = ()) -> str:
    """The CSS class of a player's colour `among` those shown with them, or of a numbered one."""
    number = looks.colour_of(whose, among) if isinstance(whose, Player) else whose % COLOURS
    return f"colour-{number}"


@register.filter
def qr_svg(link: str) -> SafeString:
    """A QR code that scales to its box. The markup holds only the code's squares, not the link."""
    code = segno.make(link, micro=False)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))
