"""A night has moved on under a device's queue, and the two are compared round by round."""

from dataclasses import replace

import pytest
from django.db.models.signals import post_save

from scoring.base.messages import Message
from scoring.base.refusals import Refusal
from scoring.core.rounds import latest_terms, read_rounds
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models import Change, Declaration, Player, Session
from scoring.play.services import corrections, seating, steps, undo
from tests.factories import (
    FOUR,
    balances,
    correct,
    correct_session,
    end,
    fresh,
    incident,
    pad_terms,
    points,
    scores,
    start,
    switch,
    terms,
    win,
)
from tests.pages import page
from tests.state import every_row, state_of

from .tablet import SINGLE, Tablet


@pytest.fixture(autouse=True)
def _books_hold():
    yield
    assert not verify().findings


def reseat(session, names, **options):
    seating.change_seats(write=Write(), session_id=session.pk, names=names, **options)
    return fresh(session)


def take_back(session):
    undo.undo(write=Write(), session_id=session.pk)
    return fresh(session)


def wins_in(session):
    """Such as ["Mei 3, Dara 4", ""], for each round."""
    names = dict(Player.objects.values_list("pk", "name"))
    return [
        ", ".join(f"{names[one.player_id]} {one.red}{'*' * one.self_drawn}" for one in record.wins)
        for record in read_rounds(session)
    ]


def play(side, *rounds, first=1):
    """Rounds of single play, such as "Mei 3", on a tablet or in the ledger."""
    for number, (name, red) in enumerate(map(str.split, rounds), first):
        if isinstance(side, Tablet):
            side.win(number, name, int(red))
        else:
            win(side, name, int(red))
    return side


@pytest.fixture
def single(client):
    session = start(play="single")
    return session, Tablet(client, session)


def test_each_round_keeps_the_seats_and_stake_that_it_was_played_under(client):
    session = start(["Sophea", "Mei", "Kosal", "Vuthy"], play="single")
    tablet = play(Tablet(client, session), "Sophea 5", "Mei 7")
    reseat(session, ["Sophea", "Mei", "Kosal", "Bopha"])
    win(switch(session, terms(stake=2000, play="single")), "Kosal", 1)
    tablet.choose("both")
    # Kosal comes to nothing.
    assert balances(session.tab) == {"Sophea": 2000, "Mei": 6000, "Vuthy": -6000, "Bopha": -2000}
    last = read_rounds(fresh(session))[-1]
    assert (last.terms.stake, Player.objects.get(pk=last.seats[-1]).name) == (2000, "Bopha")


def test_how_a_win_was_marked_self_drawn_does_not_matter(single):
    session, tablet = single
    tablet.win(1, "Mei", 3, self_drawn=True)
    tablet.win(2, "Dara", 2)
    steps.set_self_drawn(write=Write(), session_id=win(session, "Mei", 3).pk, self_drawn=True)
    assert tablet.send() == []
    assert tablet.reply["counted_once"] == ["Round 1: Mei, 3 red · Self-drawn"]
    assert balances(session.tab) == {"Sophea": -4000, "Mei": 8000, "Vuthy": -4000}


def test_how_scores_were_typed_does_not_matter(client):
    tablet = Tablet(client, session := switch(start(["Dara", "Mei"]), pad_terms()))
    tablet.add("scores", round=1, scores={"Dara": 2, "Mei": -2}, payouts=[2, -2])
    scores(session, Dara=2, Mei=-2)
    assert tablet.send() == []
    assert balances(session.tab) == {"Dara": 1000, "Mei": -1000}


@pytest.mark.parametrize("leader", ["ledger", "device"])
def test_a_side_that_only_went_further_needs_no_question(client, leader):
    tablet = Tablet(client, session := start())
    for name, red in [("Sophea", 3), ("Mei", 4), ("Dara", 5), ("Mei", 1)]:
        if leader == "device" or name == "Sophea":
            tablet.win(1 + (red == 1), name, red)
        if leader == "ledger" or name == "Sophea":
            win(session, name, red)
    assert (tablet.send(), tablet.commands) == ([], [])
    assert wins_in(session) == ["Sophea 3, Mei 4, Dara 5", "Mei 1"]


