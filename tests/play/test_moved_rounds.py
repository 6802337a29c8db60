"""A round that both sides had stays one round, whatever its number or its facts become."""

from dataclasses import replace

import pytest

from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models.records import WinRecord
from scoring.play.services import corrections, sessions, undo
from scoring.play.table.hand_over import take_commands
from tests.factories import balances, correct, end, fresh, player, start, switch, terms, win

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


def mark_self_drawn(tablet, number, name):
    tablet.add("self_drawn", round=number, player=name, on=True)


def sides(questions):
    """The first line of each side's version, for every round that is asked about."""
    rounds = (one for one in questions if one["kind"] == "round")
    return [(*one["ledger"][:1], *one["mine"][:1]) for one in rounds]


def test_a_device_unaware_that_its_round_was_moved_and_corrected_replaces_only_that(after_one):
    session, tablet = after_one
    put_in(session, 1, "Dara 2")
    mend(session, 2, "Mei 4")
    tablet.add("undo", target=tablet.win(2, "Vuthy", 1))
    assert tablet.send() == []
    mark_self_drawn(tablet, 1, "Mei")
    assert sides(tablet.choose("mine")) == [("Mei: 4 red", "Mei: 3 red · Self-drawn")]
    assert balances(session.tab) == {"Sophea": -4000, "Mei": 8000, "Vuthy": -4000}


def test_a_round_that_a_merge_put_after_its_like_is_followed_through_a_correction(client):
    tablet = play(Tablet(client, session := start(play="single")), "Mei 3")
    play(switch(session, terms(stake=1000, play="single")), "Mei 3")
    tablet.send()
    tablet.answer("both", "ledger")
    mend(session, 2, "Mei 4")
    tablet.add("undo", target=tablet.head)
    tablet.win(1, "Mei", 5)
    assert sides(tablet.choose("mine")) == [("Mei: 4 red", "Mei: 5 red")]
    assert balances(session.tab) == {"Dara": -5500, "Sophea": -5500, "Mei": 16_500, "Vuthy": -5500}


def test_a_third_devices_merge_is_followed_where_it_moves_and_changes_a_round(client):
    third = play(Tablet(client, session := start(play="single")), "Dara 2", "Mei 4")
    tablet = Tablet(client, play(session, "Vuthy 1", "Mei 3"))
    mark_self_drawn(tablet, 2, "Mei")
    third.send()
    assert third.answer("both", "mine") == []
    assert wins_in(session) == ["Vuthy 1", "Dara 2", "Mei 4", ""]
    mend(session, 3, "Mei 5")
    assert sides(tablet.choose("mine")) == [("Mei: 5 red", "Mei: 3 red · Self-drawn")]
    assert wins_in(session) == ["Vuthy 1", "Dara 2", "Mei 3*", ""]
    assert balances(session.tab) == {"Dara": -500, "Sophea": -4500, "Mei": 7500, "Vuthy": -2500}


def test_rounds_keep_their_places_when_two_players_are_swapped_in_them(client):
    tablet = Tablet(client, session := play(start(play="single"), "Dara 3", "Mei 3", "Dara 3"))
    mark_self_drawn(tablet, 3, "Dara")
    dara, mei = player("Dara"), player("Mei")
    correct(session, lambda locked: corrections.replaced_player(locked, 1, 3, dara, mei))
    assert sides(tablet.choose("mine")) == [("Mei: 3 red", "Dara: 3 red · Self-drawn")]
    assert wins_in(session) == ["Mei 3", "Dara 3", "Dara 3*", ""]


def test_a_forgotten_round_that_was_undone_and_redone_is_still_another_round(mid_round):
    session, tablet = mid_round
    put_in(session, 1, "Mei 3", "Vuthy 4")
    undo.redo(write=Write(), session_id=take_back(session).pk)
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 3, Vuthy 4", "Mei 3, Dara 5", ""]


def test_a_device_that_undoes_a_forgotten_round_still_means_its_own(client):
    put_in(session := win(start(THREE), "Mei", 3), 1, "Mei 3", "Vuthy 4")
    tablet = Tablet(client, session)
    tablet.add("undo", target=tablet.head)
    tablet.win(1, "Dara", 5)
    win(session, "Dara", 5)
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 3, Dara 5", ""]


def test_a_round_that_a_merge_dropped_comes_back_as_itself_with_undo(client):
    third = Tablet(client, session := start(play="single"))
    play(third, "Dara 2")
    tablet = Tablet(client, play(session, "Vuthy 1", "Mei 3"))
    mark_self_drawn(tablet, 2, "Mei")
    third.choose("mine")
    mend(take_back(session), 2, "Sophea 4")
    [question] = tablet.send()
    assert (sides([question]), "both" in dict(question["options"])) == (
        [("Sophea: 4 red", "Mei: 3 red · Self-drawn")],
        False,
    )


@pytest.fixture
def left_out(client):
    """The device's round was left out, and it has not heard of that."""
    tablet = play(Tablet(client, session := start(play="single")), "Vuthy 1")
    end(session)
    tablet.choose("ledger")
    sessions.play_on(write=Write(), session_id=session.pk)
    return session, tablet


def test_a_round_that_was_left_out_does_not_hide_that_the_next_ones_differ(left_out):
    session, tablet = left_out
    play(session, "Mei 4")
    play(tablet, "Mei 5", first=2)
    assert sides(tablet.choose("mine")) == [("Mei: 4 red", "Mei: 5 red")]
    assert balances(session.tab) == {"Dara": -2500, "Sophea": -2500, "Mei": 7500, "Vuthy": -2500}


def test_a_round_that_was_left_out_comes_back_only_if_a_person_says_so(left_out):
    session, tablet = left_out
    mark_self_drawn(tablet, 1, "Vuthy")
    assert sides(tablet.choose("ledger")) == [("Vuthy: 1 red · Self-drawn",)]
    assert balances(session.tab) == {}


def test_rounds_whose_order_a_merge_changed_land_once(client):
    tablet = Tablet(client, session := win(start(THREE), "Mei", 3))
    for number, name, red in [(1, "Dara", 5), (2, "Vuthy", 1), (2, "Dara", 2)]:
        tablet.win(number, name, red)
    mend(session, 1, "Mei 4")
    tablet.send()
    assert tablet.answer("ledger", "mine") == []
    mark_self_drawn(tablet, 2, "Dara")
    assert tablet.send() == []
    assert wins_in(session) == ["Vuthy 1, Dara 2*", "Mei 4"]


def test_a_round_that_undo_brought_back_on_both_sides_is_one_round(client):
    third = play(Tablet(client, session := start(play="single")), "Dara 2", "Mei 3")
    play(session, "Dara 2", "Vuthy 1", "Mei 3")
    play(third, "Sophea 4", first=3).choose("mine")
    tablet = Tablet(client, session)
    tablet.add("undo", target=tablet.night["undo"][-1]["key"])
    mend(take_back(session), 2, "Vuthy 5")
    [question] = tablet.send()
    assert sides([question]) == [("Vuthy: 5 red", "Vuthy: 1 red")]
    assert ("both" in question["for_all"], "both" in dict(question["options"])) == (False, False)
    assert tablet.answer("ledger") == []
    assert balances(session.tab) == {"Dara": -1000, "Sophea": -5000, "Mei": 1000, "Vuthy": 5000}
