"""`--circle SLUG`, which turns a command on the host's ledger into one on that circle's."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connections

from bitledger.circles import directory
from bitledger.circles.entering import entered
from bitledger.database import copies, failures, upgrades
from bitledger.environment import DIRECTORY
from bitledger.models import Circle

_TAKEN_BY = ("pair", "import", "export", "backup", "restore", "verify")
_FOR_EVERY_CIRCLE = ("serve", "demo", "circles")


def add_to(parser: ArgumentParser, command: str) -> None:
    if command in _TAKEN_BY:
        parser.add_argument("--circle", metavar="SLUG", help="in this circle, not the host's own")


@contextmanager
def prepared(command: str, slug: str | None) -> Iterator[None]:
    """Inside, the ledger that the command is for is open and up to date."""
    if slug is None:
        _prepare_all() if command in _FOR_EVERY_CIRCLE else upgrades.prepare()
        yield
        return
    _prepare_directory()
    circle = find_circle(slug)
    if circle.deleted_at:
        raise CommandError(
            f"Circle {circle.slug} is deleted. To bring it back: "
            f"bitledger circles restore {circle.slug}"
        )
    with entered(circle.slug):
        try:
            upgrades.prepare()
            yield
        except DatabaseError as error:
            raise CommandError(upgrades.explain(error)) from error


def find_circle(slug: str) -> Circle:
    typed = slug.strip().lower()
    circle = typed.isalnum() and Circle.objects.filter(slug=typed, is_ready=True).first()
    if not circle:
        raise CommandError(f"There is no circle {slug!r}. See: bitledger circles list")
    return circle


def _prepare_all() -> None:
    """The host's ledger is one circle among the others, and its damage does not shut them."""
    try:
        upgrades.prepare()
    except DatabaseError as error:
        _prepare_directory()
        if not Circle.objects.open().exists():
            raise
        print(f"The host's own circle cannot be used. {failures.cause_of(error)}", file=sys.stderr)
    else:
        _prepare_directory()


def _prepare_directory() -> None:
    try:
        directory.prepare()
    except DatabaseError as error:
        if not (copies.database_file() and failures.cause_of(error) == failures.DAMAGED):
            raise
        raise CommandError(
            "The list of circles is damaged, but no ledger is. Move this file away, then see "
            f"`bitledger circles list`: {connections[DIRECTORY].settings_dict['NAME']}"
        ) from error
