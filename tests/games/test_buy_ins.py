"""A sitting in the ledger: its cash, its corrections, and two devices."""

import pytest

from scoring.core.players import players_named
from scoring.core.writes import Write
from scoring.exchange.sessions.reader import read_session
from scoring.exchange.verify import verify
from scoring.models import Entry
from scoring.money.services import entries, payments
from scoring.play.services import corrections, undo
from tests import factories
from tests.exchange.ledgers import exported
from tests.factories import FOUR, balances, chips_terms, move, moves, player, start_game
from tests.pages import page
from tests.play.tablet import Tablet
from tests.play.test_correction_forms import Page
from tests.state import refused

THREE = FOUR[:3]


def sitting():
    """Dara, Sophea and Mei are in for $20 each."""
    return moves(start_game(chips_terms(), THREE), move("buy_in", *THREE, amount=2000))


def rebuy_in_cash(session):
    return moves(
        session, move("buy_in", "Mei", amount=2000), move("cash", "Mei", "Dara", amount=2000)
    )


def cash_out(session, **amounts):
    return moves(session, *(move("cash_out", name, amount=one) for name, one in amounts.items()))


def standing_payments():
    standing = Entry.objects.filter(voided_at=None).order_by("pk")
    return list(
        standing.values_list(
            "movements__payer__name", "movements__payee__name", "movements__amount"
        )
    )


def tapped(tablet, kind, *names, **values):
    return {"kind": kind, "players": list(map(tablet.uid_of, names)), **values}


def test_cash_for_chips_is_a_payment_which_the_banker_pays_out_again(client):
    session = cash_out(rebuy_in_cash(sitting()), Dara=2000, Sophea=6000, Mei=0)
    assert standing_payments() == [("Mei", "Dara", 2000)]
    assert sorted(factories.plan(session.tab)) == [
        ("Dara", "Sophea", 2000),
        ("Mei", "Sophea", 2000),
    ]
    assert "Mei · buy-in of $20.00; Mei paid Dara $20.00" in page(client, "session-log", session.pk)
    [entry] = read_session(exported(session)).entries
    assert (entry.kind, entry.purpose, entry.method) == ("payment", "chips", "cash")


def test_undo_takes_back_one_rebuy_with_its_cash_and_redo_brings_both():
    session = rebuy_in_cash(rebuy_in_cash(sitting()))
    undo.undo(write=Write(), session_id=session.pk)
    assert standing_payments() == [("Mei", "Dara", 2000)]
    undo.redo(write=Write(), session_id=session.pk)
    assert standing_payments() == [("Mei", "Dara", 2000)] * 2
    assert verify().findings == []


def test_cash_for_chips_on_the_table_is_owed_back_only_if_the_night_is_voided(client):
    session = rebuy_in_cash(sitting())
    assert balances(session.tab) == {}
    shown = page(client, "settle", session.pk)
    assert "Cash out at the table." in shown
    assert "Who is leaving early?" not in shown
    assert verify().findings == []
    factories.correct_session(session, voided=True)
    assert balances(session.tab) == {"Mei": 2000, "Dara": -2000}


def test_undo_voids_no_other_payment_where_its_own_was_voided_by_hand():
    session = rebuy_in_cash(sitting())
    entries.void_entry(write=Write(), entry_id=Entry.objects.get().pk)
    payments.pay(
        write=Write(),
        tab_id=session.tab_id,
        payer=player("Mei"),
        payee=player("Dara"),
        handover=payments.Handover(2000),
        allow_excess=True,
    )
    undo.undo(write=Write(), session_id=session.pk)
    assert standing_payments() == [("Mei", "Dara", 2000)]


def test_cash_follows_the_player_who_really_played():
    session = rebuy_in_cash(sitting())
    [vuthy] = players_named(["Vuthy"])
    factories.correct(
        session, lambda one: corrections.replaced_player(one, 1, 1, player("Mei"), vuthy)
    )
    assert standing_payments() == [("Vuthy", "Dara", 2000)]


@pytest.mark.parametrize("name", ["Vuthy", "Sophea"])  # A newcomer, and a swap.
def test_cash_that_was_voided_by_hand_stays_so_through_a_correction_and_its_undo(name):
    session = rebuy_in_cash(sitting())
    entries.void_entry(write=Write(), entry_id=Entry.objects.get().pk)
    [other] = players_named([name])
    factories.correct(
        session, lambda one: corrections.replaced_player(one, 1, 1, player("Dara"), other)
    )
    assert standing_payments() == []
    undo.undo(write=Write(), session_id=session.pk)
    assert standing_payments() == []
    assert verify().findings == []


