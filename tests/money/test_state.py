"""Every screen and text says the same of a tab, and none says "square" while a debt stands."""

import pytest
from django.urls import reverse

from scoring.core.writes import Write
from scoring.money.selectors.state import Status, owed_tabs
from scoring.money.services import entries, payments
from scoring.players import services as players
from tests.factories import (
    balances,
    correct_session,
    night,
    pad_terms,
    player,
    scores,
    start,
    switch,
    win,
)
from tests.pages import page

from .codes import KHQR, screenshot, upload_qr
from .steps import carry, pay_line, share_cost, watched

SQUARE = "Everyone is square."


def pay_all(tab):
    for line in payments.current_plan(tab).unpaid:
        payments.pay_line(write=Write(), line_id=line.pk)


def screens_of(client, session):
    return [
        page(client, "settle", session.pk),
        page(client, "share-session", session.pk),
        watched(session),
    ]


def test_a_carried_night_says_where_its_debts_are_until_they_are_paid(client):
    session = night()
    carry(session)
    for html in screens_of(client, session):
        assert "Unpaid, netted with other nights." in html
        assert "quare" not in html
    pay_all(entries.running_tab("KHR"))
    assert all(SQUARE in html for html in screens_of(client, session))


def test_watchers_of_a_carried_night_keep_its_qrs_and_learn_of_no_other_player(client, stranger):
    session = night()
    upload_qr(client, "Sophea", screenshot(KHQR))
    carry(session)
    carry(night(("Zebulon", "Quennel", "Mei", "Xiomara"), stake=10))
    html = watched(session)
    assert "Vuthy pays Sophea" in html
    assert "not at this table are not shown" in html
    assert not [name for name in ("Zebulon", "Quennel", "Xiomara") if name in html]
    session.refresh_from_db()
    address = reverse("watch-qr", args=[session.watch_token, player("Sophea").payment_qrs.get().pk])
    assert address in html
    assert stranger.get(address).status_code == 200


@pytest.mark.parametrize("currency", ["KHR", "USD"])
def test_a_clear_tab_is_not_square_while_its_players_owe_on_another(client, currency):
    paid, owed = night(), night(currency=currency)
    pay_all(paid.tab)
    tabs = [page(client, route, "KHR") for route in ("running-tab", "share-running-tab")]
    statement = page(client, "tab-statement", paid.tab_id, player("Mei").pk)
    for html in [*screens_of(client, paid), *tabs]:
        assert "Other nights have debts of their own." in html
        assert "quare" not in html
    assert "quare" not in statement + page(client, "statement", player("Mei").pk, "KHR")
    carry(owed)
    assert f"Netted nights in {currency} are still unpaid." in page(client, "settle", paid.pk)
    assert SQUARE not in page(client, "balances")


def test_standings_put_what_is_owed_now_in_bold_beside_what_makes_it_up(client):
    session = night()
    share_cost(client, session, "Dara", 40_000)
    pay_line(session.tab, 0, 1000)
    html = " ".join(page(client, "session", session.pk, tab="payments").split())
    assert balances(session.tab)["Dara"] == 28_000
    assert '<b class="figure gain">+28,000 ៛</b>' in html
    assert 'Noodles <span class="figure">+30,000 ៛' in html
    text = page(client, "share-session", session.pk)
    assert "Dara −2 (Play −1,000 ៛ · Noodles +30,000 ៛ · Paid so far −1,000 ៛) → +28,000 ៛" in text
    assert "Noodles" in watched(session)


def test_home_shows_what_is_outstanding_and_cards_show_money(client):
    carry(night())
    history = page(client, "history")
    assert "Netted with other nights" in history
    assert "Sophea won 4,500 ៛" in history
    home = page(client, "home-ledger")
    assert "<b>Unpaid in the whole group</b>" in home
    assert "7,000 ៛" in home


def test_balances_say_that_a_debtor_is_archived(client):
    carry(night())
    players.set_archived(write=Write(), player_id=player("Vuthy").pk, archived=True)
    assert page(client, "balances").count("Archived") == 1
    assert page(client, "running-tab", "KHR").count("Archived") == 1


def test_leaving_with_a_transfer_unpaid_says_so(client):
    session = win(start(play="single"), "Mei", 3)
    assert "Dara has 1 transfer unpaid" in page(
        client, "settle", session.pk, leaving=player("Dara").pk
    )
    pay_all(session.tab)
    html = page(client, "settle", session.pk, leaving=player("Dara").pk)
    assert "Dara is square." in html
    assert "unpaid" not in html


