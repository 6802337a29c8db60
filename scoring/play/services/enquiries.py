"""Asking about a round, and answering."""

from scoring.base.messages import _
from scoring.base.points import hundredths
from scoring.base.refusals import Refusal
from scoring.core.players import check_not_merged
from scoring.core.writes import Stale, Write, idempotent, last_of, log_change
from scoring.models import Change, Enquiry, Player, Score
from scoring.money.services.balances import raise_version
from scoring.play.selectors.enquiries import outcome_of, recent_enquiries

from .edits import lock_session

MOST_WAITING = 5


@idempotent
def ask(*, write: Write, session_id: int, round_key: int, player: Player, note: str) -> Change:
    session = lock_session(session_id)
    check_not_merged([player])
    round = session.rounds.filter(pk=round_key).first()
    if round is None or round.number == session.open_round_number:
        raise Refusal(_("That round is still being played, or has been taken back."))
    waiting = [one for one in recent_enquiries(player) if one.is_waiting]
    if any(one.round == round for one in waiting):
        raise Refusal(_("You have asked about this round already."))
    if len(waiting) >= MOST_WAITING:
        raise Refusal(_("Five of your questions are waiting. Ask more once they are answered."))
    outcome = outcome_of(round, player.pk, list(Score.objects.filter(round=round)))
    enquiry = Enquiry.objects.create(
        player=player,
        session=session,
        round_key=round.pk,
        note=note,
        created_at=write.at,
        number=round.number,
        digest=outcome.digest,
        hundredths=hundredths(outcome.points),
        money=outcome.money,
        currency=session.currency,
    )
    return _log(write, enquiry, "asked", note)


@idempotent
def answer(*, write: Write, enquiry_id: int, note: str) -> Change:
    enquiry = Enquiry.objects.select_related("player").get(pk=enquiry_id)
    enquiry.session = lock_session(enquiry.session_id)
    if not Enquiry.objects.filter(pk=enquiry_id, answer="").update(answer=note):
        raise Stale(last_of(Change.Kind.ENQUIRY))
    return _log(write, enquiry, "answered", note)


def _log(write: Write, enquiry: Enquiry, what: str, note: str) -> Change:
    tab = enquiry.session.tab
    raise_version(tab)
    details = {"what": what, "player": enquiry.player.name, "round": enquiry.number, "note": note}
    # With its tab, the log does not take it for a change to the play.
    return log_change(write, Change.Kind.ENQUIRY, tab=tab, details=details)
