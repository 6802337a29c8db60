"""What importing some sheets would do. Working it out writes nothing, and takes no lock."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from hashlib import sha256
from pathlib import PurePath
from zoneinfo import ZoneInfo

from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext

from scoring.base.messages import Message, _
from scoring.base.names import name_key
from scoring.base.points import hundredths
from scoring.base.refusals import Refusal
from scoring.core.players import last_change_of_names
from scoring.models import Ledger, Session, SheetImport, Standing
from scoring.parsing.json_fields import located
from scoring.web.periods import Period

from .checking import as_understood, read_sheet
from .content import Kind, Options, Part, Question, Sheet, SheetLine, added_up
from .earlier import Earlier, Fingerprint, compare, earlier_by_mark, fingerprint
from .guessing import find_table
from .naming import Naming
from .tables import Choices, SheetTable


@dataclass
class Addition:
    """A part with only its new lines, under the ledger's names, and each with its game."""

    part: Part
    #: The session of an earlier import that these lines go on from.
    session_id: int | None = None
    shared_by: str = ""

    @cached_property
    def rounds(self) -> list[SheetLine]:
        lines = self.part.lines
        if self.part.kind == Kind.RESULT:
            by_game = defaultdict(list)
            for line in lines:
                by_game[line.game].append(line)
            games_add_up = not any(added_up(game).total() for game in by_game.values())
            lines = list(map(_as_one, by_game.values() if games_add_up else [lines]))
        return [line.borne_by(self.shared_by) for line in lines if len(line.names) > 1]

    @cached_property
    def results(self) -> Counter[str]:
        return self.part.unit.results(self.rounds)

    @property
    def games(self) -> list[str]:
        return list(dict.fromkeys(line.game for line in self.rounds))


@dataclass
class Total:
    """What one player gains or loses."""

    #: By currency: from nights, and as opening balances.
    money: Counter[str] = field(default_factory=Counter)
    opening: Counter[str] = field(default_factory=Counter)
    #: By game, in hundredths, in nights without money.
    points: Counter[str] = field(default_factory=Counter)


@dataclass
class ImportPlan:
    name: str
    options: Options
    naming: Naming
    #: What `imports_version` was before the ledger was read.
    version: object
    questions: dict[Question, Message] = field(default_factory=dict)
    problems: list[Message] = field(default_factory=list)
    unbalanced: list[Message] = field(default_factory=list)
    borne: list[Message] = field(default_factory=list)
    #: How the columns were read, for each file that is held up.
    understood: list[Message] = field(default_factory=list)
    #: One for each file.
    sheets: list[Sheet] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    nights: list[Addition] = field(default_factory=list)
    expenses: list[Addition] = field(default_factory=list)
    rows_already_here: int = 0

    @property
    def is_refused(self) -> bool:
        held_up = self.unbalanced and not self.options.skip_unbalanced
        return bool(self.questions or self.problems or held_up)

    @property
    def can_be_imported(self) -> bool:
        return bool(self.nights or self.expenses) and not self.is_refused

    @cached_property
    def names(self) -> set[str]:
        """Of everyone in its new rows."""
        additions = (*self.nights, *self.expenses)
        return {name for one in additions for line in one.part.lines for name in line.names}

    @cached_property
    def totals(self) -> dict[str, Total]:
        """By the player's name in the ledger."""
        totals: dict[str, Total] = defaultdict(Total)
        for addition in (*self.nights, *self.expenses):
            unit = addition.part.unit
            for line in addition.rounds:
                for name, result in unit.results([line]).items():
                    if addition.part.kind == Kind.BALANCES:
                        totals[name].opening[unit.currency] += result
                    elif unit.currency:
                        totals[name].money[unit.currency] += result
                    else:
                        totals[name].points[line.game] += result
        return dict(totals)

    @cached_property
    def digest(self) -> str:
        """The same for two plans that would store the same."""
        digest = sha256(repr((self.options.owed, self.version)).encode())
        for addition in (*self.nights, *self.expenses):
            digest.update(repr(addition).encode())
        return digest.hexdigest()[:32]


def imports_version() -> object:
    """Changes with whatever could make a plan wrong."""
    imports = SheetImport.objects.aggregate(Max("pk"), Count("taken_back_at"))
    return (*imports.values(), last_change_of_names())


def open_tables(
    files: Iterable[tuple[str, bytes]], choices: Choices | None = None
) -> tuple[list[tuple[str, SheetTable]], list[Message]]:
    """Each file's table under its name, and what is wrong with the files that have none."""
    tables, problems = [], []
    for name, data in files:
        try:
            tables.append((name, find_table(data, choices)))
        except Refusal as refusal:
            problems.append(located(name, refusal.message))
    return tables, problems


def plan_import(tables: Sequence[tuple[str, SheetTable]], options: Options) -> ImportPlan:
    version = imports_version()
    file_names = ", ".join(PurePath(name).name for name, _table in tables)
    plan = ImportPlan(file_names, options, Naming(options.names), version)
    earlier = earlier_by_mark(plan.naming.by_id)
    zone = Ledger.load().zone
    today = timezone.localdate(timezone=zone)
    for name, table in tables:
        plan.sheets.append(sheet := read_sheet(table, options, today))
        plan.questions |= sheet.questions
        is_held_up = bool(sheet.problems or sheet.unbalanced)
        if not sheet.problems:
            _add_what_is_new(plan, sheet, earlier)
        for said, kept in (
            (sheet.problems, plan.problems),
            (sheet.unbalanced, plan.unbalanced),
            (sheet.borne, plan.borne),
            ([as_understood(table)] * is_held_up, plan.understood),
            (sheet.notes, plan.notes),
        ):
            kept += [located(name, one) for one in said] if len(tables) > 1 else said
    plan.nights.sort(key=lambda night: night.part.day)
    plan.notes += _days_kept_at_the_table(plan.nights, zone) + _twins(plan, zone)
    return plan