def test_a_players_statement_and_message_give_their_transfers_over_all_nights(client):
    carry(night())
    friday = night(("Vuthy", "Mei", "Dara", "Sophea"), name="Friday")
    text = page(client, "share-debts", player("Vuthy").pk, "KHR")
    assert "Vuthy owes 7,000 ៛ in all." in text
    assert "Vuthy pays Sophea · 4,500 ៛ · Netted nights" in text
    assert "Vuthy pays Dara · 1,000 ៛ · Friday" in text
    assert "Dara pays Mei" not in text
    [line] = payments.current_plan(friday.tab).lines_of(player("Vuthy"))
    assert reverse("mark-paid", args=[line.pk]) in page(
        client, "statement", player("Vuthy").pk, "KHR"
    )
    payments.pay_line(write=Write(), line_id=line.pk)
    html = page(client, "statement", player("Vuthy").pk, "KHR")
    assert "Vuthy owes 6,000 ៛ in all." in html
    assert f'id="unpay-{line.pk}"' in html


def test_sessions_beyond_the_tenth_count_in_a_players_total(client):
    for _ in range(12):
        win(start(("Dara", "Mei")), "Mei", 1)
    text = page(client, "share-debts", player("Dara").pk, "KHR")
    assert "Dara owes 6,000 ៛ in all." in text
    assert "2 earlier nights are counted" in text


def test_a_nights_payments_come_twenty_to_a_page(client):
    session = night()
    for _ in range(22):
        pay_line(session.tab, 0, 10)
    html = page(client, "session", session.pk, tab="payments")
    assert html.count('id="void-') == 20
    assert "?tab=payments&amp;page=2" in html
    assert page(client, "session", session.pk, tab="payments", page=2).count('id="void-') == 2
    assert page(client, "settle", session.pk, page=2).count('id="void-') == 2


def test_a_mixed_night_is_posted_with_its_games_and_each_games_points(client):
    session = switch(win(start(("Dara", "Mei")), "Mei", 3), pad_terms(stake=1000))
    text = page(client, "share-session", scores(session, Dara=2, Mei=-2).pk)
    assert "Make ten and Tien Len · 500 ៛ and 1,000 ៛ a point" in text
    assert "Dara Make ten −3 · Tien Len +2 (+500 ៛)" in text


def test_a_night_of_two_games_for_points_calls_nobody_square(client):
    session = switch(win(start(["Dara", "Mei"], currency=""), "Dara", 3), pad_terms(stake=0))
    scores(session, Dara=-40, Mei=40)
    for html in screens_of(client, session):
        assert "Nothing is owed for this night." in html


def test_a_paid_netted_night_stays_settled_when_another_is_netted(client):
    paid = [night(), night()]
    for session in paid:
        carry(session)
    pay_all(entries.running_tab("KHR"))
    carry(later := night(stake=100))
    assert owed_tabs([one.tab_id for one in (*paid, later)]) == {
        later.tab_id: Status.ON_RUNNING_TAB
    }
    for html in screens_of(client, paid[0]):
        assert "Nothing is owed for this night." in html
        assert " pays " not in html
        assert "still unpaid" not in html
    assert "Vuthy pays Sophea · 900 ៛" in page(client, "share-session", later.pk)


def test_a_netted_night_is_unpaid_again_only_while_it_differs_from_what_was_paid():
    carry(session := night())
    pay_all(entries.running_tab("KHR"))
    carry(night(stake=100))
    correct_session(session, stake=1000)
    assert owed_tabs([session.tab_id]) == {session.tab_id: Status.ON_RUNNING_TAB}
    correct_session(session, stake=500)
    assert owed_tabs([session.tab_id]) == {}


def test_whoever_paid_before_the_night_was_netted_is_not_called_unpaid(client):
    carry(night(stake=100))
    session = night()
    pay_line(session.tab, 2)
    carry(session)
    text = page(client, "share-session", session.pk)
    assert "Dara −2 (Play −1,000 ៛ · Paid so far +1,000 ៛) → ✓ Settled here" in text
    assert "Vuthy −12 (Play −6,000 ៛) → Unpaid, netted" in text


def test_a_refund_is_listed_under_a_night_that_says_it_is_voided(client):
    session = night()
    pay_line(session.tab, 0)
    assert "Voided" not in page(client, "balances")
    correct_session(session, voided=True)
    assert "· Voided" in page(client, "balances")
    assert "· Voided" in page(client, "share-debts", player("Sophea").pk, "KHR")


def test_the_post_of_a_table_in_play_says_so(client):
    assert "Play has not ended." in page(client, "share-session", win(start(), "Mei", 3).pk)
    assert "Play has not ended." not in page(client, "share-session", night().pk)
