"""Moving between a gathering's tables, and leaving early."""

import pytest

from scoring.core.standings import latest_seats
from scoring.core.writes import Write
from scoring.models import Session
from scoring.money.selectors.presence import company_on
from scoring.play.services import undo
from tests import factories
from tests.factories import FOUR, balances, end, fresh, gather, night, player, start, win
from tests.money.steps import carry, pay, pay_line, share_cost
from tests.pages import outcome, page, send

from .tablet import Tablet

KITCHEN = ("Kosal", "Bopha", "Jun")


@pytest.fixture
def tables(db):
    tables = start(name="Porch", play="single"), start(KITCHEN, name="Kitchen", play="single")
    gather(*tables)
    return tuple(map(fresh, tables))


def seated(session):
    return tuple(one.name for one in latest_seats(fresh(session)))


def move(client, name, table, chair=""):
    chair = chair and player(chair).pk
    return send(client, "move-player", table.pk, player(name).pk, chair=chair)


def leaving(client, session, name):
    return page(client, "settle", session.pk, leaving=player(name).pk)


def test_a_move_takes_a_free_chair_or_someones_and_frees_the_old_one(client, tables):
    porch, kitchen = tables
    assert "Move to Kitchen" in page(client, "person", porch.gathering_id, player("Mei").pk)
    assert outcome(move(client, "Mei", kitchen)) == "saved"
    assert outcome(move(client, "Mei", kitchen)) == "refused"
    assert outcome(move(client, "Dara", kitchen, "Bopha")) == "saved"
    assert (seated(porch), seated(kitchen)) == (
        ("Sophea", "Vuthy"),
        ("Kosal", "Dara", "Jun", "Mei"),
    )
    assert "Porch cannot play on with one player" in move(client, "Vuthy", kitchen).text
    assert outcome(move(client, "Jun", porch, "Dara")) == "refused"
    assert "Resting" in page(client, "gathering", porch.gathering_id)


def test_someone_with_chips_stays_until_they_cash_out(client, tables):
    poker = factories.start_game(factories.chips_terms(), ("A", "B", "C"), "KHR")
    gather(tables[0], poker)
    factories.moves(poker, factories.move("buy_in", "A", "B", "C", amount=2000))
    assert "Cash out there first" in move(client, "A", tables[1]).text
    factories.moves(poker, factories.move("cash_out", "A", amount=0))
    assert outcome(move(client, "A", tables[1])) == "saved"
    html = page(client, "settle-gathering", tables[0].gathering_id, leaving=player("A").pk)
    assert "A’s chips count once everyone has cashed out." in html
    assert "is square" not in html


def test_a_table_added_with_no_server_joins_once_and_takes_its_players(client):
    porch, tablet = start(name="Porch"), Tablet(client)
    tablet.look_at(porch)
    tablet.start(["Mei", "Kosal"], beside=porch.uid)
    tablet.win(1, "Kosal", 2)
    sent = list(tablet.commands)
    assert tablet.send() == []
    assert balances(fresh(porch).gathering.tab) == {"Kosal": 1000, "Mei": -1000}
    assert seated(porch) == ("Dara", "Sophea", "Vuthy")
    [other] = next(one for one in tablet.reply["nights"] if one["id"] == porch.pk)["gathering"][
        "tables"
    ]
    assert other["seats"] == [tablet.uid_of("Mei"), tablet.uid_of("Kosal")]

    send(client, "part-night", porch.pk)
    tablet.commands = sent
    assert tablet.send() == []
    assert not Session.objects.exclude(gathering=None).exists()


def test_a_table_that_cannot_join_still_lands_and_says_why(client):
    carry(netted := night())
    tablet = Tablet(client)
    tablet.start(["Mei", "Kosal"], beside=netted.uid)
    tablet.win(1, "Kosal", 2)
    assert tablet.send() == []
    assert tablet.reply["notices"][0].startswith("The new table settles by itself.")
    assert balances(Session.objects.latest("pk").tab) == {"Kosal": 1000, "Mei": -1000}


def test_a_late_change_of_seats_leaves_a_table_that_has_played_on(client, tables):
    porch, kitchen = tables
    tablet = Tablet(client, porch)
    tablet.look_at(kitchen)
    tablet.uids["Mei"] = player("Mei").uid
    tablet.add("seats", round=1, seats=[*KITCHEN, "Mei"], keeps_rest=True)
    win(porch, "Mei", 3)
    assert tablet.send() == []
    assert seated(porch) == FOUR
    assert "Porch · Kitchen" in page(client, "gathering", porch.gathering_id)


def test_rounds_played_out_of_reach_keep_a_player_who_was_moved_meanwhile(client, tables):
    porch, kitchen = tables
    tablet = Tablet(client, porch)
    tablet.win(1, "Mei", 2)
    move(client, "Mei", kitchen)
    if tablet.send():
        tablet.choose("mine")
    assert balances(porch.gathering.tab)["Mei"] == 3000


def test_a_mark_from_a_device_that_never_heard_of_the_gathering_counts_once(client):
    porch = night()
    tablet = Tablet(client, porch)
    tab = gather(porch, end(start(KITCHEN))).tab
    pay(tab, "Vuthy", "Sophea", 4500)
    tablet.pay("Vuthy", "Sophea", 4500)
    [question] = tablet.send()
    assert "New Year" in question["ledger"][0]
    assert tablet.answer("ledger") == []
    assert balances(tab)["Vuthy"] == -1500


