from collections import Counter

import pytest
from django.urls import reverse

from scoring.core.writes import Write
from scoring.models import Entry, Ledger, Session
from scoring.money.services import entries, payments
from scoring.play.services import seating, undo
from tests.factories import balances, fresh, night, player, start, win
from tests.pages import outcome, page, send


def first_line(session):
    return payments.current_plan(session.tab).lines[0]


def watch_address(client, session):
    send(client, "share-watch", session.pk)
    return reverse("watch", args=[fresh(session).watch_token])


def test_riel_from_a_dollar_upward_also_shows_as_dollars_at_the_rate_set(client):
    session = night()
    assert page(client, "settle", session.pk).count("or $1 + 500 ៛") == 1
    send(client, "rate", version=4000, rate="4,100")
    assert "or $1 + 400 ៛" in page(client, "settle", session.pk)


def test_a_payment_in_dollars_and_riel_keeps_what_was_handed_over(client):
    session = night()
    send(
        client,
        "pay-part",
        first_line(session).pk,
        version=4500,
        dollars="$1",
        amount="៣០០",
        rate=4100,
        method="cash",
    )
    Ledger.objects.create(riel_per_dollar=3900)
    assert balances(session.tab)["Sophea"] == 100
    assert "Cash · $1 + 300 ៛, at 4,100 ៛ for a dollar" in " ".join(
        page(client, "settle", session.pk).split()
    )


def test_an_overpayment_is_saved_only_for_the_amount_that_was_pointed_out(client):
    line = first_line(night())
    for fields in ({"amount": 5000}, {"amount": 50000, "meant": 5000}):
        response = send(client, "pay-part", line.pk, version=4500, **fields)
        assert f"{fields['amount'] - 4500:,}\u00a0៛ more than is due" in response.text
    assert not Entry.objects.exists()
    for _retry in range(2):
        response = send(
            client, "pay-part", line.pk, version=4500, amount=5000, meant=5000, key="once"
        )
        assert outcome(response) == "saved"
    assert Entry.objects.count() == 1


@pytest.mark.parametrize(
    ("purpose", "amount", "changes"),
    [("forgive", 1000, (2000, -1000)), ("fine", 1000, (-2000, 1000)), ("share", 1000, (666, -333))],
)
def test_each_kind_of_adjustment_moves_the_right_amounts(client, purpose, amount, changes):
    tab = win(start(), "Vuthy", 4).tab
    before = Counter(balances(tab))
    others = [player("Mei").pk, player("Sophea").pk]
    send(
        client,
        "adjust",
        tab.pk,
        version=tab.version,
        purpose=purpose,
        player=player("Dara").pk,
        others=others,
        amount=amount,
        note="why",
    )
    before.update(Dara=changes[0], Mei=changes[1], Sophea=changes[1])
    assert Counter(balances(tab)) == before


def test_forgiving_is_not_saved_on_a_preview_that_a_win_has_outdated(client):
    session = win(start(["Dara", "Mei"]), "Mei", 3)
    fields = {"player": player("Dara").pk, "others": player("Mei").pk, "amount": 1500}
    fields |= {"purpose": "forgive", "note": "gift", "version": session.tab.version}
    address = reverse("adjust", args=[session.tab_id])
    shown = client.post(f"{address}?preview", fields).context["form"].checksum()
    win(session, "Mei", 3)
    refused = send(client, "adjust", session.tab_id, shown=shown, **fields)
    assert "The balances have changed" in refused.text
    assert balances(session.tab) == {"Dara": -3000, "Mei": 3000}
    send(client, "adjust", session.tab_id, shown=refused.context["form"].checksum(), **fields)
    assert balances(session.tab) == {"Dara": -1500, "Mei": 1500}


def test_more_than_is_owed_cannot_be_forgiven(client):
    tab = night().tab
    fields = {
        "player": player("Dara").pk,
        "others": [player("Mei").pk],
        "amount": 1001,
        "note": "gift",
    }
    response = send(client, "adjust", tab.pk, version=tab.version, purpose="forgive", **fields)
    assert "more than Dara owes here, which is 1,000" in response.text


def test_a_form_with_a_mistake_keeps_its_old_version_until_it_is_told_so(client):
    line = first_line(night())
    send(client, "pay-part", line.pk, version=4500, amount=1000)
    assert send(client, "pay-part", line.pk, version=4500).context["version"] == 4500
    told = send(client, "pay-part", line.pk, version=4500, amount=1000)
    assert "Vuthy paid Sophea 1,000" in told.text
    assert told.context["version"] == 3500
    assert Entry.objects.count() == 1


