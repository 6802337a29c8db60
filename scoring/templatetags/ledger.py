"""Filters that every template has, as builtins."""

from django import template

from scoring.display import dates, language, names, numbers, qr

register = template.Library()

register.filter(language.say)
register.filter(numbers.signed)
register.filter(numbers.money)
register.filter(numbers.signed_money)
register.filter(numbers.currency_name)
register.filter(dates.day)
register.filter(dates.clock)
register.filter(dates.day_and_clock)
register.filter(names.listed)
register.filter(names.shorten)
register.filter(qr.qr_svg)


@register.filter
def tone(number: int) -> str:
    """The CSS class that colours a signed number."""
    return "gain" if number > 0 else "loss" if number < 0 else "even"


@register.filter
def colour(place: int) -> str:
    """The CSS class of a player's colour."""
    return f"colour-{place % names.COLOURS}"
