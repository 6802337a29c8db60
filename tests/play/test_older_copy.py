"""The ledger was restored from a copy that lacks the change which a device's commands follow."""

import pytest

from scoring.exchange.verify import verify
from scoring.models import Session
from scoring.play.table.hand_over import take_commands
from tests.factories import balances, fresh, pad_terms, start, switch, win

from .syncing import post, queue_at
from .tablet import Tablet
from .test_clashes import play, wins_in
from .test_moved_rounds import THREE

LOST = "a-change-that-the-copy-lacks"


@pytest.fixture(autouse=True)
def _books_hold():
    yield
    assert not verify().findings


def ahead_of(client, session):
    """A released page's queue. Its commands do not say what had happened in their round."""
    queue = queue_at(client, session)
    queue.head = LOST
    return queue


def showing(tablet, *wins, **table):
    """Today's page, whose next command follows a lost change and shows these wins."""
    shown = [{"player": tablet.uid_of(name), "red": int(red)} for name, red in map(str.split, wins)]
    tablet.table = tablet.table | {"wins": shown} | table
    tablet.head = tablet.head if tablet.commands else LOST
    return tablet


def warning(number):
    return (
        f"Wins may be missing from round {number}. "
        "Once it is saved, check it under Rounds and correct it."
    )


def warned_of(client, queue):
    """The rounds that a released page's dialog warns about."""
    [clash] = post(client, queue.commands)["conflicts"]
    return [number for number in range(1, 9) if warning(number) in clash["theirs"][0]]


@pytest.mark.parametrize("kept", [[], ["Sophea 3"]])
def test_a_released_page_is_told_which_round_may_lack_wins(client, kept):
    queue = ahead_of(client, session := play(start(), *kept))
    queue.win(1, "Dara", 5)
    queue.win(2, "Mei", 1)
    assert warned_of(client, queue) == [1]
    take_commands(queue.commands, choice="add")
    assert wins_in(session) == [", ".join([*kept, "Dara 5"]), "Mei 1"]


def test_it_is_told_too_where_the_whole_night_is_missing(client):
    queue = ahead_of(client, start())
    queue.uid = "a-night-that-the-copy-lacks"
    queue.win(7, "Dara", 5)
    assert warned_of(client, queue) == [1]


def test_it_is_told_where_it_only_ended_the_night(client):
    queue = ahead_of(client, win(start(), "Sophea", 3))
    queue.add("end", round=1)
    assert warned_of(client, queue) == [1]


@pytest.mark.parametrize(("choice", "told"), [("add", [warning(2)]), ("discard", [])])
def test_a_hand_over_that_asks_nothing_names_the_round_as_it_is_stored(client, choice, told):
    queue = ahead_of(client, session := start(THREE))
    queue.win(1, "Dara", 5)
    queue.win(2, "Mei", 1)
    play(session, "Mei 2", "Vuthy 4")
    summary = map(str, take_commands(queue.commands, choice=choice).summary)
    assert [line for line in summary if "missing" in line] == told


def test_typed_scores_are_whole_and_need_no_warning(client):
    queue = ahead_of(client, switch(start(["Dara", "Mei"]), pad_terms()))
    queue.add("scores", round=3, scores=[["Dara", 2], ["Mei", -2]])
    assert warned_of(client, queue) == []


def test_a_round_of_which_the_copy_has_only_the_start_is_warned_of(client):
    tablet = Tablet(client, win(start(), "Sophea", 3))
    showing(tablet, "Dara 1").win(4, "Mei", 4)
    tablet.send()
    assert (warning(1) in tablet.clash["note"], warning(2) in tablet.clash["note"]) == (True, False)


@pytest.mark.parametrize("is_released", [False, True])
def test_a_round_whose_stake_was_changed_since_the_copy_lands_once(client, is_released):
    tablet = Tablet(client, session := win(start(THREE), "Mei", 3))
    showing(tablet, "Mei 3", terms=tablet.table["terms"] | {"stake": 1000})
    if is_released:
        del tablet.table["wins"]
    tablet.win(1, "Dara", 5)
    tablet.choose("mine")
    assert balances(session.tab) == {"Mei": 6000, "Dara": 2000, "Vuthy": -8000}


def test_another_deal_under_the_same_number_can_be_kept_too(client):
    tablet = Tablet(client, session := start(THREE))
    showing(tablet, "Mei 3").win(1, "Dara", 5)
    win(session, "Vuthy", 2)
    tablet.choose("both")
    assert wins_in(session) == ["Mei 3, Dara 5", "Vuthy 2"]


def test_ending_the_night_brings_back_the_round_that_it_showed(client):
    tablet = Tablet(client, session := win(start(), "Sophea", 3))
    showing(tablet, "Sophea 3", "Mei 4").add("end", round=1)
    tablet.choose("both")
    assert balances(session.tab) == {"Dara": -3500, "Sophea": 4500, "Mei": 2500, "Vuthy": -3500}


def test_self_drawn_finds_its_win_in_the_copy(client):
    tablet = Tablet(client, session := play(start(play="single"), "Mei 3"))
    showing(tablet).add("self_drawn", round=1, player="Mei", on=True)
    tablet.choose("mine")
    assert balances(session.tab) == {"Dara": -3000, "Sophea": -3000, "Mei": 9000, "Vuthy": -3000}


def test_a_tap_for_the_next_round_does_not_make_this_one_a_second(client):
    tablet = Tablet(client, session := start(THREE))
    higher = tablet.table["terms"] | {"stake": 1000}
    showing(tablet, "Mei 3").add("terms", round=2, terms=higher, when="next")
    tablet.win(1, "Dara", 5)
    play(session, "Mei 3", "Dara 5")
    tablet.choose("both")
    assert balances(session.tab) == {"Mei": 3000, "Dara": 1000, "Vuthy": -4000}
    assert fresh(session).rounds.latest("number").terms.stake == 1000


@pytest.mark.parametrize("is_night_missing", [False, True])
def test_a_second_hand_over_goes_on_with_the_round_of_the_first(client, is_night_missing):
    tablet = Tablet(client, start(THREE))
    tablet.uid = "a-night-that-the-copy-lacks" if is_night_missing else tablet.uid
    showing(tablet).win(5, "Mei", 3)
    take_commands(tablet.commands, choice="add")
    showing(tablet, "Mei 3").win(5, "Dara", 5)
    take_commands(tablet.commands, choice="add")
    tab = Session.objects.get(uid=tablet.uid).tab
    assert balances(tab) == {"Mei": 3000, "Dara": 1000, "Vuthy": -4000}


def test_a_released_pages_self_drawn_does_not_make_its_next_round_a_second(client):
    queue = ahead_of(client, session := play(start(play="single"), "Mei 3"))
    queue.add("self_drawn", round=1, player="Mei", on=True)
    queue.win(2, "Dara", 2)
    play(session, "Dara 2")
    take_commands(queue.commands, choice="mine")
    assert balances(session.tab) == {"Sophea": -4000, "Mei": 8000, "Vuthy": -4000}
