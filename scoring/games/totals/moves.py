from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from scoring.games.moves import Shape


class EndsMatch(Shape):
    """The table has ended the match with this round."""

    kind = "ends_match"
    players: tuple[()] = ()

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return _("Match ended")
