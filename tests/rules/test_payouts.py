import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import rules
from scoring.rules import (
    Direction,
    HouseRules,
    Opening,
    Play,
    Round,
    Variant,
    Win,
    next_dealer,
    read_cards,
    score_round,
    score_rounds,
)

from .strategies import house_rules

CLASSIC = HouseRules()
REVISED = HouseRules.preset(Variant.REVISED)
SINGLE = HouseRules(play=Play.SINGLE)
ANTICLOCKWISE = HouseRules(direction=Direction.ANTICLOCKWISE)
THREE_RED = read_cards("10H 10S 2D 8C 4H 6S 5C 5S")
FOUR_ALIKE = {"opening": Opening.FOUR_ALIKE}
ONE_COLOUR = {"opening": Opening.ONE_COLOUR}


def round_of(*wins, seats="ABC", dealer="A"):
    return Round(tuple(seats), dealer, wins)


@pytest.mark.parametrize(
    ("house", "win", "explanation"),
    [
        (CLASSIC, Win("A", 3), "3 red, from 2 players = +6"),
        (CLASSIC, Win("A", 4, self_drawn=True), "4 red, self-drawn ×2 = 8, from 2 players = +16"),
        (CLASSIC, Win("A", 0), "All black = 10, one colour ×2 = 20, from 2 players = +40"),
        (
            CLASSIC,
            Win("A", 8, self_drawn=True),
            "All red = 10, self-drawn ×2, one colour ×2 = 40, capped at 20, from 2 players = +40",
        ),
        (REVISED, Win("A", 8, self_drawn=True), "All red = 10, from 2 players = +20"),
        (REVISED, Win("B", 3), "3 red, streak ×2 = 6, from 2 players = +12"),
        (
            HouseRules(opening_points=10),
            Win("A", self_drawn=True, **ONE_COLOUR),
            "Opening win, one colour = 10, from 2 players = +20",
        ),
    ],
)
def test_a_payout_explains_its_sum(house, win, explanation):
    (payout,) = score_round(house, round_of(win), previous_winner="B").payouts
    assert str(payout.explanation) == explanation


def test_the_last_payer_is_one_player():
    result = score_round(CLASSIC, round_of(Win("A", 1), Win("B", 2)))
    assert str(result.payouts[1].explanation) == "2 red, from 1 player = +2"


@pytest.mark.parametrize(
    ("declared", "error", "cause"),
    [
        ({}, rules.BadDeclaration, "needs a red count"),
        ({"red": 9}, rules.BadDeclaration, "0 to 8 red cards, not 9"),
        ({"red": -1}, rules.BadDeclaration, "0 to 8 red cards, not -1"),
        ({"red": 3, **FOUR_ALIKE}, rules.BadDeclaration, "not both"),
        ({"opening": "flush"}, rules.BadDeclaration, "four alike or one colour"),
        ({"cards": THREE_RED[:7]}, rules.FalseHand, "8 cards, not 7"),
        ({"cards": (*THREE_RED[:7], THREE_RED[6])}, rules.FalseHand, "5C is in the hand more"),
        ({"cards": read_cards("10H JS 2D 8C 4H 6S 5C 5S")}, rules.FalseHand, "Unpaired: 10H JS"),
        ({"cards": THREE_RED, "red": 4}, rules.FalseHand, "show 3 red, not 4"),
        ({"cards": THREE_RED, **FOUR_ALIKE}, rules.FalseHand, "do not hold four alike"),
        ({"cards": THREE_RED, **ONE_COLOUR}, rules.FalseHand, "not all one colour"),
    ],
)
def test_an_impossible_declaration_is_refused_by_name(declared, error, cause):
    with pytest.raises(error, match=cause):
        Win("A", **declared)


