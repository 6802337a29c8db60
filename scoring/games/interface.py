"""What a game provides. The ledger asks for nothing else, and knows nothing else of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar

from scoring.base.messages import Message, _
from scoring.base.points import Points, exact, worth
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer
from scoring.formatting.numbers import score, signed_money
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing.json_fields import Fields
from scoring.rules import BadSeats

from .forms import RoundForm, RulesForm
from .moves import Shape

Rules = Mapping[str, Any]
#: JSON that a round leaves to the next, if that is of the same game.
Memory = Mapping[str, Any]
#: Gives the id of a player as a file names them.
FindPlayer = Callable[[object], int]


@dataclass(frozen=True)
class Statistic:
    key: str
    label: Message
    #: Whether the highest figure is kept, rather than the sum.
    is_record: bool = False
    #: For a sum that is shown divided by the player's wins.
    average_label: Message | None = None

    def combine(self, one: Points, other: Points) -> Points:
        return max(one, other) if self.is_record else exact(one + other)


@dataclass(frozen=True)
class ScoreLine:
    """Points and money that a round gives, and why."""

    #: Called only where the reason is shown. Most scoring needs just the figures.
    explain: Callable[[], Message]
    #: Points by player id. They add up to zero, unless the game has a `best`.
    changes: Mapping[int, Points]
    #: Whose doing it was. The others gain from this player, or lose to them.
    player_id: int | None = None
    #: Whether that player's name belongs before the reason.
    names_player: bool = True
    #: Exact, and adding up to zero. None where it is the points at the stake.
    money: Mapping[int, Fraction | int] | None = None

    def money_at(self, stake: int) -> Mapping[int, Fraction | int]:
        if self.money is not None:
            return self.money
        return {player_id: worth(points, stake) for player_id, points in self.changes.items()}


@dataclass(frozen=True, kw_only=True)
class RoundScore:
    """A round as its game scores it."""

    lines: Sequence[ScoreLine]
    winner_ids: Sequence[int]
    #: Each declared win: the winner's id, and what each payer pays.
    wins: Sequence[tuple[int, int]] = ()
    #: Nothing more can happen in it.
    is_over: bool
    #: While it is open: who can still win or lose by it, even if they give up their seat.
    undecided_ids: Sequence[int] = ()
    #: While it is open: who keeps a seat but has got up, and who of those has settled in cash.
    done_ids: Sequence[int] = ()
    settled_ids: Sequence[int] = ()
    #: Why it would not be a whole round if it stopped now.
    lacking: Message | None = None
    #: By player id, then by the keys of the game's `statistics`.
    statistics: Mapping[int, Mapping[str, Points]] = field(default_factory=dict)
    memory: Memory = field(default_factory=dict)
    #: For the game's own code and templates.
    detail: Any = None


@dataclass(frozen=True)
class CsvExport:
    columns: Sequence[str]
    #: For a round of its game: each row's cells, and the points won.
    rows: Callable[[RoundScore], Iterable[tuple[tuple[object, ...], int]]]


class Game(ABC):
    #: Stored with its terms, so it never changes.
    key: ClassVar[str]
    #: For a game that the table names: what a file's `scoring.kind` calls it.
    kind: ClassVar[str] = ""
    max_seats: ClassVar[int]
    has_dealer: ClassVar[bool] = False
    #: Whether someone can be let off the rest of a round, by an incident.
    lets_off: ClassVar[bool] = False
    statistics: ClassVar[Sequence[Statistic]] = ()
    #: Its own kinds of fact. The ledger stores, sends, compares and undoes them as they are.
    shapes: ClassVar[Sequence[type[Shape]]] = ()
    #: The forms that correct one of its rounds, and that ask for its house rules.
    round_form: ClassVar[type[RoundForm]]
    rules_form: ClassVar[type[RulesForm]]
    #: In a session file: the key of its house rules, those of its `scoring`, and those of a round.
    rules_key: ClassVar[str] = ""
    scoring_keys: ClassVar[Sequence[str]] = ()
    round_keys: ClassVar[Sequence[str]]

    def template(self, name: str) -> list[str]:
        """Its own, or else the one that games share. Its folder is named as its package is."""
        return [f"games/{type(self).__module__.split('.')[-2]}/{name}", f"games/{name}"]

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

    def takes_stake(self, terms: TermsRecord) -> bool:
        """If not, its money is entered as such, and its stake is 0."""
        return True

    def stake_label(self, terms: TermsRecord) -> Message:
        """What its stake is for. A stake carries over only between terms with the same label."""
        return _("Stake for each point")

    def at_stake(self, terms: TermsRecord, stake: int) -> TermsRecord:
        return replace(terms, stake=stake if self.takes_stake(terms) else 0)

    def best(self, terms: TermsRecord) -> str:
        """ "highest" or "lowest" where points only count up, and "" where players pay them."""
        return ""

    def while_in_play(self) -> str:
        """If its open round holds money that no result counts yet, the sentence that says so."""
        return ""

    def while_undecided(self, player: str) -> Message:
        """Why someone among the `undecided_ids` cannot settle for good yet."""
        return _("%(player)s is still in this round, and can yet win or lose.", player=player)

    def cash(self, record: RoundRecord) -> list[Transfer[int]]:
        """What was handed over as part of the play. The ledger keeps a payment for each."""
        return []

    # Words

    @abstractmethod
    def name(self, terms: TermsRecord) -> str: ...

    def summary(self, terms: TermsRecord) -> str:
        """The game and its house rules in a few words."""
        return self.name(terms)

    def heading(self, terms: TermsRecord) -> str:
        """Likewise, for the command line."""
        return self.summary(terms)

    def points_in_words(self, terms: TermsRecord, points: Points, currency: str) -> str:
        """A score as it was entered."""
        if self.scores_are_money(terms):
            return signed_money(int(points), currency)
        return score(points, self.best(terms))

    def stake_in_words(self, terms: TermsRecord, currency: str) -> str:
        """Only where it is not so much a point."""
        return ""

    def move_in_words(self, move: Mapping[str, Any], currency: str) -> str:
        """`move` is its JSON, with names for players."""
        return {one.kind: one for one in self.shapes}[move["kind"]].in_words(move, currency)

    def tap_in_words(self, tap: Mapping[str, Any]) -> str:
        """A command of a kind that only this game has, with a name for its player."""
        return ""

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
        """Its name, or for a kind of scoring the answer to "How is it scored?"."""

    @abstractmethod
    def device_data(self) -> dict[str, Any]:
        """What its scripts need. It is cached, so it holds nothing of the ledger."""

    def memory_for_device(self, memory: Memory, handles: Mapping[int, str]) -> Memory:
        """With each player's id replaced by what the device knows them by."""
        return memory

    def essentials(self, record: RoundRecord) -> RoundRecord:
        """Without what only tells how it was entered, so that two devices' rounds can be equal."""
        return record

    def joined(self, one: RoundRecord, other: RoundRecord) -> RoundRecord | None:
        """Two devices' versions of an open round as one, still open, if each may hold a part."""
        return None

    # Session files

    def read_rules(self, value: object, terms: TermsRecord, currency: str) -> Rules:
        """What stands under its `rules_key`. `terms` have their scoring already."""
        return {}

    def write_rules(self, terms: TermsRecord, currency: str) -> object:
        return None

    def read_scoring(self, found: Fields, currency: str) -> Rules:
        """The rules that its `scoring_keys` name."""
        return {}

    def write_scoring(self, scoring: Rules, currency: str) -> dict[str, Any]:
        return dict(scoring)

    @abstractmethod
    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
    ) -> RoundRecord:
        """Without seats or a dealer where the file leaves those out."""

    @abstractmethod
    def write_facts(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> dict[str, Any]: ...

    def fingerprint(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[Any]:
        """Equal for rounds with the same facts. Stored ids rest on it, so it must not change."""
        return [self.write_facts(record, names, currency)]

    def csv_exports(self) -> Mapping[str, CsvExport]:
        """Its own files among the exports, by name."""
        return {}


def foreign_facts(game: str) -> Refusal:
    return Refusal(_("That is not how a round of %(game)s is recorded.", game=game))
