"""The score pad as a `Game`. A round is each player's points or money, adding up to zero."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.base.messages import _
from scoring.base.points import Points, total
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.formatting.names import listed
from scoring.formatting.numbers import signed
from scoring.games.interface import (
    FindPlayer,
    Memory,
    RoundScore,
    Rules,
    ScoreLine,
    Statistic,
    foreign_facts,
)
from scoring.games.typed_scores import SCORES_MISSING, TypedScores
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing import json_fields
from scoring.parsing.json_fields import Fields

from .forms import ZeroSumForm, is_in_money


class ScorePad(TypedScores):
    """Its rules are `in_money`, and `payouts`: the score for each place, first place first."""

    key = "score-pad"
    kind = "zero-sum"
    statistics = (
        Statistic("wins", _("Wins")),
        Statistic("best_round", _("Best round"), is_record=True),
    )
    round_form = ZeroSumForm
    rules_key = "payouts"
    scoring_keys = ("in_money",)
    round_keys = ("scores", "seats")

    def score(self, record: RoundRecord, players: Players, memory: Memory) -> RoundScore:
        self.check_table(record, players)
        if record.moves:
            raise foreign_facts(record.terms.name)
        if not record.entered:
            return RoundScore(lines=(), winner_ids=(), is_over=False, lacking=SCORES_MISSING)
        terms, scores = record.terms, self.scores_in(record)
        best = max(record.entered)
        winner_ids = [seat for seat in record.seats if scores[seat] == best > 0]
        # Only where one player stands against the rest is it known who lost to whom.
        gainers = [seat for seat in record.seats if scores[seat] > 0]
        losers = [seat for seat in record.seats if scores[seat] < 0]
        alone = next((side[0] for side in (gainers, losers) if len(side) == 1), None)
        line = ScoreLine(self.explain(terms), scores, alone, False)
        if not self.takes_stake(terms):
            money = {seat: int(amount) for seat, amount in scores.items()}
            line = ScoreLine(line.explain, {}, money=money)
        in_points = not self.scores_are_money(terms)
        return RoundScore(
            lines=[line],
            winner_ids=winner_ids,
            is_over=True,
            statistics={
                seat: {"wins": int(seat in winner_ids), "best_round": scores[seat] * in_points}
                for seat in gainers
            },
        )

    def check_scores(self, scores: Sequence[Points], terms: TermsRecord) -> None:
        super().check_scores(scores, terms)
        if off := total(scores):
            raise Refusal(_("The scores add up to %(sum)s, not to zero.", sum=signed(off)))

    def check_terms(self, terms: TermsRecord) -> None:
        super().check_terms(terms)
        if type(terms.rules.get("in_money", False)) is not bool:
            raise foreign_facts(terms.name)
        if "payouts" in terms.rules:
            self.check_seats(range(len(terms.rules["payouts"])))
            self.check_scores(terms.rules["payouts"], terms)

    def scores_are_money(self, terms: TermsRecord) -> bool:
        return is_in_money(terms)

    def takes_stake(self, terms: TermsRecord) -> bool:
        return not terms.rules.get("in_money")

    def at_stake(self, terms: TermsRecord, stake: int) -> TermsRecord:
        """Points stay points at a stake of one smallest unit, so the terms then say so."""
        if not self.takes_stake(terms):
            return replace(terms, stake=0)
        rules = {key: value for key, value in terms.rules.items() if key != "in_money"}
        if stake == 1 and not is_in_money(terms):
            rules["in_money"] = False
        return replace(terms, rules=rules, stake=stake)

    def rules_in_words(self, terms: TermsRecord) -> list[tuple[str, str]]:
        if "payouts" not in terms.rules or self.scores_are_money(terms):
            return []
        return [(translated(_("By place")), listed(map(signed, terms.rules["payouts"])))]

    def label(self) -> str:
        return translated(_("The losers pay the winners"))

    def essentials(self, record: RoundRecord) -> RoundRecord:
        """The payouts are only a way to enter the scores."""
        rules = {key: value for key, value in record.terms.rules.items() if key != "payouts"}
        return super().essentials(replace(record, terms=replace(record.terms, rules=rules)))

    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
    ) -> RoundRecord:
        """Fractions are points, even at the stake that otherwise stands for money."""
        record = super().read_facts(found, terms, find_player, currency)
        if terms.stake == 1 and not all(isinstance(one, int) for one in record.entered):
            return replace(record, terms=replace(terms, rules={**terms.rules, "in_money": False}))
        return record

    def read_rules(self, value: object, terms: TermsRecord, currency: str) -> Rules:
        unit = self.file_currency(terms, currency)
        payouts = [json_fields.score(one, unit) for one in json_fields.items(value)]
        return {"payouts": payouts} if payouts else {}

    def write_rules(self, terms: TermsRecord, currency: str) -> object:
        return self.write_scores(terms.rules.get("payouts", []), terms, currency)

    def read_scoring(self, found: Fields, currency: str) -> Rules:
        return {"in_money": found.is_on("in_money")} if "in_money" in found else {}


GAME = ScorePad()
