import pytest
from django.urls import reverse

from scoring.core.players import lookalikes, players_named, recent_players
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models import Ledger, Player
from scoring.money.services import adjustments, entries, payments
from scoring.money.services.carry_all import carry_all
from scoring.play.services import seating, undo
from scoring.players import merging
from scoring.players import services as players
from scoring.stats.career import career_of
from tests.factories import balances, end, fresh, night, open_round, player, points, start, win
from tests.pages import page
from tests.state import refused


def merge(spare, kept):
    merging.merge(write=Write(), spare_id=player(spare).pk, kept_id=player(kept).pk)


def test_case_and_zero_width_characters_make_no_new_player():
    found = players_named(["  Sok  Kha ", "sok kha", "SOK\u200b KHA"])
    assert [str(one) for one in found] == ["Sok Kha"] * 3
    assert Player.objects.count() == 1


def test_a_rename_to_a_taken_name_is_refused():
    start()
    with refused("already a player called mei"):
        players.rename(write=Write(), player_id=player("Dara").pk, name="mei")


def test_an_archived_player_keeps_their_history_and_returns_when_seated():
    session = night()
    players.set_archived(write=Write(), player_id=player("Mei").pk, archived=True)
    assert player("Mei") not in recent_players()
    assert points(session)["Mei"] == 5
    start()
    assert player("Mei") in recent_players()


@pytest.mark.parametrize(
    ("typed", "alike"),
    [
        ("Sopea", ["Sophea"]),
        ("Zoe", ["Zoë"]),
        ("Sokkha", ["Sok Kha"]),
        ("Dora", ["Dara"]),
        ("Christofer", ["Christopher"]),
        ("Wei", []),
        ("Bo 2", []),
        ("sophea", []),
        ("小红", []),
    ],
)
def test_near_duplicates_are_found(typed, alike):
    known = players_named(
        ["Sophea", "Zoë", "Sok Kha", "小明", "Dara", "Christopher", "Mei", "Bo 1"]
    )
    assert [str(one) for one in lookalikes(typed, known)] == alike


def test_a_merge_hands_over_play_debts_and_what_undo_brings_back():
    first, second = night(), night(("Dara", "Sopea", "Mei", "Vuthy"))
    payments.pay_line(write=Write(), line_id=payments.current_plan(second.tab).lines[1].pk)
    carry_all(write=Write())
    merge("Sopea", "Sophea")
    assert points(second) == points(first)
    assert balances(entries.running_tab("KHR"))["Sophea"] == 9000
    assert career_of(player("Sophea"), ledger=Ledger.load()).total == 18
    rivalries = career_of(player("Vuthy"), ledger=Ledger.load()).rivalries
    assert [(str(one.opponent), one.points) for one in rivalries] == [
        ("Sophea", -6),
        ("Mei", -8),
        ("Dara", -10),
    ]
    for _ in range(3):
        undo.undo(write=Write(), session_id=second.pk)
    assert points(second) == {"Sophea": 9, "Dara": -3, "Mei": -3, "Vuthy": -3}
    assert players_named(["Sopea"])[0].merged_into is None


def test_players_who_shared_a_session_or_an_entry_stay_apart():
    night()
    [bo] = players_named(["Bo"])
    tab = entries.running_tab("KHR")
    adjustments.adjust(
        write=Write(), tab_id=tab.pk, changes={bo: 5, player("Mei"): -5}, note="book"
    )
    with refused("sat in the same round"):
        merge("Dara", "Mei")
    with refused("share a money entry"):
        merge("Bo", "Mei")


def test_a_mistyped_name_that_was_put_right_before_any_play_can_be_merged():
    session = start(("Vuthi", "Dara"))
    seating.change_seats(write=Write(), session_id=session.pk, names=["Dara", "Vuthy"])
    win(session, "Vuthy", 3)
    merge("Vuthi", "Vuthy")
    assert points(session) == {"Vuthy": 3, "Dara": -3}
    assert balances(session.tab) == {"Vuthy": 1500, "Dara": -1500}
    for _ in range(2):
        undo.undo(write=Write(), session_id=session.pk)
    assert points(session) == {"Vuthy": 0, "Dara": 0}


