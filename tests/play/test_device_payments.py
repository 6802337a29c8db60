"""Payments that are marked on a device, while others mark theirs."""

import pytest

from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models import Entry, Player
from scoring.money.services import adjustments, entries, payments
from scoring.play.table.hand_over import take_commands
from tests.factories import (
    balances,
    correct_session,
    end,
    night,
    pad_terms,
    plan,
    player,
    scores,
    start,
    switch,
    win,
)
from tests.money.steps import pay_line
from tests.play.syncing import snapshot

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
    assert question["ledger"] == ["Dara paid Mei 3,000\xa0៛ · Netted nights"]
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


def owing():
    """Dara owes Mei 3,000."""
    return win(start(["Dara", "Mei"]), "Mei", 6)


def pay_ahead(session, amount):
    """Dara pays Mei, even for rounds that the ledger lacks."""
    payments.pay(
        write=Write(),
        tab_id=session.tab_id,
        payer=player("Dara"),
        payee=player("Mei"),
        handover=payments.Handover(amount),
        allow_excess=True,
    )


def carry(session):
    adjustments.carry(write=Write(), tab_id=session.tab_id)
    return entries.running_tab("KHR")


def answer_each(tablet, answers):
    """One question at a time, and no more of them than there are answers."""
    questions = tablet.send()
    for answer in answers:
        assert [one["kind"] for one in questions] == ["payment"]
        questions = tablet.answer(answer)
    assert (questions, tablet.commands, list(verify().findings)) == ([], [], [])


def take_back(tablet, key):
    tablet.add("unpay", target=key)
    answer_each(tablet, [])
    return paid()


@pytest.mark.parametrize("owes_more", [False, True])
@pytest.mark.parametrize(
    ("recorded", "marked", "answers", "held"),
    [
        ([5000], [3000, 2000], ["ledger", "ledger"], [5000]),
        ([5000], [3000, 2000], ["ledger", "both"], [5000, 2000]),
        ([5000], [3000, 3000], ["ledger", "ledger"], [5000, 1000]),
        ([3000], [1000, 2000], ["ledger", "ledger"], [3000]),
        ([3000], [1000, 3000], ["both"], [3000, 1000]),
        ([1000, 2000], [3000], ["ledger"], [1000, 2000]),
        ([1000, 2000], [3000, 2000], ["ledger"], [1000, 2000, 2000]),
        ([1000, 2000], [2000, 1000], [], [1000, 2000]),
        ([1000], [3000], ["ledger"], [1000, 2000]),
        ([1000], [3000], ["both"], [1000, 3000]),
        ([1000], [3000, 1000], ["ledger"], [1000, 2000, 1000]),
    ],
)
def test_payments_are_matched_by_amount(client, recorded, marked, answers, held, owes_more):
    tablet = Tablet(client, session := owing())
    for amount in marked:
        tablet.pay("Dara", "Mei", amount)
    for amount in recorded:
        pay_ahead(session, amount)
    if owes_more:
        win(win(session, "Mei", 8), "Mei", 8)
    answer_each(tablet, answers)
    assert paid() == held


def test_the_question_says_what_is_matched_and_what_is_lacking(client):
    tablet = Tablet(client, session := owing())
    tablet.pay("Dara", "Mei", 3000)
    tablet.pay("Dara", "Mei", 2500)
    pay_ahead(session, 5000)
    assert [one["note"] for one in tablet.send()] == [""]
    [question] = tablet.answer("ledger")
    assert question["ledger"] == ["Dara paid Mei 5,000\xa0៛ · 2,000\xa0៛ of it is not matched yet"]
    assert question["note"] == "If it is the same, only the other 500\xa0៛ is recorded."


@pytest.mark.parametrize(("choice", "held"), [("discard", [5000]), ("add", [5000, 3000, 2000])])
def test_a_hand_over_answers_for_each_mark_in_turn(client, choice, held):
    tablet = Tablet(client, session := owing())
    tablet.pay("Dara", "Mei", 3000)
    tablet.pay("Dara", "Mei", 2000)
    pay_ahead(session, 5000)
    assert not take_commands(tablet.commands, choice=choice).clashes
    assert paid() == held


def test_parts_that_were_paid_beside_an_older_netted_night_are_asked_about(client):
    carry(end(win(start(["Dara", "Mei"]), "Mei", 7)))
    tablet = Tablet(client, session := end(owing()))
    tablet.pay("Dara", "Mei", 3000)
    running = carry(session)
    pay(running, "Dara", "Mei", 1000)
    pay(running, "Dara", "Mei", 2000)
    answer_each(tablet, ["ledger"])
    assert balances(running) == {"Dara": -3500, "Mei": 3500}


def test_netted_money_stands_for_one_night_only(client):
    nights = [end(owing()), end(owing())]
    tablets = [Tablet(client, session) for session in nights]
    for tablet, session in zip(tablets, nights, strict=True):
        tablet.pay("Dara", "Mei", 3000)
        running = carry(session)
    pay(running, "Dara", "Mei", 4000)
    for tablet in tablets:
        answer_each(tablet, ["ledger"])
    assert (paid(), balances(running)) == ([4000, 2000], {})


def test_a_payment_to_someone_else_is_not_taken_for_the_rest(client):
    tablet = Tablet(client, session := night())
    tablet.pay("Vuthy", "Sophea", 4500)
    pay(session.tab, "Vuthy", "Mei", 1500)
    pay(session.tab, "Vuthy", "Sophea", 1000)
    answer_each(tablet, ["ledger"])
    assert paid() == [1500, 1000, 3500]


