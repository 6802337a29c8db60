"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterator

from django.db.models import Q

from scoring.models import Session

#: Takes what is being done, the steps done, and the steps in all.
Progress = Callable[[str, int, int], None]


def silent(doing: str, done: int, total: int) -> None:
    pass


def each_session(doing: str, progress: Progress, which: Q | None = None) -> Iterator[Session]:
    """Every session with its tab, in the order of storing, a few in memory at a time."""
    sessions = Session.objects.filter(which or Q()).select_related("tab").order_by("pk")
    total = sessions.count()
    for done, session in enumerate(sessions.iterator(chunk_size=200)):
        progress(doing, done, total)
        yield session
