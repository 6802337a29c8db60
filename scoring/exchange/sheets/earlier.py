"""Which rows of a sheet are in the ledger already.

Rows are compared by their players and figures as they were imported. So a rename, a correction
in the ledger or a sheet that was sorted again makes no old row look new.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from scoring.base.names import name_key
from scoring.models import ImportedPart, Player
from scoring.parsing.currencies import decimals

from .content import Kind, Part, SheetLine, Unit, added_up

#: A row's figures other than zero, each with its player's name in the ledger.
Fingerprint = tuple[tuple[str, int], ...]
_FINEST_DECIMALS, _DECIMALS_OF_POINTS = 4, 2


@dataclass
class Earlier:
    """The rows that one session, or one expense, has taken from sheets."""

    currency: str
    session_id: int | None = None
    games: set[str] = field(default_factory=set)
    rows: Counter[Fingerprint] = field(default_factory=Counter)

    @property
    def names(self) -> set[str]:
        return {name for row in self.rows for name, _figure in row}


@dataclass
class Comparison:
    new_lines: list[SheetLine]
    #: The earlier rows that the new lines go on from.
    continues: Earlier | None = None
    #: It is here with other figures, so adding its new lines would count a mended row twice.
    clashes: bool = False


def earlier_by_mark(players: Mapping[int, Player]) -> dict[str, list[Earlier]]:
    found: dict[tuple[str, int | None], Earlier] = {}
    for part in ImportedPart.objects.filter(sheet_import__taken_back_at=None).order_by("pk"):
        key = (part.mark, part.session_id)
        earlier = found.setdefault(key, Earlier(part.currency, part.session_id))
        earlier.games.update(part.games)
        earlier.rows.update(
            _fingerprint((players[pk].name, figure) for pk, figure in row) for row in part.rows
        )
    by_mark = defaultdict(list)
    for (mark, _session_id), earlier in found.items():
        by_mark[mark].append(earlier)
    return by_mark


def compare(part: Part, candidates: Sequence[Earlier]) -> Comparison:
    """`part` has its players under their names in the ledger."""
    if not candidates:
        return Comparison(part.lines)
    prints = [fingerprint(line, part.unit) for line in part.lines]
    unseen, continues = Counter(prints), None
    games = {name_key(line.game) for line in part.lines}
    names = {name for line in part.lines for name in line.names}
    others = []
    for earlier in candidates:
        if earlier.rows <= unseen or unseen <= earlier.rows:
            unseen -= earlier.rows
            continues = earlier if earlier.currency == part.unit.currency else continues
        else:
            others.append(earlier)
    for earlier in others if unseen else ():
        mostly_the_same = 2 * (earlier.rows & unseen).total() >= earlier.rows.total()
        same_table = earlier.currency == part.unit.currency and earlier.names & names
        if mostly_the_same or (same_table and earlier.games & games):
            return Comparison([], clashes=True)
    # Of rows that are alike, the later ones are the new ones.
    new_lines = []
    for line, row in zip(reversed(part.lines), reversed(prints), strict=True):
        if unseen[row]:
            unseen[row] -= 1
            new_lines.append(line)
    is_continued = part.kind == Kind.RESULT and 0 < len(new_lines) < len(part.lines)
    if is_continued and (added_up(new_lines).total() or added_up(part.lines).total()):
        # They would change a difference that has been shared out already.
        return Comparison([], clashes=True)
    return Comparison(new_lines[::-1], continues)


def fingerprint(line: SheetLine, unit: Unit) -> Fingerprint:
    """Of the cells as written, whatever they were said to be worth."""
    places = decimals(unit.currency) if unit.cells_are_money else _DECIMALS_OF_POINTS
    scale = 10 ** (_FINEST_DECIMALS - places)
    return _fingerprint(zip(line.names, (one * scale for one in line.figures), strict=True))


def _fingerprint(figures: Iterable[tuple[str, int]]) -> Fingerprint:
    sums: Counter[str] = Counter()
    for name, figure in figures:
        sums[name] += figure
    return tuple(sorted(pair for pair in sums.items() if pair[1]))
