"""Two versions of a session, compared round by round as facts, and merged. It reads no database."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, Literal

from scoring.base import limits
from scoring.games.registry import game_of
from scoring.games.seating import new_round
from scoring.play.services.open_round import NOTHING_WAITING

from .likeness import runs_alike
from .lineage import Swap
from .session_state import SessionState
from .sides import Played, Side, essentials_of

Choice = Literal["ledger", "mine", "both"]
#: What is chosen besides the rounds: how the table goes on, and whether the session is voided.
NEXT, VOIDED = "next", "voided"


@dataclass(frozen=True)
class Pair:
    """One round, as each side has it, if at all."""

    ledger: Played | None
    mine: Played | None
    #: The ledger has it ahead of a round that both had, so it was put in and not played on.
    is_put_in: bool = False

    def of(self, side: Choice) -> Played | None:
        return self.mine if side == "mine" else self.ledger

    @property
    def origin(self) -> Played | None:
        return next((one.origin for one in (self.mine, self.ledger) if one and one.origin), None)

    @property
    def is_one_round(self) -> bool:
        """It was played once, whatever each side has made of it."""
        ledger, mine = (one and one.identity for one in (self.ledger, self.mine))
        return bool(self.origin or (ledger and ledger == mine))

    @property
    def is_equal(self) -> bool:
        return self.ledger == self.mine

    @cached_property
    def moved_by(self) -> Choice | None:
        """Which side has changed it or taken it further, if only one has."""
        ledger, mine = self.ledger, self.mine
        if self.is_equal:
            return None
        if self.origin and self.origin in (mine, ledger):
            return "ledger" if mine == self.origin else "mine"
        if self.origin and not (ledger and mine):
            return None  # One has changed what the other has taken out.
        if not mine or (ledger and mine.leads_to(ledger)):
            return "ledger"
        return "mine" if not ledger or ledger.leads_to(mine) else None

    @cached_property
    def is_amendment(self) -> bool:
        """That side has only amended a round that both had, or put one in among those."""
        ledger, mine = self.ledger, self.mine
        if self.is_equal or not mine:
            return self.is_put_in
        if mine == self.origin:
            return not (ledger and mine.leads_to(ledger))
        return bool(ledger and ledger == self.origin and not ledger.is_open)

    @cached_property
    def joined(self) -> Played | None:
        """One round with what each side has added, if both are still in it and its game can."""
        ledger, mine = self.ledger, self.mine
        if not (ledger and mine and ledger.is_open and mine.is_open):
            return None
        if ledger.essentials.terms.game_key != mine.essentials.terms.game_key:
            return None
        record = game_of(ledger.record.terms).joined(ledger.record, mine.record)
        return replace(ledger, record=record, essentials=essentials_of(record)) if record else None

    def is_cut_short_by(self, side: Choice) -> bool:
        """Whether that side lacks something that both had, and that the other still has."""
        own, other = self.of(side), self.of("ledger" if side == "mine" else "mine")
        if not (other and other.origin):
            return False
        return bool(other.origin.marks & other.marks - (own.marks if own else set()))

    @property
    def key(self) -> str:
        return "-".join(str(one.number if one else 0) for one in (self.ledger, self.mine))


class Merge:
    """`base` is the session as both sides last had it."""

    def __init__(self, base: Side, ledger: Side, mine: Side) -> None:
        self.base, self.ledger, self.mine = base, ledger, mine
        pairs = list(_paired(ledger, mine))
        self._agreed = list(takewhile(lambda pair: pair.is_equal, pairs))
        #: The rounds from the first that differs.
        self.pairs = pairs[len(self._agreed) :]

    @cached_property
    def undoers(self) -> set[Choice]:
        """The sides that have undone something that both had, and that the other still has."""
        sides: dict[Choice, Side] = {"ledger": self.ledger, "mine": self.mine}
        return {
            name
            for name, side in sides.items()
            for pair in self.pairs
            if side.has_undone and pair.is_cut_short_by(name)
            if pair.origin and pair.origin.number not in side.taken_out
        }

    @cached_property
    def movers(self) -> set[Choice]:
        """The sides that have played on or taken something back."""
        played_on = {one.moved_by for one in self.pairs if one.moved_by and not one.is_amendment}
        return played_on | self.undoers

    @cached_property
    def rounds_agree(self) -> bool:
        """They are equal, or one side only went further."""
        differing = [pair for pair in self.pairs if not pair.is_equal]
        last_of_ledger = max((n for n, pair in enumerate(self.pairs) if pair.ledger), default=0)
        is_out_of_turn = any(
            not pair.ledger and pair.moved_by == "mine" for pair in self.pairs[:last_of_ledger]
        )
        is_one_sided = all(pair.moved_by for pair in differing) and len(self.movers) < 2
        return is_one_sided and not is_out_of_turn

    @cached_property
    def plans_agree(self) -> bool:
        """Dealers count only where a side has named one since they parted."""
        sides = (self.ledger, self.mine)
        these, those = ([replace(deal, dealer_id=None) for deal in side.plan] for side in sides)
        has_named = any(side.has_made_plans(self.base) for side in sides)
        return self.ledger.plan == self.mine.plan if has_named else these == those

    @cached_property
    def plain_next(self) -> Choice | None:
        """Whose way of going on needs no asking."""
        sides: dict[Choice, Side] = {"ledger": self.ledger, "mine": self.mine}
        if self.plans_agree:
            return "ledger"
        planners = [name for name, side in sides.items() if side.has_made_plans(self.base)]
        if leader := self._leader():
            behind = sides["mine" if leader == "ledger" else "ledger"]
            is_fine = not behind.has_made_plans(self.base) or self._followed(behind, leader)
            return leader if is_fine else None
        changers = planners or [name for name, side in sides.items() if side.plan != self.base.plan]
        return changers[0] if len(changers) == 1 else None

    @cached_property
    def plain_answers(self) -> dict[str, Choice | None]:
        """By each pair's key, and for `NEXT` and `VOIDED`. None where someone has to choose."""
        answers: dict[str, Choice | None] = {NEXT: self.plain_next, VOIDED: "ledger"}
        amendments_stand = "ledger" not in self.undoers
        for pair in self.pairs:
            is_plain = self.rounds_agree or (pair.is_amendment and amendments_stand)
            answers[pair.key] = "ledger" if pair.is_equal else pair.moved_by if is_plain else None
        if self.ledger.state.settings["voided"] and not self.mine.state.settings["voided"]:
            is_news = any(choice != "ledger" for choice in answers.values())
            answers[VOIDED] = None if is_news else "ledger"
        return answers

    def result(self, answers: Mapping[str, Choice]) -> SessionState:
        """Each round is one side's, whole, or `Pair.joined`, under the terms that it had."""
        kept = [played for played, _versions in self._kept(answers)]
        is_mine = self.plans_agree and kept == self.mine.rounds != self.ledger.rounds
        side = self.mine if is_mine or answers[NEXT] == "mine" else self.ledger
        state = _going_on(kept, side, keeps_dealer=side.has_made_plans(self.base) or not kept)
        settings = {**self.ledger.state.settings, **state.settings}
        if state.has_ended:
            settings["ended_at"] = self.ledger.state.settings["ended_at"] or settings["ended_at"]
        if state.rounds:
            settings["opening_terms"] = state.rounds[0].terms
        if answers[VOIDED] == "mine":
            settings["voided"] = False
        present = self.mine.state.settings["roster"]
        seated = state.player_ids
        roster = dict.fromkeys([*settings["roster"], *(pk for pk in present if pk in seated)])
        if all(answers[key] != "ledger" for key in self._my_keys()):
            settings |= self._my_settings()
            benched = {*present} - self.base.state.player_ids - roster.keys()
            room = max(limits.PLAYERS_IN_SESSION - len(roster), 0)
            roster |= dict.fromkeys(sorted(benched, key=present.index)[:room])
        return SessionState(settings | {"roster": list(roster)}, state.rounds)

    def swap_from(self, side: Choice, answers: Mapping[str, Choice]) -> Swap:
        """How that side's rounds become those of the result."""
        had = (versions.of(side) for _played, versions in self._kept(answers))
        size = len((self.mine if side == "mine" else self.ledger).rounds)
        return Swap.over_all(size, [one.number - 1 if one else None for one in had])

    def _my_settings(self) -> dict[str, Any]:
        """Those that only the device changed, which it does by undoing a correction."""
        base, ledger, mine = (side.state.settings for side in (self.base, self.ledger, self.mine))
        names = ("name", "started_at", "voided")
        return {name: mine[name] for name in names if mine[name] != base[name] == ledger[name]}

    def _my_keys(self) -> Iterator[str]:
        """Where the device has something of its own, which "ledger" would turn down."""
        for pair in self.pairs:
            if pair.mine and not pair.is_equal and pair.moved_by != "ledger":
                yield pair.key
        if self.plain_next != "ledger":
            yield NEXT

    def _leader(self) -> Choice | None:
        """The side that has dealt more rounds, if that is the only difference."""
        ahead = {one.moved_by for one in self.pairs if not (one.ledger and one.mine)} & self.movers
        return ahead.pop() if self.rounds_agree and ahead else None

    def _followed(self, behind: Side, leader: Choice) -> bool:
        """Whether the leader went on as the other meant to."""
        alone = (pair for pair in self.pairs if not (pair.ledger and pair.mine))
        ahead = (pair.of(leader) for pair in alone if not pair.is_amendment)
        deals = [one.essentials.blank() for one in ahead if one]
        deals += (self.mine if leader == "mine" else self.ledger).plan
        deals += [replace(deal, dealer_id=None) for deal in deals]
        return bool(behind.plan) and all(deal in deals for deal in behind.plan)

    def _kept(self, answers: Mapping[str, Choice]) -> list[tuple[Played, Pair]]:
        """Each round of the result, with the versions that it stands for.

        Where both are kept, a run of the device's rounds comes after the ledger's.
        """
        kept = [(pair.ledger, pair) for pair in self._agreed if pair.ledger]
        put_off: list[tuple[Played, Pair]] = []
        for pair in self.pairs:
            choice = answers[pair.key]
            if choice == "both" and pair.joined:
                kept, put_off = [*kept, *put_off, (pair.joined, pair)], []
                continue
            alone = Pair(pair.ledger, None), Pair(None, pair.mine)
            as_ledgers, as_mine = alone if choice == "both" else (pair, pair)
            ledger = [(pair.ledger, as_ledgers)] if pair.ledger and choice != "mine" else []
            mine = [(pair.mine, as_mine)] if pair.mine and choice != "ledger" else []
            if ledger and (mine or not pair.mine):
                kept, put_off = kept + ledger, put_off + mine
            else:
                kept, put_off = kept + put_off + ledger + mine, []
        # A round that is still being played stays the last, so that it can go on.
        return sorted(kept + put_off, key=lambda one: one[0].is_open)


