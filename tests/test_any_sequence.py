"""Whatever is done to a ledger, in whatever order, the books hold."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace

from django.db import transaction
from django.template.loader import render_to_string

from scoring.base.refusals import Refusal
from scoring.core.expectations import (
    AmountDue,
)
from scoring.core.players import players_named
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.replay import replay, session_differences
from scoring.games.make_ten.facts import engine_round, make_ten_terms
from scoring.models import Balance, Change, Entry, Ledger, Player, Tab
from scoring.models.records import RoundRecord, WinRecord
from scoring.money.forms.costs import SharedCostForm
from scoring.money.selectors.results import running_state, session_results
from scoring.money.selectors.share import running_tab_post, session_post
from scoring.money.selectors.tabs import balances_of, entry_balances
from scoring.money.selectors.watching import watch_context
from scoring.money.services import adjustments, entries, payments
from scoring.money.services.payments import Handover
from scoring.play.services import corrections, seating, sessions, steps, undo
from scoring.rules import HouseRules, score_round
from tests import factories
from tests.depth import scaled
from tests.state import state_of

NAMES = [*factories.FOUR, "Bopha", "Jun"]
#: What can be done, each with its arguments' pickers and how often it comes up in a night.
RULES = []
INVARIANTS = []


def rule(times=1, **pickers):
    """A picker takes a `random.Random`, and gives a value for its argument."""

    def register(action):
        RULES.extend([(action, pickers)] * times)
        return action

    return register


def invariant(check):
    INVARIANTS.append(check)
    return check


def between(least, most):
    return lambda chance: chance.randint(least, most)


def one_of(*values):
    return lambda chance: chance.choice(values)


def some_of(values, least, most):
    return lambda chance: chance.sample(values, chance.randint(least, most))


picks, amounts, booleans = between(0, 30), between(1, 6000), one_of(False, True)
whens = one_of(None, "this", "next")


def house_rules(chance):
    return HouseRules(play=chance.choice(["elimination", "single"]), double_streak=booleans(chance))


def any_terms(chance):
    stake = chance.choice([1, 500, 1000])
    if chance.random() < 0.7:
        return make_ten_terms(house_rules(chance), stake)
    return factories.pad_terms(chance.choice(["Tien Len", "Poker"]), stake)


def other_kinds(chance):
    in_money = replace(factories.pad_terms(stake=0), rules={"in_money": True})
    by_winner = factories.totals_terms(stake=501, best="lowest", target=30, pays="winner")
    return chance.choice([in_money, by_winner, factories.totals_terms("Gin", 7)])


def session_changes(chance):
    changes = {"stake": chance.randint(1, 900), "rules": house_rules(chance), "voided": True}
    return dict([chance.choice(list(changes.items()))])


def pick(items, index):
    items = list(items)
    return items[index % len(items)]


def money_of(record, scores, match):
    """By plain arithmetic, for rounds that these rules make. `match` is kept up to date."""
    game, rules, stake = record.terms.game, record.terms.rules, record.terms.stake
    if (record.has_begun and rules.get("pays") != "winner") or record.terms.game != "totals":
        match.clear()
    if game == "buy-ins":
        won = Counter()
        for move in record.moves:
            sign = {"buy_in": -1, "cash_out": 1, "cash": 0}[move.kind]
            won.update(dict.fromkeys(move.player_ids, sign * dict(move.values)["amount"]))
        return {} if sum(won.values()) else won
    if game != "totals":
        return {pk: points * (stake or 1) for pk, points in scores.items()}
    if "pays" not in rules:
        return {
            pk: stake * sum(own - other for other in scores.values()) for pk, own in scores.items()
        }
    match.update(scores)
    if not scores or max(match.values()) < rules["target"]:
        return {}
    winner, players = min(match, key=match.get), list(match)
    match.clear()
    return {pk: stake * (len(players) * (pk == winner) - 1) for pk in players}


class Night:
    def __init__(self, rules, carried):
        self.everyone = players_named(NAMES)
        self.id = factories.start(**asdict(rules)).pk
        self.running_id = entries.running_tab("KHR").pk
        self.act(factories.win, self.session, "Mei", 3)
        if carried:
            self.end_and_carry()

    @property
    def session(self):
        return factories.Session.objects.select_related("tab").get(pk=self.id)

    def tab(self, index):
        return Tab.objects.get(pk=pick([self.session.tab_id, self.running_id], index))

    def state(self):
        """Undoing a carried night's end leaves its debts netted, so both tabs count together."""
        state = state_of(self.session)
        owed = Counter(state["balances"])
        owed.update(factories.balances(self.tab(1)))
        return state | {"balances": {name: amount for name, amount in owed.items() if amount}}

    def act(self, action, *args, **kwargs):
        """Do something to the play, and check that undo and redo step back and forth exactly."""
        before = self.state()
        try:
            action(*args, **kwargs)
        except Refusal:
            assert self.state() == before
            return
        after = self.state()
        self.check_totals()
        undo.undo(write=Write(), session_id=self.id)
        assert self.state() == before
        undo.redo(write=Write(), session_id=self.id)
        assert self.state() == after

    def correct(self, describe):
        self.act(factories.correct, self.session, describe)

    def check_totals(self):
        """Against a replay from the first round, and against the engine and plain arithmetic."""
        session = self.session
        assert list(session_differences(session, replay(session))) == []

        known, points, previous_winner = Player.objects.in_bulk(), Counter(), None
        expected, match = entry_balances(session.tab), Counter()
        for record in read_rounds(session):
            if record.voided:
                continue
            changes = dict(zip(record.seats, record.entered, strict=False))
            winner = None
            if record.terms.game == "make-ten":
                facts = engine_round(record, {pk: pk for pk in known})
                changes = score_round(
                    HouseRules(**record.terms.rules), facts, previous_winner
                ).changes
                winner = facts.first_winner
            previous_winner = winner
            for pk, change in changes.items():
                points[pk] += change * bool(record.terms.stake)
            for pk, amount in money_of(record, changes, match).items():
                expected[pk] += 0 if session.voided else amount
        if session.is_open:
            # Cash for chips that are still on the table is no debt.
            for move in read_rounds(session)[-1].moves:
                if move.kind == "cash":
                    payer, payee = move.player_ids
                    expected[payer] -= dict(move.values)["amount"]
                    expected[payee] += dict(move.values)["amount"]
        assert factories.points(session) == {str(known[pk]): points[pk] for pk in session.roster}
        owed = {str(known[pk]): amount for pk, amount in expected.items() if amount}
        assert factories.balances(session.tab) == owed

    def still_in(self):
        session = self.session
        result = factories.open_round(session) if session.is_open else None
        return getattr(result, "still_in", ())

    @rule(who=picks, points=one_of(0, 1, 25))
    def incident(self, who, points):
        if still_in := self.still_in():
            self.act(factories.incident, self.session, pick(still_in, who).name, points)

    @rule(terms=any_terms, when=whens)
    def change_terms(self, terms, when):
        self.act(factories.switch, self.session, terms, when)

    @rule(who=picks, points=between(0, 40))
    def score_a_round_of_another_game(self, who, points):
        self.act(factories.switch, self.session, factories.pad_terms())
        for record in read_rounds(self.session)[-1:]:
            scores = dict.fromkeys(record.seats, -points)
            scores[pick(record.seats, who)] = points * (len(scores) - 1)
            self.act(steps.record_scores, write=Write(), session_id=self.id, scores=scores)

    @rule(times=2, terms=other_kinds, points=between(10, 20))
    def score_two_rounds_of_another_kind(self, terms, points):
        self.act(factories.switch, self.session, terms)
        for record in read_rounds(self.session)[-1:] * 2:
            # One is lowest whatever the seats, so that no match is tied.
            scores = {pk: points + pk for pk in record.seats}
            if not terms.stake:
                scores[record.seats[0]] -= sum(scores.values())
            self.act(steps.record_scores, write=Write(), session_id=self.id, scores=scores)

    @rule(who=picks, rebuy=amounts)
    def play_a_sitting(self, who, rebuy):
        self.act(factories.switch, self.session, factories.chips_terms())
        seats = [
            str(Player.objects.get(pk=pk))
            for record in read_rounds(self.session)[-1:]
            for pk in record.seats
        ]
        if not seats:
            return
        one, other, move = pick(seats, who), pick(seats, who + 1), factories.move
        outs = dict.fromkeys(seats, 0) | {other: 2000 * len(seats) + rebuy}
        for made in (
            [move("buy_in", *seats, amount=2000)],
            [move("buy_in", one, amount=rebuy), move("cash", one, other, amount=rebuy)],
            [move("cash_out", name, amount=amount) for name, amount in outs.items()],
        ):
            self.act(factories.moves, self.session, *made)

    @rule(first=picks, length=between(0, 2), terms=any_terms)
    def correct_terms(self, first, length, terms):
        rounds = self.session.last_round
        first = 1 + first % max(rounds, 1)
        last = min(first + length, rounds)
        self.correct(
            lambda session: corrections.corrected_terms(session, first, last, terms, terms.game_key)
        )

    @rule(first=between(1, 2), who=some_of(range(6), 2, 2))
    def replace_player(self, first, who):
        old, new = (self.everyone[index] for index in who[:2])
        self.correct(
            lambda session: corrections.replaced_player(
                session, first, session.last_round, old, new
            )
        )

    @rule(times=5, who=picks, red=between(0, 8), self_drawn=booleans)
    def win(self, who, red, self_drawn):
        if still_in := self.still_in():
            name = pick(still_in, who).name
            self.act(factories.win, self.session, name, red, self_drawn=self_drawn)

    @rule(service=one_of(steps.run_out, sessions.end_session))
    def finish(self, service):
        self.act(service, write=Write(), session_id=self.id)

    @rule(times=2, service=one_of(undo.undo, undo.redo, sessions.play_on))
    def step(self, service):
        with suppress(Refusal):
            service(write=Write(), session_id=self.id)

    def get_back_to_the_cards(self):
        if self.session.voided:
            self.correct(factories.session_correction(voided=False))
        if self.session.ended_at:
            sessions.play_on(write=Write(), session_id=self.id)
        if not self.still_in():
            self.act(factories.switch, self.session, factories.terms())

    @rule(names=some_of(NAMES, 2, 5), when=whens)
    def reseat(self, names, when):
        self.act(seating.change_seats, write=Write(), session_id=self.id, names=names, when=when)

    @rule(
        number=picks,
        who=picks,
        how=one_of("void", "void win", "reverse", "add win", "void incident"),
    )
    def correct_round(self, number, who, how):
        if not (records := read_rounds(self.session)):
            return
        number, record = pick(enumerate(records, 1), number)
        changes = {
            "void": {"voided": not record.voided},
            "void win": {"wins": tuple(replace(win, voided=not win.voided) for win in record.wins)},
            "void incident": {
                "incidents": tuple(replace(one, voided=not one.voided) for one in record.incidents)
            },
            "reverse": {"wins": record.wins[::-1]},
            "add win": {"wins": (WinRecord(pick(record.seats, who), 2), *record.wins)},
        }[how]
        self.correct(
            lambda session: corrections.corrected_round(session, number, replace(record, **changes))
        )

    @rule(number=between(1, 3), who=picks)
    def add_round(self, number, who):
        seats = tuple(one.pk for one in self.everyone[2:])
        added = RoundRecord(factories.terms(), seats, seats[0], (WinRecord(pick(seats, who), 4),))
        self.correct(lambda session: corrections.added_round(session, number, added))

    @rule(change=session_changes)
    def correct_session(self, change):
        self.correct(factories.session_correction(**change))

    @rule(tab=picks, line=picks, amount=amounts, take_back=booleans)
    def pay_a_line(self, tab, line, amount, take_back):
        tab = self.tab(tab)
        plan = payments.current_plan(tab)
        if not plan.unpaid:
            return
        line = pick(plan.unpaid, line)
        amount = min(amount, line.due)
        change = payments.pay_line(
            write=Write(expected=AmountDue(line.due)), line_id=line.pk, handover=Handover(amount)
        )
        dues = {one.pk: one.due for one in payments.current_plan(tab).lines}
        assert dues == {one.pk: one.due for one in plan.lines} | {line.pk: line.due - amount}
        if take_back:
            entries.void_entry(write=Write(), entry_id=change.details["entry"])
            assert payments.current_plan(tab) == plan

    @rule(tab=picks, who=some_of(range(4), 2, 2), amount=amounts, with_money=booleans)
    def move_a_balance(self, tab, who, amount, with_money):
        one, other, tab_id = self.everyone[who[0]], self.everyone[who[1]], self.tab(tab).pk
        if with_money:
            payments.pay(
                write=Write(),
                tab_id=tab_id,
                payer=one,
                payee=other,
                handover=Handover(amount),
                allow_excess=True,
            )
        else:
            adjustments.adjust(
                write=Write(), tab_id=tab_id, changes={one: amount, other: -amount}, note="fine"
            )

    @rule()
    def end_and_carry(self):
        self.finish(sessions.end_session)
        with suppress(Refusal):
            adjustments.carry(write=Write(), tab_id=self.session.tab_id)

    @rule(entry=picks)
    def void(self, entry):
        if standing := Entry.objects.filter(voided_at=None).order_by("pk"):
            entries.void_entry(write=Write(), entry_id=pick(standing, entry).pk)

    @rule(entry=picks)
    def take_back_a_void(self, entry):
        if not Entry.objects.filter(voided_at__isnull=False, onto=None).exists():
            self.move_a_balance(entry, who=(0, 1), amount=700, with_money=True)
            self.void(-1)
        if voided := Entry.objects.filter(voided_at__isnull=False, onto=None).order_by("pk"):
            entries.restore_entry(write=Write(), entry_id=pick(voided, entry).pk)

    @rule(who=picks, amount=amounts, sharing=one_of("everyone", "winners"))
    def share_a_cost(self, who, amount, sharing):
        session = self.session
        typed = {"payer": pick(session.roster, who), "amount": amount, "sharing": sharing}
        form = SharedCostForm(typed | {"note": "Noodles"}, tab=session.tab)
        if form.is_valid():
            adjustments.adjust(write=Write(), **form.adjustment())

    @rule(tab=picks)
    def round_for_cash(self, tab):
        before = balances_of(self.tab(tab))
        if any(amount % 100 for amount in before.values()):
            adjustments.round_for_cash(write=Write(), tab_id=self.tab(tab).pk)
            for who, amount in balances_of(self.tab(tab)).items():
                assert amount % 100 == 0
                assert abs(amount - before[who]) < 100

    @invariant
    def a_carried_night_asks_for_nothing_beside_the_running_tab(self):
        is_carried = Entry.objects.filter(kind="carry", voided_at=None).exists()
        if is_carried and not self.session.is_open:
            assert not payments.current_plan(self.tab(0)).unpaid

    @invariant
    def nobody_is_called_square_while_a_debt_stands(self):
        ledger, results = Ledger.load(), session_results(self.session)
        in_debt = {row.player for row in Balance.objects.exclude(amount=0)}
        of_the_night = [
            session_post(results, ledger, with_money=True).text,
            render_to_string("money/watch_plan.html", watch_context(self.session, "token")),
            render_to_string(
                "money/plan.html",
                {"state": results.state, "currency": self.session.currency, "notes": []},
            ),
        ]
        for text in of_the_night:
            assert ("Everyone is square." in text) == in_debt.isdisjoint(results.state.players)
        text = running_tab_post(*running_state(self.tab(1)), ledger, with_money=True).text
        assert ("Everyone is square." in text) == (not in_debt)
        for total, account in results.rows:
            assert ("Square" in account.word) == (total.player not in in_debt)
            assert account.parts[0] == ("Play", 0 if results.session.voided else total.money)

    @invariant
    def stored_totals_equal_a_replay(self):
        self.check_totals()
        running = self.tab(1)
        assert {who.pk: owed for who, owed in balances_of(running).items() if owed} == {
            pk: owed for pk, owed in entry_balances(running).items() if owed
        }

    @invariant
    def every_tab_sums_to_zero_and_its_plan_clears_it(self):
        for tab in (self.tab(0), self.tab(1)):
            left = balances_of(tab)
            assert sum(left.values()) == 0
            for line in payments.current_plan(tab).lines:
                left[line.payer] += line.due
                left[line.payee] -= line.due
            assert not any(left.values())

    @invariant
    def an_open_table_can_always_take_a_win(self):
        assert len(self.still_in()) != 1


def attempt(night, action, pickers, chance):
    """Whether it stored anything. It is tried as the night stands, and then at an open table."""
    for tries in range(3):
        if tries:
            night.get_back_to_the_cards()
        logged = Change.objects.count()
        action(night, **{name: picker(chance) for name, picker in pickers.items()})
        if Change.objects.count() > logged:
            return True
    return False


def test_any_sequence_of_play_corrections_and_money_keeps_the_books():
    had_effect = Counter()
    for seed in range(scaled(12)):
        chance = random.Random(seed)
        with transaction.atomic():
            night = Night(house_rules(chance), carried=seed % 3 == 2)
            for action, pickers in chance.sample(RULES, len(RULES)):
                had_effect[action.__name__] += attempt(night, action, pickers, chance)
                for check in INVARIANTS:
                    check(night)
            transaction.set_rollback(True)
    assert [name for name, count in had_effect.items() if not count] == []
    assert had_effect["win"] >= 10