@pytest.mark.parametrize(("which", "answers"), [(0, []), (1, ["ledger"])])
def test_a_mark_that_waits_can_be_taken_back(client, which, answers):
    tablet = Tablet(client, session := owing())
    keys = [tablet.pay("Dara", "Mei", amount) for amount in (3000, 2000)]
    tablet.add("unpay", target=keys[which])
    pay(session.tab, "Dara", "Mei", 1000)
    pay(session.tab, "Dara", "Mei", 2000)
    answer_each(tablet, answers)
    assert paid() == [1000, 2000]


@pytest.mark.parametrize(
    ("amounts", "first", "left"),
    [
        ((3000, 3000), 0, [3000]),
        ((3000, 3000), 1, [3000]),
        ((3000, 1000), 0, [1000]),
        ((3000, 1000), 1, [3000]),
        ((1000, 3000), 0, [1000, 2000]),
        ((1000, 3000), 1, [1000]),
    ],
)
def test_a_payment_stands_as_far_as_someone_still_marks_it(client, amounts, first, left):
    session = owing()
    tablets = [Tablet(client, session), Tablet(client, session)]
    keys = [one.pay("Dara", "Mei", amount) for one, amount in zip(tablets, amounts, strict=True)]
    answer_each(tablets[0], [])
    answer_each(tablets[1], [] if amounts[0] == amounts[1] else ["ledger"])
    assert take_back(tablets[first], keys[first]) == left
    assert take_back(tablets[1 - first], keys[1 - first]) == []


def test_a_mark_that_is_taken_back_and_made_again_counts_once(client):
    session = owing()
    tablet, other = Tablet(client, session), Tablet(client, session)
    key = tablet.pay("Dara", "Mei", 3000)
    other.pay("Dara", "Mei", 3000)
    assert tablet.send() == other.send() == []
    tablet.add("unpay", target=key)
    tablet.pay("Dara", "Mei", 3000)
    answer_each(tablet, [])
    assert paid() == [3000]


def test_taking_a_mark_back_leaves_what_was_recorded_online(client):
    tablet = Tablet(client, session := owing())
    key = tablet.pay("Dara", "Mei", 3000)
    pay(session.tab, "Dara", "Mei", 1000)
    answer_each(tablet, ["ledger"])
    assert take_back(tablet, key) == [1000]


def test_a_payment_that_the_device_had_seen_is_not_asked_about(client):
    pay((session := owing()).tab, "Dara", "Mei", 1500)
    tablet = Tablet(client, session)
    tablet.pay("Dara", "Mei", 1500)
    answer_each(tablet, [])
    assert paid() == [1500, 1500]


@pytest.mark.parametrize(
    ("ids_ahead", "is_marked_first", "owes_more"),
    [(5, False, True), (0, True, True), (0, False, False)],
)
def test_an_id_that_a_restore_gave_out_again_is_not_taken_as_seen(
    client, ids_ahead, is_marked_first, owes_more
):
    tablet = Tablet(client, session := owing())
    if is_marked_first:
        tablet.pay("Dara", "Mei", 3000)
    pay(session.tab, "Dara", "Mei", 3000)
    if not is_marked_first:
        tablet.pay("Dara", "Mei", 3000)
    tablet.commands[0]["table"]["last_entry"] = Entry.objects.get().pk + ids_ahead
    if owes_more:
        win(session, "Mei", 8)
    answer_each(tablet, ["ledger"])
    assert paid() == [3000]


@pytest.mark.parametrize(
    ("is_the_same_entry", "answers", "stored"),
    [(False, ["ledger"], [3000]), (True, [], [3000, 3000])],
)
def test_the_entry_that_a_device_saw_is_known_by_its_time_too(
    client, is_the_same_entry, answers, stored
):
    session = win(owing(), "Mei", 8)
    pay(session.tab, "Dara", "Mei", 3000)
    tablet = Tablet(client, session)
    tablet.pay("Dara", "Mei", 3000)
    seen = snapshot(client, session)["last_entry_at"]
    lost_by_a_restore = "2026-01-01T20:00:00+00:00"
    tablet.commands[0]["table"]["last_entry_at"] = seen if is_the_same_entry else lost_by_a_restore
    answer_each(tablet, answers)
    assert paid() == stored


def test_equal_balances_are_planned_in_the_rosters_order_as_a_device_does():
    start(["Dara", "Sophea", "Mei", "Vuthy"])
    session = start(["Sophea", "Mei", "Dara", "Vuthy"])
    scores(switch(session, pad_terms()), Sophea=-8, Mei=8, Dara=8, Vuthy=-8)
    assert plan(session.tab) == [("Sophea", "Mei", 4000), ("Vuthy", "Dara", 4000)]


def test_a_snapshot_carries_the_plan_with_its_paid_and_part_paid_lines(client):
    session = night()
    pay_line(session.tab, 0, 4000)
    pay_line(session.tab, 2)
    assert [tuple(line.values()) for line in snapshot(client, session)["plan"]] == [
        ("Vuthy", "Sophea", 500, False),
        ("Vuthy", "Mei", 1500, False),
        ("Dara", "Mei", 1000, True),
    ]


def test_a_devices_payment_holds_still_a_plan_that_nobody_has_looked_at(client):
    tablet = Tablet(client, session := night())
    tablet.pay("Vuthy", "Mei", 1500)
    tablet.send()
    assert plan(session.tab) == [
        ("Vuthy", "Sophea", 4500),
        ("Vuthy", "Mei", 0),
        ("Dara", "Mei", 1000),
    ]
