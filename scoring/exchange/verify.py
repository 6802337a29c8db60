"""Replaying the facts, comparing the stored figures with them, and rebuilding those that differ."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from django.db import transaction
from django.db.models import Q

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.core.consistent_read import consistent_read
from scoring.core.progress import Progress, each_session, silent
from scoring.models import Session, Tab
from scoring.money.selectors.tabs import entry_balances
from scoring.money.services.balances import session_balances, store_balances
from scoring.money.services.entries import lock_tab
from scoring.play.services.edits import lock_session
from scoring.play.services.storage import rescore

from .replay import Replay, balance_differences, replay, session_differences


@dataclass(frozen=True)
class Finding:
    """What is wrong with one session, gathering or running tab."""

    tab_id: int
    session_id: int | None
    subject: Message
    differences: list[Message]
    #: False when the facts themselves are impossible, so that nothing can be rebuilt from them.
    is_repairable: bool = True

    @property
    def sentences(self) -> list[Message]:
        return [
            _("%(where)s: %(cause)s", where=self.subject, cause=cause) for cause in self.differences
        ]


@dataclass
class Report:
    sessions: int = 0
    running_tabs: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def repairable(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_repairable]

    @property
    def beyond_repair(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_repairable]


def verify(progress: Progress = silent) -> Report:
    with consistent_read():
        return _survey("Verifying", session_differences, progress)


def rebuild_all(progress: Progress = silent) -> Report:
    """Store every derived figure, for a caller that has the ledger to itself.

    The report names the balances that were not as the facts give them.
    """

    def rebuild(session: Session, replayed: Replay) -> list[Message]:
        differences = list(balance_differences(session.tab, replayed.balances))
        _rebuild(session)
        return differences

    report = _survey("Adding up", rebuild, progress)
    for tab in _collecting_tabs():
        store_balances(tab, entry_balances(tab))
    return report


def repair(report: Report, progress: Progress = silent) -> None:
    """Each is replayed again under its own lock, since play may have gone on meanwhile."""
    findings = report.repairable
    for done, finding in enumerate(findings):
        progress("Repairing", done, len(findings))
        with transaction.atomic():
            if finding.session_id is None:
                tab = lock_tab(finding.tab_id)
                store_balances(tab, entry_balances(tab))
            else:
                session = lock_session(finding.session_id)
                session.version += 1  # So that open screens show the mended figures.
                _rebuild(session)


def _rebuild(session: Session) -> None:
    store_balances(session.tab, session_balances(session, rescore(session)))
    session.save(update_fields=["last_round", "rounds_played", "version"])


def _survey(
    doing: str, compare: Callable[[Session, Replay], Iterable[Message]], progress: Progress
) -> Report:
    report = Report()
    for session in each_session(doing, progress):
        report.sessions += 1
        about = partial(
            Finding, session.tab_id, session.pk, _("Session %(number)s", number=session.pk)
        )
        try:
            replayed = replay(session)
        except Refusal as refusal:
            report.findings.append(about([refusal.message], is_repairable=False))
            continue
        if differences := list(compare(session, replayed)):
            report.findings.append(about(differences))
    for tab in _collecting_tabs():
        report.running_tabs += tab.is_running
        if differences := list(balance_differences(tab, entry_balances(tab))):
            subject = _("Running tab in %(currency)s", currency=tab.currency)
            if tab.is_gathering:
                subject = _("Gathering %(number)s", number=tab.gathering.pk)
            report.findings.append(Finding(tab.pk, None, subject, differences))
    return report


def _collecting_tabs() -> Iterable[Tab]:
    """The running tabs and the gatherings', which hold nothing but entries."""
    tabs = Tab.objects.filter(Q(is_running=True) | Q(gathering__isnull=False))
    return tabs.order_by("currency", "pk")
