"""The terms in a session file. Each holds from where it is given until it is given again."""

from dataclasses import replace
from functools import partial
from typing import Any

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import read_name
from scoring.base.refusals import Refusal
from scoring.games.interface import Rules, foreign_facts
from scoring.games.registry import DEFAULT_TERMS, GAMES, KINDS, USUAL_KIND, game_of, terms_for
from scoring.models.records import TermsRecord
from scoring.parsing import json_fields
from scoring.parsing.amounts import write_amount
from scoring.parsing.json_fields import Fields

_WITH_RULES = [game for game in GAMES.values() if game.rules_key]
_SCORING_KEYS = [key for game in KINDS.values() for key in game.scoring_keys]
#: The keys that a session and a round both take.
GAME_KEYS = ("game", "scoring", *(game.rules_key for game in _WITH_RULES))
TERMS_KEYS = (*GAME_KEYS, "per_point")


class TermsInForce:
    """Follows the terms down a file. Each game keeps its house rules while another is played."""

    def __init__(self, currency: str, stake: int) -> None:
        self.currency, self._stake = currency, stake
        self.terms = replace(DEFAULT_TERMS, stake=stake)
        #: The game, its name and its scoring, without house rules or a stake.
        self._played = DEFAULT_TERMS
        self._rules: dict[tuple[str, bool], Rules] = {}

    def read(self, found: Fields) -> TermsRecord:
        if not any(key in found for key in TERMS_KEYS):
            return self.terms
        played = self._played = self._read_game(found)
        for game in _WITH_RULES:
            if game.rules_key in found:
                # Make ten has no name, so its rules can be given while another game is played.
                owner = played if played.game == game.key else DEFAULT_TERMS
                if owner.game != game.key:
                    raise foreign_facts(game_of(played).name(played))
                read = partial(game.read_rules, terms=owner, currency=self.currency)
                self._rules[_owner(owner)] = found.need(game.rules_key, read)
        self._stake = found.get("per_point", self._read_stake) or self._stake
        rules = {**played.rules, **self._rules.get(_owner(played), {})}
        terms = replace(played, rules=rules, stake=self._stake)
        self.terms = game_of(terms).at_stake(terms, self._stake)
        return self.terms

    def write(self, terms: TermsRecord, *, always_rules: bool = False) -> dict[str, Any]:
        """The keys that change the terms in force to `terms`."""
        game, keys = game_of(terms), dict[str, Any]()
        scoring = {key: value for key, value in terms.rules.items() if key in game.scoring_keys}
        rules = {key: value for key, value in terms.rules.items() if key not in scoring}
        played = TermsRecord(terms.game, terms.name, scoring)
        if played != self._played:
            keys["game"] = terms.name or terms.game
            if scoring or game.kind not in ("", USUAL_KIND):
                keys["scoring"] = {"kind": game.kind, **game.write_scoring(scoring, self.currency)}
        if game.rules_key and (always_rules or rules != self._rules.get(_owner(played), {})):
            keys[game.rules_key] = game.write_rules(terms, self.currency)
        if terms.stake and terms.stake != self._stake:
            keys["per_point"], self._stake = write_amount(terms.stake, self.currency), terms.stake
        self.terms, self._played, self._rules[_owner(played)] = terms, played, rules
        return keys

    def _read_game(self, found: Fields) -> TermsRecord:
        name = found.get("game", lambda value: read_name(json_fields.text(value)))
        played = terms_for(name) if name else self._played
        return found.get("scoring", partial(self._read_scoring, played)) or played

    def _read_scoring(self, played: TermsRecord, value: object) -> TermsRecord:
        if not played.name:
            raise Refusal(_("Make ten has its own scoring. Name another game with “game”."))
        given = Fields(value, ("kind", *_SCORING_KEYS))
        kind = given.get("kind", partial(json_fields.one_of, choices=KINDS)) or game_of(played).kind
        game = KINDS[kind]
        rules = game.read_scoring(Fields(value, ("kind", *game.scoring_keys)), self.currency)
        return TermsRecord(game.key, played.name, rules)

    def _read_stake(self, value: object) -> int:
        if not self.currency:
            raise Refusal(_("The session has no “stake”, so a round cannot change it."))
        return json_fields.amount(value, self.currency, limits.STAKE)


def _owner(played: TermsRecord) -> tuple[str, bool]:
    """Payouts in money are not those in points."""
    return played.game_key, game_of(played).takes_stake(played)
