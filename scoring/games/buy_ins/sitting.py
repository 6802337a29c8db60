"""One sitting: who is in for how much, and what each has won once all have cashed out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from scoring.base.messages import _
from scoring.base.points import after_bearing
from scoring.base.refusals import Refusal
from scoring.formatting.numbers import money
from scoring.games.moves import read_moves
from scoring.models.records import RoundRecord

from .moves import SHAPES, BuyIn, CashOut, Net, Recount, SharedBy


@dataclass(frozen=True)
class Count:
    """One player's buy-in, cash-out or net, as it stands after any recount."""

    kind: str
    player_id: int
    amount: int


class Sitting:
    """Refuses a move that cannot be made. `players` are only for naming them then."""

    def __init__(self, record: RoundRecord, players: Mapping[int, object]) -> None:
        self._players = players
        self.counts: list[Count] = []
        self.with_chips: set[int] = set()
        self.shared_by: SharedBy | None = None
        for move in read_moves(record.moves, SHAPES):
            for player_id in move.players:
                if player_id not in record.seats:
                    raise Refusal(
                        _("%(player)s has played, and needs a seat.", player=players[player_id])
                    )
            if len({*move.players}) < len(move.players):
                raise Refusal(_("Choose two different players."))
            if isinstance(move, SharedBy):
                self.shared_by = move
            elif isinstance(move, BuyIn | CashOut | Recount | Net):
                for player_id in move.players:
                    self._count(Count(move.kind, player_id, move.amount))
        self._check()

    @property
    def nets(self) -> dict[int, int]:
        """Cashed out less bought in, by the id of everyone who has played."""
        nets: Counter[int] = Counter()
        for one in self.counts:
            nets[one.player_id] += -one.amount if one.kind == BuyIn.kind else one.amount
        return dict(nets)

    @property
    def is_counted(self) -> bool:
        return bool(self.counts) and not self.with_chips

    @property
    def is_over(self) -> bool:
        return self.is_counted and not self._unshared

    def results(self) -> dict[int, Fraction | int]:
        """Once it is over."""
        shared_by = self.shared_by or SharedBy(who="everyone")
        return after_bearing(self.nets, shared_by.who, shared_by.players)

    def check_chips(self, currency: str) -> None:
        """Refuses, with the amount, cash-outs that are off and that nobody bears."""
        if self.is_counted and (off := self._unshared):
            amount = money(abs(off), currency)
            over = _("The chips are %(amount)s over. Recount, or say who bears it.", amount=amount)
            short = _(
                "The chips are %(amount)s short. Recount, or say who bears it.", amount=amount
            )
            raise Refusal(over if off > 0 else short)

    @property
    def _unshared(self) -> int:
        return 0 if self.shared_by else sum(self.nets.values())

    def _count(self, count: Count) -> None:
        player_id = count.player_id
        no_chips = Refusal(
            _("%(player)s has no chips to cash out.", player=self._players[player_id])
        )
        if count.kind == BuyIn.kind:
            self.with_chips.add(player_id)
        elif count.kind == CashOut.kind:
            if player_id not in self.with_chips:
                raise no_chips
            self.with_chips.remove(player_id)
        else:
            kind = CashOut.kind if count.kind == Recount.kind else Net.kind
            for place, one in reversed(list(enumerate(self.counts))):
                if (one.kind, one.player_id) == (kind, player_id):
                    self.counts[place] = Count(kind, player_id, count.amount)
                    return
            if count.kind == Recount.kind:
                raise no_chips
        self.counts.append(count)

    def _check(self) -> None:
        if len({one.kind == Net.kind for one in self.counts}) > 1:
            raise Refusal(_("A sitting has buy-ins and cash-outs, or else results, but not both."))
        if self.shared_by:
            bearers = self.shared_by.players
            if bool(bearers) != (self.shared_by.who == "chosen") or not {*bearers} <= {*self.nets}:
                raise Refusal(_("Only someone who played can bear the difference."))
