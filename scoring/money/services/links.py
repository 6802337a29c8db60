"""Read-only links to a running tab, a gathering, or one player's debts."""

import secrets

from scoring.core.ledger import lock_ledger
from scoring.core.writes import Write, idempotent, log_change
from scoring.formatting.entry_words import tab_title
from scoring.models import Change, MoneyLink, Player, Tab
from scoring.money.selectors.links import links_to


@idempotent
def make_link(*, write: Write, subject: Tab | Player) -> Change:
    lock_ledger()
    if not links_to(subject).exists():
        link = MoneyLink(tab=subject) if isinstance(subject, Tab) else MoneyLink(player=subject)
        link.token = secrets.token_urlsafe(24)
        link.save()
    return _log(write, subject, on=True)


@idempotent
def revoke_link(*, write: Write, subject: Tab | Player) -> Change:
    links_to(subject).delete()
    return _log(write, subject, on=False)


def _log(write: Write, subject: Tab | Player, *, on: bool) -> Change:
    if isinstance(subject, Player):
        name = subject.name
    else:
        name = subject.currency if subject.is_running else tab_title(subject)
    return log_change(write, Change.Kind.MONEY_LINK, details={"subject": name, "on": on})