def test_what_either_side_undid_is_no_clash(single):
    session, tablet = single
    tablet.add("undo", target=tablet.win(1, "Vuthy", 7))
    tablet.win(1, "Mei", 3)
    take_back(win(session, "Dara", 1))
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 3", ""]


def test_a_correction_of_a_shared_round_stands_beside_the_devices_later_ones(client):
    session = play(start(play="single"), "Mei 5")
    tablet = play(Tablet(client, session), "Dara 2", first=2)
    [first, _open] = read_rounds(fresh(session))
    mended = replace(first, wins=(replace(first.wins[0], red=4),))
    correct(session, lambda locked: corrections.corrected_round(locked, 1, mended))
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 4", "Dara 2", ""]


def another_count(client):
    tablet = Tablet(client, session := start(play="single"))
    play(tablet, "Mei 4")
    return play(session, "Mei 5"), tablet, {"Mei": 6000, "Vuthy": -2000}


def missed_first_win(client):
    tablet = Tablet(client, session := start())
    tablet.win(1, "Mei", 4)
    tablet.win(1, "Dara", 2)
    return win(session, "Dara", 2), tablet, {"Mei": 6000, "Vuthy": -3000}


def entered_anew(client):
    tablet = Tablet(client, session := win(start(), "Mei", 5))
    tablet.add("undo", target=tablet.head)
    tablet.win(1, "Mei", 4)
    return win(session, "Dara", 2), tablet, {"Mei": 6000, "Vuthy": -2000}


@pytest.mark.parametrize("parted", [another_count, missed_first_win, entered_anew])
def test_mine_gives_the_devices_version(client, parted):
    session, tablet, right = parted(client)
    assert [one["title"] for one in tablet.choose("mine")] == ["Round 1"]
    assert balances(session.tab).items() >= right.items()


def test_both_for_all_leaves_open_what_may_be_one_round(client):
    _session, tablet, _right = missed_first_win(client)
    [question] = tablet.send()
    assert "both" not in question["for_all"]
    assert "count it twice" in question["note"]


def test_an_undo_is_not_passed_over_because_the_other_side_played_on(client):
    tablet = Tablet(client, session := win(start(), "Mei", 5))
    tablet.add("undo", target=tablet.head)
    win(session, "Dara", 2)
    tablet.choose("mine")
    assert wins_in(session) == [""]


def test_a_round_that_replaces_an_undone_one_is_not_added_a_second_time(client):
    session = play(start(play="single"), "Mei 5")
    tablet = play(Tablet(client, session), "Dara 2", first=2)
    play(take_back(session), "Dara 3")
    assert tablet.send()
    assert wins_in(session) == ["Dara 3", ""]


def test_the_same_rounds_land_once_though_their_numbers_have_shifted(client):
    session = start(play="single")
    one, other = (play(Tablet(client, session), "Mei 3", "Dara 2") for _device in range(2))
    play(session, "Vuthy 1")
    one.choose("both")
    assert other.send() == []
    assert other.reply["counted_once"] == ["Round 1: Mei, 3 red", "Round 2: Dara, 2 red"]
    assert wins_in(session) == ["Vuthy 1", "Mei 3", "Dara 2", ""]


def test_a_round_that_the_ledger_missed_is_asked_about_and_keeps_its_place(single):
    session, tablet = single
    play(tablet, "Mei 3", "Dara 2", "Vuthy 1")
    play(session, "Mei 3", "Vuthy 1")
    tablet.choose("both")
    assert wins_in(session) == ["Mei 3", "Dara 2", "Vuthy 1", ""]


@pytest.mark.parametrize(("choice", "dealer"), [("ledger", "Vuthy"), ("mine", "Mei")])
def test_different_dealers_are_asked_about(single, choice, dealer):
    session, tablet = single
    tablet.add("seats", round=1, seats=list(FOUR), dealer="Mei")
    reseat(session, FOUR, dealer="Vuthy")
    [question] = tablet.choose(choice)
    assert ("Vuthy deals" in question["ledger"], "Mei deals" in question["mine"]) == (True, True)
    assert session.rounds.get().dealer.name == dealer