def reseat(session, *names):
    seating.change_seats(write=Write(), session_id=session.pk, names=names)


def test_the_players_page_points_out_each_of_two_alike_names(client):
    players_named(["Dara", "Dora", "Mei"])
    html = page(client, "players")
    assert "Similar to Dora." in html
    assert "Similar to Dara." in html
    assert html.count("Similar to") == 2


def test_an_unchanged_name_is_not_logged_as_a_rename():
    start()
    with refused("changes nothing"):
        players.rename(write=Write(), player_id=player("Dara").pk, name=" Dara ")


def test_two_names_that_never_sat_in_one_round_of_a_night_can_be_merged():
    session = win(start(("Kosal", "Dara"), variant="revised"), "Kosal", 3)
    reseat(session, "Kosall", "Dara")
    win(session, "Kosall", 4)
    merge("Kosall", "Kosal")
    assert points(session) == {"Kosal": 3 + 8, "Dara": -11}  # As one player, it was a streak.
    assert verify().findings == []


def test_a_voided_payment_between_two_names_does_not_keep_them_apart():
    kosal, kosall = players_named(["Kosal", "Kosall"])
    tab = entries.running_tab("KHR")
    paid = payments.pay(
        write=Write(),
        tab_id=tab.pk,
        payer=kosal,
        payee=kosall,
        handover=payments.Handover(500),
        allow_excess=True,
    )
    with refused("until it is voided"):
        merge("Kosall", "Kosal")
    entries.void_entry(write=Write(), entry_id=paid.details["entry"])
    merge("Kosall", "Kosal")
    assert list(Player.current()) == [kosal]
    assert verify().findings == []


def test_a_merge_into_an_archived_player_brings_them_back():
    [kosal] = players_named(["Kosal"])
    players.set_archived(write=Write(), player_id=kosal.pk, archived=True)
    start(("Kosall", "Dara"))
    merge("Kosall", "Kosal")
    assert not player("Kosal").archived


def test_seats_that_held_both_names_can_be_undone_after_a_merge():
    session = start(("Dara", "Kosall"))
    reseat(session, "Dara", "Kosall", "Kosal")
    reseat(session, "Dara", "Mei", "Kosal")
    merge("Kosall", "Kosal")
    for _ in range(2):
        undo.undo(write=Write(), session_id=session.pk)
        assert [str(one) for one in open_round(session).round.seats] == ["Dara", "Kosal"]
    assert verify().findings == []


def test_a_merged_players_address_leads_to_the_kept_player_however_often_merged(client):
    first, _second, kept = players_named(["Kosall", "Kosaal", "Kosal"])
    merge("Kosall", "Kosaal")
    merge("Kosaal", "Kosal")
    for route, more in (("player", []), ("statement", ["KHR"])):
        reply = client.get(reverse(route, args=[first.pk, *more]))
        assert reply.url == reverse(route, args=[kept.pk, *more])


def test_the_button_that_merges_says_so(client):
    spare, _kept = players_named(["Kosall", "Kosal"])
    assert '<button class="button primary">Merge</button>' in page(client, "merge-player", spare.pk)


def test_two_who_were_alone_at_a_table_stay_apart_though_they_played_no_round():
    end(start(["Dara", "Darra"]))
    with refused("sat in the same round"):
        merge("Darra", "Dara")


def test_undo_after_a_merge_brings_back_no_table_of_one():
    session = win(start(bench=["Jun", "June"]), "Mei", 3)
    for names in (["Jun", "June"], ["Dara", "Mei"]):
        seating.change_seats(write=Write(), session_id=session.pk, names=names)
    merge("June", "Jun")
    undo.undo(write=Write(), session_id=session.pk)
    assert fresh(session).next_seats == []
