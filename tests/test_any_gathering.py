"""Whatever is done to several nights and their money, every screen tells the same truth."""

import random
from collections import Counter
from contextlib import suppress
from itertools import chain

from django.db import transaction

from scoring.base.refusals import Refusal
from scoring.core.standings import latest_seats
from scoring.core.writes import Write
from scoring.exchange import verify
from scoring.models import Change, Entry, Ledger, Movement, Player, Session, Standing, Tab
from scoring.money.forms.costs import SharedCostForm
from scoring.money.selectors.cards import plan_cards
from scoring.money.selectors.claims import newest_entry_id, open_claims
from scoring.money.selectors.debts import debts_of
from scoring.money.selectors.presence import company_on
from scoring.money.selectors.results import gathering_results, running_state, session_results
from scoring.money.selectors.state import Status
from scoring.money.selectors.tabs import balances_of, gathering_tab_of, is_in_play, players_on
from scoring.money.services import adjustments, claims, entries, payments, presence
from scoring.money.services.payments import Handover
from scoring.play.services import gatherings, moving, sessions, undo
from scoring.players import merging
from scoring.stats.unpaid import unpaid_of
from tests import factories
from tests.depth import scaled

TABLES = [("A", "B", "C", "D"), ("E", "F", "G"), ("H", "I", "J")]


class Day:
    """Each public method is something to do, with `chance` for its choices."""

    def __init__(self, chance):
        self.chance = chance
        for names in TABLES:
            factories.win(factories.start(names, play="single"), names[1], chance.randint(1, 8))
        entries.running_tab("KHR")
        #: The tabs that were netted and then paid off, with what was logged about them by then.
        self.settled = {}

    def _table(self, **which):
        found = Session.objects.filter(**which).select_related("tab").order_by("pk")
        return self._one_of(found)

    def _one_of(self, things):
        if not (things := list(things)):
            raise Refusal("There is none.")
        return self.chance.choice(things)

    def _tab(self):
        return self._table().settling_tab

    def _player(self, tab):
        return self._one_of(players_on(tab))

    def _line(self):
        return self._one_of(chain.from_iterable(plan.unpaid for plan in plans().values()))

    def win(self):
        table = self._table(ended_at=None)
        factories.win(table, self._one_of(latest_seats(table)).name, self.chance.randint(1, 8))

    def undo(self):
        undo.undo(write=Write(), session_id=self._table().pk)

    def play_on(self):
        sessions.play_on(write=Write(), session_id=self._table(ended_at__isnull=False).pk)

    def correct(self):
        factories.correct_session(self._table(), stake=self.chance.choice([100, 250, 1000]))

    def gather(self):
        alone = self._table(gathering=None)
        other = self._one_of(Session.objects.exclude(pk=alone.pk).order_by("pk"))
        factories.gather(alone, other)

    def part(self):
        gatherings.part(write=Write(), session_id=self._table(gathering__isnull=False).pk)

    def move(self):
        table = self._table(gathering__isnull=False, ended_at=None)
        player = self._player(table.settling_tab)
        moving.move(write=Write(), session_id=table.pk, player=player, in_place_of=None)
        assert company_on(table.settling_tab).tables_of[player.pk] == [table]

    def leave(self):
        tab = self._tab()
        moving.leave(write=Write(), tab_id=tab.pk, player=self._player(tab))

    def host(self):
        tab = self._tab()
        name = self.chance.choice(["", "Auntie", self._player(tab).name])
        presence.set_host(write=Write(), tab_id=tab.pk, name=name)

    def share_a_cost(self):
        tab = self._tab()
        typed = {"payer": self._player(tab).pk, "amount": "7000", "note": "Food"}
        typed |= {"sharing": "everyone", "is_refund": self.chance.random() < 0.3}
        if (form := SharedCostForm(typed, tab=tab)).is_valid():
            assert not form.split.shares.keys() & set(company_on(tab).gone)
            adjustments.adjust(write=Write(), **form.adjustment())

    def pay(self):
        payments.pay_line(write=Write(), line_id=self._line().pk)

    def overpay(self):
        line = self._line()
        lines = chain.from_iterable(plan.unpaid for plan in plans().values())
        everything = sum(one.due for one in lines if one.payer == line.payer)
        handover = Handover(self.chance.choice([everything, line.due + 500]))
        payments.pay_line(write=Write(), line_id=line.pk, handover=handover, allow_excess=True)

    def say_paid(self):
        line = self._line()
        before = owed_by_the_facts()
        amount = self.chance.choice([line.due, 100])
        claims.say_paid(
            write=Write(),
            line_id=line.pk,
            amount=amount,
            currency="KHR",
            seen_entry=newest_entry_id(),
        )
        assert owed_by_the_facts() == before

    def mark_what_was_claimed(self):
        said = self._one_of(open_claims())
        claim, tab_id = said.claim, next(iter(said.shares)).pk
        handover = Handover(claim.amount - said.maybe_recorded)
        who = {"payer": claim.payer, "payee": claim.payee}
        waiting = len(open_claims())
        payments.pay(write=Write(), tab_id=tab_id, handover=handover, allow_excess=True, **who)
        assert len(open_claims()) < waiting

    def confirm(self):
        said = self._one_of(open_claims())
        claim, lacking = said.claim, max(said.claim.amount - said.maybe_recorded, 0)
        expected = owed_by_the_facts()
        expected.update({claim.payer_id: lacking, claim.payee_id: -lacking})
        for _device in range(2):
            with suppress(Refusal):
                claims.confirm(write=Write(), claim_id=claim.pk)
        assert owed_by_the_facts() == expected

    def void(self):
        entry = self._one_of(Entry.objects.filter(voided_at=None).order_by("pk"))
        entries.void_entry(write=Write(), entry_id=entry.pk)
        self.settled.clear()

    def settle_later(self):
        tab = self._tab()
        for table in Session.objects.filter(ended_at=None):
            if table.settling_tab == tab:
                factories.end(table)
        adjustments.carry(write=Write(), tab_id=tab.pk)

    def pay_off_the_netted_nights(self):
        for line in payments.current_plan(entries.running_tab("KHR")).unpaid:
            payments.pay_line(write=Write(), line_id=line.pk)

    def merge(self):
        spare, kept = self.chance.sample(list(Player.current()), 2)
        merging.merge(write=Write(), spare_id=spare.pk, kept_id=kept.pk)