def test_undo_on_both_takes_back_one_step(client):
    tablet = Tablet(client, session := play(start(play="single"), "Mei 3", "Dara 2"))
    tablet.add("undo", target=tablet.head)
    take_back(session)
    assert tablet.send() == []
    assert wins_in(session) == ["Mei 3", ""]


def test_one_table_that_two_devices_opened_is_one_night(client):
    one, other = Tablet(client), Tablet(client)
    for tablet, rounds in ((one, ["Mei 3"]), (other, ["Mei 3", "Dara 2"])):
        tablet.start(list(FOUR), night="same-as-last-time")
        assert play(tablet, *rounds).send() == []
    assert wins_in(Session.objects.get()) == ["Mei 3", "Dara 2", ""]


@pytest.fixture
def parted(single):
    """Both have Mei's win. Then each has two rounds of its own."""
    session, tablet = single
    play(session, "Mei 3", "Dara 4", "Dara 6")
    return session, play(tablet, "Mei 3", "Vuthy 1", "Sophea 2")


def test_a_clash_shows_the_rounds_side_by_side_and_stores_nothing(parted):
    before, tablet = every_row(), parted[1]
    shown = [(one["title"], one["ledger"][0], one["mine"][0]) for one in tablet.send()]
    assert shown == [
        ("Round 2", "Dara: 4 red", "Vuthy: 1 red"),
        ("Round 3", "Dara: 6 red", "Sophea: 2 red"),
    ]
    tablet.answer("mine", "ledger", is_preview=True)
    dara = {name: tablet.clash["totals"][0][name] for name in ("ledger", "mine", "result")}
    assert dara == {"ledger": "+13,500\xa0៛", "mine": "−3,000\xa0៛", "result": "+7,000\xa0៛"}
    assert (tablet.reply["landed"], every_row()) == ([], before)


@pytest.mark.parametrize(
    ("answers", "kept"),
    [
        (("ledger", "ledger"), ["Dara 4", "Dara 6"]),
        (("mine", "ledger"), ["Vuthy 1", "Dara 6"]),
        (("both", "mine"), ["Dara 4", "Vuthy 1", "Sophea 2"]),
        (("both", "both"), ["Dara 4", "Dara 6", "Vuthy 1", "Sophea 2"]),
    ],
)
def test_rounds_are_chosen_one_by_one(parted, answers, kept):
    session, tablet = parted
    tablet.send()
    tablet.answer(*answers)
    assert wins_in(session) == ["Mei 3", *kept, ""]


def test_a_merge_is_one_step_that_undo_takes_back(client, parted):
    session, tablet = parted
    before = state_of(session)
    tablet.choose("mine")
    assert "Two devices’ play merged" in page(client, "session-log", session.pk)
    assert state_of(take_back(session)) == before


def test_a_round_with_no_winner_counts_only_while_it_is_over(single):
    session, tablet = single
    tablet.add("ran_out", round=1)
    take_back(win(session, "Mei", 1))
    assert (tablet.send(), fresh(session).rounds_played) == ([], 1)
    assert take_back(session).rounds_played == 0


def test_someone_who_only_joined_the_bench_comes_with_a_merge(single):
    session, tablet = single
    tablet.add("seats", round=1, seats=list(FOUR), bench=["Bopha"])
    win(session, "Mei", 1)
    assert (tablet.send(), list(points(session))) == ([], [*FOUR, "Bopha"])


def test_discarded_taps_are_logged_and_never_come_back(client, parted):
    session, tablet = parted
    commands = list(tablet.commands)
    tablet.choose("ledger")
    tablet.commands = commands
    assert (tablet.send(), Declaration.objects.count()) == ([], 3)
    assert "Tap discarded: Round 2: Vuthy, 1 red" in page(client, "session-log", session.pk)


@pytest.mark.parametrize(
    ("choice", "kept"),
    [("ledger", ["Dara 4", "Dara 6"]), ("both", ["Dara 4", "Dara 6", "Vuthy 1", "Sophea 2"])],
)
def test_a_device_that_plays_on_unaware_of_a_decision_is_not_asked_again(parted, choice, kept):
    session, tablet = parted
    tablet.choose(choice)
    assert play(tablet, "Mei 7", first=4).send() == []
    assert wins_in(session) == ["Mei 3", *kept, "Mei 7", ""]


