"""Which games count as one: a ready-made one in any language, and those that were merged."""

from collections.abc import Iterable
from dataclasses import replace

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.ledger import lock_ledger
from scoring.core.writes import Write, idempotent, log_change
from scoring.models import Change, Ledger
from scoring.models.records import TermsRecord

from .ready_made import stored_name
from .registry import game_of
from .terms import known_games


def usual_key(terms: TermsRecord) -> str:
    """Its `game_key`, but the same in every language."""
    return replace(terms, name=stored_name(terms.name)).game_key


class Games:
    """Every game in the ledger. Rounds keep their own names, so a merge can be taken back."""

    def __init__(self, ledger: Ledger) -> None:
        known = known_games()
        #: Some terms that give each game's name and its `Game`, by its usual key.
        self.terms = {usual_key(terms): terms for terms in known.values()}
        self.merged: dict[str, str] = {
            spare: kept
            for spare, kept in dict(ledger.merged_games or {}).items()
            if spare in self.terms and str(kept) in self.terms
        }
        self._counts_as = {
            key: self.merged.get(usual_key(terms), usual_key(terms)) for key, terms in known.items()
        }

    def counts_as(self, game_key: str) -> str:
        return self._counts_as.get(game_key, game_key)

    def stored_as(self, key: str) -> list[str]:
        """The `game_key`s that count as this one."""
        return [stored for stored, same in self._counts_as.items() if same == key]

    def names(self, keys: Iterable[str]) -> dict[str, str]:
        """By key. Where a table has given two games one name, each says how it is scored."""
        names = {key: game_of(self.terms[key]).name(self.terms[key]) for key in keys}
        alike = [name.casefold() for name in names.values()]
        return {
            key: f"{name} ({game_of(self.terms[key]).label()})"
            if self.terms[key].name and alike.count(name.casefold()) > 1
            else name
            for key, name in names.items()
        }


@idempotent
def merge_games(*, write: Write, spare: str, kept: str) -> Change:
    ledger = lock_ledger()
    games = Games(ledger)
    if spare == kept or not {spare, kept} <= games.terms.keys() - games.merged.keys():
        raise Refusal(_("Choose two different games."))
    one, other = games.terms[spare], games.terms[kept]
    if not (one.name and other.name) or game_of(one).best(one) != game_of(other).best(other):
        raise Refusal(_("These two are scored too differently to be counted as one game."))
    merged = {key: kept if into == spare else into for key, into in games.merged.items()}
    return _save(write, ledger, merged | {spare: kept}, one, other, on=True)


@idempotent
def part_game(*, write: Write, spare: str) -> Change:
    ledger = lock_ledger()
    games = Games(ledger)
    if not (kept := games.merged.pop(spare, None)):
        raise Refusal(_("That changes nothing."))
    return _save(write, ledger, games.merged, games.terms[spare], games.terms[kept], on=False)


def _save(
    write: Write,
    ledger: Ledger,
    merged: dict[str, str],
    spare: TermsRecord,
    kept: TermsRecord,
    *,
    on: bool,
) -> Change:
    ledger.merged_games = merged
    ledger.save()
    details = {"was": spare.name, "now": kept.name, "on": on}
    return log_change(write, Change.Kind.MERGE_GAMES, details=details)
