"""The score pad as a `Game`. A round is each player's points, adding up to zero."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import name_key, read_name
from scoring.base.refusals import Refusal
from scoring.core.formatting.language import translated
from scoring.core.formatting.names import listed
from scoring.core.formatting.numbers import signed
from scoring.core.parsing.json_fields import Fields, Pairs, items, refusals_in, shown, whole_number
from scoring.games.interface import Game, Line, Memory, RoundScore, Rules, Statistic, foreign_facts
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord

from .forms import GameNameForm, ScoresForm
from .units import is_in_money


class ScorePad(Game):
    """Its one house rule is `payouts`: the points for each place, first place first."""

    key = "score-pad"
    templates = "games/score_pad"
    max_seats = limits.PLAYERS_IN_SESSION
    statistics = (
        Statistic("wins", _("Wins")),
        Statistic("best_round", _("Best round"), is_record=True),
    )
    round_form = ScoresForm
    rules_form = GameNameForm
    rules_key = "payouts"
    round_keys = ("scores", "seats")

    def score(self, record: RoundRecord, players: Players, memory: Memory) -> RoundScore:
        if record.wins or record.incidents or record.dealer_id is not None:
            raise foreign_facts(record.terms.name)
        self.check_seats([players[seat] for seat in record.seats])
        if not record.entered:
            return RoundScore(lines=(), winner_ids=(), is_over=False, may_end=False)
        if len(record.entered) != len(record.seats):
            raise Refusal(_("Each player needs a score."))
        _check_scores(record.entered, record.terms.stake)
        points = dict(zip(record.seats, record.entered, strict=True))
        best = max(record.entered)
        winner_ids = [seat for seat in record.seats if points[seat] == best > 0]
        # Only where one player stands against the rest is it known who lost to whom.
        gainers = [seat for seat in record.seats if points[seat] > 0]
        losers = [seat for seat in record.seats if points[seat] < 0]
        alone = next((side[0] for side in (gainers, losers) if len(side) == 1), None)
        in_points = not self.scores_are_money(record.terms)
        return RoundScore(
            lines=[Line(_("Round of %(game)s", game=record.terms.name), points, alone, False)],
            winner_ids=winner_ids,
            is_over=True,
            statistics={
                seat: {"wins": int(seat in winner_ids), "best_round": points[seat] * in_points}
                for seat in gainers
            },
        )

    def check_terms(self, terms: TermsRecord) -> None:
        if read_name(terms.name) != terms.name or terms.rules.keys() - {"payouts"}:
            raise foreign_facts(terms.name)
        if terms.name.casefold() == "make-ten":
            raise Refusal(_("That name is taken by a game that is built in."))
        if "payouts" in terms.rules:
            self.check_seats(range(len(terms.rules["payouts"])))
            _check_scores(terms.rules["payouts"], terms.stake)

    def scores_are_money(self, terms: TermsRecord) -> bool:
        return is_in_money(terms)

    def name(self, terms: TermsRecord) -> str:
        return terms.name

    def rules_in_words(self, terms: TermsRecord) -> list[tuple[str, str]]:
        if "payouts" not in terms.rules or self.scores_are_money(terms):
            return []
        return [(translated(_("By place")), listed(map(signed, terms.rules["payouts"])))]

    def facts_in_words(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[str]:
        scores = zip(record.seats, record.entered, strict=False)
        written = [
            f"{names[seat]} {self.points_in_words(record.terms, points, currency)}"
            for seat, points in scores
        ]
        return [record.terms.name, listed(written or (names[seat] for seat in record.seats))]

    def label(self) -> str:
        return translated(_("Another game"))

    def device_data(self) -> dict[str, Any]:
        suggested = (_("Tien Len"), _("Kat Teh"), _("Mahjong"), _("Poker"))
        return {
            "most_seats": self.max_seats,
            "most_score": limits.SCORE,
            "suggested_names": list(map(translated, suggested)),
        }

    def essentials(self, record: RoundRecord) -> RoundRecord:
        """The payouts are only a way to enter the scores."""
        terms = record.terms
        return replace(record, terms=replace(terms, name=name_key(terms.name), rules={}))

    def read_rules(self, value: object) -> Rules:
        payouts = list(map(_read_score, items(value)))
        return {"payouts": payouts} if payouts else {}

    def write_rules(self, rules: Rules) -> object:
        return rules.get("payouts", [])

    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: Callable[[object], int]
    ) -> RoundRecord:
        def read_scores(value: object) -> RoundRecord:
            if not isinstance(value, Pairs):
                raise Refusal(_("Give each player’s name and points, in { }."))
            self.check_seats(range(len(value)))
            scores = []
            for name, points in value:
                with refusals_in(f"“{shown(name)}”"):
                    scores.append(_read_score(points))
            seats = tuple(find_player(name) for name, _points in value)
            return RoundRecord(terms, seats, entered=tuple(scores))

        if "scores" not in found and (found.is_on("unfinished") or found.is_on("voided")):
            seats = found.get("seats", lambda value: tuple(map(find_player, items(value))))
            return RoundRecord(terms, seats or ())
        record = found.need("scores", read_scores)
        if "seats" in found:
            raise Refusal(_("“scores” names the players, so leave out “seats”."))
        return record

    def write_facts(self, record: RoundRecord, names: Mapping[int, str]) -> dict[str, Any]:
        seats = [names[seat] for seat in record.seats]
        if not record.entered:
            return {"seats": seats}
        return {"scores": dict(zip(seats, record.entered, strict=True))}


def _read_score(value: object) -> int:
    return whole_number(value, -limits.SCORE, limits.SCORE)


def _check_scores(scores: Sequence[int], stake: int) -> None:
    most = limits.SCORE // (stake or 1)
    if any(type(points) is not int or abs(points) > most for points in scores):
        raise Refusal(_("A score is a whole number, of at most %(most)s.", most=f"{most:,}"))
    if total := sum(scores):
        raise Refusal(_("The scores add up to %(sum)s, not to zero.", sum=signed(total)))
