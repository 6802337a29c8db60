from dataclasses import replace

from django.utils import timezone

from scoring.core.players import players_named
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models import Score
from scoring.models.records import RoundRecord, WinRecord
from scoring.money.services import entries, payments
from scoring.play.services import corrections, sessions, undo
from scoring.play.services.preview import preview
from scoring.rules import HouseRules
from tests.factories import (
    balances,
    correct,
    correct_session,
    end,
    fresh,
    night,
    pad_terms,
    player,
    points,
    scores,
    start,
    switch,
    terms,
    win,
)
from tests.state import every_row, refused, state_of


def round_edit(number, **changes):
    def edit_of(session):
        [record] = read_rounds(session, number, number)
        return corrections.corrected_round(session, number, replace(record, **changes))

    return edit_of


def wins(*hands):
    return tuple(WinRecord(player(name).pk, red) for name, red in hands)


def two_rounds(first, second):
    session = start(variant="revised", play="single")
    win(session, first, 1)
    return win(session, second, 2)


def pay_everything(session):
    for line in payments.current_plan(session.tab).lines:
        payments.pay_line(write=Write(), line_id=line.pk)


def test_a_new_winner_in_an_old_round_makes_a_later_streak_but_keeps_its_dealer():
    session = correct(two_rounds("Sophea", "Mei"), round_edit(1, wins=wins(("Mei", 1))))
    assert points(session)["Mei"] == 3 + 12
    assert read_rounds(session)[1].dealer_id == player("Sophea").pk


def test_a_correction_rewrites_only_the_scores_that_change_in_a_night_of_several_batches():
    seated = players_named(["Dara", "Mei"])
    rules, seats = terms(variant="revised", play="single"), tuple(one.pk for one in seated)
    winners = ["Dara", "Mei"] * 125
    rounds = [RoundRecord(rules, seats, seats[0], wins((name, 1))) for name in winners]
    session = sessions.create_session(seated, rounds, currency="KHR", ended_at=timezone.now())
    before = set(Score.objects.values_list("pk", flat=True))

    # Mei then wins rounds 98 to 102, the last four of them as a streak.
    correct(session, round_edit(99, wins=wins(("Mei", 1))))
    correct(session, round_edit(101, wins=wins(("Mei", 1))))
    rewritten = Score.objects.exclude(pk__in=before).values_list("round__number", flat=True)
    assert set(rewritten) == {99, 100, 101, 102}
    assert points(session) == {"Dara": -8, "Mei": 8}
    assert verify().findings == []

    for _correction in range(2):
        undo.undo(write=Write(), session_id=session.pk)
    assert (points(session), verify().findings) == ({"Dara": 0, "Mei": 0}, [])


def round_added(number, winner):
    def describe(session):
        blank = corrections.round_to_add(session, number, session.opening_terms.record)
        return corrections.added_round(session, number, replace(blank, wins=wins((winner, 3))))

    return describe


def test_an_added_round_is_previewed_in_an_open_night_of_two_games():
    session = win(start(["Dara", "Mei"], variant="revised", play="single"), "Dara", 3)
    scores(switch(session, pad_terms()), Dara=1, Mei=-1)
    switch(session, terms("revised", play="single"))
    shown = preview(session.pk, round_added(2, "Mei"))
    assert (shown.notes, shown.new_dealer) == ([], player("Mei"))


def test_an_added_round_names_only_the_streaks_that_it_changes():
    session = start(variant="revised", play="single")
    for winner in ("Dara", "Dara", "Mei", "Mei"):
        win(session, winner, 3)

    def notes(number, winner):
        return list(map(str, preview(session.pk, round_added(number, winner)).notes))

    assert notes(1, "Vuthy") == notes(3, "Vuthy") == []
    assert notes(2, "Vuthy") == ["Dara’s win in round 3 is no longer a streak."]
    assert notes(1, "Dara") == ["Dara’s win in round 3 becomes a streak."]


def test_the_preview_shows_what_saving_would_do_and_stores_nothing():
    session = end(two_rounds("Mei", "Mei"))
    pay_everything(session)
    before = every_row()
    describe = round_edit(1, wins=wins(("Dara", 1)))
    shown = preview(session.pk, describe)
    assert every_row() == before
    assert list(map(str, shown.notes)) == ["Mei’s win in round 2 is no longer a streak."]
    mei = shown.effects[2]
    assert (mei.before.points, mei.after.points, mei.after.balance, mei.was_square) == (
        15,
        5,
        -5000,
        True,
    )
    correct(session, describe)
    assert balances(session.tab) == {str(one.player): one.after.balance for one in shown.effects}