def _paired(ledger: Side, mine: Side) -> Iterator[Pair]:
    """Versions of one round stand side by side. Those between are paired by what is in them.

    They are in the ledger's order, which a merge can have changed.
    """
    known = {one.identity: one for one in mine.rounds if one.identity is not None}
    twins = {one.number: known[one.identity] for one in ledger.rounds if one.identity in known}
    paired = {twin.number for twin in twins.values()}
    last_old = max((one.number for one in ledger.rounds if one.origin), default=0)
    loners = _Loners(last_old, ledger.taken_out | mine.taken_out)

    def between(here: slice, there: slice) -> Iterator[Pair]:
        others = [one for one in mine.rounds[there] if one.number not in paired]
        return _by_facts(ledger.rounds[here], others, loners)

    here = there = 0
    for number, twin in twins.items():
        yield from between(slice(here, number - 1), slice(there, twin.number))
        yield Pair(ledger.rounds[number - 1], twin)
        here, there = number, max(there, twin.number)
    yield from between(slice(here, None), slice(there, None))


@dataclass(frozen=True)
class _Loners:
    """The rounds that are no version of whatever the other side has in their place."""

    #: The ledger's number for the last round that both had.
    last_old: int
    #: Origins, by number.
    taken_out: set[int]

    def is_put_in(self, ledgers: Played) -> bool:
        return not ledgers.origin and ledgers.number < self.last_old

    def is_left_over(self, one: Played) -> bool:
        """The other side has taken it out."""
        return bool(one.origin and one.origin.number in self.taken_out)


