"""A device's payments. One that another device has marked too counts once."""

from collections.abc import Sequence

from django.db.models import Q, Sum
from django.utils.translation import gettext

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.entry_words import describe_movement
from scoring.models import Balance, Change, Entry, Movement, Player, Session
from scoring.money.selectors.tabs import carry_overs
from scoring.money.services import entries, payments

from . import set_aside
from .cast import Cast
from .commands import Command, Pay, Unpay
from .merging import Choice
from .questions import Question

Kind = Change.Kind


class MayBeMarked(Exception):
    """The ledger has a payment that could be this one."""

    def __init__(self, question: Question) -> None:
        self.question = question


def take_payment(
    command: Pay, session: Session | None, cast: Cast, device: str, answer: Choice | None
) -> Change:
    """`answer` is "ledger" for a payment that the ledger has already, and "both" for another."""
    if session is None:
        raise Refusal(_("This session is not in the ledger."))
    if not session.currency or session.currency != command.table.currency:
        raise Refusal(_("The session is no longer in the currency of this payment."))
    payer, payee = map(cast.who(command), command.handles)
    unseen = [] if answer == "both" else _unseen_payments(command, session, payer)
    exact = [one for one in unseen if (one.payee, one.amount) == (payee, command.amount)]
    same = [one for one in exact if one.entry.tab_id == session.tab_id]
    if unseen and (same or answer):
        entry_id = (same or exact or unseen)[0].entry_id
        return _set_aside(command, Kind.COUNTED_ONCE, session, device, same_as=entry_id)
    if exact or (unseen and command.amount > _still_owed(session, payer)):
        raise MayBeMarked(_question(command, exact or unseen))
    cast.admit(command)
    payer, payee = map(cast.who(command), command.handles)
    return payments.pay(
        write=command.write(device),
        tab_id=session.tab_id,
        payer=payer,
        payee=payee,
        handover=payments.Handover(command.amount),
        allow_excess=True,
    )


def take_back_payment(command: Unpay, session: Session | None, device: str) -> Change:
    """A device takes back its own mark. A payment that another device has marked too stands."""
    paid = session and Change.objects.filter(key=command.target, tab=session.tab_id).first()
    if session and paid and paid.kind == Kind.ENTRY:
        entry_id = paid.details["entry"]
        stands = Entry.objects.filter(pk=entry_id, voided_at=None).exists()
        if stands and entry_id not in _matched(session).values():
            return entries.void_entry(write=command.write(device), entry_id=entry_id)
    return _set_aside(command, Kind.MERGED_TAP, session, device, takes_back=command.target)


def _set_aside(
    command: Command, kind: Change.Kind, session: Session | None, device: str, **details: object
) -> Change:
    change = set_aside.change_for(command, kind, session, device, **details)
    change.save()
    return change


def _matched(session: Session) -> dict[str, int]:
    """The entry as which each payment was counted, by its key, unless it was taken back."""
    rows = Change.objects.filter(tab=session.tab_id, kind__in=set_aside.KINDS)
    marks = rows.filter(details__has_any_keys=["same_as", "takes_back"])
    details = dict(marks.values_list("key", "details"))
    taken_back = {one.get("takes_back") for one in details.values()}
    return {
        key: one["same_as"]
        for key, one in details.items()
        if "same_as" in one and key not in taken_back
    }


def _unseen_payments(command: Pay, session: Session, payer: Player) -> list[Movement]:
    """The payer's that the device had not heard of, and has not matched with another of its own.

    Once the night is carried, its debts are paid on the running tab.
    """
    place = Q(entry__tab=session.tab_id)
    if carried := carry_overs().filter(tab=session.tab_id).order_by("pk").first():
        place |= Q(entry__tab=carried.onto_id, entry__gt=carried.pk)
    standing = Movement.objects.filter(entry__kind=Entry.Kind.PAYMENT, entry__voided_at=None)
    unseen = standing.filter(place, payer=payer.pk, entry__gt=command.table.last_entry)
    if not (found := list(unseen.select_related("entry__tab", "payer", "payee").order_by("pk"))):
        return []
    mark = command.device_mark
    logged = Change.objects.filter(tab=session.tab_id, kind=Kind.ENTRY, key__startswith=mark)
    own = {details["entry"] for details in logged.values_list("details", flat=True)}
    own |= {entry_id for key, entry_id in _matched(session).items() if key.startswith(mark)}
    return [movement for movement in found if movement.entry_id not in own]


def _still_owed(session: Session, payer: Player) -> int:
    carried_to = carry_overs().filter(tab=session.tab_id).values("onto")
    balances = Balance.objects.filter(Q(tab=session.tab_id) | Q(tab__in=carried_to), player=payer)
    return -int(balances.aggregate(balance=Sum("amount", default=0))["balance"])


def _question(command: Pay, others: Sequence[Movement]) -> Question:
    def in_words(movement: Movement) -> str:
        where = [gettext("Running tab")] * movement.entry.tab.is_running
        return " · ".join([describe_movement(movement), *where])

    return Question(
        "payment",
        gettext("Is this the same payment?"),
        ledger=list(map(in_words, others)),
        mine=[command.in_words()],
        options={"ledger": gettext("The same payment"), "both": gettext("Another payment")},
        for_all={"ledger": "ledger", "both": "both"},
        subject=command.key,
    )