def test_a_decision_holds_only_for_what_was_shown(parted):
    session, tablet = parted
    tablet.send()
    win(session, "Dara", 1)
    assert len(tablet.answer("mine", "mine")) == 3
    assert wins_in(session) == ["Mei 3", "Dara 4", "Dara 6", "Dara 1", ""]


def test_a_night_with_a_clash_holds_up_no_other(parted):
    tablet = parted[1]
    key = tablet.start(list(FOUR))
    assert tablet.send()
    assert tablet.reply["landed"] == [key]


MOVES = {
    "ended": end,
    "voided": lambda session: correct_session(session, voided=True),
    "ended and voided": lambda session: correct_session(end(session), voided=True),
    "another game": lambda session: switch(session, pad_terms()),
    "winner benched": lambda session: reseat(session, ["Dara", "Sophea"]),
    "winner already out": lambda session: win(session, "Mei", 0),
}


@pytest.mark.parametrize("move", MOVES)
def test_whatever_happened_meanwhile_no_tap_is_lost(client, move):
    tablet = Tablet(client, session := start())
    tablet.win(1, "Mei", 3)
    tablet.add("self_drawn", round=1, player="Mei", on=True)
    MOVES[move](session)
    before = points(session)["Mei"]
    tablet.choose("both")
    assert points(session)["Mei"] == before + 18
    assert (fresh(session).voided, fresh(session).is_open) == (False, "ended" not in move)


def test_a_stake_that_waits_for_the_next_round_outlasts_a_merge(client):
    tablet = Tablet(client, session := win(start(), "Mei", 3))
    tablet.win(1, "Dara", 2)
    switch(session, terms(stake=1000))
    assert tablet.send() == []
    assert (points(session)["Dara"], latest_terms(fresh(session)).stake) == (1, 1000)


def test_a_round_whose_start_an_older_copy_lacks_comes_back_whole(client):
    tablet = Tablet(client, session := start())
    tablet.head = "a-win-that-the-copy-lacks"
    tablet.table["wins"] = [{"player": tablet.uid_of("Sophea"), "red": 3}]
    tablet.win(2, "Mei", 4)
    tablet.send()
    assert "older copy" in tablet.clash["note"]
    tablet.choose("mine")
    assert points(session) == {"Dara": -7, "Sophea": 9, "Mei": 5, "Vuthy": -7}


@pytest.mark.parametrize(("choice", "sessions"), [("mine", 1), ("ledger", 0)])
def test_taps_for_a_night_that_an_older_copy_lacks_wholly(client, choice, sessions):
    tablet = Tablet(client)
    tablet.start(list(FOUR))
    tablet.commands.clear()
    tablet.win(7, "Mei", 3)
    tablet.choose(choice)
    assert Session.objects.count() == Declaration.objects.count() == sessions
    assert Player.objects.count() == 4 * sessions


def test_a_refused_tap_waits_with_its_cause_until_a_person_discards_it(single):
    session, tablet = single
    tablet.add("penalty", round=1, player="Mei", points=101)
    tablet.win(1, "Dara", 2)
    added, refused = tablet.send()
    assert ("100" in refused["note"], list(refused["for_all"])) == (True, ["ledger"])
    assert (added["mine"][0], len(tablet.commands)) == ("Dara: 2 red", 2)
    tablet.answer("mine", "ledger")
    assert wins_in(session) == ["Dara 2", ""]
    assert Change.objects.filter(kind="discarded").count() == 1


def test_a_night_that_the_ledger_cannot_take_now_lands_when_it_can(client):
    def refuse(instance, **_signal):
        if instance.kind == Change.Kind.START:
            raise Refusal(Message("The ledger is full."))

    tablet = Tablet(client)
    tablet.start(list(FOUR))
    play(tablet, "Mei 3").pay("Dara", "Mei", 1500)
    post_save.connect(refuse, Change)
    try:
        assert tablet.send()
        assert tablet.answer("mine")
    finally:
        post_save.disconnect(refuse, Change)
    assert (tablet.clash["problem"], len(tablet.commands)) == ("The ledger is full.", 3)
    assert not Player.objects.exists()
    assert tablet.send() == []
    assert balances(Session.objects.get().tab) == {"Sophea": -1500, "Mei": 3000, "Vuthy": -1500}


