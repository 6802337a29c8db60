"""Payments, adjustments and carry-overs in words, on a tab and in the change log."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.core.formatting.names import listed
from scoring.core.formatting.numbers import money
from scoring.models import Entry, Movement

Kind, Purpose = Entry.Kind, Entry.Purpose
#: Each is the payer's name, the payee's, and the amount.
Movements = Sequence[tuple[str, str, int]]

_MOVEMENTS = {
    Kind.PAYMENT: _("%(payer)s paid %(payee)s %(amount)s"),
    Kind.ADJUSTMENT: _("%(amount)s from %(payee)s’s balance to %(payer)s’s"),
    Kind.CARRY: _("%(payer)s owes %(payee)s %(amount)s"),
}
_SHARE = _("%(payee)s’s share is %(amount)s")


def entry_details(entry: Entry, movements: Movements) -> dict[str, Any]:
    """What the change log keeps of an entry, with names as they are now."""
    details = {
        "entry": entry.pk,
        "kind": entry.kind,
        "currency": entry.currency,
        "note": entry.note,
        "onto": entry.onto_id,
        "movements": [list(one) for one in movements],
        "purpose": entry.purpose,
        "total": entry.total,
    }
    if entry.onto_id:
        details["session"] = [entry.tab.session.pk, entry.tab.session.name]
    return details


def logged_entry(details: Mapping[str, Any]) -> str:
    """The first release logged no purpose, total or session."""
    kind, purpose = details["kind"], details.get("purpose", "")
    what = _moved(kind, purpose, details["currency"], details["movements"])
    if kind == Kind.CARRY:
        what = gettext("Left to settle later: %(what)s") % {"what": what}
    elif purpose == Purpose.COST:
        what = (
            f"{_spent(details['movements'][0][0], details['total'], details['currency'])} · {what}"
        )
    elif kind == Kind.ADJUSTMENT:
        what = gettext("Adjustment: %(what)s") % {"what": what}
    session = session_title(*details["session"]) if "session" in details else ""
    label = _purpose_in_words(purpose)
    return " · ".join(filter(None, [label, what, details["note"], session]))


def entry_kind(entry: Entry) -> str:
    """The model's own labels for a carry-over are the code's words, which migrations keep."""
    kind = gettext("Left to settle later") if entry.kind == Kind.CARRY else entry.get_kind_display()
    return _purpose_in_words(entry.purpose) or kind


def entry_title(entry: Entry) -> str:
    """An adjustment's kind and reason, or a carry-over's session. Most payments need none."""
    if entry.kind == Kind.PAYMENT:
        return _purpose_in_words(entry.purpose)
    kind = entry_kind(entry)
    about = entry.note
    if entry.kind == Kind.CARRY:
        about = session_title(entry.tab.session.pk, entry.tab.session.name)
    return f"{kind} · {about}" if about else kind


def describe_entry(entry: Entry) -> str:
    """For an entry whose movements and their players are prefetched."""
    movements = [(one.payer.name, one.payee.name, one.amount) for one in entry.movements.all()]
    what = _moved(entry.kind, entry.purpose, entry.currency, movements)
    if entry.total is None:
        return what
    return f"{_spent(movements[0][0], entry.total, entry.currency)} · {what}"


def describe_movement(movement: Movement) -> str:
    entry, named = movement.entry, (movement.payer.name, movement.payee.name, movement.amount)
    return _moved(entry.kind, entry.purpose, entry.currency, [named])


def session_title(number: int, name: str) -> str:
    return name or gettext("Table %(number)s") % {"number": number}


def _purpose_in_words(purpose: str) -> str:
    if purpose == Purpose.DIFFERENCE:
        return gettext("Change to a netted night")
    return str(Purpose(purpose).label) if purpose else ""


def _spent(payer: str, total: int, currency: str) -> str:
    return gettext("%(payer)s spent %(amount)s") % {
        "payer": payer,
        "amount": money(total, currency),
    }


def _moved(kind: str, purpose: str, currency: str, movements: Movements) -> str:
    sentence = _SHARE if purpose == Purpose.COST else _MOVEMENTS[Kind(kind)]
    return listed(
        sentence % {"payer": payer, "payee": payee, "amount": money(amount, currency)}
        for payer, payee, amount in movements
    )