def plans():
    return {tab: payments.current_plan(tab) for tab in Tab.objects.order_by("pk")}


def state_of(tab):
    if tab.is_running:
        return running_state(tab)[0]
    if tab.is_gathering:
        return gathering_results(tab.gathering).state
    return session_results(tab.session).state


def owed_by_the_facts():
    owed = Counter()
    for player_id, won in Standing.objects.values_list("player", "money"):
        owed[player_id] += won
    moved = Movement.objects.filter(entry__voided_at=None).exclude(entry__kind="carry")
    for payer, payee, amount in moved.values_list("payer", "payee", "amount"):
        owed.update({payer: amount, payee: -amount})
    return owed


def check(day):
    every_plan, owed = plans(), owed_by_the_facts()
    lines = [(tab, line) for tab, plan in every_plan.items() for line in plan.unpaid]
    with_lines = {one for _tab, line in lines for one in (line.payer, line.payee)}
    assert len({(tab, line.payer, line.payee) for tab, line in lines}) == len(lines)
    for player in Player.current():
        debts = debts_of(player, "KHR", every_plan.get)
        assert debts.total == owed[player.pk]
        assert ("is square" in debts.headline) == (player not in with_lines)
        assert bool(unpaid_of(player)) == (player in with_lines)
        seen = {line.pk for one in debts.tabs for line in one.lines if line.due}
        assert seen == {line.pk for _tab, line in lines if player in (line.payer, line.payee)}
    for said in open_claims():
        assert sum(said.shares.values()) == said.claim.amount
        for tab in said.shares:
            theirs = [line for line in every_plan[tab].unpaid if line.payer == said.claim.payer]
            cards = plan_cards(tab, theirs, Ledger.load())
            assert sum(said in card.claims for card in cards) == bool(theirs)
    for tab in every_plan:
        state = state_of(tab)
        if gathering_tab_of(tab):
            assert not any(balances_of(tab).values())
        if state.status is Status.SQUARE:
            assert with_lines.isdisjoint(state.players)
        for player in with_lines.intersection(state.players):
            assert state.status_of(player) is not Status.SQUARE
        if state.is_carried and not is_in_play(tab):
            assert not state.plan.unpaid
            entries_so_far = tab.entries.count()
            if day.settled.get(tab) == entries_so_far:
                assert state.status is not Status.ON_RUNNING_TAB
            if state.status is not Status.ON_RUNNING_TAB:
                day.settled[tab] = entries_so_far


def test_any_day_of_gatherings_hosts_claims_overpayments_and_merges_tells_one_truth():
    actions = [name for name in vars(Day) if not name.startswith("_")]
    actions += ["win", "gather", "overpay", "settle_later", "say_paid"]
    had_effect = Counter()
    for seed in range(scaled(8)):
        chance = random.Random(seed)
        with transaction.atomic():
            day = Day(chance)
            for name in (
                ["gather"] * (seed % 4 < 3) + ["say_paid"] + chance.sample(actions, len(actions))
            ):
                logged = Change.objects.count()
                with suppress(Refusal):
                    getattr(day, name)()
                if Change.objects.count() > logged:
                    had_effect[name] += 1
                    day.settled = {} if name == "merge" else day.settled
                    check(day)
            assert not verify.verify().findings
            transaction.set_rollback(True)
    assert had_effect.keys() >= {"gather", "overpay", "merge", "settle_later", "host", "confirm"}
