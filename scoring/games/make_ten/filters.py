"""Filters for pages that show cards or link to the rules: `{% load cards %}`."""

from django import template

from scoring.rules import pair_up

from . import cards
from .rules_query import write_rules_query

register = template.Library()

register.filter(cards.small_card)
register.filter(cards.card_face)
register.filter(pair_up)
register.filter("rules_query", write_rules_query)
