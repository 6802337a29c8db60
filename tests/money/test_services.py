import pytest

from scoring.core.expectations import AmountDue, TabsToCarry, TabVersion
from scoring.core.writes import Stale, Write
from scoring.models import Entry, Plan
from scoring.money.selectors.balances import positions
from scoring.money.selectors.statements import tab_statements, whole_statement
from scoring.money.selectors.tabs import carry_version
from scoring.money.services import adjustments, entries, payments
from scoring.money.services.carry_all import carry_all
from scoring.money.services.payments import Overpayment
from scoring.play.services import sessions
from tests.factories import balances, end, fresh, night, plan, player, start, win
from tests.state import refused

from .steps import carry, line, pay, pay_line, void

PLAN = [("Vuthy", "Sophea", 4500), ("Vuthy", "Mei", 1500), ("Dara", "Mei", 1000)]


def test_the_plan_is_stored_once_when_first_wanted():
    tab = night().tab
    assert not Plan.objects.exists()
    assert plan(tab) == plan(tab) == PLAN
    assert Plan.objects.count() == 1


def test_a_part_payment_and_its_void_leave_the_other_lines_alone():
    tab = night().tab
    payment = pay_line(tab, 0, 3500)
    # Planned afresh, these balances would take two transfers.
    assert plan(tab) == [("Vuthy", "Sophea", 1000), *PLAN[1:]]
    void(payment)
    assert plan(tab) == PLAN
    assert Entry.objects.get().voided_at is not None


def test_two_people_can_pay_at_once_but_not_the_same_line_twice():
    tab = night().tab
    first, second, _ = payments.current_plan(tab).lines
    for seen in (first, second):
        payments.pay_line(write=Write(expected=AmountDue(seen.due)), line_id=seen.pk)
    with refused("changed", Stale) as caught:
        payments.pay_line(write=Write(expected=AmountDue(first.due)), line_id=first.pk)
    assert caught.value.overtaken_by.details["movements"] == [["Vuthy", "Sophea", 4500]]


def test_a_line_of_a_plan_that_play_has_overtaken_cannot_be_paid():
    session = win(start(), "Mei", 3)
    old = line(session.tab, 0)
    win(session, "Dara", 5)
    with refused("changed", Stale):
        payments.pay_line(write=Write(expected=AmountDue(old.due)), line_id=old.pk)


def test_a_payment_outside_the_plan_retires_it():
    tab = night().tab
    plan(tab)
    pay(tab, "Dara", "Sophea", 1000)
    assert plan(tab) == [("Vuthy", "Sophea", 3500), ("Vuthy", "Mei", 2500)]
    assert Plan.objects.filter(retired=True).count() == 1


def test_an_overpayment_is_pointed_out_and_then_owed_back():
    tab = night().tab
    plan(tab)
    with refused("more than is due", Overpayment) as caught:
        pay_line(tab, 2, 1200)
    assert caught.value.excess == 200
    payment = pay_line(tab, 2, 1200, allow_excess=True)
    assert plan(tab) == [*PLAN[:2], ("Dara", "Mei", 0), ("Mei", "Dara", 200)]
    void(payment)
    assert plan(tab) == PLAN
    pay_line(tab, 2, 1200, allow_excess=True)
    pay_line(tab, 3)
    assert [due for *_, due in plan(tab)] == [4500, 1500, 0, 0]


def test_carrying_is_refused_if_what_is_unpaid_has_changed_since_the_screen():
    session = night()
    seen = carry_version([(session.tab_id, session.tab.version)])
    sessions.play_on(write=Write(), session_id=session.pk)
    end(win(session, "Mei", 7))
    with refused("changed", Stale):
        adjustments.carry(
            write=Write(expected=TabVersion(session.tab.version)), tab_id=session.tab_id
        )
    with refused("changed", Stale):
        carry_all(write=Write(expected=TabsToCarry(seen)))


@pytest.mark.parametrize(
    ("payee", "amount", "cause"),
    [("Mei", 0, "more than zero"), ("Mei", -5, "more than zero"), ("Dara", 5, "themselves")],
)
def test_zero_negative_and_paying_oneself_are_refused(payee, amount, cause):
    tab = night().tab
    with refused(cause):
        pay(tab, "Dara", payee, amount)


def test_a_payment_is_voided_only_once():
    payment = pay_line(night().tab, 0)
    void(payment)
    with refused("changed", Stale):
        void(payment)


def test_a_points_only_session_has_no_debts():
    tab = night(currency="").tab
    assert balances(tab) == {}
    with refused("points only"):
        pay(tab, "Dara", "Mei", 5, allow_excess=True)


def test_an_adjustment_needs_a_note_and_a_zero_sum():
    tab, dara, mei = night().tab, player("Dara"), player("Mei")
    with refused("needs a note"):
        adjustments.adjust(write=Write(), tab_id=tab.pk, changes={dara: 5, mei: -5}, note="")
    with refused("add up to zero"):
        adjustments.adjust(write=Write(), tab_id=tab.pk, changes={dara: 5}, note="gift")
    adjustments.adjust(write=Write(), tab_id=tab.pk, changes={dara: 1000, mei: -1000}, note="gift")
    assert balances(tab) == {"Sophea": 4500, "Mei": 1500, "Vuthy": -6000}


def test_nights_that_are_carried_net_down_on_the_running_tab():
    first, second = night(), night(("Sophea", "Vuthy", "Dara", "Mei"))
    pay_line(first.tab, 2)
    assert carry_all(write=Write()).details == {"count": 2}
    assert balances(first.tab) == balances(second.tab) == {}
    running = entries.running_tab("KHR")
    assert balances(running) == {"Sophea": 3500, "Dara": 2500, "Mei": -4500, "Vuthy": -1500}


def test_a_carry_over_can_be_undone():
    session = night()
    void(carry(session))
    assert balances(entries.running_tab("KHR")) == {}
    assert plan(session.tab) == PLAN


def test_an_open_session_cannot_be_carried():
    session = win(start(), "Mei", 3)
    with refused("End the night"):
        carry(session)
    with refused("Nothing is left"):
        carry_all(write=Write())


def test_currencies_are_never_added_together():
    night(), night(currency="USD", stake=25)
    totals = {code: rows[0].total for code, rows in positions().items()}
    assert totals == {"KHR": 4500, "USD": 225}


def test_statements_run_from_each_declaration_to_the_balance():
    session = night()
    pay_line(session.tab, 0, 500)
    carry(session)
    [on_tab] = tab_statements(fresh(session).tab, [player("Vuthy")])
    assert [(row.amount, row.balance) for row in on_tab.rows] == [
        (-1500, -1500),
        (-2000, -3500),
        (-2500, -6000),
        (500, -5500),
        (4000, -1500),
        (1500, 0),
    ]
    [running] = tab_statements(entries.running_tab("KHR"), [player("Vuthy")])
    assert running.balance == whole_statement(player("Vuthy"), "KHR").balance == -5500
