"""Shared costs, rounding for cash, and the adjustments that show before and after."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.core.players import players_named
from scoring.models import Entry, Ledger, Player
from scoring.money.cash import rounding, split
from scoring.money.selectors.presence import company_on
from scoring.money.services import entries
from scoring.play.services import corrections
from tests.factories import FOUR, balances, correct, end, fresh, night, plan, player, start, win
from tests.pages import outcome, page, send

from .steps import share_cost

steps = st.sampled_from([1, 5, 100, 500])


def said(response):
    return " ".join(response.text.split())


@given(st.integers(1, 10**12), st.lists(st.integers(1, 10**6), min_size=1, max_size=20), steps)
def test_shares_add_up_and_all_but_the_first_are_whole_steps(amount, weights, step):
    shares = list(split(amount, dict(enumerate(weights)), step).shares.values())
    assert sum(shares) == amount
    assert not any(share % step for share in shares[1:])
    for share, weight in zip(shares, weights, strict=True):
        assert abs(share - amount * weight // sum(weights)) <= 2 * step


@given(st.lists(st.integers(-(10**6), 10**6), max_size=20), steps)
def test_rounding_sums_to_zero_and_moves_nobody_by_a_whole_step(amounts, step):
    before = dict(enumerate([*amounts, -sum(amounts)]))
    changes = rounding(before, step)
    assert sum(changes.values()) == 0
    for who, amount in before.items():
        assert (amount + changes.get(who, 0)) % step == 0
        assert abs(changes.get(who, 0)) < step


def test_a_cost_among_six_goes_in_notes_and_says_who_takes_the_odd_ones(client):
    session = start((*FOUR, "Bo"), bench=["Jun"])
    win(session, "Bo", 1)
    preview = said(share_cost(client, session, "Mei", "50k", query="?preview"))
    assert "What is left over goes to Mei and Bo." in preview
    assert not Entry.objects.exists()
    assert outcome(share_cost(client, session, "Mei", "50k")) == "saved"
    assert balances(session.tab) == {
        **dict.fromkeys(("Dara", "Sophea", "Vuthy"), -8800),
        **{"Jun": -8300, "Bo": 2000 - 8400, "Mei": -500 + 50_000 - 8400},
    }
    html = page(client, "session", session.pk, tab="payments")
    assert "Shared cost · Noodles" in html
    assert "Recorded already: Noodles · 50,000 ៛" in page(client, "shared-cost", session.pk)
    assert "Mei spent 50,000 ៛" in html
    assert 'id="result-' + str(player("Jun").pk) in html
    assert "Round for cash" not in page(client, "settle", session.pk)


def test_a_cost_is_shared_by_some_or_by_the_winners_in_proportion(client):
    tab = (session := night()).tab
    expected = Counter(balances(tab))
    share_cost(client, session, "Dara", 2800, sharing="winners")
    expected.update(Dara=2800, Sophea=-1800, Mei=-1000)
    share_cost(
        client, session, "Dara", 600, sharing="some", sharers=[player("Mei").pk, player("Vuthy").pk]
    )
    expected.update(Dara=600, Mei=-300, Vuthy=-300)
    assert balances(tab) == expected


@pytest.mark.parametrize(
    ("sharing", "cause"), [("winners", "Nobody is ahead"), ("some", "at least one player")]
)
def test_a_cost_that_nobody_shares_is_refused(client, sharing, cause):
    assert cause in share_cost(client, start(), "Dara", 600, sharing=sharing).text


def test_a_cost_is_saved_only_with_the_shares_that_were_shown(client):
    session = win(start(), "Mei", 3)
    form = share_cost(client, session, "Dara", 900, sharing="winners", query="?preview").context[
        "form"
    ]
    win(session, "Vuthy", 7)
    response = share_cost(client, session, "Dara", 900, sharing="winners", shown=form.checksum())
    assert "The shares have changed" in response.text
    assert "Vuthy <b" in response.text
    assert not Entry.objects.exists()


def test_the_cash_step_can_be_set(client):
    session = start(currency="USD")
    send(client, "cash-step", session.tab_id, step="0.25")
    share_cost(client, session, "Dara", "9.25")
    assert balances(session.tab) == {"Dara": 675, "Sophea": -225, "Mei": -225, "Vuthy": -225}
    assert "set to $0.25" in page(client, "ledger-log")


def test_an_odd_plan_is_rounded_once_and_only_as_it_was_shown(client):
    session = win(start(stake=30), "Mei", 3)
    assert "Round for cash" in page(client, "settle", session.pk)

    def shown():
        return client.get(f"/tabs/{session.tab_id}/round/").context["version"]

    before_a_win = shown()
    win(session, "Dara", 2)
    assert (
        outcome(send(client, "round-for-cash", session.tab_id, version=before_a_win)) == "refused"
    )
    assert outcome(send(client, "round-for-cash", session.tab_id, version=shown())) == "saved"
    assert plan(session.tab) == [("Vuthy", "Mei", 200), ("Sophea", "Mei", 100)]
    assert "Round for cash" not in page(client, "settle", session.pk)
    assert "Rounded for cash" in page(client, "session-log", session.pk)


def test_forgiving_warns_of_a_new_debtor_and_keeps_its_kind_and_reason(client):
    session = night()
    fields = {
        "purpose": "forgive",
        "player": player("Vuthy").pk,
        "others": [player("Mei").pk],
        "amount": 3000,
    }
    preview = said(send(client, "adjust", session.tab_id, query="?preview", **fields))
    assert "Mei is owed money now, and will owe money after this." in preview
    assert "+2,500 ៛" in preview
    assert "<b>−500 ៛</b>" in preview
    send(
        client,
        "adjust",
        session.tab_id,
        version=fresh(session).tab.version,
        note="Birthday",
        **fields,
    )
    assert "Forgive a debt · Birthday" in page(client, "session", session.pk, tab="payments")


def open_balances(client, **fields):
    tab = entries.running_tab("KHR")
    book = {f"owes-{player('Dara').pk}": "500", f"owed-{player('Mei').pk}": "500"}
    zeros = {f"owed-{player('Dara').pk}": "0", f"owes-{player('Mei').pk}": "0"}
    return send(
        client,
        "opening-balances",
        tab.pk,
        version=tab.version,
        note="Book",
        **book,
        **zeros,
        **fields,
    )


def test_a_second_set_of_opening_balances_is_questioned(client):
    start()
    assert outcome(open_balances(client)) == "saved"
    assert 'name="asked"' in page(client, "opening-balances", entries.running_tab("KHR").pk)
    assert "already entered" in open_balances(client, asked="on").text
    assert outcome(open_balances(client, asked="on", again="on")) == "saved"
    assert balances(entries.running_tab("KHR")) == {"Dara": -1000, "Mei": 1000}


def test_a_running_tab_lists_few_of_five_hundred_players_and_finds_the_rest(client):
    Player.objects.bulk_create(Player(name=f"P{n}", key=f"p{n}") for n in range(500))
    start()
    [zed] = players_named(["Zed"])
    tab = entries.running_tab("KHR")
    assert page(client, "opening-balances", tab.pk).count('name="owes-') == 20
    assert page(client, "pay-other", tab.pk).count("<option") == 2 * 21
    found = open_balances(client, query="?find", find="ZED").text
    assert f'name="owes-{zed.pk}"' in found
    assert found.count('value="500"') == 2
    assert outcome(open_balances(client, **{f"owes-{zed.pk}": "0"})) == "saved"
    assert page(client, "running-tab", "KHR").count('id="balance-') == 2


@pytest.mark.parametrize("rate", [4, 41_000])
def test_an_unlikely_rate_is_questioned_and_then_taken(client, rate):
    assert "usually about 4,000" in send(client, "rate", version=4000, rate=rate).text
    assert Ledger.load().riel_per_dollar == 4000
    send(client, "rate", version=4000, rate=rate, meant=rate)
    assert Ledger.load().riel_per_dollar == rate


def test_shares_can_be_uneven_and_must_add_up(client):
    session = start(currency="USD", stake=10)
    shares = {f"share-{player(name).pk}": text for name, text in [("Dara", "12"), ("Mei", "2+3")]}
    refused = share_cost(client, session, "Dara", "$20", sharing="amounts", **shares)
    assert "The shares come to $17.00, which is $3.00 away from $20.00." in said(refused)
    shares[f"share-{player('Vuthy').pk}"] = "3"
    share_cost(client, session, "Dara", "12.50 + 7.50", sharing="amounts", **shares)
    assert balances(session.tab) == {"Dara": 800, "Mei": -500, "Vuthy": -300}


def test_someone_who_did_not_play_can_pay_and_share_and_what_was_typed_stays(client):
    session = night()
    before = balances(session.tab)
    assert "Tap Add" in said(share_cost(client, session, "Mei", "5000", guest="Auntie"))
    form = said(share_cost(client, session, "Mei", "5000", guest="Auntie", query="?guest"))
    assert 'value="5000"' in form
    assert f'<option value="{player("Auntie").pk}">' in form
    share_cost(client, session, "Auntie", "5000")
    assert balances(session.tab) == {name: before[name] - 1000 for name in FOUR} | {"Auntie": 4000}


def test_a_refund_gives_money_back(client):
    session = start()
    share_cost(client, session, "Mei", "8000")
    share_cost(client, session, "Mei", "2000", is_refund="on", note="Bottles")
    assert balances(session.tab) == dict.fromkeys(FOUR, -1500) | {"Mei": 4500}
    html = page(client, "session", session.pk, tab="payments")
    assert "Refund · Bottles" in html
    assert "Mei got 2,000 ៛ back" in html


@pytest.mark.parametrize(("last", "gone"), [(1, []), (2, ["Dara"])])
def test_someone_who_was_replaced_in_every_round_is_not_present(db, last, gone):
    session = end(win(win(start(play="single"), "Mei", 3), "Mei", 3))
    old, [new] = player("Dara"), players_named(["Bopha"])
    correct(session, lambda locked: corrections.replaced_player(locked, 1, last, old, new))
    assert [one.name for one in company_on(fresh(session).tab).gone] == gone
