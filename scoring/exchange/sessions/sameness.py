"""Whether two session files say the same thing, however they were spelt."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any
from zoneinfo import ZoneInfo

from scoring.base.names import name_key
from scoring.base.settlement import Transfer
from scoring.games.registry import DEFAULT_TERMS, USUAL_KIND, game_of

from .file import FileEntry, SessionFile


def derived_uid(session: SessionFile) -> str:
    """The id of a file that has none. Ledgers store it, so it must never change for a given file.

    A start without an offset goes in as written, as the ledger's time zone may change.
    """
    started = session.started
    if started and started.tzinfo:
        started = started.astimezone(UTC)
    return "file-" + _digest([started and started.isoformat(), _facts(session)])


def fingerprint(session: SessionFile) -> str:
    """The same for files that differ only in their id and their times."""
    return _digest(_facts(session))


def differing_keys(file: SessionFile, stored: SessionFile, zone: ZoneInfo) -> list[str]:
    """The file's keys that say something else. A time that it leaves out is no difference."""
    ours, theirs = _facts(file), _facts(stored)
    keys = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
    times = [("started", file.started, stored.started), ("ended", file.ended, stored.ended)]
    for one, other in zip(file.entries, stored.entries, strict=False):
        times += [("entries", one.at, other.at), ("entries", one.voided_at, other.voided_at)]
    keys += [
        key for key, given, kept in times if given and in_utc(given, zone) != in_utc(kept, zone)
    ]
    return list(dict.fromkeys(keys))


def under_names_of(
    file: SessionFile, stored: SessionFile, former: Mapping[str, Collection[str]]
) -> SessionFile:
    """`stored`, with each player under the file's name for them if they once had that name.

    `former` has, by a name's key, the present keys of those who had it.
    """
    pairs = zip(
        (*stored.players, *stored.other_players), (*file.players, *file.other_players), strict=False
    )
    then = {now: was for now, was in pairs if name_key(now) in former.get(name_key(was), ())}

    def named(name: str) -> str:
        return then.get(name, name)

    def renamed(entry: FileEntry) -> FileEntry:
        movements = (
            Transfer(named(one.payer), named(one.payee), one.amount) for one in entry.movements
        )
        return replace(entry, movements=tuple(movements))

    return replace(
        stored,
        players=tuple(map(named, stored.players)),
        next_seats=tuple(map(named, stored.next_seats)),
        next_dealer=named(stored.next_dealer),
        entries=tuple(map(renamed, stored.entries)),
    )


def in_utc(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    """A time without an offset is in `zone`."""
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC) if moment else None


def _facts(session: SessionFile) -> dict[str, Any]:
    """Whatever has its default is left out, so that a key added later changes no digest."""
    keys = {name: name_key(name) for name in ("", *session.players, *session.other_players)}
    opening = session.opening_terms
    facts = {
        "name": session.name,
        "voided": session.voided,
        "players": [keys[name] for name in session.players],
        "game": opening.name or (opening.game != DEFAULT_TERMS.game and opening.game),
        "kind": game_of(opening).kind != USUAL_KIND and game_of(opening).kind,
        "rules": opening.rules,
        "stake": session.currency and [session.currency, opening.stake],
        "rounds": _rounds(session),
        "next_round": session.next_seats
        and [keys[name] for name in (*session.next_seats, session.next_dealer)],
        "next_terms": session.next_terms and session.next_terms.digest,
        "entries": [_entry(entry, keys) for entry in session.entries],
    }
    return {key: value for key, value in facts.items() if value}


def _rounds(session: SessionFile) -> list[Any]:
    keys = {pk: name_key(name) for pk, name in session.names.items()}
    return [
        [
            *game_of(record.terms).fingerprint(record, keys, session.currency),
            record.voided,
            session.is_open and number == len(session.rounds),
            *([record.terms.digest] if record.terms != session.opening_terms else []),
        ]
        for number, record in enumerate(session.rounds, 1)
    ]


def _entry(entry: FileEntry, keys: dict[str, str]) -> list[Any]:
    movements = [[keys[one.payer], keys[one.payee], one.amount] for one in entry.movements]
    handover = [entry.method, entry.dollar_cents, entry.rate]
    return [entry.kind, entry.currency, movements, entry.note, handover, bool(entry.voided_at)]


def _digest(facts: object) -> str:
    return sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]
