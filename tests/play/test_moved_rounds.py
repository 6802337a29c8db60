"""A round that both sides had stays one round, whatever its number or its facts become."""

from dataclasses import replace

import pytest

from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models.records import WinRecord
from scoring.play.services import corrections, undo
from scoring.play.table.hand_over import take_commands
from tests.factories import balances, correct, fresh, player, start, win

from .tablet import Tablet
from .test_clashes import play, take_back, wins_in

THREE = ["Dara", "Mei", "Vuthy"]


@pytest.fixture(autouse=True)
def _books_hold():
    yield
    assert not verify().findings


def with_wins(session, number, wins):
    records = tuple(WinRecord(player(name).pk, int(red)) for name, red in map(str.split, wins))
    return replace(read_rounds(fresh(session))[number - 1], pk=None, wins=records)


def put_in(session, number, *wins):
    added = with_wins(session, number, wins)
    correct(session, lambda locked: corrections.added_round(locked, number, added))


def mend(session, number, *wins):
    mended = with_wins(session, number, wins)
    correct(session, lambda locked: corrections.corrected_round(locked, number, mended))


@pytest.fixture
def mid_round(client):
    """Both have Mei's win, and the device has finished the round."""
    tablet = Tablet(client, session := win(start(THREE), "Mei", 3))
    tablet.win(1, "Dara", 5)
    return session, tablet


@pytest.fixture
def after_one(client):
    session = play(start(play="single"), "Mei 3")
    return session, Tablet(client, session)


def test_a_round_goes_on_though_a_forgotten_one_was_put_before_it(mid_round):
    session, tablet = mid_round
    put_in(session, 1, "Dara 2", "Vuthy 4")
    assert tablet.send() == []
    assert wins_in(session) == ["Dara 2, Vuthy 4", "Mei 3, Dara 5", ""]
    assert balances(session.tab) == {"Dara": 3000, "Vuthy": -3000}


def test_a_forgotten_round_that_begins_alike_is_another_round(mid_round):
    session, tablet = mid_round
    put_in(session, 1, "Mei 3", "Vuthy 4")
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 3, Vuthy 4", "Mei 3, Dara 5", ""]


def test_a_round_goes_on_though_a_third_devices_was_put_before_it(client):
    third = Tablet(client, session := start(THREE))
    third.win(1, "Dara", 2)
    third.win(1, "Vuthy", 4)
    tablet = Tablet(client, win(session, "Mei", 3))
    tablet.win(1, "Dara", 5)
    third.choose("both")
    assert tablet.send() == []
    assert balances(session.tab) == {"Dara": 3000, "Vuthy": -3000}


def test_a_round_goes_on_in_a_second_hand_over(client):
    tablet = Tablet(client, session := start(THREE))
    tablet.win(1, "Mei", 3)
    win(win(session, "Dara", 2), "Vuthy", 4)
    take_commands(tablet.commands, choice="add")
    tablet.win(1, "Dara", 5)
    take_commands(tablet.commands, choice="add")
    assert wins_in(session) == ["Dara 2, Vuthy 4", "Mei 3, Dara 5", ""]
    assert balances(session.tab) == {"Dara": 3000, "Vuthy": -3000}


def test_self_drawn_finds_its_win_in_a_moved_round(after_one):
    session, tablet = after_one
    tablet.add("self_drawn", round=1, player="Mei", on=True)
    put_in(session, 1, "Dara 2")
    assert tablet.send() == []
    assert wins_in(session) == ["Dara 2", "Mei 3*", ""]
    assert balances(session.tab)["Mei"] == 8000


def test_a_win_entered_anew_replaces_its_own_round_and_not_the_forgotten_one(after_one):
    session, tablet = after_one
    tablet.add("undo", target=tablet.head)
    tablet.win(1, "Mei", 4)
    put_in(session, 1, "Dara 2")
    assert tablet.send() == []
    assert wins_in(session) == ["Dara 2", "Mei 4", ""]


@pytest.mark.parametrize(("tap", "kept"), [("undo", []), ("self_drawn", ["Mei 3*"])])
def test_a_device_that_is_unaware_of_a_merge_changes_only_its_own_round(client, tap, kept):
    tablet = Tablet(client, session := start(play="single"))
    key = tablet.win(1, "Mei", 3)
    play(session, "Dara 2")
    tablet.choose("both")
    fields = {"target": key} if tap == "undo" else {"round": 1, "player": "Mei", "on": True}
    tablet.add(tap, **fields)
    assert tablet.send() == []
    assert wins_in(session) == ["Dara 2", *kept, ""]


def test_a_round_corrected_to_look_like_the_devices_next_is_not_that_one(after_one):
    session, tablet = after_one
    play(tablet, "Dara 2", first=2)
    mend(session, 1, "Dara 2")
    assert tablet.send() == []
    assert balances(session.tab) == {"Dara": 6000, "Sophea": -2000, "Mei": -2000, "Vuthy": -2000}


def test_a_later_round_that_looks_like_a_corrected_one_is_not_that_one(after_one):
    session, tablet = after_one
    play(tablet, "Mei 3", first=2)
    mend(session, 1, "Mei 4")
    play(session, "Mei 3")
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 4", "Mei 3", ""]


def test_a_round_that_was_undone_and_redone_is_the_same_round(after_one):
    session, tablet = after_one
    tablet.add("self_drawn", round=1, player="Mei", on=True)
    undo.redo(write=Write(), session_id=take_back(session).pk)
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 3*", ""]


def test_a_round_that_both_entered_after_one_undid_another_lands_once(after_one):
    session, tablet = after_one
    play(tablet, "Dara 2", first=2)
    play(take_back(session), "Dara 2")
    take_commands(tablet.commands, choice="add")
    assert wins_in(session).count("Dara 2") == 1


@pytest.mark.parametrize("mended", ["Mei 4", "Vuthy 5"])
@pytest.mark.parametrize("is_moved", [False, True])
def test_two_versions_of_a_shared_round_are_never_both_kept(client, mended, is_moved):
    tablet = Tablet(client, session := win(start(), "Mei", 5))
    tablet.win(1, "Dara", 2)
    mend(session, 1, mended)
    earlier = ["Sophea 1, Dara 1, Mei 1"] * is_moved
    if is_moved:
        put_in(session, 1, "Sophea 1", "Dara 1", "Mei 1")
    assert take_commands(tablet.commands, choice="add").clashes
    [question] = tablet.send()
    assert "one round" in question["note"]
    assert ("both" in question["for_all"], "both" in dict(question["options"])) == (False, False)
    assert tablet.answer("both")
    assert wins_in(session) == [*earlier, mended]
    assert tablet.answer("mine") == []
    assert wins_in(session) == [*earlier, "Mei 5, Dara 2"]


def test_a_correction_of_the_open_round_can_stand(client):
    tablet = Tablet(client, session := win(start(), "Mei", 5))
    tablet.win(1, "Dara", 2)
    mend(session, 1, "Mei 4")
    tablet.choose("ledger")
    assert balances(session.tab)["Mei"] == 6000


def test_a_version_that_was_turned_down_is_still_set_beside_its_own_round(client):
    tablet = Tablet(client, session := win(start(), "Mei", 3))
    tablet.win(1, "Dara", 5)
    put_in(win(session, "Vuthy", 1), 1, "Sophea 1", "Dara 1", "Mei 1")
    tablet.choose("ledger")
    tablet.win(1, "Sophea", 2)
    tablet.choose("mine")
    assert wins_in(session) == ["Sophea 1, Dara 1, Mei 1", "Mei 3, Dara 5, Sophea 2", ""]
