"""Two versions of a night, compared round by round as facts, and merged. It reads no database."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal

from scoring.base import limits
from scoring.games.registry import game_of
from scoring.games.seating import new_round
from scoring.models.records import RoundRecord
from scoring.play.services.edits import alike_at_start
from scoring.play.services.open_round import NOTHING_WAITING, following_round

from .night import Night

Choice = Literal["ledger", "mine", "both"]
#: What is chosen besides the rounds: how the table goes on, and whether the night is voided.
NEXT, VOIDED = "next", "voided"


def _essentials(record: RoundRecord) -> RoundRecord:
    return game_of(record.terms).essentials(record)


@dataclass(frozen=True)
class Played:
    """A round that is over or has begun. Two are equal however they were tapped in."""

    essentials: RoundRecord
    is_open: bool
    record: RoundRecord = field(compare=False)
    number: int = field(compare=False)

    @property
    def facts(self) -> tuple[Hashable, ...]:
        return self.essentials.facts

    def leads_to(self, other: "Played") -> bool:
        """Whether the other is this round, gone further."""
        here, there = self.essentials, other.essentials
        in_order = tuple(fact for fact in other.facts if fact in self.facts)
        is_start = in_order == self.facts and other.facts[:1] == self.facts[:1]
        return self.is_open and is_start and here.blank() == there.blank() and not there.voided


class Side:
    def __init__(self, night: Night, *, has_undone: bool = False) -> None:
        self.night, self.has_undone = night, has_undone
        open_number = night.open_number
        self.rounds = [
            Played(_essentials(record), number == open_number, record, number)
            for number, record in enumerate(night.rounds, 1)
            if not (number == open_number and record.is_blank)
        ]

    def round(self, number: int) -> Played | None:
        return self.rounds[number - 1] if number <= len(self.rounds) else None

    @cached_property
    def upcoming(self) -> list[RoundRecord]:
        """The next deal, and the one after it if something waits for that. None once it has ended.

        A deal has a dealer only where the table named one.
        """
        night = self.night
        if night.has_ended:
            return []
        last, earlier = night.rounds[-1], list(night.rounds_before(len(night.rounds)))
        following = following_round(night.session, last, earlier)
        following = replace(following, dealer_id=night.settings["next_dealer_id"])
        if not last.is_blank:
            return [following]
        if earlier and last.dealer_id == new_round(last.terms, last, earlier).dealer_id:
            last = replace(last, dealer_id=None)
        return [last, following] if any(map(night.settings.get, NOTHING_WAITING)) else [last]

    @cached_property
    def plan(self) -> list[RoundRecord]:
        """`upcoming`, to compare."""
        return list(map(_essentials, self.upcoming))

    @cached_property
    def marks(self) -> set[Hashable]:
        """All that has happened, each with its round's number."""
        return {
            (one.number, fact)
            for one in self.rounds
            for fact in (*one.facts, *([] if one.is_open else ["over"]))
        }

    def has_made_plans(self, base: "Side") -> bool:
        """Whether it has chosen to go on in another way than it has been playing."""
        if len(self.rounds) <= len(base.rounds):
            return self.plan != base.plan
        return self.plan != [replace(self.rounds[-1].essentials.blank(), dealer_id=None)]


@dataclass(frozen=True)
class Pair:
    """One round, as each side has it, if at all."""

    ledger: Played | None
    mine: Played | None
    #: Which side has changed it or taken it further, if only one has.
    moved_by: Choice | None = None
    #: That side has only amended a round that both had, or the ledger has put one in among those.
    is_amendment: bool = False

    @property
    def is_equal(self) -> bool:
        return self.ledger == self.mine

    @property
    def key(self) -> str:
        return "-".join(str(one.number if one else 0) for one in (self.ledger, self.mine))


