"""A practice game lives in a signed cookie, and nowhere on the server.

The cookie holds a nonce. The cards are shuffled from its HMAC under the secret key, so a browser
cannot work them out.
"""

import secrets
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import salted_hmac

from scoring.base.refusals import Refusal
from scoring.rules import HouseRules
from scoring.rules.practice import Practice

KEPT_FOR = timedelta(days=30)
_SALT = "scoring.practice.cookie"


@dataclass(frozen=True)
class Game:
    practice: Practice
    nonce: str = field(default_factory=lambda: secrets.token_hex(12))

    @property
    def seed(self) -> str:
        return salted_hmac("scoring.practice.seed", self.nonce, algorithm="sha256").hexdigest()

    @property
    def turn(self) -> str:
        """Sent with each move, so that one from an old screen or a double tap is not played."""
        return f"{self.nonce}-{self.practice.number}-{len(self.practice.moves)}"


def load(request: HttpRequest) -> Game | None:
    """None without a cookie, or with one that this version of the game cannot play."""
    try:
        nonce, kept = signing.loads(request.COOKIES.get(_name(), ""), salt=_SALT)
        kept |= {name: tuple(kept[name]) for name in ("totals", "moves")}
        game = Game(Practice(**kept | {"rules": HouseRules(**kept["rules"])}), nonce)
        game.practice.deal(game.seed)
    except (signing.BadSignature, Refusal, KeyError, TypeError):
        return None
    return game


def store(request: HttpRequest, response: HttpResponse, game: Game) -> None:
    response.set_cookie(
        _name(),
        signing.dumps([game.nonce, asdict(game.practice)], salt=_SALT, compress=True),
        max_age=KEPT_FOR,
        path=reverse("practice"),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def _name() -> str:
    # Cookies ignore ports, so this borrows the install's id. Its path keeps circles apart.
    return f"{settings.CSRF_COOKIE_NAME}_practice"
