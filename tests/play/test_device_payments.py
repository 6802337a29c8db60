"""Payments that are marked on a device, while others mark theirs."""

import pytest

from scoring.core.writes import Write
from scoring.models import Entry, Player
from scoring.money.services import adjustments, entries, payments
from tests.factories import balances, correct_session, end, night, player, start, win

from .tablet import Tablet


def pay(tab, payer, payee, amount):
    handover = payments.Handover(amount)
    payments.pay(
        write=Write(), tab_id=tab.pk, payer=player(payer), payee=player(payee), handover=handover
    )


def paid():
    standing = Entry.objects.filter(kind="payment", voided_at=None).order_by("pk")
    return list(standing.values_list("movements__amount", flat=True))


def test_a_transfer_marked_on_three_devices_counts_once(client):
    session = night()
    for tablet in [Tablet(client, session) for _device in range(3)]:
        tablet.pay("Vuthy", "Sophea", 4500)
        assert tablet.send() == []
    assert tablet.reply["counted_once"] == ["Vuthy paid Sophea 4,500\xa0៛"]
    assert paid() == [4500]


@pytest.mark.parametrize("sends_between", [False, True])
def test_one_payment_matches_only_one(client, sends_between):
    session = win(start(["Ann", "Bob"], currency="USD", stake=100), "Ann", 5)
    tablet = Tablet(client, session)
    pay(session.tab, "Bob", "Ann", 500)
    tablet.pay("Bob", "Ann", 500)
    if sends_between:
        tablet.send()
    tablet.win(2, "Ann", 5)
    tablet.pay("Bob", "Ann", 500)
    assert tablet.send() == []
    assert (paid(), balances(session.tab)) == ([500, 500], {})


def test_one_device_can_pay_twice_alike_and_take_a_payment_back(client):
    tablet = Tablet(client, session := night())
    keys = [tablet.pay("Vuthy", "Sophea", 1000) for _time in range(3)]
    tablet.add("unpay", target=keys[0])
    assert tablet.send() == []
    assert balances(session.tab)["Vuthy"] == -4000


@pytest.fixture
def carried_and_paid(client):
    tablet = Tablet(client, session := end(win(start(["Dara", "Mei"]), "Mei", 6)))
    key = tablet.pay("Dara", "Mei", 3000)
    adjustments.carry(write=Write(), tab_id=session.tab_id)
    pay(entries.running_tab("KHR"), "Dara", "Mei", 3000)
    return tablet, key


@pytest.mark.parametrize(
    ("answer", "left"), [("ledger", {}), ("both", {"Dara": 3000, "Mei": -3000})]
)
def test_a_debt_that_was_carried_and_paid_meanwhile_is_asked_about(carried_and_paid, answer, left):
    tablet, _key = carried_and_paid
    [question] = tablet.send()
    assert question["ledger"] == ["Dara paid Mei 3,000\xa0៛ · Running tab"]
    assert tablet.answer(answer) == []
    assert (balances(entries.running_tab("KHR")), tablet.commands) == (left, [])


def test_taking_a_doubtful_payment_back_ends_the_question(carried_and_paid):
    tablet, key = carried_and_paid
    tablet.send()
    tablet.add("unpay", target=key)
    assert (tablet.send(), tablet.commands, paid()) == ([], [], [3000])


def test_a_payment_on_a_night_that_was_only_carried_follows_it(client):
    tablet = Tablet(client, session := end(win(start(["Dara", "Mei"]), "Mei", 6)))
    tablet.pay("Dara", "Mei", 3000)
    adjustments.carry(write=Write(), tab_id=session.tab_id)
    assert tablet.send() == []
    assert (paid(), balances(entries.running_tab("KHR"))) == ([3000], {})


def test_a_part_that_was_paid_meanwhile_is_not_silently_paid_again(client):
    tablet = Tablet(client, session := end(win(start(["Dara", "Mei"]), "Mei", 6)))
    tablet.pay("Dara", "Mei", 3000)
    pay(session.tab, "Dara", "Mei", 1000)
    assert [one["kind"] for one in tablet.send()] == ["payment"]
    assert paid() == [1000]


@pytest.mark.parametrize("order", ["other first", "other between", "other last"])
def test_a_mark_that_is_taken_back_leaves_the_other_devices(client, order):
    session = night()
    tablet, other = Tablet(client, session), Tablet(client, session)
    other.pay("Vuthy", "Sophea", 4500)
    key = tablet.pay("Vuthy", "Sophea", 4500)
    for sender in {"other first": [other], "other between": [tablet, other]}.get(order, []):
        sender.send()
    tablet.add("unpay", target=key)
    assert (tablet.send(), tablet.commands) == ([], [])
    if other.commands:
        other.send()
    assert paid() == [4500]


def test_a_payment_is_recorded_even_if_the_play_is_discarded(client):
    tablet = Tablet(client, session := start(play="single"))
    tablet.win(1, "Mei", 3)
    tablet.pay("Vuthy", "Mei", 500)
    win(session, "Dara", 4)
    tablet.choose("ledger")
    assert balances(session.tab)["Vuthy"] == -1500


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ({"payer": ""}, "A name cannot be empty."),
        ({"amount": 10**12 + 1}, "That is over the limit of 1,000,000,000,000 KHR."),
        ({"amount": 0}, "An amount must be more than zero."),
    ],
)
def test_a_refused_payment_waits_with_its_cause_and_holds_up_nothing(client, spoil, cause):
    tablet = Tablet(client, night())
    tablet.add("pay", **{"payer": "Stranger", "payee": "Mei", "amount": 500} | spoil)
    tablet.pay("Vuthy", "Sophea", 4500)
    tablet.start(["Dara", "Mei"])
    assert [one["note"] for one in tablet.send()] == [cause]
    assert (len(tablet.commands), paid(), Player.objects.count()) == (1, [4500], 4)
    assert (tablet.answer("ledger"), tablet.commands, paid()) == ([], [], [4500])


def test_a_payment_is_not_recorded_in_another_currency(client):
    tablet = Tablet(client, session := night())
    tablet.pay("Vuthy", "Sophea", 4500)
    correct_session(session, currency="USD", stake=10)
    assert "no longer in the currency" in tablet.send()[0]["note"]
    assert paid() == []
