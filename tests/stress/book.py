"""A paper book of one table, kept with the pure engine from the taps that were acknowledged."""

from collections import Counter
from dataclasses import replace

from scoring.rules import HouseRules, Round, Win, add_up, next_dealer, score_round, score_rounds

SEATS = ("Dara", "Sophea", "Mei", "Vuthy")
STAKE = 500


class Book:
    def __init__(self, play):
        self.rules = HouseRules.preset("classic", play=play)
        #: The rounds after each action that can still be undone. The last round is open.
        self.states = [(Round(SEATS, SEATS[0], ()),)]
        self.paid = Counter()

    @property
    def rounds(self):
        return self.states[-1]

    @property
    def points(self):
        return add_up(SEATS, score_rounds(self.rules, self.rounds))

    @property
    def balances(self):
        return {name: points * STAKE + self.paid[name] for name, points in self.points.items()}

    def win(self, name, red):
        *earlier, current = self.rounds
        played = replace(current, wins=(*current.wins, Win(name, red)))
        self.states.append((*earlier, played))
        if score_round(self.rules, played).is_over:
            self.states[-1] = self._with_a_new_round()

    def run_out(self):
        self.states.append(self._with_a_new_round())

    def correct(self, number, red):
        """Changes the hand of a round's first win."""
        rounds = list(self.rounds)
        first, *later = rounds[number - 1].wins
        rounds[number - 1] = replace(rounds[number - 1], wins=(replace(first, red=red), *later))
        self.states.append(tuple(rounds))

    def undo(self):
        self.states.pop()

    def pay(self, payer, payee, amount):
        self.paid.update({payer: amount, payee: -amount})

    def _with_a_new_round(self):
        return (*self.rounds, Round(SEATS, next_dealer(self.rules, self.rounds[-1], SEATS), ()))