def _by_facts(ledger: Sequence[Played], mine: Sequence[Played], loners: _Loners) -> Iterator[Pair]:
    """Rounds in which the same happened stand side by side, even where their numbers differ."""
    here = there = 0
    runs = runs_alike([one.facts for one in ledger], [one.facts for one in mine])
    for start, other_start, size in runs:
        gaps = (start - here, other_start - there)
        # Among rounds that all differ, one that is alike by itself is likely so by chance.
        if size > 1 or 0 in gaps or gaps[0] == gaps[1]:
            yield from _in_order(ledger[here:start], mine[there:other_start], loners)
            here, there = start + size, other_start + size
            yield from map(Pair, ledger[start:here], mine[other_start:there])
    yield from _in_order(ledger[here:], mine[there:], loners)


def _in_order(ledger: Sequence[Played], mine: Sequence[Played], loners: _Loners) -> Iterator[Pair]:
    others = deque(mine)
    for one in ledger:
        while others and loners.is_left_over(others[0]):
            yield Pair(None, others.popleft())
        is_put_in = loners.is_put_in(one)
        is_alone = is_put_in or loners.is_left_over(one) or not others
        yield Pair(one, None if is_alone else others.popleft(), is_put_in)
    yield from (Pair(None, other) for other in others)


def _going_on(kept: Sequence[Played], side: Side, *, keeps_dealer: bool) -> SessionState:
    """The rounds, and after them what `side` meant to do. It has only the settings for that."""
    records, state = [one.record for one in kept], side.state
    settings: dict[str, Any] = {
        name: state.settings[name] for name in ("ended_at", *NOTHING_WAITING)
    }
    if kept == side.rounds:
        return SessionState(settings, (*records, *state.rounds[len(kept) :]))
    if state.has_ended:
        return SessionState(settings, tuple(records))
    deals = [one if keeps_dealer else replace(one, dealer_id=None) for one in side.upcoming]
    deal, waiting = deals[0], deals[-1]
    if not (kept and kept[-1].is_open):
        table = records[-1] if records else replace(deal, dealer_id=deal.seats[0])
        earlier = reversed(records)
        records.append(
            new_round(deal.terms, table, earlier, seats=deal.seats, dealer_id=deal.dealer_id)
        )
        waiting = replace(waiting, dealer_id=None) if waiting is deal else waiting
    is_reseated = waiting.seats != records[-1].seats or waiting.dealer_id is not None
    is_reseated |= waiting.terms.game != records[-1].terms.game
    settings["next_seats"] = list(waiting.seats) if is_reseated else []
    settings["next_dealer_id"] = waiting.dealer_id
    settings["next_terms"] = None if waiting.terms == records[-1].terms else waiting.terms
    return SessionState(settings, tuple(records))