@pytest.mark.parametrize(
    ("house", "round", "error", "cause"),
    [
        (CLASSIC, round_of(seats="A"), rules.BadSeats, "2 to 5 players, not 1"),
        (CLASSIC, round_of(seats="ABCDEF"), rules.BadSeats, "2 to 5 players, not 6"),
        (CLASSIC, round_of(seats="ABA"), rules.BadSeats, "A cannot take two seats"),
        (CLASSIC, round_of(dealer="Z"), rules.NotSeated, "cannot deal"),
        (CLASSIC, round_of(Win("Z", 1)), rules.NotSeated, "cannot win"),
        (CLASSIC, round_of(Win("B", 1), Win("B", 2)), rules.AlreadyOut, "B has already won"),
        (CLASSIC, round_of(Win("A", 1), Win("B", 1), Win("C", 1)), rules.RoundOver, "before C"),
        (SINGLE, round_of(Win("A", 1), Win("B", 1)), rules.RoundOver, "before B"),
        (CLASSIC, round_of(Win("A", **FOUR_ALIKE), Win("B", 1)), rules.RoundOver, "before B"),
        (CLASSIC, round_of(Win("B", **FOUR_ALIKE)), rules.OpeningNotAllowed, "B did not deal"),
        (CLASSIC, round_of(Win("B", 1), Win("A", **FOUR_ALIKE)), rules.OpeningNotAllowed, "first"),
        (REVISED, round_of(Win("A", **ONE_COLOUR)), rules.OpeningNotAllowed, "only with four"),
    ],
)
def test_an_impossible_round_is_refused_by_name_and_number(house, round, error, cause):
    with pytest.raises(error, match=f"^Round 2: .*{cause}"):
        list(score_rounds(house, [round_of(), round]))


@pytest.mark.parametrize(
    "setting", [{"variant": "modern"}, {"opening_points": 15}, {"double_streak": "yes"}]
)
def test_a_setting_that_the_game_does_not_have_is_refused(setting):
    with pytest.raises(rules.BadHouseRules, match=f"^{next(iter(setting))} must be one of"):
        HouseRules.preset(**setting)


@pytest.mark.parametrize(
    ("house", "winners", "seats_now", "dealer"),
    [
        (CLASSIC, "CB", "ABCD", "C"),
        (CLASSIC, "", "ABCD", "A"),
        (CLASSIC, "C", "ABD", "D"),
        (ANTICLOCKWISE, "C", "ABD", "B"),
        (CLASSIC, "C", "BEA", "A"),
        (ANTICLOCKWISE, "", "BC", "C"),
        (CLASSIC, "C", "FE", "F"),
    ],
)
def test_the_first_winner_deals_or_the_next_player_still_there(house, winners, seats_now, dealer):
    before = round_of(*(Win(player, 1) for player in winners), seats="ABCD")
    assert next_dealer(house, before, tuple(seats_now)) == dealer


@pytest.mark.parametrize(
    ("house", "winners", "draws"),
    [
        (CLASSIC, "", None),
        (CLASSIC, "B", "C"),
        (CLASSIC, "D", "A"),
        (CLASSIC, "CB", "D"),
        (ANTICLOCKWISE, "B", "A"),
        (ANTICLOCKWISE, "AB", "D"),
        (CLASSIC, "ABC", None),
        (SINGLE, "B", None),
    ],
)
def test_the_next_player_still_in_draws_after_a_win(house, winners, draws):
    round = round_of(*(Win(player, 1) for player in winners), seats="ABCD")
    assert score_round(house, round).draws_next == draws


@settings(derandomize=True, deadline=None, database=None)
@given(house_rules, st.integers(2, 5), st.data())
def test_points_sum_to_zero_and_a_declaration_is_worth_1_to_20(house, size, data):
    seats = "ABCDE"[:size]
    winners = data.draw(st.permutations(seats))[: 1 if house.play == Play.SINGLE else size - 1]
    wins = [Win(one, data.draw(st.integers(0, 8)), data.draw(st.booleans())) for one in winners]
    if opening := data.draw(st.sampled_from([None, None, None, *house.openings])):
        wins = [Win("A", opening=opening)]

    result = score_round(house, round_of(*wins, seats=seats), data.draw(st.sampled_from(seats)))

    assert sum(result.changes.values()) == 0
    assert len(result.payouts) == len(wins)
    assert all(1 <= payout.points <= 20 for payout in result.payouts)
