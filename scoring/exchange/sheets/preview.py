"""A plan in words, for the page and for the command line alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.base.names import alphabetical
from scoring.formatting import numbers
from scoring.formatting.names import listed

from .content import Unit
from .planning import Addition, ImportPlan, Total


@dataclass(frozen=True)
class Figure:
    value: int
    written: str


@dataclass(frozen=True)
class PlayerRow:
    name: str
    is_new: bool
    #: The names that a new one looks like.
    alike: list[str]
    figures: list[Figure]


@dataclass(frozen=True)
class NightRow:
    day: date
    what: str
    #: Each player's name and result, best first.
    results: list[tuple[str, Figure]]


def player_rows(plan: ImportPlan) -> list[PlayerRow]:
    matches = [match for match in plan.naming.matches.values() if match.name in plan.totals]
    new, alike = {match.name for match in matches if match.is_new}, plan.naming.alike(matches)
    return [
        PlayerRow(
            name,
            name in new,
            alike.get(name, []),
            list(_figures(plan.totals[name], bool(plan.nights))),
        )
        for name in sorted(plan.totals, key=alphabetical)
    ]


def night_row(night: Addition) -> NightRow:
    part = night.part
    what = [listed(night.games), numbers.rounds(len(night.rounds))]
    if night.session_id:
        what.append(_("added to the night that is here"))
    unit = part.unit
    results = [(name, _figure(one, unit.currency)) for name, one in night.results.most_common()]
    # Without money, the results of two games have no sum.
    return NightRow(
        part.day, " · ".join(what), results if unit.currency or len(night.games) == 1 else []
    )


def outcome_sentences(plan: ImportPlan) -> list[str]:
    """What becomes of the money, and of the rows that are not new."""
    sentences = []
    if any(night.part.unit.currency for night in plan.nights):
        sentences.append(
            _("The nights come in as still owed.")
            if plan.options.owed
            else _("The nights come in as settled, so nobody owes anything for them.")
        )
    if plan.expenses:
        sentences.append(_("The balances count as unpaid. Plus is owed to that player."))
    if count := plan.rows_already_here:
        here = ngettext("%(count)s row is here already.", "%(count)s rows are here already.", count)
        sentences.append(here % {"count": count})
    return sentences


def _figures(total: Total, has_nights: bool) -> Iterator[Figure]:
    for currency, amount in total.money.items():
        yield _figure(amount, currency)
    for game, points in total.points.items():
        yield _figure(points, "", f" · {game}")
    for currency, amount in total.opening.items():
        yield _figure(amount, currency, f" · {_('Opening balances')}" * has_nights)


def _figure(result: int, currency: str, label: str = "") -> Figure:
    return Figure(result, Unit(currency, 1, bool(currency)).with_sign(result) + label)
