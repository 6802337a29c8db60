from functools import cache
from itertools import combinations_with_replacement

import pytest

from scoring.rules import (
    DECK,
    Card,
    Opening,
    UnknownCard,
    completing_cards,
    count_red,
    openings_in,
    pair_up,
    read_card,
    read_cards,
)

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
CARDS = {(card.rank, card.suit): card for card in DECK}
PAIRS = {
    frozenset(pair.split("+"))
    for pair in ["A+9", "2+8", "3+7", "4+6", "5+5", "10+10", "J+J", "Q+Q", "K+K"]
}


def with_suits(ranks):
    return [CARDS[rank, "HSDC"[ranks[:place].count(rank)]] for place, rank in enumerate(ranks)]


@cache
def pairs_off(ranks):
    """Try the first card against every other."""
    return not ranks or any(
        {ranks[0], ranks[place]} in PAIRS and pairs_off(ranks[1:place] + ranks[place + 1 :])
        for place in range(1, len(ranks))
    )


@pytest.mark.parametrize(
    "ranks",
    [
        "10 10 2 8 4 6 5 5",
        "2 8 4 6 5 5 A 9",
        "10 10 J J Q Q K K",
        "10 10 10 10 A 9 2 8",
        "A 9 2 8 3 7 4 6",
        "A 9 2 8 3 7 5 5",
    ],
)
def test_four_pairs_win(ranks):
    assert pair_up(with_suits(ranks.split())).wins


@pytest.mark.parametrize(
    ("ranks", "unpaired"), [("10 J 2 8 4 6 5 5", ["10", "J"]), ("2 2 4 6 5 5 A 9", ["2", "2"])]
)
def test_a_false_hand_names_its_unpaired_cards(ranks, unpaired):
    pairing = pair_up(with_suits(ranks.split()))
    assert not pairing.wins
    assert [card.rank for card in pairing.unpaired] == unpaired


@pytest.mark.parametrize("ranks", ["A 9 2 8 3 7", "A 9 2 8 3 7 4 6 5 5"])
def test_three_or_five_pairs_are_no_hand(ranks):
    assert not pair_up(with_suits(ranks.split())).wins


def test_the_hand_check_agrees_with_brute_force_on_every_multiset_of_eight_ranks():
    hands = [
        ranks
        for ranks in combinations_with_replacement(RANKS, 8)
        if all(ranks[place] != ranks[place + 4] for place in range(4))
    ]
    assert len(hands) == 120_055
    winners = {ranks for ranks in hands if pair_up(with_suits(ranks)).wins}
    assert winners == {ranks for ranks in hands if pairs_off(ranks)}
    assert winners


def test_seven_cards_are_completed_by_the_partners_not_already_held():
    assert completing_cards(read_cards("AH 9S 2D 8C 5H 5S 5D")) == read_cards("5C")
    assert completing_cards(read_cards("AH 9S 2D 8C KH KS 3D")) == read_cards("7H 7D 7S 7C")
    assert completing_cards(read_cards("AH 9S 2D 8C KH QS 3D")) == ()


def test_hearts_and_diamonds_are_red():
    assert count_red(read_cards("AH 2D 3D 4S 5C")) == 3


@pytest.mark.parametrize(
    ("cards", "openings"),
    [
        ("KH KD KS KC 2H 3S 4D 5C", (Opening.FOUR_ALIKE,)),
        ("AH 2H 3H 4H 5D 6D JD QD", (Opening.ONE_COLOUR,)),
        ("AS 2S 3S 4S 5C 6C JC QC", (Opening.ONE_COLOUR,)),
        ("KH KD KS QC 2H 3S 4D 5C", ()),
    ],
)
def test_opening_wins_need_no_pairs(cards, openings):
    assert openings_in(read_cards(cards)) == openings


@pytest.mark.parametrize("text", ["10H", "10h", "TH", "10♥", "10♥\ufe0f", " 10♡ ", "１０Ｈ"])
def test_a_card_can_be_written_in_many_ways(text):
    assert read_card(text) == Card("10", "H")


def test_cards_are_parted_by_spaces_or_commas_and_an_ace_may_be_a_one():
    assert read_cards("1s, AD，kc") == (Card("A", "S"), Card("A", "D"), Card("K", "C"))


@pytest.mark.parametrize("text", ["", "H", "10", "11H", "AX", "%(text)s"])
def test_text_that_is_no_card_is_quoted_back(text):
    with pytest.raises(UnknownCard) as refusal:
        read_card(text)
    assert f"“{text}” is not a card" in str(refusal.value)
