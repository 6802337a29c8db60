"""The endpoint that takes a device's queue."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from scoring.core.writes import Write
from scoring.models import Change, Declaration, Player, Session
from scoring.play.services import undo
from scoring.play.table import pacing
from scoring.play.table.commands import AnyCommand
from scoring.play.table.snapshot import ROUNDS_HELD
from scoring.play.views import sync
from scoring.players import merging, services
from tests.device import MAKE_TEN, Queue
from tests.factories import FOUR, balances, correct_session, fresh, player, points, start, win
from tests.state import every_row

from .syncing import post, queue_at, snapshot


def whole_night(at=None):
    queue, when = Queue(), {"at": at.isoformat()} if at else {}
    queue.start(list(FOUR), **when)
    for name, red in (("Sophea", 3), ("Mei", 4), ("Dara", 5)):
        queue.win(1, name, red, **when)
    queue.add("end", **when)
    queue.add("pay", payer="Vuthy", payee="Sophea", amount=4500, **when)
    return queue


def test_several_nights_land_under_the_times_at_which_they_were_played(client):
    times = [datetime(2025, 4, day, 19, tzinfo=UTC) for day in (13, 14)]
    commands = [command for at in times for command in whole_night(at).commands]
    reply = post(client, commands)
    assert reply["landed"] == [command["key"] for command in commands]
    for session, at in zip(Session.objects.order_by("pk"), times, strict=True):
        assert (session.started_at, session.ended_at) == (at, at)
        assert points(session) == {"Dara": -2, "Sophea": 9, "Mei": 5, "Vuthy": -12}
        assert balances(session.tab) == {"Dara": -1000, "Mei": 2500, "Vuthy": -1500}
        assert session.tab.entries.get().created_at == at
    assert reply["nights"][0]["besides"] == [["Sophea", -4500], ["Vuthy", 4500]]


def test_a_clock_that_runs_ahead_dates_nothing_in_the_future(client):
    post(client, whole_night(timezone.now() + timedelta(days=400)).commands)
    assert Session.objects.get().started_at <= timezone.now()


@pytest.mark.parametrize("arrived", range(1, 7))
def test_a_queue_sent_again_after_a_lost_reply_lands_once(client, arrived):
    queue = whole_night()
    post(client, queue.commands[:arrived])
    reply = post(client, queue.commands + queue.commands[:1])
    assert (len(reply["landed"]), reply["conflicts"]) == (6, [])
    assert (Change.objects.count(), Declaration.objects.count()) == (6, 3)


@pytest.mark.parametrize(
    "meanwhile",
    [
        None,
        lambda session: win(session, "Mei", 3),
        lambda session: services.rename(write=Write(), player_id=player("Dara").pk, name="Darah"),
    ],
)
def test_a_win_brings_a_snapshot_only_if_something_else_has_happened(client, meanwhile):
    queue = Queue(seen := snapshot(client, session := start()))
    queue.win(1, "Mei", 3)
    if meanwhile:
        meanwhile(session)
    reply, now = post(client, queue.commands, seen=seen["etag"]), snapshot(client, session)
    assert (reply["foreseen"], reply["nights"]) == (("", [now]) if meanwhile else (now["etag"], []))


def test_a_long_queue_lands_whole(client):
    queue = Queue()
    queue.start(["Dara", "Mei"])
    for number in range(1, 61):
        queue.win(number, "Mei", 1)
    [night] = post(client, queue.commands)["nights"]
    assert points(Session.objects.get()) == {"Dara": -60, "Mei": 60}
    assert (night["first"], len(night["rounds"])) == (62 - ROUNDS_HELD, ROUNDS_HELD)
    assert night["undo"][0]["edit"] is None


def test_self_drawn_after_undoing_back_to_a_win_keeps_the_later_wins(client):
    queue = queue_at(client, session := start())
    queue.win(1, "Sophea", 3)
    later = [queue.win(1, "Mei", 4), queue.win(1, "Dara", 5)]
    for key in reversed(later):
        queue.add("undo", target=key)
    queue.add("self_drawn", round=1, player="Sophea", on=True)
    for key in later:
        queue.add("redo", target=key)
    assert post(client, queue.commands)["conflicts"] == []
    assert points(session) == {"Dara": -5, "Sophea": 18, "Mei": 2, "Vuthy": -15}
    for left in (2, 1, 1, 0):
        undo.undo(write=Write(), session_id=session.pk)
        assert Declaration.objects.count() == left


def test_a_rename_a_reused_name_and_a_merge_lose_no_tap(client):
    queue = queue_at(client, session := start())
    queue.win(1, "Mei", 3)
    queue.win(1, "Dara", 2)
    queue.add("seats", seats=["Dara", "Mei", "Bo"])
    services.rename(write=Write(), player_id=player("Mei").pk, name="May")
    for name in ("Mei", "Darah"):
        services.add_player(write=Write(), name=name)
    merging.merge(write=Write(), spare_id=player("Dara").pk, kept_id=player("Darah").pk)
    [night] = post(client, queue.commands)["nights"]
    assert points(session) == {"Darah": 1, "Sophea": -5, "May": 9, "Vuthy": -5, "Bo": 0}
    assert night["next_seats"] == ["Darah", "May", "Bo"]


def test_a_newcomer_who_is_renamed_in_mid_queue_loses_no_tap(client):
    queue = whole_night()
    post(client, queue.commands[:1])
    services.rename(write=Write(), player_id=player("Sophea").pk, name="Sophy")
    post(client, queue.commands)
    assert points(Session.objects.get())["Sophy"] == 9
    assert Player.objects.count() == 4


def test_a_poll_is_empty_until_its_night_or_the_language_changes(client):
    session = start()
    asked = {"data": {"night": session.uid}}
    seen = {"Bitledger-Seen": snapshot(client, session)["etag"]}
    win(start(), "Mei", 1)
    assert client.get(reverse("sync"), **asked, headers=seen).content == b""
    assert client.get(reverse("sync"), **asked, headers=seen | {"Accept-Language": "km"}).content
    services.rename(write=Write(), player_id=player("Dara").pk, name="Darah")
    assert "Darah" in client.get(reverse("sync"), **asked, headers=seen).text


def test_only_the_server_can_undo_a_correction_of_the_whole_session(client):
    session = correct_session(win(start(), "Mei", 3), name="Friday")
    [step] = (night := snapshot(client, session))["undo"]
    assert (step["edit"], step["text"]) == (None, "Session details corrected")
    queue = Queue(night)
    queue.add("undo", target=step["key"])
    post(client, queue.commands)
    assert fresh(session).name == ""


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "cheat"},
        {"key": "a b"},
        {"at": "0001-01-01T00:00:00+14:00"},
        {"seats": ["Da\0ra", "Mei"]},
        {"terms": MAKE_TEN | {"rules": {"double_everything": True}}},
        {"terms": MAKE_TEN | {"game": "chess"}},
        {"terms": MAKE_TEN | {"stake": 1e30}},
    ],
)
def test_a_malformed_queue_is_refused_whole_with_a_sentence(client, change):
    before, commands = every_row(), whole_night().commands
    body = {"ledger": settings.CSRF_COOKIE_NAME, "commands": [commands[0] | change, *commands[1:]]}
    response = client.post(reverse("sync"), json.dumps(body), "application/json")
    assert (response.status_code, "hand them over" in response.text) == (400, True)
    assert every_row() == before


@pytest.mark.parametrize(
    "flood",
    [
        {"kind": "scores", "scores": [], "payouts": ["x"] * 300_000},
        {"kind": "seats", "seats": [0] * 300_000},
        {"kind": "terms", "terms": MAKE_TEN | {"rules": {"payouts": ["x"] * 300_000}}},
        {"kind": "terms", "terms": MAKE_TEN | {"rules": dict.fromkeys(map(str, range(50_000)))}},
    ],
)
def test_a_list_is_measured_before_its_items_are_looked_at(flood):
    with pytest.raises(ValidationError) as refused:
        TypeAdapter(AnyCommand).validate_python(whole_night().commands[1] | flood)
    assert refused.value.error_count() <= 4
    assert "It has more than" in str(refused.value)


def test_a_queue_is_read_only_up_to_its_first_bad_command():
    with pytest.raises(ValidationError) as refused:
        sync.Queue.model_validate({"ledger": "", "commands": [{"kind": "win"}] * 1000})
    assert {error["loc"][1] for error in refused.value.errors()} == {0}


def test_a_night_does_not_end_before_it_starts(client):
    queue = Queue()
    queue.start(list(FOUR), at="2025-04-13T19:00:00Z")
    queue.add("end", at="2025-04-13T09:00:00Z")
    post(client, queue.commands)
    assert Session.objects.get().ended_at == datetime(2025, 4, 13, 19, tzinfo=UTC)


def test_a_tables_name_is_stored_as_a_file_would_read_it(client):
    queue = Queue()
    queue.start(list(FOUR), name="New  Year ")
    post(client, queue.commands)
    assert Session.objects.get().name == "New Year"


@pytest.mark.django_db(transaction=True)
def test_a_long_queue_rests_outside_its_transactions(client, monkeypatch):
    rests = []
    monkeypatch.setattr(pacing, "TURN_SECONDS", 0)
    monkeypatch.setattr(pacing, "sleep", lambda _seconds: rests.append(connection.in_atomic_block))
    assert len(post(client, whole_night().commands)["landed"]) == 6
    assert rests == ([False] * 5 if connection.vendor == "sqlite" else [])


def test_taps_for_another_ledger_at_this_address_are_left_on_the_device(client):
    body = {"ledger": "bitledger-other", "commands": whole_night().commands}
    assert client.post(reverse("sync"), body, "application/json").json()["landed"] == []
    assert not Session.objects.exists()


def test_the_start_page_is_cached_for_long_and_holds_nothing_of_the_ledger(client):
    start(("Zebulon", "Quennel"), name="Xiomara’s")
    response = client.get("/")
    assert "max-age=31536000, immutable" in response["Cache-Control"]
    assert "Cookie" not in response["Vary"]
    assert not response.cookies
    assert not [word for word in ("Zebulon", "Xiomara") if word in response.text]
    assert client.get("/", headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_a_page_of_the_first_release_is_made_to_reload(client):
    session = start()
    client.post(reverse("share-watch", args=[session.pk]))
    watch = reverse("watch", args=[fresh(session).watch_token])
    for address in ("/", reverse("table", args=[session.pk]), watch):
        assert client.get(address, headers={"Bitledger-Seen": "1.0.None"}).status_code == 404
