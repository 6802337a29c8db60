"""A device's payments. Money that another device has recorded too counts once."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, Sum
from django.utils.translation import gettext

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.writes import Write
from scoring.formatting.entry_words import describe_movement, tab_title
from scoring.formatting.numbers import money
from scoring.models import Balance, Change, Entry, Movement, Player, Session
from scoring.money.services import entries, payments

from . import set_aside
from .cast import Cast
from .commands import Command, Pay, Unpay
from .marks import Marks, Shares
from .merging import Choice
from .questions import Question

Kind = Change.Kind


class MayBeMarked(Exception):
    """The ledger has a payment that could be this one."""

    def __init__(self, question: Question) -> None:
        self.question = question


@dataclass(frozen=True)
class _Match:
    """A payment in the ledger that a mark could stand for."""

    movement: Movement
    #: How much of it no other mark of the device's stands for.
    free: int
    #: Whether it is the mark beyond doubt: all of it, on the same session, and new to the device.
    is_plain: bool = False


def take_payment(
    command: Pay, session: Session | None, cast: Cast, device: str, answer: Choice | None
) -> Change:
    """`answer` is "ledger" to record only what the ledger lacks, and "both" to record it all."""
    if session is None:
        raise Refusal(_("This night is not in the ledger."))
    if not session.currency or session.currency != command.table.currency:
        raise Refusal(_("The night is no longer in the currency of this payment."))
    payer, payee = map(cast.who(command), command.handles)
    is_new = answer == "both" or command.amount <= 0
    matches = [] if is_new else _matches(command, session, payer, payee)
    shares = _shares(command.amount, matches)
    lacking = command.amount - sum(shares.values())
    if matches and not (answer or matches[0].is_plain):
        raise MayBeMarked(_question(command, matches, lacking))
    same_as = list(map(list, shares.items()))
    if shares and not lacking:
        return _set_aside(command, Kind.COUNTED_ONCE, session, device, same_as=same_as)
    cast.admit(command)
    payer, payee = map(cast.who(command), command.handles)
    change = _pay(command.write(device), session, payer, payee, lacking)
    return _noted(change, same_as=same_as) if shares else change


def take_back_payment(command: Unpay, session: Session | None, device: str) -> Change:
    """A device takes back its own mark. What another device has marked too stands."""
    voids: list[Change] = []
    if session:
        marks = Marks(session.tab_id)
        stood_for = marks.take_back(command.target)
        for paid in _payments(Q(entry__in=marks.withdrawn.intersection(stood_for))):
            if (kept := marks.relied_on(paid.entry_id)) >= paid.amount:
                continue
            write = Write(device=device) if voids else command.write(device)
            voids.append(entries.void_entry(write=write, entry_id=paid.entry_id))
            if kept:
                part = _pay(Write(device=device), session, paid.payer, paid.payee, kept)
                _noted(part, in_place_of=paid.entry_id)
    if voids:
        return _noted(voids[0], takes_back=command.target)
    return _set_aside(command, Kind.MERGED_TAP, session, device, takes_back=command.target)


def _pay(write: Write, session: Session, payer: Player, payee: Player, amount: int) -> Change:
    # The device paid a line of this plan. Unless it is stored, the other lines could change.
    payments.current_plan(session.settling_tab)
    return payments.pay(
        write=write,
        tab_id=session.tab_id,
        payer=payer,
        payee=payee,
        handover=payments.Handover(amount),
        allow_excess=True,
    )


def _noted(change: Change, **details: object) -> Change:
    change.details |= details
    change.save(update_fields=["details"])
    return change


def _set_aside(
    command: Command, kind: Change.Kind, session: Session | None, device: str, **details: object
) -> Change:
    change = set_aside.change_for(command, kind, session, device, **details)
    change.save()
    return change


def _payments(which: Q) -> list[Movement]:
    standing = Movement.objects.filter(which, entry__kind=Entry.Kind.PAYMENT, entry__voided_at=None)
    return list(standing.select_related("entry__tab", "payer", "payee").order_by("pk"))


def _ever_carried(session: Session) -> dict[int, int]:
    """By the id of each tab that its debts have gone to, that of the first carry-over there."""
    own = Entry.objects.filter(tab=session.tab_id, onto__isnull=False)
    onward = Entry.objects.filter(tab__in=own.values("onto"), onto__isnull=False)
    return dict((own | onward).order_by("-pk").values_list("onto", "pk"))


def _free_payments(command: Pay, session: Session, payer: Player) -> list[_Match]:
    """Its debts may have been paid wherever they have been carried, even if that was undone."""
    carried = _ever_carried(session)
    place = Q(entry__tab=session.tab_id)
    for onto_id, first_id in carried.items():
        place |= Q(entry__tab=onto_id, entry__gt=first_id)
    if not (found := _payments(place & Q(payer=payer.pk))):
        return []
    marks = Marks(session.tab_id, list(carried))
    free = marks.free_for(command, {one.entry_id: one.amount for one in found})
    return [_Match(one, free[one.entry_id]) for one in found if one.entry_id in free]


def _matches(command: Pay, session: Session, payer: Player, payee: Player) -> list[_Match]:
    """The likeliest first."""
    if not (free := _free_payments(command, session, payer)):
        return []
    last_seen = command.table.last_entry
    # Cash for chips is a fact of its round, and is compared there.
    chips = [one for one in free if one.movement.entry.purpose]
    to_payee = [one for one in free if one.movement.payee == payee and one not in chips]
    found = [one for one in to_payee if one.movement.entry_id > last_seen]
    for one in found:
        is_exact = one.free == one.movement.amount == command.amount
        if is_exact and one.movement.entry.tab_id == session.tab_id:
            return [_Match(one.movement, one.free, is_plain=True)]
    owed = max(_still_owed(session, payer), 0)

    def overpays() -> bool:
        return command.amount - sum(one.free for one in found) > owed

    # A restore gives out ids again, so a low one does not prove that the device saw it. A device
    # marks only what is owed, so one that overpays has missed some money or lost some rounds.
    if not _could_have_seen(command, session) or (overpays() and _kept_its_play(command, session)):
        found += [one for one in reversed(to_payee) if one.movement.entry_id <= last_seen]
    if overpays():
        # The same money may have gone to someone else, or have been handed over with a cash-out.
        unseen = (one for one in free if one.movement.entry_id > last_seen)
        found += [one for one in unseen if one not in to_payee]
    return sorted(found, key=lambda one: (one.movement.payee != payee, one.free != command.amount))


def _could_have_seen(command: Pay, session: Session) -> bool:
    """Whether the last entry that the device names is the ledger's entry of that id."""
    named = Entry.objects.filter(pk=command.table.last_entry, tab=session.tab_id)
    if made := command.table.last_entry_at:
        return any(entry.created_at.isoformat() == made for entry in named)
    return named.filter(created_at__lte=command.at).exists()


