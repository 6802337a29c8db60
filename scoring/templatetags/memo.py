"""`{% memo name=value ... %}` ... `{% endmemo %}`: a part of a page that seldom changes.

It is drawn once for each language and set of values. It sees no other variable, so it cannot go
out of date.
"""

from collections.abc import Hashable

from django import template
from django.db.models import Model
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs
from django.utils.translation import get_language

register = template.Library()

MOST_KEPT = 256


@register.tag
def memo(parser: Parser, token: Token) -> template.Node:
    bits = token.split_contents()[1:]
    values = token_kwargs(bits, parser)
    if bits:
        raise template.TemplateSyntaxError("memo takes only name=value.")
    content = parser.parse(("endmemo",))
    parser.delete_first_token()
    return MemoNode(values, content)


class MemoNode(template.Node):
    def __init__(self, values: dict[str, FilterExpression], nodelist: NodeList) -> None:
        self.values, self.nodelist = values, nodelist
        self.drawn: dict[Hashable, str] = {}

    def render(self, context: template.Context) -> str:
        values = {name: value.resolve(context) for name, value in self.values.items()}
        key = (get_language(), *values.values())
        if (text := self.drawn.get(key)) is None:
            if any(isinstance(value, Model) for value in key):
                raise TypeError("A row equals its older self, so memo needs its fields instead.")
            if len(self.drawn) >= MOST_KEPT:
                self.drawn.clear()
            text = self.drawn[key] = self.nodelist.render(context.new(values))
        return text
