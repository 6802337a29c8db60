"""Money lists every unpaid transfer, wherever it lives."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scoring.money.services import entries
from tests.factories import balances, end, night, plan, player, start, win
from tests.pages import outcome, page, send

from .steps import carry, pay_line
from .test_night_page import words


def debt(payer, payee, red, **options):
    """An ended night of one transfer, of 500 ៛ for each red card."""
    return end(win(start((payer, payee), **options), payee, red))


def netting(client):
    form = page(client, "balances").partition('<template id="netting">')[2].partition("</form>")[0]
    return dict(re.findall(r'name="(\w+)" value="(\w+)"', form))


def test_each_transfer_can_be_marked_paid_and_then_keeps_its_place(client):
    carry(debt("Dara", "Mei", 2))
    friday = debt("Vuthy", "Mei", 3, name="Friday")
    html = page(client, "balances")
    assert "Mei +2,500 ៛ Dara −1,000 ៛ Vuthy −1,500 ៛" in words(html)
    assert "Netted nights 1,000 ៛ Dara pays Mei Mark paid Friday" in words(html)
    address = re.findall(r'action="([^"]*/paid/)"', html)[-1]
    assert outcome(client.post(address, {"version": 1500})) == "saved"
    assert balances(friday.tab) == {}
    text = words(page(client, "balances"))
    assert "1 transfer clears it all." in text
    assert "Mei +1,000 ៛ Vuthy 0 ៛ Dara −1,000 ៛" in text
    assert "1,500 ៛ Vuthy paid Mei ✓ Paid" in text


def test_a_table_in_play_is_named_but_not_counted(client):
    win(start(("Dara", "Mei"), name="Porch"), "Mei", 3)
    text = words(page(client, "balances"))
    assert "No finished night is unpaid." in text
    assert "Still in play, and not counted yet Porch" in text
    assert 'id="outstanding"' not in page(client, "home-ledger")
    debt("Dara", "Mei", 1)
    assert "Mei +500 ៛ Dara −500 ៛" in words(page(client, "balances"))
    assert "Unpaid in the whole group 500 ៛" in words(page(client, "home-ledger"))
    statement = page(client, "statement", player("Dara").pk, "KHR")
    assert "That counts −1,500 ៛ from play that has not ended." in statement


def test_netting_says_what_it_saves_and_leaves_other_currencies_alone(client):
    carry(debt("Dara", "Mei", 2))
    debt("Mei", "Vuthy", 2)
    debt("Vuthy", "Sophea", 2)
    dollars = debt("Dara", "Mei", 1, currency="USD", stake=25)
    html = page(client, "balances")
    assert "Net the nights: 2 transfers fewer" in html
    assert "Transfers now: 3. After netting: 1." in html
    assert outcome(send(client, "carry-all", **netting(client))) == "saved"
    assert plan(entries.running_tab("KHR")) == [("Dara", "Sophea", 1000)]
    assert balances(dollars.tab) == {"Dara": -25, "Mei": 25}
    assert "$0.25 Dara pays Mei" in words(page(client, "balances", **{"in": "USD"}))


def test_netting_is_not_offered_when_it_saves_nothing(client):
    debt("Dara", "Mei", 2)
    debt("Vuthy", "Sophea", 3)
    assert 'id="net"' not in page(client, "balances")


def test_debts_that_cancel_out_are_cleared_by_netting(client):
    debt("Dara", "Mei", 2)
    debt("Mei", "Dara", 2)
    assert "The debts in KHR cancel out" in page(client, "home-ledger")
    assert "Transfers now: 2. After netting: 0." in page(client, "balances")
    send(client, "carry-all", **netting(client))
    assert "Everyone is square." in page(client, "balances")


def test_netting_is_refused_once_a_night_has_changed(client):
    first, _second = debt("Dara", "Mei", 2), debt("Mei", "Vuthy", 2)
    shown = netting(client)
    pay_line(first.tab, 0, 500)
    assert outcome(send(client, "carry-all", **shown)) == "refused"
    assert balances(first.tab) == {"Dara": -500, "Mei": 500}


def test_older_nights_are_counted_and_on_the_next_page(client):
    for _ in range(8):
        debt("Dara", "Mei", 1)
    text = words(page(client, "balances"))
    assert "8 transfers clear it all." in text
    assert "Dara −4,000 ៛" in text
    assert text.count("Mark paid") == 6
    assert words(page(client, "balances", page=2)).count("Mark paid") == 2


def test_more_unpaid_nights_take_no_more_queries(client):
    counts = []
    for more in (1, 8):
        for _ in range(more):
            pay_line(night().tab, 0, 100)
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("balances"))
        counts.append(len(queries))
    assert counts[1] <= counts[0]
