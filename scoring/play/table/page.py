"""What the pages that scripts draw are given. None of it comes from the ledger."""

import re
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template import engines
from django.templatetags.static import static
from django.utils.translation import get_language

import scoring
from scoring.formatting.language import current_locale
from scoring.formatting.numbers import money
from scoring.games import ready_made
from scoring.games.forms import RulesForm
from scoring.games.interface import Game
from scoring.games.registry import GAMES
from scoring.models.records import TermsRecord
from scoring.parsing.currencies import currencies_in_use, decimals, known_currencies
from scoring.web.bundles import bundle

_APP = Path(scoring.__file__).parent
_FIGURE = re.compile(r"1(\D+)234\D+567(?:(\D)\d+)?")


def edition() -> str:
    """Changes whenever the start page does, which tells a device to fetch it again."""
    return f"{_fingerprint()}-{get_language()}"


@cache
def _fingerprint() -> str:
    """The static files have theirs in their address, and the install its id in a cookie's name.

    Circles share it, as each has its page at an address of its own.
    """
    digest = sha256(f"{settings.STATIC_URL} {settings.CSRF_COOKIE_NAME}".encode())
    templates = Path(engines["django"].template_dirs[0])
    for file in sorted([*templates.rglob("*.*"), *_APP.rglob("*.mo"), *_APP.rglob("*.py")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def page_context() -> dict[str, Any]:
    return {
        **_data_in(get_language()),
        "edition": edition(),
        "is_bundled": settings.BUNDLED,
        "plural_forms": [(1, "-1"), (2, "")],
    }


@cache
def _data_in(language: str) -> dict[str, Any]:
    games = [
        {
            "key": game.key,
            "kind": game.kind,
            "label": game.label(),
            "game": game,
            "rules_form": partial(_usual_rules_form, game),
            "data": game.device_data(),
            "data_id": f"data-{game.key}",
        }
        for game in GAMES.values()
    ]
    return {
        "games": games,
        "ready_made": ready_made.for_device(),
        "money_formats": _money_formats(),
        "date_formats": _date_formats(),
    }


def _usual_rules_form(game: Game) -> RulesForm:
    return game.rules_form(initial=game.rules_form.initial_for(TermsRecord(game.key)))


def _date_formats() -> dict[str, Any]:
    locale = current_locale()
    months = locale.months["format"]["abbreviated"]
    return {
        "pattern": locale.date_formats["medium"].pattern,
        "months": [months[number] for number in range(1, 13)],
    }


def _money_formats() -> dict[str, Any]:
    """Read off what the server writes, so that a device writes the same."""
    patterns = {
        currency: _FIGURE.sub("#", money(1234567 * 10 ** decimals(currency), currency))
        for currency in currencies_in_use()
    }
    figure = _FIGURE.search(money(123456700, "USD"))
    assert figure
    unusual = {code: decimals(code) for code in sorted(known_currencies()) if decimals(code) != 2}
    return {"group": figure[1], "point": figure[2], "patterns": patterns, "decimals": unusual}


def start_page_files() -> list[str]:
    """Every static file that the start page can ask for."""
    fonts = (f"scoring/fonts/{file.name}" for file in _APP.glob("static/scoring/fonts/*.woff2"))
    others = ["scoring/icon.svg", "scoring/built/icons.svg", "django_htmx/htmx-2.min.js"]
    return [bundle("table.js"), bundle("table.css"), *map(static, [*sorted(fonts), *others])]
