"""The small parts that every page is made of. `docs/screens.md` shows them."""

from collections.abc import Iterable
from functools import cache

from django import template
from django.forms.utils import flatatt
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from scoring.formatting import looks
from scoring.formatting.numbers import score, signed_money
from scoring.models import Player
from scoring.web.bundles import bundle

from .ledger import tone

register = template.Library()
register.simple_tag(bundle)


@register.simple_tag
@cache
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
def amount(value: int, currency: str = "", best: str = "") -> str:
    """A gain or a loss, in points if there is no currency. Points with a `best` are neither."""
    written = signed_money(value, currency) if currency else score(value, best)
    return format_html('<b class="figure {}">{}</b>', tone(0 if best else value), written)


@register.filter
def url(route: str, argument: object = None) -> str:
    """Django's `url` tag, for where only a filter can stand."""
    return reverse(route, args=[] if argument is None else [argument])


@register.simple_tag
def row(icon_name: str, title: str, hint: str = "", **attributes: object) -> str:
    """A link if it has an `href`, or else a button. `fetch` or `post` opens a sheet."""
    for name, request in {"fetch": "hx_get", "post": "hx_post"}.items():
        if name in attributes:
            attributes |= {request: attributes.pop(name), "hx_target": "#dialog"}
    words = _words(icon_name, title, hint)
    if "href" in attributes:
        return _element("a", words, {"class": "item", **attributes})
    return _element("button", words, {"class": "item", "type": "button", **attributes})


@register.simple_block_tag
def fold(content: str, icon_name: str, title: str, **attributes: object) -> str:
    """A row that unfolds its content. It starts so if `open` is true."""
    summary = _element("summary", _words(icon_name, title), {"class": "item"})
    return _element(
        "details", summary + content, attributes | {"open": bool(attributes.get("open"))}
    )


@register.simple_block_tag(takes_context=True)
def sheet(context: template.Context, content: str, title: str, **attributes: object) -> str:
    """What the one dialog holds, under its title and a button that closes it."""
    heading = _draw("parts/sheet_title.html", context, title=title)
    return _element("div", heading + content, {"class": "stack tight", **attributes})


@register.simple_block_tag(takes_context=True)
def form_sheet(
    context: template.Context, content: str, title: str, verb: str = "", **attributes: object
) -> str:
    """A sheet that writes, by default to the address that it came from.

    With a `verb`, it ends with the form's errors, Cancel and that button.
    """
    content = _draw("parts/sheet_title.html", context, title=title) + content
    if verb:
        content += _draw("core/form_errors.html", context)
        content += _draw("core/dialog_buttons.html", context, verb=verb)
    usual = {"method": "post", "action": context["request"].path, "data_write": title}
    return _element("form", content, {"class": "stack tight", **usual, **attributes})


@register.simple_block_tag
def text(content: str) -> str:
    """For `{% text as name %}`, which keeps what it holds for use in several places."""
    return content


def _words(icon_name: str, title: str, hint: str = "") -> str:
    if hint:
        return format_html(
            "{}<span><b>{}</b><small>{}</small></span>", icon(icon_name), title, hint
        )
    return format_html("{}<b>{}</b>", icon(icon_name), title)


def _element(tag: str, content: str, attributes: dict[str, object]) -> str:
    """A tag's arguments cannot have hyphens, so `data_do` stands for `data-do`."""
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return format_html("<{0}{1}>{2}</{0}>", tag, flatatt(named), content)


def _draw(name: str, context: template.Context, **values: str) -> str:
    with context.push(values):
        return template.Engine.get_default().get_template(name).render(context)