def poker_in_money(client):
    session = switch(start(["Dara", "Mei"]), pad_terms("Poker", 1))
    tablet = Tablet(client, session)
    tablet.add("scores", round=1, scores={"Dara": 20_000, "Mei": -20_000})
    return session, tablet


@pytest.mark.parametrize("game", ["Poker", "Tien Len"])
def test_scores_entered_as_money_are_never_added_as_points(client, game):
    session, tablet = poker_in_money(client)
    switch(session, pad_terms(game, 500))
    assert "Dara +20,000\xa0៛" in tablet.choose("both")[0]["mine"][0]
    assert balances(session.tab)["Dara"] == 20_000


def test_money_is_not_added_in_another_currency(client):
    session, tablet = poker_in_money(client)
    correct_session(session, currency="USD", stake=1)
    tablet.send()
    assert tablet.answer("mine")
    assert "another currency" in tablet.clash["problem"]
    assert (balances(session.tab), len(tablet.commands)) == ({}, 1)


def test_a_win_in_another_currency_takes_the_new_stake_only_if_a_person_says_so(single):
    session, tablet = single
    play(tablet, "Mei 3")
    correct_session(session, currency="USD", stake=10)
    assert tablet.choose("mine")[0]["mine"][-1] == "Classic · Single · $0.10 a point"
    assert balances(session.tab)["Mei"] == 90


def test_a_clash_does_not_add_up_the_points_of_two_games(client):
    session = switch(win(start(["Dara", "Mei"], currency=""), "Dara", 3), pad_terms(stake=0))
    tablet = Tablet(client, session)
    tablet.add("scores", round=2, scores={"Dara": -40, "Mei": 40})
    end(session)
    tablet.send()
    assert tablet.clash["totals"][0]["mine"] == "Make ten +3 · Tien Len −40"


def test_house_rules_that_differ_are_named(single):
    session, tablet = single
    tablet.add("terms", round=1, terms=SINGLE | {"rules": {"play": "single", "opening_points": 10}})
    switch(session, terms(play="single", double_streak=True))
    [question] = tablet.send()
    assert question["ledger"] != question["mine"]


@pytest.mark.parametrize("rounds", [5, 100])
def test_a_clash_is_worked_out_in_a_few_reads(single, django_assert_max_num_queries, rounds):
    session, tablet = single
    play(tablet, *["Mei 3"] * rounds)
    play(session, "Dara 1")
    with django_assert_max_num_queries(45) as queries:
        assert len(tablet.send()) == rounds
    assert not [one for one in queries if one["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def test_a_round_that_began_with_a_penalty_and_only_went_further_needs_no_question(single):
    session, tablet = single
    tablet.add("penalty", round=1, player="Dara", points=2)
    tablet.win(1, "Mei", 3)
    incident(session, "Dara", 2)
    assert tablet.send() == []
    assert balances(session.tab) == {"Dara": -4500, "Sophea": -500, "Mei": 5500, "Vuthy": -500}


def test_both_for_all_does_not_charge_twice_a_penalty_that_began_both_versions(single):
    session, tablet = single
    tablet.add("penalty", round=1, player="Dara", points=2)
    tablet.win(1, "Mei", 3)
    win(incident(session, "Dara", 2), "Mei", 4)
    [question] = tablet.send()
    assert "both" not in question["for_all"]


def test_both_for_all_leaves_open_a_round_whose_first_penalty_one_side_missed(client):
    tablet = Tablet(client, session := start())
    tablet.add("penalty", round=1, player="Dara", points=2)
    tablet.win(1, "Mei", 3)
    win(win(session, "Mei", 3), "Vuthy", 1)
    [question] = tablet.send()
    assert "both" not in question["for_all"]