def test_a_night_cannot_end_while_chips_are_out_or_off():
    session = sitting()
    with refused("Everyone must cash out"):
        factories.end(session)
    cash_out(session, Dara=4500, Sophea=2000, Mei=0)
    with refused("must add up"):
        factories.end(session)
    moves(session, move("recount", "Dara", amount=4000))
    assert balances(factories.end(session).tab) == {"Dara": 2000, "Mei": -2000}


def test_correct_adds_a_forgotten_rebuy_and_keeps_the_cash(client):
    session = cash_out(rebuy_in_cash(sitting()), Dara=2000, Sophea=6000, Mei=0)
    form = Page(client, "correct-round", session.pk, 1)
    assert "That changes nothing." in form.send().text
    rebuy = {"player_7": player("Dara").pk, "move_7": "buy_in", "amount_7": "$10"}
    assert "The chips are $10.00 short." in form.preview(**rebuy)
    form.save(**rebuy, amount_5="70")
    assert balances(session.tab) == {"Dara": -3000, "Sophea": 5000, "Mei": -2000}
    assert standing_payments() == [("Mei", "Dara", 2000)]


def test_a_night_with_no_stake_can_be_renamed_but_keeps_a_currency(client):
    session = cash_out(sitting(), Dara=6000, Sophea=0, Mei=0)
    form = Page(client, "correct-session", session.pk)
    assert "needs a currency" in form.preview(currency="")
    assert "Amounts were entered in USD" in form.preview(currency="KHR")
    form.save(name="Friday")
    assert balances(session.tab) == {"Dara": 4000, "Sophea": -2000, "Mei": -2000}


def test_a_rebuy_in_cash_that_two_devices_enter_is_paid_once(client):
    session = sitting()
    tablet = Tablet(client, session)
    cash = tapped(tablet, "cash", "Mei", "Dara", amount=2000)
    tablet.add("moves", round=1, moves=[tapped(tablet, "buy_in", "Mei", amount=2000), cash])
    rebuy_in_cash(session)
    assert tablet.send() == []
    assert standing_payments() == [("Mei", "Dara", 2000)]


def test_a_mark_is_not_taken_for_the_cash_of_a_rebuy_of_the_same_amount(client):
    session = sitting()
    tablet = Tablet(client, session)
    cash = tapped(tablet, "cash", "Mei", "Dara", amount=2000)
    tablet.add("moves", round=1, moves=[tapped(tablet, "buy_in", "Mei", amount=2000), cash])
    outs = {"Dara": 6000, "Sophea": 2000, "Mei": 0}
    tablet.add(
        "moves",
        round=1,
        moves=[tapped(tablet, "cash_out", name, amount=outs[name]) for name in outs],
    )
    tablet.pay("Mei", "Dara", 2000)
    assert tablet.send() == []
    assert standing_payments() == [("Mei", "Dara", 2000)] * 2
    assert balances(session.tab) == {}


def test_a_move_that_the_game_lacks_is_refused_and_holds_up_nothing(client):
    tablet = Tablet(client, sitting())
    tablet.add("moves", round=1, moves=[tapped(tablet, "buy_in", "Mei", amount="lots")])
    assert [one["kind"] for one in tablet.send()] == ["refused"]


def test_rebuys_that_two_devices_saw_can_be_joined_and_one_that_both_saw_counts_once(client):
    session = sitting()
    tablet = Tablet(client, session)
    for name in ("Sophea", "Dara"):
        tablet.add("moves", round=1, moves=[tapped(tablet, "buy_in", name, amount=2000)])
    moves(rebuy_in_cash(session), move("buy_in", "Dara", amount=2000))
    [question] = tablet.send()
    assert question["options"][-1] == ["both", "Join them"]
    assert tablet.answer("both") == []
    cash_out(session, Dara=0, Sophea=12000, Mei=0)
    assert balances(session.tab) == {"Dara": -6000, "Sophea": 8000, "Mei": -2000}
    assert standing_payments() == [("Mei", "Dara", 2000)]


def test_another_players_cash_is_not_taken_for_that_which_was_voided_by_hand(client):
    session = sitting()
    tablet = Tablet(client, session)
    cash = tapped(tablet, "cash", "Sophea", "Dara", amount=2000)
    tablet.add("moves", round=1, moves=[tapped(tablet, "buy_in", "Sophea", amount=2000), cash])
    rebuy_in_cash(session)
    entries.void_entry(write=Write(), entry_id=Entry.objects.get().pk)
    tablet.send()
    assert tablet.answer("mine") == []
    assert standing_payments() == [("Sophea", "Dara", 2000)]