def _kept_its_play(command: Pay, session: Session) -> bool:
    own = Change.objects.filter(tab=session.tab_id, key__startswith=command.device_mark)
    changed = own.filter(kind__in=(Kind.DISCARDED, Kind.MERGED_TAP), details__has_key="command")
    return not changed.exists()


def _shares(amount: int, matches: Sequence[_Match]) -> Shares:
    shares = {}
    for match in matches:
        if share := min(match.free, amount):
            shares[match.movement.entry_id] = share
            amount -= share
    return shares


def _still_owed(session: Session, payer: Player) -> int:
    balances = Balance.objects.filter(
        tab__in=[session.tab_id, *_ever_carried(session)], player=payer.pk
    )
    return -int(balances.aggregate(balance=Sum("amount", default=0))["balance"])


def _question(command: Pay, matches: Sequence[_Match], lacking: int) -> Question:
    def amount(units: int) -> dict[str, str]:
        return {"amount": money(units, command.table.currency)}

    def in_words(match: _Match) -> str:
        parts = [describe_movement(match.movement)]
        if not match.movement.entry.tab.is_session:
            parts.append(tab_title(match.movement.entry.tab))
        if match.free < match.movement.amount:
            parts.append(gettext("%(amount)s of it is not matched yet") % amount(match.free))
        return " · ".join(parts)

    rest = gettext("If it is the same, only the other %(amount)s is recorded.")
    return Question(
        "payment",
        gettext("Is this the same payment?"),
        ledger=list(map(in_words, matches)),
        mine=[command.in_words()],
        note=rest % amount(lacking) if lacking else "",
        options={"ledger": gettext("The same payment"), "both": gettext("Another payment")},
        for_all={"ledger": "ledger", "both": "both"},
        subject=command.key,
    )
