"""Make ten as a `Game`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from scoring.base.messages import Message, _
from scoring.formatting.language import translated
from scoring.games.interface import (
    CsvExport,
    FindPlayer,
    Game,
    Memory,
    RoundScore,
    Rules,
    ScoreLine,
    Statistic,
    foreign_facts,
)
from scoring.models import Player
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing.json_fields import Fields
from scoring.rules import Doubling, IncidentResult, Payout, next_dealer, score_round
from scoring.rules.seating import MAX_SEATS

from . import declarations, device, file_keys, house, words
from .correction import MakeTenRoundForm
from .facts import KEY, changed_rules, engine_round, house_rules
from .forms import HouseRulesForm


class MakeTen(Game):
    """Its memory is who won first in the round before, and in how many rounds running."""

    key = KEY
    max_seats = MAX_SEATS
    has_dealer = lets_off = True
    statistics = (
        Statistic("wins", _("Wins")),
        Statistic("hand_points", _("Points of winning hands"), average_label=_("Average hand")),
        Statistic("best_hand", _("Best hand"), is_record=True),
        Statistic("longest_streak", _("Longest streak"), is_record=True),
    )
    round_form = MakeTenRoundForm
    rules_form = HouseRulesForm
    rules_key = "rules"
    round_keys = ("seats", "dealer", "wins", "incidents")

    def score(self, record: RoundRecord, players: Players, memory: Memory) -> RoundScore:
        if record.entered or record.moves or record.dealer_id is None:
            raise foreign_facts(self.name(record.terms))
        previous_winner = players[memory["first_winner"]] if memory else None
        result = score_round(
            house_rules(record.terms), engine_round(record, players), previous_winner
        )
        statistics = {
            one.win.player.pk: {"wins": 1, "hand_points": one.points, "best_hand": one.points}
            for one in result.payouts
        }
        remembered = {}
        if result.payouts:
            first = result.payouts[0]
            run = memory["run"] + 1 if first.in_a_row else 1
            remembered = {"first_winner": first.win.player.pk, "run": run}
            statistics[first.win.player.pk]["longest_streak"] = run
        return RoundScore(
            lines=list(map(_line, result.steps)),
            winner_ids=list(statistics),
            wins=[(one.win.player.pk, one.points) for one in result.payouts],
            is_over=result.is_over,
            undecided_ids=[player.pk for player in result.still_in if record.has_begun],
            statistics=statistics,
            memory=remembered,
            detail=result,
        )

    def check_terms(self, terms: TermsRecord) -> None:
        if terms.name or terms.rules != changed_rules(house_rules(terms)):
            raise foreign_facts(self.name(terms))

    def next_dealer(self, terms: TermsRecord, previous: RoundRecord, seats: Sequence[int]) -> int:
        ids = {player_id: player_id for player_id in previous.player_ids}
        return next_dealer(house_rules(terms), engine_round(previous, ids), seats)

    def name(self, terms: TermsRecord) -> str:
        return self.label()

    def summary(self, terms: TermsRecord) -> str:
        rules = house_rules(terms)
        return f"{house.variant_name(rules)} · {house.value_name(rules, 'play')}"

    def heading(self, terms: TermsRecord) -> str:
        rules = house_rules(terms)
        return f"{rules.variant.capitalize()}, {rules.play}, {rules.direction}"

    def rules_in_words(self, terms: TermsRecord) -> list[tuple[str, str]]:
        return house.settings_in_words(house_rules(terms))

    def facts_in_words(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[str]:
        return words.facts_in_words(record, names)

    def tap_in_words(self, tap: Mapping[str, Any]) -> str:
        return words.tap_in_words(tap)

    def side_effects(
        self, number: int, was: RoundScore | None, now: RoundScore | None
    ) -> list[Message]:
        before, after = _on_a_streak(was), _on_a_streak(now)
        return [
            _("%(player)s’s win in round %(number)s becomes a streak.", player=one, number=number)
            for one in after - before
        ] + [
            _(
                "%(player)s’s win in round %(number)s is no longer a streak.",
                player=one,
                number=number,
            )
            for one in before - after
        ]

    def label(self) -> str:
        return translated(_("Make ten"))

    def device_data(self) -> dict[str, Any]:
        return device.device_data()

    def memory_for_device(self, memory: Memory, handles: Mapping[int, str]) -> Memory:
        return {**memory, "first_winner": handles[memory["first_winner"]]} if memory else {}

    def essentials(self, record: RoundRecord) -> RoundRecord:
        return replace(record, wins=tuple(replace(win, cards="") for win in record.wins))

    def read_rules(self, value: object, terms: TermsRecord, currency: str) -> Rules:
        return changed_rules(file_keys.read_rules(value))

    def write_rules(self, terms: TermsRecord, currency: str) -> object:
        return asdict(house_rules(terms))

    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
    ) -> RoundRecord:
        return file_keys.read_round(found, terms, find_player)

    def write_facts(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> dict[str, Any]:
        return file_keys.write_round(record, names)

    def fingerprint(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[Any]:
        return file_keys.fingerprint(record, names)

    def csv_exports(self) -> Mapping[str, CsvExport]:
        return {"declarations": CsvExport(declarations.COLUMNS, declarations.rows)}


GAME = MakeTen()


def _line(step: Payout[Player] | IncidentResult[Player]) -> ScoreLine:
    return ScoreLine(
        lambda: step.explanation,
        {player.pk: points for player, points in step.changes.items()},
        (step.win if isinstance(step, Payout) else step.incident).player.pk,
    )


def _on_a_streak(score: RoundScore | None) -> set[Player]:
    payouts = score.detail.payouts if score else ()
    return {one.win.player for one in payouts if Doubling.STREAK in one.value.doublings}