def test_someone_whose_rounds_were_undone_after_they_were_paid_stays_in_the_standings(client):
    session = start()
    seating.change_seats(write=Write(), session_id=session.pk, names=["Bo", "Mei"])
    payments.pay_line(write=Write(), line_id=first_line(win(session, "Bo", 3)).pk)
    for _ in range(2):
        undo.undo(write=Write(), session_id=session.pk)
    results = client.get(reverse("settle", args=[session.pk])).context["results"]
    assert {str(total.player): account.balance for total, account in results.rows}["Bo"] == -1500
    assert "Bo pays Mei" in page(client, "settle", session.pk, leaving=player("Bo").pk)
    assert "Bo" in page(client, "session", session.pk)


def test_the_shared_result_gives_transfers_in_points_and_says_when_it_is_voided(client):
    session = night(currency="")
    assert "Vuthy pays Sophea · 9 points" in page(client, "share-session", session.pk)
    Session.objects.update(voided=True)
    assert "is voided" in page(client, "share-session", session.pk)


def test_opening_balances_must_add_up(client):
    start()
    tab = entries.running_tab("USD")
    book = {f"owes-{player('Dara').pk}": "12.50", f"owed-{player('Mei').pk}": "10", "note": "Book"}
    assert "come to −$2.50" in send(client, "opening-balances", tab.pk, version=0, **book).text
    send(
        client,
        "opening-balances",
        tab.pk,
        version=0,
        **book,
        **{f"owed-{player('Vuthy').pk}": "2,5"},
    )
    assert balances(tab) == {"Dara": -1250, "Mei": 1000, "Vuthy": 250}


@pytest.mark.parametrize(
    ("typed", "echo"),
    [
        ({"field": "amount", "amount": "1.000", "currency": "KHR"}, "= 1,000 ៛"),
        ({"field": "stake", "stake": "1.000", "currency": "USD"}, "could mean 1 or 1000"),
        (
            {"field": "dollars", "dollars": "2", "amount": "500", "rate": 4000, "currency": "KHR"},
            "8,500 ៛ in all",
        ),
    ],
)
def test_an_amount_field_echoes_what_it_understood(client, typed, echo):
    assert echo in page(client, "echo", **typed)


def test_someone_leaving_early_sees_only_their_own_transfers(client):
    session = win(start(), "Mei", 3)
    html = page(client, "settle", session.pk, leaving=player("Dara").pk)
    assert "Dara pays Mei" in html
    assert "Vuthy pays" not in html


def test_a_points_only_session_has_transfers_in_points_and_nothing_to_pay(client):
    html = page(client, "settle", night(currency="").pk)
    assert "Vuthy pays Sophea" in html
    assert "9 points" in html
    assert "Mark paid" not in html


def test_why_gives_the_declarations_the_stake_and_the_netting(client):
    html = page(client, "why", first_line(night()).pk)
    for part in ("4 red, from 2 players = +8", "−12 points × 500 ៛", "Vuthy pays Mei"):
        assert part in html


def test_the_shared_result_can_leave_the_money_out(client):
    session = night()
    assert "Sophea +9 (+4,500 ៛)\n" in (html := page(client, "share-session", session.pk))
    assert "Dara pays Mei · 1,000 ៛" in html
    assert "Sophea +9\n" in (html := page(client, "share-session", session.pk, no_money="on"))
    assert "៛" not in html


def test_a_revoked_watch_link_stops_working_and_a_new_one_differs(client, stranger):
    session = start()
    address = watch_address(client, session)
    seen = {"Bitledger-Seen": stranger.get(address).context["etag"]}
    send(client, "revoke-watch", session.pk)
    assert stranger.get(address, headers=seen).status_code == 404
    assert watch_address(client, session) != address


def test_a_debt_that_was_carried_is_not_called_square(client):
    session = night()
    payments.pay_line(write=Write(), line_id=first_line(session).pk)
    send(client, "carry", session.tab_id, version=fresh(session).tab.version)
    for route in ("settle", "session"):
        html = page(client, route, session.pk)
        assert (html.count("✓ Square"), html.count("On the running tab")) == (1, 3)


def test_the_line_that_returns_an_overpayment_says_so(client):
    session = night()
    line = first_line(session)
    send(client, "pay-part", line.pk, version=4500, dollars=2, rate=4000, meant=8000)
    assert page(client, "settle", session.pk).count("Owed back after an overpayment") == 1
    assert "An overpayment came later" in page(client, "why", line.pk)
