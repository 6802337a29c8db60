"""What makes a write happen exactly once, and only on the state that its screen showed."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, cast

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from scoring.models import Change
from scoring.queries import sql
from scoring.rules import Refusal
from scoring.rules.words import _

Arguments = ParamSpec("Arguments")


def new_key() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Tap:
    """One request to write."""

    key: str = field(default_factory=new_key)
    device: str = ""
    #: The version that the screen showed, or None from a caller with no screen. Where there is no
    #: counter, the service names the figure that stands in, such as what is due on a plan's line.
    version: int | None = None


class Stale(Refusal):
    """The screen was out of date. `overtaken_by` is what happened meanwhile, if known."""

    def __init__(self, overtaken_by: Change | None) -> None:
        super().__init__(_("Something changed before this arrived."))
        self.overtaken_by = overtaken_by


def once(service: Callable[Arguments, Change]) -> Callable[Arguments, Change]:
    """Run a service in a transaction. A `tap` whose key has landed gets its first result."""

    @wraps(service)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Change:
        try:
            with transaction.atomic():
                return service(*args, **kwargs)
        # A repeat is either refused, as the state has moved on, or meets the key's unique
        # constraint. Looking only then spares the first attempt a query, and cannot race.
        except (Refusal, IntegrityError):
            if first := landed(cast(Tap, kwargs["tap"])):
                return first
            raise

    return run


def landed(tap: Tap) -> Change | None:
    return Change.objects.filter(key=tap.key).first()


def check_version(tap: Tap, version: int, changes: Callable[[], QuerySet[Change]]) -> None:
    if tap.version not in (None, version):
        raise Stale(changes().order_by("pk").last())


def last_of(kind: Change.Kind) -> Change | None:
    return Change.objects.filter(kind=kind).order_by("pk").last()


def log(tap: Tap, kind: Change.Kind, **fields: Any) -> Change:
    return sql.insert_all([Change(key=tap.key, device=tap.device, kind=kind, **fields)])[0]
