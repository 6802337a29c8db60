"""A table, and the answers to what it does not say, as a checked `Sheet`."""

from datetime import date
from enum import Enum, auto

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.names import harmless
from scoring.core.formatting.names import listed

from .content import Kind, Options, Part, Sheet, added_up
from .headings import Role
from .reader import Reader, column_title, size_of, too_much
from .shapes import READERS
from .tables import Shape, Table

_READ_IN_EVERY_SHAPE = {Role.DATE, Role.GAME, Role.CURRENCY, Role.PLAYER}


class Question(Enum):
    CURRENCY = auto()
    PER_POINT = auto()
    ORDER = auto()


def open_questions(table: Table, options: Options) -> dict[Question, Message]:
    """What must be answered before the table can be read."""
    questions = {}
    if options.currency is None and not (table.currency or Role.CURRENCY in table.columns):
        questions[Question.CURRENCY] = _("The sheet does not name its currency.")
    if table.shape == Shape.POKERNOW and options.currency != "" and not options.per_point:
        questions[Question.PER_POINT] = _("A PokerNow ledger does not say what a chip is worth.")
    if table.doubtful_date and not options.order:
        questions[Question.ORDER] = _(
            "The dates may be day first or month first, as in “%(date)s”.",
            date=harmless(table.doubtful_date),
        )
    return questions


def read_sheet(table: Table, options: Options, today: date) -> Sheet:
    reader = Reader(table, options, today)
    sheet = reader.sheet
    sheet.notes += _left_out(table)
    with reader.keeping_problems():
        READERS[table.shape](reader)
    if not sheet.problems:
        sheet.parts = [part for part in sheet.parts if _is_sound(part, sheet)]
    return sheet


def _left_out(table: Table) -> list[Message]:
    notes = []
    if table.sheets_left:
        notes.append(
            _(
                "The sheet “%(name)s” is read. Sheets left out: %(others)s.",
                name=table.grid.name,
                others=listed(table.sheets_left),
            )
        )
    # The columns that PokerNow and Splitwise always write need no mention.
    own_format = table.shape in (Shape.POKERNOW, Shape.SPLITWISE)
    read = {*table.figures}
    read |= {
        one for role, one in table.columns.items() if own_format or role in _READ_IN_EVERY_SHAPE
    }
    if unread := sorted(table.filled - read):
        titles = listed(column_title(table.header, column) for column in unread)
        notes.append(_("Columns left out: %(columns)s.", columns=titles))
    return notes


def _is_sound(part: Part, sheet: Sheet) -> bool:
    """Whether a night adds up and fits in a session. The sheet is told if not."""
    if part.kind == Kind.BALANCES:
        return True
    totals = added_up(part.lines)
    night = _(
        "The night of %(day)s (from row %(row)s)",
        day=part.day.isoformat(),
        row=part.lines[0].number,
    )
    cause = None
    if len(totals) > limits.PLAYERS_IN_SESSION:
        cause = _("It is over a night’s limit of 20 players.")
    elif part.kind == Kind.ROUNDS and len(part.lines) > limits.ROUNDS_IN_SESSION:
        cause = _("It is over a night’s limit of 5,000 rounds.")
    elif max(map(abs, totals.values())) * (part.unit.stake or 1) > limits.AMOUNT:
        cause = too_much(part.unit)
    if cause:
        sheet.problems.append(_("%(where)s: %(cause)s", where=night, cause=cause))
    elif off := totals.total():
        sheet.unbalanced.append(
            _("%(night)s is off by %(amount)s.", night=night, amount=size_of(off, part.unit))
        )
    elif len(totals) < 2:
        sheet.notes.append(_("%(night)s has only one player, and is left out.", night=night))
    else:
        return True
    return False