class Merge:
    """`base` is the night as both sides last had it."""

    def __init__(self, base: Side, ledger: Side, mine: Side) -> None:
        self.base, self.ledger, self.mine = base, ledger, mine
        self._agreed = alike_at_start(ledger.rounds, mine.rounds)
        aligned = list(_aligned(ledger.rounds[self._agreed :], mine.rounds[self._agreed :]))
        #: The rounds from the first that differs.
        self.pairs = self._judged(aligned)

    def took_back(self, side: Side, other: Side) -> bool:
        """Whether it has undone something that both had, and that the other still has."""
        return side.has_undone and bool(self.base.marks & other.marks - side.marks)

    @cached_property
    def movers(self) -> set[Choice]:
        """The sides that have played on or taken something back."""
        movers = {one.moved_by for one in self.pairs if one.moved_by and not one.is_amendment}
        if self.took_back(self.ledger, self.mine):
            movers.add("ledger")
        if self.took_back(self.mine, self.ledger):
            movers.add("mine")
        return movers

    @cached_property
    def rounds_agree(self) -> bool:
        """They are equal, or one side only went further."""
        differing = [pair for pair in self.pairs if not pair.is_equal]
        last_of_ledger = max((n for n, pair in enumerate(self.pairs) if pair.ledger), default=0)
        is_put_in = any(
            not pair.ledger and pair.moved_by == "mine" for pair in self.pairs[:last_of_ledger]
        )
        return all(pair.moved_by for pair in differing) and len(self.movers) < 2 and not is_put_in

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
            is_fine = not behind.has_made_plans(self.base) or self._followed(behind, sides[leader])
            return leader if is_fine else None
        changers = planners or [name for name, side in sides.items() if side.plan != self.base.plan]
        return changers[0] if len(changers) == 1 else None

    @cached_property
    def plain_answers(self) -> dict[str, Choice | None]:
        """By each pair's key, and for `NEXT` and `VOIDED`. None where someone has to choose."""
        answers: dict[str, Choice | None] = {NEXT: self.plain_next, VOIDED: "ledger"}
        amendments_stand = not self.took_back(self.ledger, self.mine)
        for pair in self.pairs:
            is_plain = self.rounds_agree or (pair.is_amendment and amendments_stand)
            answers[pair.key] = "ledger" if pair.is_equal else pair.moved_by if is_plain else None
        if self.ledger.night.settings["voided"] and not self.mine.night.settings["voided"]:
            is_news = any(choice != "ledger" for choice in answers.values())
            answers[VOIDED] = None if is_news else "ledger"
        return answers

    def result(self, answers: Mapping[str, Choice]) -> Night:
        """Each round is one side's, whole, with the seats and terms that it was played under."""
        kept = [*self.ledger.rounds[: self._agreed], *self._kept(answers)]
        is_mine = self.plans_agree and kept == self.mine.rounds != self.ledger.rounds
        side = self.mine if is_mine or answers[NEXT] == "mine" else self.ledger
        night = _going_on(kept, side, keeps_dealer=side.has_made_plans(self.base) or not kept)
        settings = {**self.ledger.night.settings, **night.settings}
        if night.has_ended:
            settings["ended_at"] = self.ledger.night.settings["ended_at"] or settings["ended_at"]
        if night.rounds:
            settings["opening_terms"] = night.rounds[0].terms
        if answers[VOIDED] == "mine":
            settings["voided"] = False
        present = self.mine.night.settings["roster"]
        seated = night.player_ids
        roster = dict.fromkeys([*settings["roster"], *(pk for pk in present if pk in seated)])
        if all(answers[key] != "ledger" for key in self._my_keys()):
            settings |= self._my_settings()
            benched = {*present} - self.base.night.player_ids - roster.keys()
            room = max(limits.PLAYERS_IN_SESSION - len(roster), 0)
            roster |= dict.fromkeys(sorted(benched, key=present.index)[:room])
        return Night(settings | {"roster": list(roster)}, night.rounds)

    def _my_settings(self) -> dict[str, Any]:
        """Those that only the device changed, which it does by undoing a correction."""
        base, ledger, mine = (side.night.settings for side in (self.base, self.ledger, self.mine))
        names = ("name", "started_at", "voided")
        return {name: mine[name] for name in names if mine[name] != base[name] == ledger[name]}

    def _my_keys(self) -> Iterator[str]:
        """Where the device has something of its own, which "ledger" would turn down."""
        for pair in self.pairs:
            if pair.mine and not pair.is_equal and pair.moved_by != "ledger":
                yield pair.key
        if self.plain_next != "ledger":
            yield NEXT

    def _judged(self, aligned: Sequence[tuple[Played | None, Played | None]]) -> list[Pair]:
        shared = (n for n, (ledger, mine) in enumerate(aligned) if ledger and self._is_old(mine))
        last_shared = max(shared, default=0)
        return [
            self._pair(ledger, mine, is_past=place < last_shared)
            for place, (ledger, mine) in enumerate(aligned)
        ]

    def _pair(self, ledger: Played | None, mine: Played | None, *, is_past: bool) -> Pair:
        """`is_past` if it comes before a round that both had when they parted."""
        if ledger == mine:
            return Pair(ledger, mine)
        if mine and self._is_old(mine):
            goes_on = bool(ledger and mine.leads_to(ledger))
            return Pair(ledger, mine, "ledger", is_amendment=not goes_on)
        if ledger and self._has_changed(ledger, (mine or ledger).number):
            return Pair(ledger, mine, "mine", is_amendment=bool(mine and not ledger.is_open))
        if not mine or (ledger and mine.leads_to(ledger)):
            return Pair(ledger, mine, "ledger", is_amendment=is_past and not mine)
        if not ledger or ledger.leads_to(mine):
            return Pair(ledger, mine, "mine")
        return Pair(ledger, mine)

    def _is_old(self, mine: Played | None) -> bool:
        """Whether the device has it just as it was when they parted."""
        return mine is not None and mine == self.base.round(mine.number)

    def _has_changed(self, ledger: Played, number: int) -> bool:
        """Whether it is what the device had as round `number`, and has changed since."""
        return ledger == self.base.round(number) != self.mine.round(number)

    def _leader(self) -> Choice | None:
        """The side that has dealt more rounds, if that is the only difference."""
        ahead = {one.moved_by for one in self.pairs if not (one.ledger and one.mine)} & self.movers
        return ahead.pop() if self.rounds_agree and ahead else None

    def _followed(self, behind: Side, leader: Side) -> bool:
        """Whether the leader went on as the other meant to."""
        deals = [one.essentials.blank() for one in leader.rounds[len(behind.rounds) :]]
        deals += leader.plan
        deals += [replace(deal, dealer_id=None) for deal in deals]
        return bool(behind.plan) and all(deal in deals for deal in behind.plan)

    def _kept(self, answers: Mapping[str, Choice]) -> list[Played]:
        """Where both are kept, a run of the device's rounds comes after the ledger's."""
        kept: list[Played] = []
        put_off: list[Played] = []
        for pair in self.pairs:
            choice = answers[pair.key]
            ledger = [pair.ledger] if pair.ledger and choice != "mine" else []
            mine = [pair.mine] if pair.mine and choice != "ledger" else []
            if ledger and (mine or not pair.mine):
                kept, put_off = kept + ledger, put_off + mine
            else:
                kept, put_off = kept + put_off + ledger + mine, []
        rounds = kept + put_off
        # A round that is still being played stays the last, so that it can go on.
        return sorted(rounds, key=lambda one: one.is_open)


