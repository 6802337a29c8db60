"""Buy-ins as a `Game`. A round is one sitting, and gives money but no points."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer
from scoring.formatting.language import translated
from scoring.formatting.names import listed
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
from scoring.games.named import NamedGame
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing import json_fields
from scoring.parsing.amounts import write_amount
from scoring.parsing.json_fields import Fields

from . import file_keys
from .forms import SittingForm
from .moves import SHAPES, Cash
from .sitting import Sitting


class BuyIns(NamedGame):
    """Its one rule is the usual `buy_in`. Its memory says that a sitting has just been played."""

    key = kind = "buy-ins"
    statistics = (Statistic("wins", _("Wins")),)
    shapes = SHAPES
    round_form = SittingForm
    scoring_keys = ("buy_in",)
    round_keys = ("moves", "shared_by", "seats")

    def score(self, record: RoundRecord, players: Players, memory: Memory) -> RoundScore:
        self.check_table(record, players)
        if record.entered:
            raise foreign_facts(record.terms.name)
        sitting = Sitting(record, players)
        detail = {"moves": [one.to_json(lambda pk: players[pk].name) for one in record.moves]}
        if not sitting.is_over:
            lacking = _("Everyone must cash out first, and the chips must add up.")
            done_ids = [one for one in sitting.nets if one not in sitting.with_chips]
            due = Counter(sitting.nets)
            paid = self.cash(record)
            for cash in paid:
                due.update({cash.payer: cash.amount, cash.payee: -cash.amount})
            return RoundScore(
                lines=(),
                winner_ids=(),
                is_over=False,
                undecided_ids=list(sitting.nets),
                done_ids=done_ids,
                settled_ids=[one for one in done_ids if paid and not due[one]],
                lacking=lacking,
                memory=memory,
                detail=detail,
            )
        results = sitting.results()
        winner_ids = [
            one for one in record.seats if results.get(one, 0) == max(results.values()) > 0
        ]
        return RoundScore(
            lines=[ScoreLine(self.explain(record.terms), {}, money=results)],
            winner_ids=winner_ids,
            is_over=True,
            statistics={one: {"wins": 1} for one in winner_ids},
            memory={"has_played": True},
            detail=detail,
        )

    def check_terms(self, terms: TermsRecord) -> None:
        super().check_terms(terms)
        buy_in = terms.rules.get("buy_in", 1)
        if type(buy_in) is not int or not 0 < buy_in <= limits.AMOUNT:
            raise foreign_facts(terms.name)

    def scores_are_money(self, terms: TermsRecord) -> bool:
        return True

    def takes_stake(self, terms: TermsRecord) -> bool:
        return False

    def while_in_play(self) -> str:
        return translated(_("Chips count once everyone has cashed out. Cash out at the table."))

    def while_undecided(self, player: str) -> Message:
        return _("%(player)s’s chips count once everyone has cashed out.", player=player)

    def cash(self, record: RoundRecord) -> list[Transfer[int]]:
        moves = read_moves([one for one in record.moves if one.kind == Cash.kind], [Cash])
        return [Transfer(*one.players, one.amount) for one in moves if isinstance(one, Cash)]

    def stake_in_words(self, terms: TermsRecord, currency: str) -> str:
        if not (currency and "buy_in" in terms.rules):
            return ""
        return translated(_("Buy-in %(amount)s", amount=money(terms.rules["buy_in"], currency)))

    def facts_in_words(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[str]:
        moves = (self.move_in_words(one.to_json(names.get), currency) for one in record.moves)
        return [listed(names[seat] for seat in record.seats), *moves]

    def label(self) -> str:
        return translated(_("Players buy chips, and cash them out"))

    def joined(self, one: RoundRecord, other: RoundRecord) -> RoundRecord | None:
        """A sitting lasts all night, and two scorekeepers may each have seen other rebuys."""
        if one.moves[:1] != other.moves[:1]:
            return None
        added = list(other.moves)
        for move in one.moves:
            if move in added:
                added.remove(move)
        seats = tuple(dict.fromkeys([*one.seats, *other.seats]))
        record = replace(one, seats=seats, moves=(*one.moves, *added))
        try:
            return None if Sitting(record, dict.fromkeys(seats)).is_over else record
        except Refusal:
            return None

    def read_scoring(self, found: Fields, currency: str) -> Rules:
        read = partial(json_fields.amount, currency=currency, limit=limits.AMOUNT)
        return {"buy_in": found.need("buy_in", read)} if currency and "buy_in" in found else {}

    def write_scoring(self, scoring: Rules, currency: str) -> dict[str, Any]:
        return {key: write_amount(amount, currency) for key, amount in scoring.items()}

    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
    ) -> RoundRecord:
        return file_keys.read_round(found, terms, find_player, currency)

    def write_facts(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> dict[str, Any]:
        return file_keys.write_round(record, names, currency)


GAME = BuyIns()