def test_a_leaver_in_mid_round_is_not_called_square_and_can_be_let_off(client):
    session = win(start(), "Mei", 3)
    pay(session.tab, "Dara", "Mei", 1500)
    html = leaving(client, session, "Dara")
    assert "Dara is still in this round, and can yet win or lose." in html
    assert "is square" not in html
    dara = player("Dara").pk
    assert outcome(send(client, "let-off", session.pk, dara, version=session.version)) == "saved"
    assert "Dara is square." in leaving(client, session, "Dara")
    assert outcome(send(client, "leave", session.tab_id, dara)) == "saved"
    win(session, "Sophea", 6)
    assert "Dara" not in balances(session.tab)
    assert seated(session) == FOUR[1:]


def test_a_leaver_in_a_match_that_pays_at_its_end_is_not_called_square(client):
    session = factories.start_game(factories.totals_terms(target=100, pays="winner"))
    factories.scores(session, Dara=1, Sophea=2, Mei=3, Vuthy=4)
    assert "Dara is in a match that pays when it ends." in leaving(client, session, "Dara")


def test_a_benched_leaver_keeps_their_own_page_after_paying(client):
    session = win(start(play="single"), "Mei", 3)
    send(client, "seats", session.pk, version=session.version, seat=FOUR[1:])
    pay(session.tab, "Dara", "Mei", 1500)
    html = leaving(client, session, "Dara")
    assert "Dara is square." in html
    assert "Vuthy pays" not in html


def test_everyone_present_leaves_out_who_has_gone_until_they_sit_again(client, tables):
    porch, kitchen = tables
    tab = win(porch, "Mei", 3).gathering.tab
    send(client, "leave", tab.pk, player("Dara").pk)
    send(client, "seats", porch.pk, version=fresh(porch).version, seat=["Mei", "Vuthy"])
    assert [one.name for one in company_on(tab).gone] == ["Dara"]
    pay(tab, "Sophea", "Mei", 1500)
    preview = share_cost(client, porch, "Mei", "5000", query="?preview").text
    assert "Left out, as they have gone: Dara and Sophea" in preview
    share_cost(client, porch, "Mei", "5000")
    assert (balances(tab)["Dara"], balances(tab)["Jun"]) == (-1500, -1000)
    assert "Sophea" not in balances(tab)
    move(client, "Dara", kitchen)
    move(client, "Mei", kitchen, "Dara")
    assert player("Dara") in company_on(tab).here


def test_paying_after_the_end_is_not_leaving_early():
    session = night()
    pay_line(session.tab, 0)
    assert company_on(fresh(session).tab).gone == []


def gone(session):
    return [one.name for one in company_on(fresh(session).settling_tab).gone]


def test_paying_from_ones_seat_is_not_leaving_early():
    session = win(start(play="single"), "Mei", 3)
    pay(session.tab, "Dara", "Mei", 1500)
    assert gone(end(session)) == []


def test_at_poker_only_someone_who_has_cashed_out_and_settled_has_gone(client):
    poker, make = factories.start_game(factories.chips_terms(), FOUR, "KHR"), factories.move
    cash = [make("cash", name, "Dara", amount=2000) for name in ("Mei", "Sophea")]
    factories.moves(poker, make("buy_in", *FOUR, amount=2000), *cash)
    html = page(client, "statement", player("Mei").pk, "KHR")
    assert ("not final yet" in html, "Is owed" in html) == (True, False)
    assert "Square" not in page(client, "share-session", poker.pk)
    factories.moves(poker, make("cash_out", "Mei", amount=0), make("cash_out", "Sophea", amount=9))
    assert gone(poker) == ["Mei"]
    factories.moves(
        poker, make("cash_out", "Dara", amount=0), make("cash_out", "Vuthy", amount=7991)
    )
    assert gone(end(poker)) == []


def test_a_seat_that_was_undone_shares_no_cost(client):
    session = start()
    send(client, "seats", session.pk, version=session.version, seat=[*FOUR, "Typo"])
    undo.undo(write=Write(), session_id=session.pk)
    share_cost(client, session, "Mei", "4000")
    assert balances(session.tab) == dict.fromkeys(FOUR, -1000) | {"Mei": 3000}


def test_a_leaver_is_back_after_undo_or_at_a_night_that_is_joined(client):
    session = start()
    send(client, "leave", session.tab_id, player("Dara").pk)
    undo.undo(write=Write(), session_id=session.pk)
    send(client, "leave", session.tab_id, player("Mei").pk)
    assert gone(end(session)) == ["Mei"]
    gather(session, end(start(("Mei", "Jun"))))
    assert gone(session) == []


def test_a_late_mark_counts_once_even_after_the_table_was_parted(client):
    porch = night()
    tablet = Tablet(client, porch)
    tablet.pay("Vuthy", "Sophea", 4500)
    pay(gather(porch, end(start(KITCHEN))).tab, "Vuthy", "Sophea", 4500)
    send(client, "part-night", porch.pk)
    assert [question["kind"] for question in tablet.send()] == ["payment"]


def test_a_late_mark_pays_the_gatherings_own_line(client):
    porch = night()
    tablet = Tablet(client, porch)
    tablet.pay("Vuthy", "Sophea", 4500)
    tab = gather(porch, end(start(KITCHEN))).tab
    _first, *rest = factories.plan(tab)
    assert tablet.send() == []
    assert factories.plan(tab) == [("Vuthy", "Sophea", 0), *rest]
