"""Stored sessions as session files."""

import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Prefetch, Q

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer
from scoring.core.consistent_read import consistent_read
from scoring.core.progress import Progress, each_session, silent
from scoring.core.rounds import read_rounds
from scoring.exchange.files import replacing
from scoring.models import Entry, ImportedPart, Ledger, Movement, Player, Session
from scoring.models.players import Players
from scoring.money.selectors.tabs import onward_tabs
from scoring.parsing.json_fields import shown
from scoring.play.services.edits import lock_session

from .file import FileEntry, SessionFile
from .writer import write_session

# What Windows, macOS or Linux does not take in a file's name.
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')
# File systems allow 255 bytes, and a name of 60 letters can take 240.
_NAME_BYTES = 180


def find_session(given: str) -> Session:
    """By the `id` of its session file, or else by the number in its page's address."""
    sessions = Session.objects.select_related("tab")
    found = sessions.filter(uid=given).first() if given.isprintable() else None
    if found is None and re.fullmatch(r"[0-9]{1,18}", given):
        found = sessions.filter(pk=int(given)).first()
    if found is None:
        raise Refusal(_("There is no session “%(id)s”.", id=shown(given)))
    return found


@transaction.atomic
def export_one(session_id: int) -> tuple[str, bytes]:
    """The file's name, and what it holds. The lock keeps a write from landing halfway through."""
    session, zone = lock_session(session_id), Ledger.load().zone
    return file_name(session, zone), write_session(as_file(session, zone))


def sessions_to_export(progress: Progress) -> Iterator[Session]:
    """Not those of an import that was taken back, unless money is still owed for them."""
    taken_back = ImportedPart.objects.filter(sheet_import__taken_back_at__isnull=False)
    has_money = Entry.objects.filter(voided_at=None).exclude(kind=Entry.Kind.CARRY)
    is_gone = Q(voided=True, pk__in=taken_back.exclude(session=None).values("session"))
    return each_session("Exporting", progress, ~is_gone | Q(tab__in=has_money.values("tab")))


def write_folder(folder: Path, sessions: Iterable[Session]) -> tuple[int, int]:
    """Gives how many were written, and how many of those were carried to a running tab."""
    zone = Ledger.load().zone
    written = carried = 0
    for session in sessions:
        facts = as_file(session, zone)
        # In UTF-8 even where the system's file names are set to ASCII.
        name = os.fsdecode(file_name(session, zone).encode())
        with replacing(folder / name) as file:
            file.write(write_session(facts))
        written += 1
        carried += facts.carried
    return written, carried


def write_zip(file: IO[bytes]) -> None:
    with consistent_read(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        zone = Ledger.load().zone
        for session in sessions_to_export(silent):
            archive.writestr(file_name(session, zone), write_session(as_file(session, zone)))


def file_name(session: Session, zone: ZoneInfo) -> str:
    """Such as "2026-03-14-session-12-New Year.json"."""
    name = _NOT_IN_FILE_NAMES.sub("_", session.name).encode()[:_NAME_BYTES].decode(errors="ignore")
    day = session.started_at.astimezone(zone).date()
    return f"{day}-session-{session.pk}{'-' * bool(name)}{name}.json"


def as_file(session: Session, zone: ZoneInfo) -> SessionFile:
    players = Player.objects.in_bulk(session.roster)
    places = {pk: place for place, pk in enumerate(session.roster, 1)}
    is_open = session.ended_at is None
    # What was voided between two players who are now one cannot be written by name.
    movements = Movement.objects.filter(payer__merged_into=None, payee__merged_into=None)
    movements = movements.select_related("payer", "payee").order_by("pk")
    entries = session.tab.entries.order_by("pk").prefetch_related(Prefetch("movements", movements))
    # Seats that were chosen just before the end are for a round that never came.
    waiting = session.next_seats if is_open else []
    rounds = read_rounds(session)
    next_terms = session.next_terms.record if is_open and session.next_terms else None
    return SessionFile(
        uid=session.uid,
        name=session.name,
        started=_local(session.started_at, zone),
        ended=_local(session.ended_at, zone),
        voided=session.voided,
        players=_names(session.roster, players),
        opening_terms=session.opening_terms.record,
        currency=session.currency,
        rounds=tuple(record.with_players(places) for record in rounds),
        is_open=is_open,
        next_terms=next_terms if next_terms and next_terms != rounds[-1].terms else None,
        next_seats=_names(waiting, players),
        next_dealer=players[dealer].name if waiting and (dealer := session.next_dealer_id) else "",
        entries=tuple(
            _entry(entry, zone)
            for entry in entries
            if entry.kind != Entry.Kind.CARRY and entry.movements.all()
        ),
        carried=any(tab.is_running for tab in onward_tabs(session.tab)),
        gathering=(session.gathering.uid, session.gathering.name) if session.gathering else None,
    )


def _entry(entry: Entry, zone: ZoneInfo) -> FileEntry:
    return FileEntry(
        kind=entry.kind,
        currency=entry.currency,
        movements=tuple(
            Transfer(one.payer.name, one.payee.name, one.amount) for one in entry.movements.all()
        ),
        at=_local(entry.created_at, zone),
        voided_at=_local(entry.voided_at, zone),
        method=entry.method,
        note=entry.note,
        dollar_cents=entry.dollar_cents,
        rate=entry.rate,
        purpose=entry.purpose,
        total=entry.total,
    )


def _names(player_ids: Iterable[int], players: Players) -> tuple[str, ...]:
    return tuple(players[player_id].name for player_id in player_ids)


def _local(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    return moment.astimezone(zone) if moment else None