def _add_what_is_new(plan: ImportPlan, sheet: Sheet, earlier: dict[str, list[Earlier]]) -> None:
    default_game = plan.options.game or gettext("Cards")
    added = []
    #: Rows that came in on one of the sheet's dates, and that it has there no longer.
    gone: dict[Fingerprint, date] = {}
    for written in sheet.parts:
        part = replace(written, lines=list(_for_the_ledger(written, plan.naming, default_game)))
        found = compare(part, earlier[part.mark])
        if stored := earlier[part.mark]:
            here = Counter(fingerprint(line, part.unit) for line in part.lines)
            gone |= {row: part.day for one in stored for row in one.rows - here}
        if found.clashes:
            sheet.notes.append(_clash(part))
            continue
        plan.rows_already_here += len(part.lines) - len(found.new_lines)
        if found.new_lines:
            added.append((replace(part, lines=found.new_lines), found.continues))
    # Only now, as a sheet's own parts are never copies of each other, but the next file's may be.
    for part, continues in added:
        days = {gone.get(fingerprint(line, part.unit)) for line in part.lines} - {None, part.day}
        sheet.notes += [_twin(part.day, other) for other in days if other]
        if continues is None:
            earlier[part.mark].append(continues := Earlier(part.unit.currency))
        continues.games.update(name_key(line.game) for line in part.lines)
        continues.rows.update(fingerprint(line, part.unit) for line in part.lines)
        addition = Addition(part, continues.session_id, plan.options.shared_by)
        if addition.rounds:
            (plan.expenses if part.kind == Kind.BALANCES else plan.nights).append(addition)


def _as_one(lines: Sequence[SheetLine]) -> SheetLine:
    totals = added_up(lines)
    return replace(lines[0], names=tuple(totals), figures=tuple(totals.values()))


def _days_kept_at_the_table(nights: Sequence[Addition], zone: ZoneInfo) -> list[Message]:
    """A circle may have kept its sheet going after it began to use the ledger."""
    if not nights:
        return []
    period = Period(zone, nights[0].part.day, nights[-1].part.day)
    sessions = Session.objects.filter(
        period.covers("started_at"), voided=False, imported_parts=None
    )
    days = {at.astimezone(zone).date() for at in sessions.values_list("started_at", flat=True)}
    return [
        _(
            "The ledger has a night on %(day)s already. If it is the same one, take that "
            "night out of the sheet, or it will count twice.",
            day=day.isoformat(),
        )
        for day in sorted(days & {night.part.day for night in nights})
    ]


def _twins(plan: ImportPlan, zone: ZoneInfo) -> list[Message]:
    """Stored nights on days that the sheets do not have, as after a date was mended."""
    stored: dict[datetime, Counter[str]] = defaultdict(Counter)
    standings = (
        Standing.objects.filter(session__voided=False) if plan.nights else Standing.objects.none()
    )
    for one in standings.values("session__started_at", "player__name", "money", "points"):
        figure = one["money"] or hundredths(one["points"])
        stored[one["session__started_at"]][one["player__name"]] += figure
    days = {_moved(one): at.astimezone(zone).date() for at, one in stored.items()}
    in_the_sheets = {part.day for sheet in plan.sheets for part in sheet.parts}
    return [
        _twin(night.part.day, other)
        for night in plan.nights
        if (other := days.get(_moved(night.results)))
        if other not in in_the_sheets or (other == night.part.day and not night.session_id)
    ]


def _moved(results: Counter[str]) -> frozenset[tuple[str, int]]:
    return frozenset(pair for pair in results.items() if pair[1])


def _twin(day: date, other: date) -> Message:
    return _(
        "The night of %(day)s has the same players and figures as the ledger’s night of "
        "%(other)s. If it is that night, leave its rows out, or take the earlier import back "
        "first. Otherwise it counts twice.",
        day=day.isoformat(),
        other=other.isoformat(),
    )


def _for_the_ledger(part: Part, naming: Naming, default_game: str) -> Iterator[SheetLine]:
    """Two names in a row may have been given to one player."""
    for line in part.lines:
        names = tuple(naming.match(name).name for name in line.names)
        game = line.game or default_game
        # The score pad cannot take the key of the built-in game for a name.
        game = "Make ten" if game.casefold() == "make-ten" else game
        yield _as_one([SheetLine(line.number, names, line.figures, game)])


def _clash(part: Part) -> Message:
    row = part.lines[0].number
    if part.kind == Kind.BALANCES:
        return _(
            "Row %(row)s came in before with other figures, and is left out. "
            "To use the new ones, take the earlier import back first.",
            row=row,
        )
    return _(
        "The night of %(day)s (from row %(row)s) came in before with other figures, and is left "
        "out. Correct its night, or take the earlier import back first. If it is another game, "
        "give it another name.",
        day=part.day.isoformat(),
        row=row,
    )
