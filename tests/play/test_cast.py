"""Who a device's players are, after renames and merges."""

import pytest

from scoring.core.writes import Write
from scoring.models import Player, Session
from scoring.players import merging, services
from tests.device import Queue
from tests.factories import balances, player, points, start

from .syncing import post, queue_at
from .tablet import Tablet


def rename(was, now):
    services.rename(write=Write(), player_id=player(was).pk, name=now)


def merge(spare, kept):
    merging.merge(write=Write(), spare_id=player(spare).pk, kept_id=player(kept).pk)


@pytest.fixture(params=["today's page", "a released page"])
def device(request, client):
    """Makes one, which has seen `session` if that is given."""

    def make(session=None):
        if request.param == "today's page":
            return Tablet(client, session)
        return queue_at(client, session) if session else Queue()

    return make


def test_a_name_that_was_given_up_can_be_a_newcomers(client, device):
    session = start(["Dara", "Mei"])
    rename("Dara", "Dara K")
    queue = device(session)
    queue.add("seats", round=1, seats=["Dara K", "Mei", "Dara"])
    queue.win(1, "Dara", 3)
    assert post(client, queue.commands)["conflicts"] == []
    assert balances(session.tab) == {"Dara K": -1500, "Mei": -1500, "Dara": 3000}


def test_a_newcomer_who_is_renamed_after_a_hand_over_stays_one_player(client, device):
    queue = device()
    queue.start(["Mei", "Tevy"])
    post(client, queue.commands)
    rename("Tevy", "Tevy S")
    queue.uid, queue.head = "the-next-night", None
    queue.start(["Mei", "Tevy"])
    queue.win(1, "Tevy", 3)
    assert post(client, queue.commands)["conflicts"] == []
    assert points(Session.objects.last()) == {"Mei": -3, "Tevy S": 3}
    assert Player.current().count() == 2


def test_two_devices_newcomer_of_one_name_is_one_player_also_after_a_rename(client):
    one, other = Tablet(client), Tablet(client)
    for tablet in (one, other):
        tablet.start(["Mei", "Tevy"])
        tablet.send()
    rename("Tevy", "Tevy S")
    other.win(1, "Tevy", 3)
    assert other.send() == []
    assert points(Session.objects.last()) == {"Mei": -3, "Tevy S": 3}
    assert Player.current().count() == 2


def test_a_newcomer_whom_both_devices_seated_outlasts_a_rename(client):
    session = start(["Dara", "Mei"])
    one, other = Tablet(client, session), Tablet(client, session)
    for tablet in (one, other):
        tablet.add("seats", round=1, seats=["Dara", "Mei", "Tevy"])
        assert tablet.send() == []
    rename("Tevy", "Tevy S")
    other.win(1, "Tevy", 3)
    assert other.send() == []
    assert points(session) == {"Dara": -3, "Mei": -3, "Tevy S": 6}


def test_only_the_server_can_bring_back_seats_of_two_who_were_merged(client):
    tablet = Tablet(client, session := start(["Dara", "Mei", "Darah"]))
    tablet.add("seats", round=1, seats=["Dara", "Mei"])
    tablet.send()
    merge("Darah", "Dara")
    tablet.look_at(session)
    assert [step["edit"] for step in tablet.night["undo"]] == [None]


def test_a_rename_and_a_merge_lose_no_tap(client):
    tablet = Tablet(client, session := start())
    tablet.win(1, "Mei", 3)
    tablet.win(1, "Dara", 2)
    rename("Mei", "May")
    for name in ("Mei", "Darah"):
        services.add_player(write=Write(), name=name)
    merge("Dara", "Darah")
    assert tablet.send() == []
    assert points(session) == {"Darah": 1, "Sophea": -5, "May": 9, "Vuthy": -5}


@pytest.fixture
def merged_meanwhile(client):
    tablet = Tablet(client)
    for name in ("Rith", "Rithy", "Mei"):
        services.add_player(write=Write(), name=name)
        tablet.uids[name] = player(name).uid
    tablet.start(["Rithy", "Rith", "Mei"])
    tablet.win(1, "Rith", 3)
    tablet.pay("Rithy", "Rith", 1500)
    merge("Rith", "Rithy")
    return tablet


def test_two_who_sat_together_and_were_merged_bring_a_question(merged_meanwhile):
    [question] = merged_meanwhile.send()
    assert question["title"] == "Who sat in Rith’s chair?"
    assert merged_meanwhile.answer("Bopha") == []
    assert balances(Session.objects.get().tab) == {"Bopha": 1500, "Mei": -1500}


def test_a_night_that_has_ended_lands_after_the_answer_too(merged_meanwhile):
    merged_meanwhile.add("end")
    merged_meanwhile.send()
    assert merged_meanwhile.answer("Bopha") == []
    session = Session.objects.get()
    assert (session.is_open, balances(session.tab)) == (False, {"Bopha": 1500, "Mei": -1500})


def test_the_answer_holds_for_the_rest_of_that_night(merged_meanwhile):
    tablet = merged_meanwhile
    tablet.send()
    tablet.answer("Rith")
    tablet.win(2, "Rith", 1)
    tablet.pay("Mei", "Rith", 2000)
    assert tablet.send() == []
    assert balances(Session.objects.get().tab) == {"Rith": 500, "Rithy": -500}


@pytest.mark.parametrize(("name", "cause"), [("Mei", "two seats"), ("\u200b", "cannot be empty")])
def test_a_chair_cannot_go_to_nobody_or_to_someone_who_had_one(merged_meanwhile, name, cause):
    merged_meanwhile.send()
    assert merged_meanwhile.answer(name)
    assert cause in merged_meanwhile.clash["problem"]
    assert (len(merged_meanwhile.commands), Session.objects.count()) == (3, 0)


def test_whoever_is_put_in_a_chair_pays_for_it_where_the_ledger_seats_the_merged_player(client):
    services.add_player(write=Write(), name="Rithy")
    tablet = Tablet(client, session := start(["Rith", "Mei"]))
    tablet.uids["Rithy"] = player("Rithy").uid
    tablet.win(1, "Mei", 3)
    tablet.add("seats", round=2, seats=["Rith", "Mei", "Rithy"])
    merge("Rith", "Rithy")
    tablet.send()
    assert tablet.answer("Bopha") == []
    assert balances(session.tab) == {"Bopha": -1500, "Mei": 1500}


def test_a_newcomer_with_the_new_name_of_someone_seated_brings_the_question(client):
    tablet = Tablet(client, session := start(["Dara", "Mei"]))
    tablet.add("seats", round=1, seats=["Dara", "Mei", "Dara K"])
    rename("Dara", "Dara K")
    assert [one["title"] for one in tablet.send()] == ["Who sat in Dara K’s chair?"]
    tablet.answer("Dara Kim")
    assert list(points(session)) == ["Dara K", "Mei", "Dara Kim"]
