"""Two players who are one person."""

from dataclasses import replace

from django.db.models import Q

from scoring.base.messages import _
from scoring.base.points import total
from scoring.base.refusals import Refusal
from scoring.core.locks import lock_every_tab
from scoring.core.players import lock_player
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write, idempotent, log_change
from scoring.formatting.dates import day
from scoring.formatting.entry_words import session_title
from scoring.models import (
    Change,
    Claim,
    Enquiry,
    Entry,
    ImportedPart,
    Ledger,
    Movement,
    Plan,
    PlanLine,
    Player,
    Presence,
    Session,
    Tab,
)
from scoring.models.records import RoundRecord, SessionPart
from scoring.money.selectors.tabs import entry_balances
from scoring.money.services.balances import session_balances, store_balances
from scoring.money.services.gathered import carry_to_gathering
from scoring.money.services.qrs import erase
from scoring.play.services.storage import rescore


@idempotent
def merge(*, write: Write, spare_id: int, kept_id: int) -> Change:
    """Give everything of the spare player's to the kept one.

    The change log keeps the spare's id. Undo follows `merged_into` when it brings that back.
    """
    if spare_id == kept_id:
        raise Refusal(_("Choose two different players."))
    # Any other write could bring the spare player to a table or a tab that this has passed.
    lock_every_tab()
    spare, kept = lock_player(spare_id), lock_player(kept_id)
    _hand_over_money(spare, kept)
    for session in Session.objects.filter(tab__balances__player=spare).select_related("tab"):
        _hand_over_play(session, spare, kept)
    for tab in Tab.objects.filter(session=None, balances__player=spare):
        store_balances(tab, {kept.pk: 0} | entry_balances(tab))
    Tab.objects.filter(host=spare).update(host=kept)
    Presence.objects.filter(player=spare, tab__presences__player=kept).delete()
    Presence.objects.filter(player=spare).update(player=kept)
    Enquiry.objects.filter(player=spare).update(player=kept)
    spare.balances.all().delete()

    has_qr = kept.payment_qrs.values("currency")
    erase(spare.payment_qrs.filter(currency__in=has_qr))
    spare.payment_qrs.update(player=kept)
    kept.archived &= spare.archived
    kept.save()
    spare.merged_into, spare.archived = kept, True
    spare.save()
    return log_change(write, Change.Kind.MERGE, details={"was": spare.name, "now": kept.name})


def _hand_over_money(spare: Player, kept: Player) -> None:
    between = Q(payer__in=(spare, kept), payee__in=(spare, kept))
    # What a table passes to its gathering is worked out, and no entry that anyone made.
    Movement.objects.filter(between, entry__purpose=Entry.Purpose.GATHERED).delete()
    # Nor is what settled an imported night.
    settled = ImportedPart.objects.exclude(session=None).exclude(entry=None).values("entry")
    Movement.objects.filter(between, entry__in=settled).delete()
    if Movement.objects.filter(between, entry__voided_at=None).exists():
        raise Refusal(
            _(
                "%(one)s and %(other)s share a money entry, so they stay apart until it is voided.",
                one=spare,
                other=kept,
            )
        )
    plans = [
        Plan.objects.filter(Q(lines__payer=one) | Q(lines__payee=one)) for one in (spare, kept)
    ]
    Plan.objects.filter(pk__in=plans[0]).filter(pk__in=plans[1]).update(retired=True)
    Claim.objects.filter(between, state=Claim.State.OPEN).update(state=Claim.State.WITHDRAWN)
    # Nobody can pay themselves, so what was between the two stays under both names.
    for model in (Movement, PlanLine, Claim):
        model.objects.exclude(between).filter(payer=spare).update(payer=kept)
        model.objects.exclude(between).filter(payee=spare).update(payee=kept)


def _with_one_column(record: RoundRecord, spare_id: int, kept_id: int) -> RoundRecord:
    """A sheet can spell one player two ways in a night, which a table cannot seat."""
    scores = dict(zip(record.seats, record.entered, strict=False))
    # Fractions, once added up, could round to other money than was settled.
    is_whole = not record.terms.stake or all(isinstance(one, int) for one in record.entered)
    if not (is_whole and {spare_id, kept_id} < scores.keys()):
        return record
    scores[kept_id] = total([scores[kept_id], scores.pop(spare_id)])
    return replace(record, seats=tuple(scores), entered=tuple(scores.values()))


def _hand_over_play(session: Session, spare: Player, kept: Player) -> None:
    rounds = read_rounds(session)
    both = {spare.pk, kept.pk}
    if session.imported_parts.exists():
        rounds = [_with_one_column(record, spare.pk, kept.pk) for record in rounds]
    # Two who were alone at a table sat in its first round, even if ending it dropped that round.
    if both == set(session.roster) or any(both <= set(record.player_ids) for record in rounds):
        raise Refusal(
            _(
                "%(one)s and %(other)s sat in the same round (%(night)s, %(day)s), "
                "so they stay apart.",
                night=session_title(session.pk, session.name),
                day=day(session.started_at, Ledger.load().zone),
                one=spare,
                other=kept,
            )
        )
    settings = {name: getattr(session, name) for name in ("roster", "next_seats", "next_dealer_id")}
    merged = SessionPart(settings, 1, tuple(rounds)).with_players({spare.pk: kept.pk})
    for name, value in merged.settings.items():
        setattr(session, name, value)
    tally = rescore(session, merged.rounds)
    owed = {kept.pk: 0} | session_balances(session, tally)
    if session.gathering_id:
        # An odd unit of money goes by the order of arrival, which the merge may have changed.
        carry_to_gathering(session, owed)
        owed = dict.fromkeys(owed, 0)
    store_balances(session.tab, owed)
    session.version += 1
    session.save()
