from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.rules import (
    DECK,
    Direction,
    HouseRules,
    Opening,
    Play,
    Variant,
    read_card,
    read_cards,
    score_round,
)
from scoring.rules.computer import choose, play_on
from scoring.rules.deal import Action, Deal, IllegalMove, Move, shuffled
from scoring.rules.practice import PERSON, Practice
from tests.depth import scaled

from .strategies import house_rules

CLASSIC = HouseRules()
DRAW, TAKE, DECLARE, PASS = (
    Move(action) for action in (Action.DRAW, Action.TAKE, Action.DECLARE, Action.PASS)
)
NOTHING = "KH AC 2C 3C 4C JC QC 10C"
WAITS_FOR_A_KING = "AH 9H 2H 8H 3H 7H KS"
ALSO_WAITS_FOR_A_KING = "AD 9D 2D 8D 3D 7D KC"
FAR_OFF = "AS 2S 3S 4S JS QS 10S"


def discard(card):
    return Move(Action.DISCARD, read_card(card))


def stacked(*hands, rules=CLASSIC, stock=None):
    """A deals. The hands are in the order of play."""
    dealt = read_cards(" ".join(hands))
    rest = [card for card in DECK if card not in dealt] if stock is None else read_cards(stock)
    return Deal(rules, "ABCDE"[: len(hands)], "A", [*dealt, *rest])


def played(deal, *moves):
    for move in moves:
        deal.play(move)
    return deal


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@settings(derandomize=True, deadline=None, database=None, max_examples=scaled(60))
@given(rules=house_rules, seed=st.integers(0, 10**6), sensible=st.booleans())
def test_a_deal_ends_keeps_all_52_cards_and_gives_a_round_that_scores(size, rules, seed, sensible):
    chance = Random(seed)
    deal = Deal(rules, range(size), chance.randrange(size), shuffled(chance))
    for _ in range(1000):
        held = [card for hand in deal.hands.values() for card in hand]
        assert Counter([*held, *deal.stock, *deal.discards]) == Counter(DECK)
        if deal.to_move is None:
            break
        deal.play(choose(deal.view(deal.to_move)) if sensible else chance.choice(deal.moves()))

    assert deal.moves() == ()
    assert deal.result.is_over or not deal.stock
    assert score_round(rules, deal.result.round) == deal.result


def test_the_same_seed_plays_the_same_deal():
    deals = [Deal(CLASSIC, "ABC", "A", shuffled(Random(seed))) for seed in (1, 1, 2)]
    for deal in deals:
        play_on(deal)
    assert deals[0].events == deals[1].events != deals[2].events


def test_the_dealer_gets_eight_cards_and_discards_first():
    deal = stacked(NOTHING, WAITS_FOR_A_KING, FAR_OFF)
    assert [len(hand) for hand in deal.hands.values()] == [8, 7, 7]
    assert deal.to_move == "A"
    assert {move.action for move in deal.moves()} == {Action.DISCARD}


@pytest.mark.parametrize("move", [DRAW, TAKE, DECLARE, PASS, discard("5H")])
def test_a_move_that_is_not_open_is_refused_and_changes_nothing(move):
    deal = stacked(NOTHING, FAR_OFF)
    before = deal.view("A")
    with pytest.raises(IllegalMove):
        deal.play(move)
    assert deal.view("A") == before


@pytest.mark.parametrize(
    ("direction", "winner", "draws"),
    [(Direction.CLOCKWISE, "C", "D"), (Direction.ANTICLOCKWISE, "C", "B")],
)
def test_the_first_claimant_in_line_wins_and_the_next_player_must_draw(direction, winner, draws):
    hands = (NOTHING, FAR_OFF, WAITS_FOR_A_KING, ALSO_WAITS_FOR_A_KING)
    deal = played(stacked(*hands, rules=HouseRules(direction=direction)), discard("KH"), DECLARE)
    (win,) = deal.result.round.wins
    assert (win.player, win.red, win.self_drawn) == (winner, 7, False)
    assert (deal.to_move, deal.moves()) == (draws, (DRAW,))


def test_a_claim_that_is_passed_goes_to_the_next_claimant_and_then_play_goes_on():
    deal = stacked(NOTHING, FAR_OFF, WAITS_FOR_A_KING, ALSO_WAITS_FOR_A_KING)
    assert played(deal, discard("KH"), PASS).to_move == "D"
    assert played(deal, PASS).to_move == "B"
    assert deal.moves() == (DRAW, TAKE)