def test_reordering_wins_changes_who_pays():
    session = correct(night(), round_edit(1, wins=wins(("Dara", 5), ("Mei", 4), ("Sophea", 3))))
    assert points(session) == {"Dara": 15, "Mei": 3, "Sophea": -6, "Vuthy": -12}


def test_a_correction_that_makes_a_round_impossible_is_refused():
    session = night()
    with refused("Round 1: Mei has already won"):
        correct(session, round_edit(1, wins=wins(("Mei", 1), ("Mei", 2))))
    with refused("Round 1: Sophea is not seated"):
        correct(session, round_edit(1, seats=(player("Dara").pk, player("Mei").pk)))
    with refused("Round 1: The round was over before Mei"):
        correct_session(session, rules=HouseRules(play="single"))
    with refused("changes nothing"):
        correct(session, round_edit(1))


def test_a_voided_round_is_no_round_so_a_streak_reaches_across_it():
    session = win(two_rounds("Mei", "Dara"), "Mei", 3)
    before = state_of(session)
    session = correct(session, round_edit(2, voided=True))
    assert (points(session)["Mei"], session.rounds_played) == (3 + 18, 2)
    assert state_of(correct(session, round_edit(2, voided=False))) == before


def test_a_live_win_finds_its_streak_behind_a_voided_round():
    session = correct(two_rounds("Mei", "Dara"), round_edit(2, voided=True))
    assert points(win(session, "Mei", 3))["Mei"] == 3 + 18


def test_voiding_the_open_round_opens_another_with_the_same_dealer():
    session = correct(win(start(), "Mei", 3), round_edit(1, voided=True))
    assert read_rounds(session)[1] == RoundRecord(terms(), tuple(session.roster), player("Dara").pk)


def test_a_forgotten_round_goes_in_its_place_and_can_be_undone():
    session = two_rounds("Dara", "Mei")
    before = state_of(session)
    forgotten = RoundRecord(
        terms(stake=9), tuple(session.roster), player("Dara").pk, wins(("Mei", 5))
    )
    correct(session, lambda locked: corrections.added_round(locked, 2, forgotten))
    assert [[win.red for win in record.wins] for record in read_rounds(session)] == [
        [1],
        [5],
        [2],
        [],
    ]
    assert points(session)["Mei"] == -1 + 15 + 12
    undo.undo(write=Write(), session_id=session.pk)
    assert state_of(session) == before


def test_a_new_stake_leaves_payments_standing_and_the_difference_due():
    session = night()
    pay_everything(session)
    correct_session(session, stake=600)
    assert balances(session.tab) == {"Sophea": 900, "Mei": 500, "Dara": -200, "Vuthy": -1200}


def test_voiding_a_paid_session_shows_the_payments_as_owed_back():
    session = night()
    pay_everything(session)
    correct_session(session, voided=True)
    assert balances(session.tab)["Vuthy"] == 6000
    correct_session(session, voided=False)
    assert balances(session.tab) == {}


def test_the_currency_is_fixed_while_an_entry_stands_even_against_undo():
    session = correct_session(night(), currency="USD", stake=25)
    payment = payments.pay_line(
        write=Write(), line_id=payments.current_plan(session.tab).lines[0].pk
    )
    with refused("currency is fixed"):
        correct_session(session, currency="CNY")
    with refused("currency is fixed"):
        undo.undo(write=Write(), session_id=session.pk)
    entries.void_entry(write=Write(), entry_id=payment.details["entry"])
    undo.undo(write=Write(), session_id=session.pk)
    assert (fresh(session).currency, fresh(session).opening_terms.stake) == ("KHR", 500)


def test_a_corrected_session_plays_on_with_a_new_round():
    session = correct_session(night(), stake=100)
    sessions.play_on(write=Write(), session_id=session.pk)
    assert read_rounds(session)[1] == RoundRecord(
        terms(stake=100), tuple(session.roster), player("Sophea").pk
    )
    assert fresh(session).opening_terms.stake == 100
