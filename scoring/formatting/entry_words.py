"""Payments, adjustments and carry-overs in words, on a tab and in the change log."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.formatting.names import listed
from scoring.formatting.numbers import money
from scoring.models import Claim, Entry, Movement, Tab

Kind, Purpose = Entry.Kind, Entry.Purpose
#: Each is the payer's name, the payee's, and the amount.
Movements = Sequence[tuple[str, str, int]]

_MOVEMENTS = {
    Kind.PAYMENT: _("%(payer)s paid %(payee)s %(amount)s"),
    Kind.ADJUSTMENT: _("%(amount)s from %(payee)s’s balance to %(payer)s’s"),
    Kind.CARRY: _("%(payer)s owes %(payee)s %(amount)s"),
}
_SHARES: dict[str, Any] = {
    Purpose.COST: _("%(payee)s’s share is %(amount)s"),
    Purpose.REFUND: _("%(payer)s gets %(amount)s of it"),
}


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
    if entry.tab.is_gathering:
        details["gathering"] = entry.tab.gathering.name
    elif entry.onto_id:
        details["session"] = [entry.tab.session.pk, entry.tab.session.name]
    return details


def logged_entry(details: Mapping[str, Any]) -> str:
    """The first release logged no purpose, total or session."""
    kind, purpose = details["kind"], details.get("purpose", "")
    what = _moved(kind, purpose, details["currency"], details["movements"])
    if kind == Kind.CARRY:
        what = gettext("Left to settle later: %(what)s") % {"what": what}
    elif purpose in _SHARES:
        whole = _whole(purpose, details["movements"], details["total"], details["currency"])
        what = f"{whole} · {what}"
    elif kind == Kind.ADJUSTMENT:
        what = gettext("Adjustment: %(what)s") % {"what": what}
    session = session_title(*details["session"]) if "session" in details else ""
    if "gathering" in details:
        session = gathering_title(details["gathering"])
    label = _purpose_in_words(purpose)
    note = "" if details["note"] in labels_of(purpose) else details["note"]
    return " · ".join(filter(None, [label, what, note, session]))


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
        about = tab_title(entry.tab)
    # Opening balances come with their kind as their reason.
    return f"{kind} · {about}" if about and about not in labels_of(entry.purpose) else kind


def describe_entry(entry: Entry) -> str:
    """For an entry whose movements and their players are prefetched."""
    movements = [(one.payer.name, one.payee.name, one.amount) for one in entry.movements.all()]
    what = _moved(entry.kind, entry.purpose, entry.currency, movements)
    if entry.total is None:
        return what
    return f"{_whole(entry.purpose, movements, entry.total, entry.currency)} · {what}"


def describe_movement(movement: Movement) -> str:
    entry, named = movement.entry, (movement.payer.name, movement.payee.name, movement.amount)
    return _moved(entry.kind, entry.purpose, entry.currency, [named])


def describe_claim(claim: Claim) -> str:
    amount = money(claim.amount, claim.currency)
    values = {"payer": claim.payer, "payee": claim.payee, "amount": amount}
    return gettext("%(payer)s says: paid %(payee)s %(amount)s") % values


def session_title(number: int, name: str) -> str:
    return name or gettext("Table %(number)s") % {"number": number}


def gathering_title(name: str) -> str:
    return name or gettext("Gathering")


def tab_title(tab: Tab) -> str:
    if tab.is_running:
        return gettext("Netted nights")
    if tab.is_gathering:
        return gathering_title(tab.gathering.name)
    return session_title(tab.session.pk, tab.session.name)


def labels_of(purpose: str) -> list[str]:
    """In every language, since a reason that was filled in is stored in the writer's."""
    labels = []
    for language, _name in settings.LANGUAGES if purpose else ():
        with translation.override(language):
            labels.append(str(Purpose(purpose).label))
    return labels


def _purpose_in_words(purpose: str) -> str:
    if purpose == Purpose.DIFFERENCE:
        return gettext("Change to a netted night")
    return str(Purpose(purpose).label) if purpose else ""


def _whole(purpose: str, movements: Movements, total: int, currency: str) -> str:
    """Of a shared cost or a refund."""
    payer, payee, _amount = movements[0]
    values = {"payer": payer, "payee": payee, "amount": money(total, currency)}
    if purpose == Purpose.REFUND:
        return gettext("%(payee)s got %(amount)s back") % values
    return gettext("%(payer)s spent %(amount)s") % values


def _moved(kind: str, purpose: str, currency: str, movements: Movements) -> str:
    sentence = _SHARES.get(purpose) or _MOVEMENTS[Kind(kind)]
    return listed(
        sentence % {"payer": payer, "payee": payee, "amount": money(amount, currency)}
        for payer, payee, amount in movements
    )