def test_a_card_from_the_stock_makes_a_self_drawn_win_and_single_play_ends_there():
    deal = stacked(
        NOTHING, WAITS_FOR_A_KING, FAR_OFF, rules=HouseRules(play=Play.SINGLE), stock="KD 5H"
    )
    played(deal, discard("AC"), DRAW, DECLARE)
    assert deal.result.changes == {"A": -14, "B": 28, "C": -14}
    assert deal.to_move is None


def test_a_discard_that_is_passed_and_then_taken_is_not_self_drawn():
    deal = played(stacked(NOTHING, WAITS_FOR_A_KING), discard("KH"), PASS, TAKE, DECLARE)
    assert deal.result.payouts[0].points == 7


def test_four_pairs_as_dealt_are_self_drawn():
    deal = played(stacked(WAITS_FOR_A_KING + " KH", FAR_OFF), DECLARE)
    assert deal.result.round.wins[0].self_drawn


@pytest.mark.parametrize(
    ("variant", "hand", "openings"),
    [
        (Variant.CLASSIC, "5H 5D 5S 5C KH QH JH 2H", [Opening.FOUR_ALIKE]),
        (Variant.CLASSIC, "AH 2H 3H 4H 5H JH QH KH", [Opening.ONE_COLOUR]),
        (Variant.REVISED, "AH 2H 3H 4H 5H JH QH KH", []),
    ],
)
def test_the_dealer_is_offered_the_opening_wins_that_the_house_allows(variant, hand, openings):
    deal = stacked(hand, FAR_OFF, rules=HouseRules.preset(variant))
    assert [move.opening for move in deal.view("A").payouts] == openings


def test_four_alike_gathered_in_play_is_no_opening_win():
    deal = stacked("5H 5D 5S 3H KH QH JH 2H", FAR_OFF, stock="6H 5C 6D")
    played(deal, discard("3H"), DRAW, discard("6H"), DRAW)
    assert deal.view("A").payouts == {}


def test_the_round_ends_with_the_stock_though_the_last_discard_can_be_claimed():
    def after_the_last_card_and(last_discard):
        deal = stacked(NOTHING, FAR_OFF, WAITS_FOR_A_KING, stock="KD")
        return played(deal, discard("AC"), DRAW, discard(last_discard))

    assert after_the_last_card_and("AS").to_move is None
    claimed = played(after_the_last_card_and("KD"), DECLARE)
    assert (claimed.to_move, claimed.result.round.first_winner) == (None, "C")


def test_a_view_is_the_same_whatever_the_hidden_cards_are():
    one = stacked(NOTHING, FAR_OFF, stock="5H 6H 7H")
    other = stacked(NOTHING, "AS 2D 3D 4D JD QD 10D", stock="8D 9D 7D")
    for deal in (one, other):
        played(deal, discard("KH"), DRAW, discard("AS"))
    assert one.view("A") == other.view("A")
    assert one.view("B") != other.view("B")


@pytest.mark.parametrize(("thrown", "move"), [("JC", TAKE), ("KH", DRAW)])
def test_the_computer_takes_a_discard_only_to_make_a_pair(thrown, move):
    assert choose(played(stacked(NOTHING, FAR_OFF), discard(thrown)).view("B")) == move


@pytest.mark.parametrize(
    ("hand", "thrown"),
    [("AH 9H 2H 8H 3H 7H KC 4D", "KC"), ("AH 9H 2H 8H 3H 7H 4D 4C", "4C")],
    ids=["fewer partners are left for it", "it is black"],
)
def test_the_computer_discards_the_unpaired_card_that_promises_least(hand, thrown):
    assert choose(stacked(hand, FAR_OFF).view("A")) == discard(thrown)


def test_the_computer_declares_the_dearer_of_two_wins():
    deal = stacked("KH KD KS KC AH 9H 2H 8H", FAR_OFF, rules=HouseRules(opening_points=10))
    assert choose(deal.view("A")) == DECLARE


def test_practice_carries_the_points_the_deal_and_the_streak_into_the_next_round():
    practice = Practice.start(CLASSIC, opponents=3, chance=Random(1))
    with pytest.raises(IllegalMove, match="not over"):
        practice.dealt_again("seed")
    while (deal := practice.deal("seed")).to_move is not None:
        practice = practice.after(str(choose(deal.view(PERSON))), "seed")

    following = practice.dealt_again("seed")

    assert following.totals == tuple(deal.result.changes.values()) != (0, 0, 0, 0)
    assert following.dealer == following.previous_winner == deal.result.round.first_winner
    assert (following.number, following.moves) == (2, ())
