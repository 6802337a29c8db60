"""Several tables that settle as one."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scoring.base.refusals import Refusal
from scoring.core.writes import Write
from scoring.exchange import verify
from scoring.exchange.sessions.exporting import export_one
from scoring.exchange.sessions.importing import import_sessions
from scoring.exchange.sources import Source
from scoring.models import Entry, Gathering, Ledger, MoneyLink, Session
from scoring.money.selectors.balances import outstanding
from scoring.money.services import adjustments, entries
from scoring.money.services.carry_all import carry_all
from scoring.play.services import gatherings, sessions, undo
from scoring.players import merging
from scoring.stats.career import career_of
from scoring.stats.season import season_of
from scoring.web.periods import Period
from tests.factories import (
    balances,
    correct_session,
    end,
    fresh,
    gather,
    night,
    plan,
    player,
    start,
    win,
)
from tests.pages import outcome, page, send

from .steps import carry, pay, pay_line, share_cost, watched

#: Beside the usual four, whose night ends −1,000, +4,500, +2,500 and −6,000.
KITCHEN = ("Vuthy", "Dara", "Kosal", "Bopha")
TOGETHER = {
    "Dara": 3500,
    "Sophea": 4500,
    "Mei": 2500,
    "Vuthy": -7000,
    "Kosal": 2500,
    "Bopha": -6000,
}


@pytest.fixture
def tables(db):
    return night(name="Porch"), night(KITCHEN, name="Kitchen")


def part(session):
    gatherings.part(write=Write(), session_id=session.pk)


def test_joined_nights_have_one_plan_and_leave_older_debts_out(client, tables):
    carry(night(("Dara", "Jun", "Mei", "Lina")))
    older = balances(entries.running_tab("KHR"))
    pay(tables[0].tab, "Vuthy", "Mei", 500)
    reply = send(client, "join-nights", tables[0].pk, nights=[tables[1].pk], name="New Year")
    gathering = Gathering.objects.get()
    assert reply["HX-Redirect"] == gathering.get_absolute_url()
    assert balances(gathering.tab) == TOGETHER | {"Vuthy": -6500, "Mei": 2000}
    assert [balances(table.tab) for table in tables] == [{}, {}]
    assert balances(entries.running_tab("KHR")) == older
    assert len(plan(gathering.tab)) == 4
    assert "New Year" in page(client, "balances")
    assert "Vuthy paid Mei 500 ៛" in page(client, "settle-gathering", gathering.pk, tab="payments")
    assert "+3,500 ៛" in page(client, "gathering", gathering.pk)
    assert page(client, "history", owed="on").count("New Year") == 2


def test_play_undo_and_corrections_flow_to_the_gathering_in_one_entry():
    porch, kitchen = start(), start(("Jun", "Kosal", "Bopha"))
    tab = gather(porch, kitchen).tab
    win(porch, "Mei", 3)
    win(kitchen, "Jun", 1)
    win(kitchen, "Kosal", 2)
    undo.undo(write=Write(), session_id=kitchen.pk)
    correct_session(porch, stake=100)
    assert balances(tab) == {
        **{"Mei": 900, "Dara": -300, "Sophea": -300, "Vuthy": -300},
        **{"Jun": 1000, "Kosal": -500, "Bopha": -500},
    }
    assert Entry.objects.count() == 2
    assert outstanding() == {}
    correct_session(porch, voided=True)
    end(kitchen)
    assert outstanding() == {"KHR": 1000}
    assert not verify.verify().findings


def test_a_win_costs_no_more_with_more_tables_or_later_in_the_day():
    def queries(session):
        with CaptureQueriesContext(connection) as captured:
            win(session, "Mei", 3)
        return len(captured)

    porch = start(play="single")
    gather(porch, start(("A", "B")))
    queries(porch)
    at_first = queries(porch)
    gather(porch, *(start((f"A{number}", f"B{number}")) for number in range(8)))
    assert [queries(porch) for _ in range(3)] == [at_first] * 3
    with pytest.raises(Refusal, match="at most 10 open tables"):
        gather(porch, start(("Y", "Z")))


def test_parting_gives_a_night_its_debts_back_and_payments_stand(client, tables):
    gathering = gather(*tables)
    pay(gathering.tab, "Bopha", "Kosal", 2500)
    assert "may be owed back" in page(client, "part-night", tables[1].pk)
    assert outcome(send(client, "part-night", tables[1].pk)) == "saved"
    assert balances(tables[1].tab) == {"Vuthy": -1000, "Dara": 4500, "Kosal": 2500, "Bopha": -6000}
    assert balances(gathering.tab)["Bopha"] == 2500
    assert fresh(tables[0]).gathering == gathering
    assert outcome(send(client, "part-night", tables[1].pk)) == "refused"


def test_a_gathering_of_one_table_with_nothing_of_its_own_is_a_night_again(tables):
    before = balances(tables[0].tab)
    gather(*tables)
    part(tables[1])
    assert (fresh(tables[0]).gathering, balances(tables[0].tab)) == (None, before)


def test_a_second_currency_and_a_netted_night_are_refused_but_points_fit(tables):
    gathering = gather(start(currency=""), *tables)
    assert gathering.currency == "KHR"
    with pytest.raises(Refusal, match="USD cannot join KHR"):
        gather(tables[0], night(currency="USD"))
    carry(netted := night())
    with pytest.raises(Refusal, match="Undo its “Settle later” first"):
        gather(tables[0], netted)
    with pytest.raises(Refusal, match="one currency"):
        correct_session(tables[0], currency="USD")
    with pytest.raises(Refusal, match="Part the table"):
        entries.void_entry(write=Write(), entry_id=tables[0].tab.entries.get().pk)
    assert balances(gathering.tab) == TOGETHER


def test_what_is_left_is_settled_later_and_changes_follow_it(client, tables):
    tab, running = gather(*tables).tab, entries.running_tab("KHR")
    sessions.play_on(write=Write(), session_id=tables[0].pk)
    with pytest.raises(Refusal, match="End the night"):
        adjustments.carry(write=Write(), tab_id=tab.pk)
    end(tables[0])
    carry_all(write=Write())
    assert balances(running) == TOGETHER
    assert "Unpaid, netted" in page(client, "settle-gathering", tab.gathering.pk)
    assert "New Year" in page(client, "running-tab", "KHR")

    sessions.play_on(write=Write(), session_id=tables[0].pk)
    win(tables[0], "Mei", 1)
    assert (balances(tab)["Mei"], balances(running)) == (1500, TOGETHER)
    end(tables[0])
    assert (balances(tab), balances(running)["Mei"]) == ({}, 4000)
    part(tables[1])
    assert "Bopha" not in balances(running)
    assert not verify.verify().findings


def test_a_table_never_calls_anyone_square_by_itself(client, tables):
    gather(*tables)
    for text in (
        page(client, "session", tables[0].pk),
        page(client, "session", tables[0].pk, tab="payments"),
        page(client, "share-session", tables[0].pk),
        watched(tables[0]),
    ):
        assert "This table settles with the whole gathering." in text
        assert "square" not in text.lower()


def test_a_cost_at_one_table_is_shared_by_all(client, tables):
    gathering = gather(*tables)
    assert outcome(share_cost(client, tables[0], "Kosal", "6000")) == "saved"
    assert balances(gathering.tab) == {
        name: amount + (5000 if name == "Kosal" else -1000) for name, amount in TOGETHER.items()
    }
    html = page(client, "tab-statement", gathering.tab_id, player("Vuthy").pk)
    assert all(part in html for part in ("Porch", "Kitchen", "Noodles", "= −8,000 ៛"))


def test_one_link_shows_the_tables_and_the_transfers_and_can_be_revoked(client, tables):
    gathering = gather(*tables)
    send(client, "gathering-link", gathering.pk)
    address = reverse("watch-money", args=[MoneyLink.objects.get().token])
    stranger = type(client)()
    html = stranger.get(address).text
    assert all(part in html for part in ("Porch", "Kitchen", "Bopha pays"))
    assert "<form" not in html.partition('id="page"')[2].partition("<dialog")[0]
    send(client, "revoke-gathering-link", gathering.pk)
    assert stranger.get(address).status_code == 404


def test_two_names_from_two_tables_can_be_merged(tables):
    tab = gather(*tables).tab
    plan(tab)
    merging.merge(write=Write(), spare_id=player("Kosal").pk, kept_id=player("Mei").pk)
    assert balances(tab)["Mei"] == 5000
    assert not verify.verify().findings


def test_the_season_counts_one_night_for_each_date(tables):
    def nights():
        ledger = Ledger.load()
        season = season_of(Period(ledger.zone), game="", by="KHR", ledger=ledger)
        theirs = next(place.nights for place in season.places if place.player.name == "Dara")
        return season.nights, theirs, career_of(player("Dara"), ledger=ledger).sessions

    gathering = gather(*tables)
    correct_session(tables[1], started_at=tables[0].started_at)
    assert nights() == (1, 1, 1)
    earlier = tables[0].started_at - timedelta(days=1)
    correct_session(tables[1], started_at=earlier)
    assert nights() == (2, 2, 2)
    assert Gathering.objects.get(pk=gathering.pk).started_at == earlier


def as_source(document):
    data = json.dumps(document).encode()
    return Source("night.json", lambda: data)


def test_files_with_one_id_are_one_gathering_and_import_says_what_they_lack(tables):
    pay_line(gather(*tables).tab, 0)
    files = [json.loads(export_one(table.pk)[1]) for table in tables]
    assert files[0]["gathering"] == files[1]["gathering"]
    copies = [
        file | {"id": f"copy-{number}", "gathering": {"id": "wedding", "name": "Wedding"}}
        for number, file in enumerate(files)
    ]
    in_dollars = copies[1] | {"stake": {"currency": "USD", "per_point": "1"}}
    refused = import_sessions([as_source(copies[0]), as_source(in_dollars)])
    assert "USD cannot join KHR" in str(refused.problems[0])
    assert Session.objects.count() == 2
    imported = import_sessions(list(map(as_source, copies)))
    assert "only a backup keeps" in str(imported.notes[0])
    assert balances(Gathering.objects.get(name="Wedding").tab) == TOGETHER


def test_the_last_table_stays_with_the_payments_so_that_the_rest_can_rejoin(tables):
    tab = gather(*tables).tab
    pay_line(tab, 0)
    paid = balances(tab)
    part(tables[0])
    with pytest.raises(Refusal, match="its last table stays"):
        part(tables[1])
    assert balances(gather(*tables).tab) == paid


def test_a_gathering_that_is_dissolved_has_no_page_and_no_link(client, tables):
    gathering = gather(*tables)
    send(client, "gathering-link", gathering.pk)
    part(tables[0])
    assert client.get(gathering.tab.get_absolute_url()).status_code == 404
    assert not MoneyLink.objects.exists()
