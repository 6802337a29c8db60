"""A session's score sheet and chart."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from scoring.display.chart import Chart, Series, line_chart, sample
from scoring.models import Declaration, Round, Session, Standing

from .rounds import ScoredRound
from .sql import Columns, placeholders, select

_BROUGHT_FORWARD = Columns(Round, "brought_forward")


@dataclass(frozen=True)
class Cell:
    change: int
    total: int
    won: bool


@dataclass(frozen=True)
class SheetRow:
    round: ScoredRound
    #: One for each column; None where that player was not seated.
    cells: list[Cell | None]


def sheet_rows(
    session: Session,
    rounds: Sequence[ScoredRound],
    columns: Sequence[Standing],
    brought_forward: Sequence[int],
) -> list[SheetRow]:
    """The rounds that were played."""
    totals = [_total_of(column, brought_forward) for column in columns]
    rows = []
    for round in rounds:
        if not was_played(session, round):
            break
        changes = round.result.changes if round.result else {}
        winners = [win.player_id for win in round.record.standing_wins]
        cells: list[Cell | None] = []
        for index, column in enumerate(columns):
            change = changes.get(column.player)
            totals[index] += change or 0
            won = column.player_id in winners
            cells.append(None if change is None else Cell(change, totals[index], won))
        rows.append(SheetRow(round, cells))
    return rows


def was_played(session: Session, round: ScoredRound) -> bool:
    """An untouched open round was not."""
    return bool(session.ended_at or round.number < session.last_round or round.record.wins)


def session_chart(session: Session, standings: Sequence[Standing], last: int) -> Chart | None:
    """Totals up to round `last`, sampled so that a long night costs no more than a short one."""
    if not last or not standings:
        return None
    numbers = [step + 1 for step in sample(last)[:-1]]
    rows = select(
        [_BROUGHT_FORWARD],
        "FROM scoring_round WHERE session_id = %s"
        f" AND number IN ({placeholders(numbers)}) ORDER BY number",
        [session.pk, *numbers],
    )
    totals = [brought_forward for [(brought_forward,)] in rows]
    series = [
        Series(one.player.name, one.place, [*(_total_of(one, row) for row in totals), one.points])
        for one in standings
    ]
    return line_chart(series, (_("Start"), _("Round %(number)s") % {"number": last}))


def last_played(session: Session) -> int:
    """The number of the last round, not counting an untouched open one."""
    if session.ended_at:
        return session.last_round
    touched = Declaration.objects.filter(round__session=session, round__number=session.last_round)
    return session.last_round - (not touched.exists())


def _total_of(standing: Standing, totals: Sequence[int]) -> int:
    return totals[standing.place] if standing.place < len(totals) else 0
