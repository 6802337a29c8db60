"""A session as a device holds it: its latest rounds as facts, and all before them as totals.

So its size does not grow with the session. `static/scoring/table/types.d.ts` gives its shape.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet
from django.urls import reverse

from scoring.core.rounds import read_round, read_rounds
from scoring.formatting.change_log import describe
from scoring.formatting.entry_words import describe_claim
from scoring.formatting.looks import own_colour
from scoring.games.registry import GAMES
from scoring.models import Change, Session
from scoring.models.records import TERMS_SETTINGS, RoundRecord, SessionPart
from scoring.models.totals import Tally
from scoring.money.selectors.claims import open_claims
from scoring.money.selectors.state import carried_tabs
from scoring.money.selectors.tabs import entry_balances, last_stored_plan
from scoring.parsing.json_fields import without_empty
from scoring.play.services.edits import Edit, lock_session
from scoring.web.etags import session_etag

from .other_tables import OtherTables
from .taps import OTHER, edit_of, players_in, tap_of

Json = dict[str, Any]
#: By id, what the page knows each player by: their uid, or else their name.
Handles = Mapping[int, str]

ROUNDS_HELD = 16
STEPS_HELD = 30
_CHART_SAMPLES = 10
_ATTEMPTS = 3
_DEVICE_SETTINGS = {"roster", "next_seats", "next_dealer_id", "ended_at", *TERMS_SETTINGS}


@dataclass(frozen=True)
class _Step:
    change: Change
    edit: Edit | None
    previous_key: str | None
    #: The last that was read of a stack that goes on beneath it.
    is_cut_off: bool


def play_changes(session: Session) -> QuerySet[Change]:
    return Change.objects.filter(session=session, tab=None)


def head_of(session: Session) -> str | None:
    """The key of the last change to its play, which the next command has to follow."""
    return play_changes(session).order_by("pk").values_list("key", flat=True).last()


def snapshot_of(session_id: int, *, by_uid: bool = False, for_watcher: bool = False) -> Json:
    """All of one moment. It holds up no writer, unless writes keep landing while it is read."""
    etag = session_etag(session_id)
    for _attempt in range(_ATTEMPTS):
        snapshot = _read(session_id, by_uid, for_watcher)
        etag, before = session_etag(session_id), etag
        if etag == before:
            return snapshot | {"etag": etag}
    with transaction.atomic():
        lock_session(session_id)
        return _read(session_id, by_uid, for_watcher) | {"etag": session_etag(session_id)}


def _read(session_id: int, by_uid: bool, for_watcher: bool) -> Json:
    session = Session.objects.select_related("tab", "opening_terms", "next_terms").get(
        pk=session_id
    )
    first = max(session.last_round - ROUNDS_HELD + 1, 1)
    records = read_rounds(session, first - 1)
    earlier, rounds = (
        (_earlier(session, records[0], first), records[1:]) if first > 1 else ([], records)
    )
    undo = _undo_steps(session, 1 if for_watcher else STEPS_HELD)
    redo = [] if for_watcher else _redo_steps(session)
    besides = {} if for_watcher else _besides(session)
    others = None if for_watcher else OtherTables(session)
    named = [*session.roster, *besides, *(others.player_ids if others else ())]
    named += filter(None, [session.tab.host_id])
    players = players_in((step.edit for step in undo + redo), named)
    handles = {pk: player.uid if by_uid else player.name for pk, player in players.items()}
    settings = {name: getattr(session, name) for name in _DEVICE_SETTINGS}
    settings |= {name: settings[name] and settings[name].record for name in TERMS_SETTINGS}
    shown = {
        **settings_for_device(settings, handles),
        "id": session.pk,
        "name": session.name,
        "currency": session.currency,
        "voided": session.voided,
        "colours": [(handles[pk], own_colour(players[pk]), pk) for pk in session.roster],
        "first": first,
        "brought": _tally(rounds[0].brought_forward if rounds else {}, handles),
        "history": _history(session, first, handles),
        "earlier": [round_for_device(record, handles) for record in earlier],
        "rounds": [round_for_device(record, handles) for record in rounds],
    }
    if for_watcher:
        return shown | {"undo": [_step_in_words(step, handles) for step in undo], "redo": []}
    return (
        shown
        | _for_scorekeeper(session, handles)
        | {
            "names": list({one.uid: one.name for one in players.values() if by_uid}.items()),
            "gathering": others and others.for_device(handles),
            "host": handles.get(session.tab.host_id or 0),
            "besides": [(handles[pk], amount) for pk, amount in besides.items()],
            "undo": list(_stack(undo, first, handles))[::-1],
            "redo": list(_stack(redo, first, handles))[::-1],
        }
    )


def _for_scorekeeper(session: Session, handles: Handles) -> Json:
    routes = {"sheet": "session", "settle": "settle", "watch": "share-watch"}
    routes |= {"hand": "enter-hand", "cost": "shared-cost"}
    urls = {name: reverse(route, args=[session.pk]) for name, route in routes.items()}
    urls["sheet"] += "?tab=rounds"
    if session.gathering_id:
        routes = {"gathering": "gathering", "settle": "settle-gathering", "watch": "gathering-link"}
        urls |= {name: reverse(routes[name], args=[session.gathering_id]) for name in routes}
    last_entry = session.tab.entries.order_by("pk").only("tab", "created_at").last()
    latest = play_changes(session).order_by("pk").values("key", "kind", "device", "at").last()
    return {
        "uid": session.uid,
        "started_at": session.started_at,
        "head": latest and latest["key"],
        "latest": latest,
        "ids": [(handles[player_id], player_id) for player_id in session.roster],
        "last_entry": last_entry.pk if last_entry else 0,
        "last_entry_at": last_entry.created_at.isoformat() if last_entry else "",
        "is_carried": bool(last_entry and carried_tabs([session.tab_id])),
        "plan": _plan(session, handles),
        "claims": [
            (handles[one.claim.payer_id], describe_claim(one.claim))
            for one in (open_claims(Q(tab=session.tab_id)) if session.currency else ())
            if one.claim.payer_id in handles
        ],
        "urls": urls,
    }


def _plan(session: Session, handles: Handles) -> list[Json]:
    """The device checks that it still clears the balances, which its own taps may have changed."""
    return [
        {
            "payer": handles[line.payer.pk],
            "payee": handles[line.payee.pk],
            "amount": line.due or line.paid,
            "is_paid": not line.due,
        }
        for line in last_stored_plan(session.tab).lines
        if line.payer.pk in handles and line.payee.pk in handles
    ]


def _besides(session: Session) -> dict[int, int]:
    """Each balance, less what play put in it, by player id."""
    return {pk: amount for pk, amount in sorted(entry_balances(session.tab).items()) if amount}


def _earlier(session: Session, just_before: RoundRecord, first: int) -> list[RoundRecord]:
    """The deal passes from a game's last round, however long ago that was."""
    found = []
    for key, game in GAMES.items():
        if game.has_dealer and (just_before.voided or just_before.terms.game != key):
            rounds = session.rounds.filter(number__lt=first, voided=False, terms__game=key)
            if number := rounds.aggregate(last=Max("number"))["last"]:
                found.append(read_round(session, number))
    return [*found, just_before]


