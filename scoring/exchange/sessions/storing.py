"""A session file that has been checked, as rows."""

from copy import copy
from zoneinfo import ZoneInfo

from django.utils import timezone

from scoring.base.settlement import Transfer
from scoring.core.players import players_named
from scoring.core.writes import Write, log_change
from scoring.models import Change, Entry, Gathering, Player, Session
from scoring.money.services.entries import record_entry
from scoring.money.services.gathered import lock_gathering_tab
from scoring.play.services.gatherings import join, new_gathering
from scoring.play.services.sessions import create_session

from .file import FileEntry, SessionFile
from .sameness import derived_uid, in_utc


def store_session(file: SessionFile, zone: ZoneInfo, device: str) -> None:
    names = (*file.players, *file.other_players)
    players = dict(zip(names, players_named(names), strict=True))
    ids = {place: players[name].pk for place, name in file.names.items()}
    started = in_utc(file.started, zone) or timezone.now()
    ended = None if file.is_open else in_utc(file.ended, zone) or started
    session = create_session(
        [players[name] for name in file.players],
        [record.with_players(ids) for record in file.rounds],
        opening_terms=file.opening_terms,
        next_terms=file.next_terms,
        currency=file.currency,
        uid=file.uid or derived_uid(file),
        name=file.name,
        started_at=started,
        ended_at=ended,
        voided=file.voided,
        next_seats=[players[name].pk for name in file.next_seats],
        next_dealer_id=players[file.next_dealer].pk if file.next_dealer else None,
    )
    for entry in file.entries:
        _store_entry(session, entry, players, zone)
    log_change(Write(device=device), Change.Kind.IMPORT, session=session)
    if file.gathering:
        join(Write(device=device), session, _gathering(*file.gathering))


def _gathering(uid: str, name: str) -> Gathering:
    known = Gathering.objects.filter(uid=uid).first()
    return lock_gathering_tab(known.pk).gathering if known else new_gathering(uid=uid, name=name)


def _store_entry(
    session: Session, entry: FileEntry, players: dict[str, Player], zone: ZoneInfo
) -> None:
    tab = session.tab
    if entry.currency != tab.currency:
        # A voided entry, which moves no balance, keeps the currency that the tab had then.
        tab = copy(tab)
        tab.currency = entry.currency
    record_entry(
        tab,
        Entry.Kind(entry.kind),
        [Transfer(players[one.payer], players[one.payee], one.amount) for one in entry.movements],
        method=entry.method,
        note=entry.note,
        dollar_cents=entry.dollar_cents,
        rate=entry.rate,
        purpose=entry.purpose,
        total=entry.total,
        created_at=in_utc(entry.at, zone) or session.ended_at or session.started_at,
        voided_at=in_utc(entry.voided_at, zone),
    )
