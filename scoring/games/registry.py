"""The games that there are: every folder here is one, and its `game.py` has its `GAME`."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.formatting.change_log import GAME_NAMES, MOVES_IN_WORDS
from scoring.models.records import TermsRecord

from .interface import Game
from .ready_made import READY_MADE

DEFAULT_TERMS = TermsRecord("make-ten")
#: How a game that the table names is scored, unless more is said.
USUAL_KIND = "zero-sum"


def _found() -> list[Game]:
    """The default first."""
    folders = (one.name for one in iter_modules([str(Path(__file__).parent)]) if one.ispkg)
    games = (import_module(f"{__package__}.{folder}.game").GAME for folder in folders)
    return sorted(games, key=lambda game: (game.key != DEFAULT_TERMS.game, game.kind != USUAL_KIND))


GAMES = {game.key: game for game in _found()}
#: By what a file's `scoring.kind` calls them.
KINDS = {game.kind: game for game in GAMES.values() if game.kind}
MOVES_IN_WORDS.update({key: game.move_in_words for key, game in GAMES.items()})
GAME_NAMES.update({str(one.name): one.name for one in READY_MADE})


def game_of(terms: TermsRecord) -> Game:
    if terms.game not in GAMES:
        raise Refusal(_("“%(format)s” needs a later release of Bitledger.", format=terms.game))
    return GAMES[terms.game]


def terms_for(name: str, kind: str = USUAL_KIND) -> TermsRecord:
    """A name never selects code, so that a new game changes no old file. Make ten's alone does."""
    if name.casefold() == DEFAULT_TERMS.game:
        return DEFAULT_TERMS
    return TermsRecord(KINDS[kind].key, name)