def _history(session: Session, first: int, handles: Handles) -> list[Json]:
    numbers = {1 + step * (first - 1) // _CHART_SAMPLES for step in range(_CHART_SAMPLES)} - {first}
    sampled = session.rounds.filter(number__in=numbers).order_by("number")
    return [
        {"number": number - 1, "totals": _tally(brought, handles)["totals"]}
        for number, brought in sampled.values_list("number", "brought_forward")
    ]


def _tally(stored: Mapping[str, Any], handles: Handles) -> Json:
    tally = Tally.from_json(stored)
    game = GAMES.get(tally.last_game.partition(":")[0])
    return {
        "totals": [
            {
                "player": handles[player_id],
                "game": key,
                "points": total.points,
                "money": total.money,
                **without_empty(best=total.best, matches=total.statistics.get("matches")),
            }
            for (key, player_id), total in tally.totals.items()
        ],
        "game": tally.last_game,
        "memory": game.memory_for_device(tally.memory, handles) if game else {},
    }


def round_for_device(record: RoundRecord, handles: Handles) -> Json:
    def fact(fields: Json) -> Json:
        kept = {name: fields[name] for name in fields.keys() - {"player_id", "cards"}}
        return kept | {"player": handles[fields["player_id"]]}

    return {
        "terms": record.terms.to_json(),
        "seats": [handles[seat] for seat in record.seats],
        "dealer": record.dealer_id and handles[record.dealer_id],
        "wins": [fact(vars(win)) for win in record.wins],
        "incidents": [fact(vars(incident)) for incident in record.incidents],
        "entered": record.entered,
        "voided": record.voided,
        **without_empty(moves=[move.to_json(handles.get) for move in record.moves]),
    }


def settings_for_device(settings: Mapping[str, Any], handles: Handles) -> Json:
    written: Json = {}
    for name, value in settings.items():
        if name == "ended_at":
            written["ended"] = value is not None
        elif name == "next_dealer_id":
            written["next_dealer"] = value and handles[value]
        elif name in TERMS_SETTINGS:
            written[name] = value and value.to_json()
        else:
            written[name] = [handles[player_id] for player_id in value]
    return written


def _steps(changes: QuerySet[Change], most: int) -> dict[int, Change]:
    newest = changes.annotate(previous_key=F("previous__key")).order_by("-pk")[:most]
    return {change.pk: change for change in newest}


def _step(change: Change, *, is_cut_off: bool) -> _Step:
    previous_key = change.previous_key  # type: ignore[attr-defined]
    return _Step(change, edit_of(change), previous_key, is_cut_off)


def _undo_steps(session: Session, most: int) -> list[_Step]:
    """Top first."""
    if not (pk := session.undo_top_id):
        return []
    changes = play_changes(session).filter(pk__lte=pk)
    found = _steps(changes.exclude(kind__in=(Change.Kind.UNDO, Change.Kind.REDO)), most)
    steps = []
    while change := found.get(pk or 0):
        pk = change.previous_id
        steps.append(_step(change, is_cut_off=pk is not None and pk not in found))
    return steps


def _redo_steps(session: Session) -> list[_Step]:
    """Top first."""
    if not (pk := session.redo_top_id):
        return []
    undos = play_changes(session).filter(pk__lte=pk, kind=Change.Kind.UNDO).order_by("-pk")
    links = {own: rest for own, *rest in undos.values_list("pk", "target", "previous")[:STEPS_HELD]}
    targets: list[int] = []
    while pk in links:
        target, pk = links[pk]
        targets.append(cast(int, target))
    found = _steps(Change.objects.filter(pk__in=targets), STEPS_HELD)
    return [_step(found[one], is_cut_off=bool(pk) and one == targets[-1]) for one in targets]


def _step_in_words(step: _Step, handles: Handles) -> Json:
    tap = tap_of(step.change, step.edit, handles)
    return {"entry": tap, "text": describe(step.change) if tap["kind"] == OTHER else ""}


def _stack(steps: Sequence[_Step], first: int, handles: Handles) -> Iterator[Json]:
    """Down to the first step that only the server can take, which then has no edit."""
    for step in steps:
        change = step.change
        is_held = step.edit and _is_held(step.edit, first, handles) and not step.is_cut_off
        edit = step.edit if is_held else None
        yield _step_in_words(step, handles) | {
            "key": change.key,
            "previous": step.previous_key,
            "device": change.device,
            "at": change.at,
            "edit": edit and _edit(edit, handles),
        }
        if edit is None:
            return


def _is_held(edit: Edit, first: int, handles: Handles) -> bool:
    for named in (edit.before.player_ids, edit.after.player_ids):
        if len({handles[pk] for pk in named}) < len(named):
            return False  # Two of them have been merged, and a device would seat one player twice.
    is_in_reach = edit.before.first >= first or not (edit.before.rounds or edit.after.rounds)
    return is_in_reach and edit.after.settings.keys() <= _DEVICE_SETTINGS


def _edit(edit: Edit, handles: Handles) -> Json:
    def part(one: SessionPart) -> Json:
        rounds = [round_for_device(record, handles) for record in one.rounds]
        return {"rounds": rounds, "settings": settings_for_device(one.settings, handles)}

    return {"first": edit.before.first, "before": part(edit.before), "after": part(edit.after)}
