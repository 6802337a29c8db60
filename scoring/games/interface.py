"""What a game provides. The ledger asks for nothing else, and knows nothing else of it."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.core.formatting.numbers import signed, signed_money
from scoring.core.parsing.json_fields import Fields
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.rules import BadSeats

from .forms import RoundForm, RulesForm

Rules = Mapping[str, Any]
#: JSON that a round leaves to the next, if that is of the same game.
Memory = Mapping[str, Any]


@dataclass(frozen=True)
class Statistic:
    key: str
    label: Message
    #: Whether the highest figure is kept, rather than the sum.
    is_record: bool = False
    #: For a sum that is shown divided by the player's wins.
    average_label: Message | None = None

    @property
    def combine(self) -> Callable[[int, int], int]:
        return max if self.is_record else operator.add


@dataclass(frozen=True)
class Line:
    """One movement of points in a round, and why."""

    text: Message
    #: By player id. They add up to zero.
    changes: Mapping[int, int]
    #: Whose doing it was. The others gain from this player, or lose to them.
    player_id: int | None = None
    #: Whether that player's name belongs before the text.
    names_player: bool = True


@dataclass(frozen=True, kw_only=True)
class RoundScore:
    """A round as its game scores it."""

    lines: Sequence[Line]
    winner_ids: Sequence[int]
    #: Each declared win: the winner's id, and what each payer pays.
    wins: Sequence[tuple[int, int]] = ()
    #: Nothing more can happen in it.
    is_over: bool
    #: It would be a whole round if it stopped now.
    may_end: bool = True
    #: By player id, then by the keys of the game's `statistics`.
    statistics: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    memory: Memory = field(default_factory=dict)
    #: For the game's own code and templates.
    detail: Any = None


class Game(ABC):
    #: Stored with its terms, so it never changes.
    key: ClassVar[str]
    #: Its folder under `templates/`, with `round.html`, `round_form.html` and `rules_form.html`.
    templates: ClassVar[str]
    max_seats: ClassVar[int]
    has_dealer: ClassVar[bool] = False
    statistics: ClassVar[Sequence[Statistic]] = ()
    #: The forms that correct one of its rounds, and that ask for its house rules.
    round_form: ClassVar[type[RoundForm]]
    rules_form: ClassVar[type[RulesForm]]
    #: In a session file: the key of its house rules, and the keys of a round's facts.
    rules_key: ClassVar[str]
    round_keys: ClassVar[Sequence[str]]

    # Scoring

    @abstractmethod
    def score(self, record: RoundRecord, players: Players, memory: Memory) -> RoundScore:
        """Refuses impossible facts."""

    @abstractmethod
    def check_terms(self, terms: TermsRecord) -> None:
        """Refuses a name or house rules that this game does not have."""

    def check_seats(self, seats: Sequence[object]) -> None:
        if not 2 <= len(seats) <= self.max_seats:
            raise BadSeats(
                _(
                    "A round seats 2 to %(most)s players, not %(count)s.",
                    most=self.max_seats,
                    count=len(seats),
                )
            )
        for place, player in enumerate(seats):
            if player in seats[:place]:
                raise BadSeats(_("%(player)s cannot take two seats.", player=player))

    def next_dealer(
        self, terms: TermsRecord, previous: RoundRecord, seats: Sequence[int]
    ) -> int | None:
        """Who is due to deal to `seats`, after the `previous` round of this game."""
        return None

    def scores_are_money(self, terms: TermsRecord) -> bool:
        return False

    # Words

    @abstractmethod
    def name(self, terms: TermsRecord) -> str: ...

    def summary(self, terms: TermsRecord) -> str:
        """The game and its house rules in a few words."""
        return self.name(terms)

    def heading(self, terms: TermsRecord) -> str:
        """Likewise, for the command line."""
        return self.summary(terms)

    def points_in_words(self, terms: TermsRecord, points: int, currency: str) -> str:
        return signed_money(points, currency) if self.scores_are_money(terms) else signed(points)

    def rules_in_words(self, terms: TermsRecord) -> list[tuple[str, str]]:
        """Each house rule's label and value."""
        return []

    @abstractmethod
    def facts_in_words(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[str]:
        """For the change log, voided facts included."""

    def side_effects(
        self, number: int, was: RoundScore | None, now: RoundScore | None
    ) -> list[Message]:
        """What a correction's preview should point out about a round."""
        return []

    # The table on a device: see docs/device.md

    @abstractmethod
    def label(self) -> str:
        """Its name among the games on offer."""

    @abstractmethod
    def device_data(self) -> dict[str, Any]:
        """What its scripts need. It is cached, so it holds nothing of the ledger."""

    def memory_for_device(self, memory: Memory, handles: Mapping[int, str]) -> Memory:
        """With each player's id replaced by what the device knows them by."""
        return memory

    def essentials(self, record: RoundRecord) -> RoundRecord:
        """Without what only tells how it was entered, so that two devices' rounds can be equal."""
        return record

    # Session files

    @abstractmethod
    def read_rules(self, value: object) -> Rules: ...

    @abstractmethod
    def write_rules(self, rules: Rules) -> object: ...

    @abstractmethod
    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: Callable[[object], int]
    ) -> RoundRecord:
        """Without seats or a dealer where the file leaves those out."""

    @abstractmethod
    def write_facts(self, record: RoundRecord, names: Mapping[int, str]) -> dict[str, Any]: ...

    def fingerprint(self, record: RoundRecord, names: Mapping[int, str]) -> list[Any]:
        """Equal for rounds with the same facts. Stored ids rest on it, so it must not change."""
        return [self.write_facts(record, names)]


def foreign_facts(game: str) -> Refusal:
    return Refusal(_("That is not how a round of %(game)s is recorded.", game=game))