def _aligned(
    ledger: Sequence[Played], mine: Sequence[Played]
) -> Iterator[tuple[Played | None, Played | None]]:
    """Rounds in which the same happened stand side by side, even where their numbers differ."""
    these, those = [one.facts for one in ledger], [one.facts for one in mine]
    blocks = SequenceMatcher(None, these, those, autojunk=False).get_matching_blocks()
    in_place = sum(one == other for one, other in zip(these, those, strict=False))
    here = there = 0
    if sum(block.size for block in blocks) > in_place:
        for start, other_start, size in blocks:
            gaps = (start - here, other_start - there)
            # Among rounds that all differ, one that is alike by itself is likely so by chance.
            if size > 1 or (size and (0 in gaps or gaps[0] == gaps[1])):
                yield from zip_longest(ledger[here:start], mine[there:other_start])
                here, there = start + size, other_start + size
                yield from zip(ledger[start:here], mine[other_start:there], strict=True)
    yield from zip_longest(ledger[here:], mine[there:])


def _going_on(kept: Sequence[Played], side: Side, *, keeps_dealer: bool) -> Night:
    """The rounds, and after them what `side` meant to do. It has only the settings for that."""
    records, night = [one.record for one in kept], side.night
    settings: dict[str, Any] = {
        name: night.settings[name] for name in ("ended_at", *NOTHING_WAITING)
    }
    if kept == side.rounds:
        return Night(settings, (*records, *night.rounds[len(kept) :]))
    if night.has_ended:
        return Night(settings, tuple(records))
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
    settings["next_seats"] = list(waiting.seats) if is_reseated else []
    settings["next_dealer_id"] = waiting.dealer_id
    settings["next_terms"] = None if waiting.terms == records[-1].terms else waiting.terms
    return Night(settings, tuple(records))
