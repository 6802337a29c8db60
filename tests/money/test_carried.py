"""A carried night's debts have one home."""

from itertools import dropwhile

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from scoring.base import limits
from scoring.base.settlement import Transfer
from scoring.core.writes import Write
from scoring.exchange import verify
from scoring.models import Entry
from scoring.money.services import adjustments, entries
from scoring.money.services.carry_all import carry_all
from scoring.play.services import sessions, undo
from scoring.play.services.preview import preview
from tests.factories import (
    balances,
    correct_session,
    end,
    fresh,
    night,
    plan,
    player,
    session_correction,
    win,
)
from tests.pages import page
from tests.state import refused

from .steps import carry, pay_line, share_cost, void

NIGHT = {"Dara": -1000, "Sophea": 4500, "Mei": 2500, "Vuthy": -6000}


def running():
    return entries.running_tab("KHR")


def test_voiding_a_carried_night_takes_its_debts_off_the_running_tab_and_undo_returns_them():
    session = night()
    carry(session)
    correct_session(session, voided=True)
    assert balances(session.tab) == balances(running()) == {}
    undo.undo(write=Write(), session_id=session.pk)
    assert (balances(session.tab), balances(running())) == ({}, NIGHT)
    assert not verify.verify().findings


def test_undoing_a_win_of_a_carried_night_moves_only_the_difference():
    session = night()
    carry(session)
    for _ in range(2):
        undo.undo(write=Write(), session_id=session.pk)
    end(session)
    assert balances(session.tab) == {}
    assert balances(running()) == NIGHT | {"Dara": -3500, "Vuthy": -3500}


@pytest.mark.parametrize("voids", [False, True])
def test_more_play_on_a_carried_night_is_not_owed_until_it_is_over(client, voids):
    session = night()
    carry(session)
    sessions.play_on(write=Write(), session_id=session.pk)
    win(session, "Vuthy", 2)
    assert balances(running()) == NIGHT
    assert "Still in play, and not counted yet" in page(client, "balances")
    assert "7,000 ៛" in page(client, "home-ledger")
    correct_session(session, voided=True) if voids else end(session)
    assert balances(session.tab) == {}
    after = {"Dara": -2000, "Sophea": 3500, "Mei": 1500, "Vuthy": -3000}
    assert balances(running()) == ({} if voids else after)


def test_a_voided_payment_and_a_late_cost_follow_to_the_running_tab(client):
    session = night()
    payment = pay_line(session.tab, 0)
    carry(session)
    void(payment)
    assert (balances(session.tab), balances(running())) == ({}, NIGHT)
    assert (
        "so is any change to it" in share_cost(client, session, "Dara", 400, query="?preview").text
    )
    share_cost(client, session, "Dara", 400)
    assert (balances(session.tab), balances(running())["Dara"]) == ({}, -700)


def test_undoing_a_carry_over_brings_back_its_later_differences_too(client):
    session = night()
    carried = carry(session)
    share_cost(client, session, "Dara", 400)
    void(carried)
    assert (balances(session.tab)["Dara"], balances(running())) == (-700, {})


def test_a_carry_over_names_its_night_and_shows_its_effect_before_it_is_undone(client):
    carried = carry(night(name="Friday"))
    assert "Left to settle later · Friday" in page(client, "running-tab", "KHR")
    assert "Payments were made" not in page(client, "ask-to-undo-carry", carried.details["entry"])
    pay_line(running(), 0)
    html = page(client, "ask-to-undo-carry", carried.details["entry"])
    assert "Payments were made for the netted nights since." in html
    assert "<b>−4,500 ៛</b>" in html


def test_a_difference_that_the_first_release_left_on_a_night_is_paid_or_carried_there(client):
    session = night()
    carry(session)
    dara, sophea, mei, vuthy = map(player, NIGHT)
    left = [Transfer(dara, mei, 300), Transfer(sophea, vuthy, 200)]
    entries.record_entry(fresh(session).tab, Entry.Kind.ADJUSTMENT, left)
    assert "changed after it was netted" in page(client, "settle", session.pk)
    pay_line(session.tab, 0)
    assert plan(session.tab) == [("Mei", "Dara", 0), ("Vuthy", "Sophea", 200)]
    carry(session)
    assert balances(running()) == NIGHT | {"Sophea": 4700, "Vuthy": -6200}


def test_carrying_more_sessions_takes_no_more_queries_under_the_lock():
    def queries_to_carry(count):
        for _ in range(count):
            night()
        with CaptureQueriesContext(connection) as queries:
            carry_all(write=Write())
        return len(list(dropwhile(lambda query: "SAVEPOINT" not in query["sql"], queries)))

    assert queries_to_carry(1) >= queries_to_carry(6)
    assert balances(running()) == {name: 7 * amount for name, amount in NIGHT.items()}
    assert not verify.verify().findings


@pytest.mark.parametrize("carry_it", [carry, lambda session: carry_all(write=Write())])
def test_no_write_takes_a_balance_past_the_limit(carry_it):
    def adjust(tab, amount):
        changes = {player("Mei"): amount, player("Dara"): -amount}
        adjustments.adjust(write=Write(), tab_id=tab.pk, changes=changes, note="Why")

    session = night()
    with refused("limit of 1,000,000,000,000,000 KHR"):
        adjust(session.tab, limits.BALANCE)
    adjust(running(), limits.BALANCE)
    with refused("limit of"):
        carry_it(session)
    assert balances(session.tab) == NIGHT


def test_the_preview_of_a_correction_says_what_it_does_to_the_running_tab():
    session = night()
    carry(session)
    shown = preview(session.pk, session_correction(stake=1000))
    html = render_to_string("play/history/preview.html", {"preview": shown})
    assert "netted with others, and so is any change to it" in html
    assert "<b>−12,000\u00a0៛</b>" in html
    assert balances(running()) == NIGHT
