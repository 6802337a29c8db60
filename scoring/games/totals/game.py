"""Totals as a `Game`. A round is any score for each player, and a run of rounds is a match."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from scoring.base.messages import Message, _
from scoring.base.points import Points
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.formatting.numbers import money
from scoring.games.interface import (
    FindPlayer,
    Memory,
    RoundScore,
    Rules,
    ScoreLine,
    Statistic,
    foreign_facts,
)
from scoring.games.moves import read_moves
from scoring.games.typed_scores import SCORES_MISSING, TypedScores
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing import json_fields
from scoring.parsing.json_fields import Fields, Schema, one_of, without_empty

from .forms import BEST, PAYS, ScoringForm, TotalsForm, unusual
from .match import Match, Scoring
from .moves import EndsMatch

_BAD_TARGET = _("A target is a number above zero.")


class Totals(TypedScores):
    """Its memory is the match so far."""

    key = kind = "totals"
    statistics = (Statistic("wins", _("Wins")), Statistic("matches", _("Matches won")))
    shapes = (EndsMatch,)
    round_form = TotalsForm
    rules_form = ScoringForm
    scoring_keys = ("best", "target", "pays")
    round_keys = ("scores", "seats", "ends_match")

    def score(self, record: RoundRecord, players: Players, memory: Memory) -> RoundScore:
        self.check_table(record, players)
        terms, ends = record.terms, read_moves(record.moves, self.shapes)
        if len(ends) > bool(record.entered):
            raise Refusal(_("A match is ended once, with a round that has scores."))
        scoring = Scoring(**terms.rules)
        so_far = Match.going_on(scoring, memory)
        if not record.entered:
            return RoundScore(
                lines=(),
                winner_ids=(),
                is_over=False,
                undecided_ids=list(so_far.totals) if scoring.pays == "winner" else (),
                lacking=SCORES_MISSING,
                memory=memory,
            )
        scores = self.scores_in(record)
        match = so_far.after(scores, is_ended=bool(ends))
        leaders = scoring.leaders(scores)
        winner_ids = leaders if len(leaders) < len(scores) else []
        won = {"wins": winner_ids, "matches": match.winner_ids}
        money = match.money(scores, terms.stake)
        return RoundScore(
            lines=[ScoreLine(self.explain(terms), scores, money=money)],
            winner_ids=winner_ids,
            is_over=True,
            statistics={one: {key: 1 for key in won if one in won[key]} for one in match.totals},
            memory=match.memory,
            detail={
                "totals": [(players.get(one), points) for one, points in match.totals.items()],
                "winners": list(map(players.get, match.winner_ids)),
            },
        )

    def check_terms(self, terms: TermsRecord) -> None:
        super().check_terms(terms)
        scoring = Scoring(**terms.rules)
        if scoring.best not in [*BEST] or scoring.pays not in [*PAYS]:
            raise foreign_facts(terms.name)
        if terms.rules != unusual(scoring):
            raise foreign_facts(terms.name)
        if scoring.target is not None:
            self.check_scores([scoring.target], replace(terms, stake=0))
            if scoring.target <= 0:
                raise Refusal(_BAD_TARGET)

    def best(self, terms: TermsRecord) -> str:
        return Scoring(**terms.rules).best

    def summary(self, terms: TermsRecord) -> str:
        target = terms.rules.get("target")
        name = self.name(terms)
        return translated(_("%(game)s to %(target)s", game=name, target=target)) if target else name

    def while_undecided(self, player: str) -> Message:
        return _("%(player)s is in a match that pays when it ends.", player=player)

    def stake_label(self, terms: TermsRecord) -> Message:
        is_for_match = Scoring(**terms.rules).pays == "winner"
        return _("Stake for each match") if is_for_match else super().stake_label(terms)

    def stake_in_words(self, terms: TermsRecord, currency: str) -> str:
        if not currency or Scoring(**terms.rules).pays != "winner":
            return ""
        return translated(_("%(amount)s a match", amount=money(terms.stake, currency)))

    def rules_in_words(self, terms: TermsRecord) -> list[tuple[str, str]]:
        scoring = Scoring(**terms.rules)
        words = {
            "best": BEST[scoring.best],
            "target": scoring.target,
            "pays": terms.stake and PAYS[scoring.pays],
        }
        fields = ScoringForm.base_fields
        return [(str(fields[key].label), str(value)) for key, value in words.items() if value]

    def label(self) -> str:
        return translated(_("Everyone adds up their own points"))

    def memory_for_device(self, memory: Memory, handles: Mapping[int, str]) -> Memory:
        if not memory:
            return {}
        return {**memory, "totals": [[handles[one], points] for one, points in memory["totals"]]}

    def read_scoring(self, found: Fields, currency: str) -> Rules:
        readers: Schema = {
            "best": partial(one_of, choices=BEST),
            "target": _read_target,
            "pays": partial(one_of, choices=PAYS),
        }
        given: dict[str, Any] = {
            key: found.need(key, readers[key]) for key in readers if key in found
        }
        return unusual(Scoring(**given))

    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
    ) -> RoundRecord:
        record = super().read_facts(found, terms, find_player, currency)
        return replace(record, moves=(EndsMatch().move,)) if found.is_on("ends_match") else record

    def write_facts(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> dict[str, Any]:
        scores = super().write_facts(record, names, currency)
        return scores | without_empty(ends_match=bool(record.moves))


def _read_target(value: object) -> Points:
    if (target := json_fields.score(value)) <= 0:
        raise Refusal(_BAD_TARGET)
    return target


GAME = Totals()
