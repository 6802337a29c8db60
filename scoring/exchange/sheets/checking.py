"""A table, and the answers to what it does not say, as a checked `Sheet`."""

from dataclasses import replace
from datetime import date

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.names import harmless
from scoring.base.points import PARTS_OF_A_POINT
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.formatting.names import listed
from scoring.parsing.currencies import DOLLAR
from scoring.parsing.dates import Order

from .content import Kind, Options, Part, Question, Sheet, SheetLine, added_up
from .headings import ROLE_NAMES, Role, role_of
from .reader import Reader
from .shapes import Parts
from .tables import Shape, SheetTable

_NOT_RESULTS = _(
    "A sheet needs a column of dates, and either a column for each player whose rows add up to "
    "zero, or players’ names beside a net, or beside buy-ins and cash-outs. "
    "Say what each column is."
)


def read_sheet(table: SheetTable, options: Options, today: date) -> Sheet:
    """With questions open it is read all the same, to show which of its rows count."""
    questions = _open_questions(table, options) if table.is_complete else {}
    if Question.CURRENCY in questions:
        options = replace(options, currency=DOLLAR if table.signs else "")
    if Question.ORDER in questions:
        options = replace(options, order=Order.DAY_FIRST)
    reader = Reader(table, options, today)
    sheet = reader.sheet
    sheet.notes += _how_it_is_read(table, options)
    with reader.keeping_problems():
        if not table.is_complete:
            raise Refusal(_NOT_RESULTS)
        parts = Parts(reader).read()
        if _looks_like_something_else(table, parts):
            questions = {}
            raise Refusal(_NOT_RESULTS)
        if not sheet.problems:
            sheet.parts = [part for part in parts if _keep_what_is_sound(part, options, sheet)]
    if sheet.doubtful and options.sums_are_totals is None and not sheet.problems:
        questions[Question.SUMS] = _(
            "These rows could be totals or rounds: %(rows)s.",
            rows=listed(map(str, sheet.doubtful[:20])),
        )
    sheet.questions = questions
    return Sheet(questions, sheet.left_out, sheet.doubtful) if questions else sheet


def as_understood(table: SheetTable) -> Message:
    each = (
        f"{table.title(one)} = {translated(ROLE_NAMES[role])}" for one, role in table.roles.items()
    )
    return _("The columns are read as: %(columns)s.", columns=listed(each))


def _open_questions(table: SheetTable, options: Options) -> dict[Question, Message]:
    questions = {}
    if options.currency is None and not (table.currency or Role.CURRENCY in table.column):
        questions[Question.CURRENCY] = _("The sheet does not name its currency.")
    if table.shape == Shape.POKERNOW and options.currency != "" and not options.per_point:
        questions[Question.PER_POINT] = _("A PokerNow ledger does not say what a chip is worth.")
    if table.doubtful_date and not options.order:
        questions[Question.ORDER] = _(
            "The dates may be day first or month first, as in “%(date)s”.",
            date=harmless(table.doubtful_date),
        )
    if table.needs_year and not options.year:
        questions[Question.YEAR] = _("The dates have no year.")
    if table.zeros_may_be_absences and options.zeros_played is None:
        questions[Question.ZEROS] = _("A 0 may mean that a player broke even, or was not there.")
    return questions


def _how_it_is_read(table: SheetTable, options: Options) -> list[Message]:
    notes = []
    if others := [name for name in table.tabs if name != table.grid.name]:
        notes.append(
            _(
                "The sheet “%(name)s” is read. Sheets left out: %(others)s.",
                name=table.grid.name,
                others=listed(others),
            )
        )
    if table.grid.is_turned:
        notes.append(_("The dates run across the top, so the sheet is turned: row 2 was column B."))
    # The columns that Splitwise always writes need no mention.
    if table.shape != Shape.SPLITWISE and (unread := table.columns(Role.SKIP)):
        notes.append(_("Columns left out: %(columns)s.", columns=listed(map(table.title, unread))))
    if table.zeros_may_be_absences and options.zeros_played:
        notes.append(_("A player with a 0 counts as having played."))
    return notes


def _looks_like_something_else(table: SheetTable, parts: list[Part]) -> bool:
    """Such as bills, or a row for each player under headings that are not known."""
    lines = [line.figures for part in parts for line in part.lines]
    if table.shape != Shape.WIDE or table.is_changed or not lines or not all(map(sum, lines)):
        return False
    has_unknown_text = any(not role_of(table.header[one]) for one in table.columns(Role.SKIP))
    return has_unknown_text or min(map(min, lines)) >= 0


def _keep_what_is_sound(part: Part, options: Options, sheet: Sheet) -> bool:
    """Whether any of it adds up and fits in a night. The sheet is told of the rest."""
    night = _(
        "The night of %(day)s (from row %(row)s)",
        day=part.day.isoformat(),
        row=part.lines[0].number,
    )
    if part.kind == Kind.ROUNDS and not options.zeros_played:
        part.lines = _without_the_absent(part.lines)
    if cause := _why_too_large(part):
        raise Refusal(_("%(where)s: %(cause)s", where=night, cause=cause))

    def adds_up(where: Message, lines: list[SheetLine]) -> bool:
        totals = added_up(lines)
        if not (off := totals.total()):
            return True
        cause = (
            _("%(where)s is %(amount)s over.") if off > 0 else _("%(where)s is %(amount)s short.")
        )
        said = replace(cause, values={"where": where, "amount": part.unit.size(off)})
        is_borne = bool(options.shared_by) and len(totals) > 1 and part.kind != Kind.BALANCES
        (sheet.borne if is_borne else sheet.unbalanced).append(said)
        return is_borne

    if part.kind != Kind.RESULT:
        rows = [one for one in part.lines if adds_up(_("Row %(row)s", row=one.number), [one])]
        part.lines = [line for line in rows if len(line.names) > 1 or part.kind == Kind.BALANCES]
        return bool(part.lines)
    if not adds_up(night, part.lines):
        return False
    if is_alone := len(added_up(part.lines)) < 2:
        sheet.notes.append(_("%(night)s has only one player, and is left out.", night=night))
    return not is_alone


def _without_the_absent(lines: list[SheetLine]) -> list[SheetLine]:
    pairs = [list(zip(line.names, line.figures, strict=True)) for line in lines]
    there = {name for row in pairs for name, figure in row if figure}
    kept = [{name: figure for name, figure in row if name in there} for row in pairs]
    return [
        replace(line, names=tuple(row), figures=tuple(row.values()))
        for line, row in zip(lines, kept, strict=True)
    ]


def _why_too_large(part: Part) -> Message | None:
    totals, unit = added_up(part.lines), part.unit
    if part.kind == Kind.BALANCES:
        return None
    if len(totals) > limits.PLAYERS_IN_SESSION:
        return _("It is over a night’s limit of 20 players.")
    if part.kind == Kind.ROUNDS and len(part.lines) > limits.ROUNDS_IN_SESSION:
        return _("It is over a night’s limit of 5,000 rounds.")
    most = limits.AMOUNT // (unit.stake or 1) * (1 if unit.cells_are_money else PARTS_OF_A_POINT)
    figures = (*totals.values(), *(one for line in part.lines for one in line.figures))
    if any(abs(one) > most for one in figures):
        return _(
            "That is over the limit of %(most)s for a player in a night.", most=unit.size(most)
        )
    return None
