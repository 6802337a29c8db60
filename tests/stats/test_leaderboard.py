import html
import json
import re
from datetime import UTC, datetime

from django.urls import reverse
from django.utils import timezone

from scoring.core.players import players_named
from scoring.core.writes import Write
from scoring.models import Ledger, Session
from scoring.models.records import RoundRecord
from scoring.play.services.sessions import create_session
from scoring.players import merging
from tests import factories


def pad_night(*rounds, currency="KHR", stake=500, year=2025):
    """Each round is a game's name and the players' points."""
    names = list(dict.fromkeys(name for _game, points in rounds for name in points))
    ids = {player.name: player.pk for player in players_named(names)}
    records = [
        RoundRecord(
            factories.pad_terms(game, stake if currency else 0),
            tuple(map(ids.get, points)),
            entered=tuple(points.values()),
        )
        for game, points in rounds
    ]
    at = datetime(year, 1, 1 + Session.objects.count(), tzinfo=UTC)
    return create_session(
        players_named(names), records, currency=currency, started_at=at, ended_at=at
    )


def season(client, **query):
    return client.get(reverse("leaderboard"), query).context["season"]


def ranking(client, **query):
    places = season(client, **query).places
    return [(one.rank, one.player.name, one.written.replace("\xa0", " ")) for one in places]


def test_equal_results_share_a_rank_and_stand_in_alphabetical_order(client):
    pad_night(("Poker", {"Zara": 3, "Émile": 3, "adam": -3, "Bo": -3}))
    assert ranking(client) == [
        (1, "Émile", "+3"),
        (1, "Zara", "+3"),
        (3, "adam", "−3"),
        (3, "Bo", "−3"),
    ]
    assert [one.player.name for one in season(client).podium] == ["Émile", "Zara"]


def test_it_keeps_to_its_period_and_leaves_out_voided_sessions(client):
    this_year = timezone.now().year
    for year, points in ((2020, 1), (this_year, 10), (2569, 100), (2021, 1000)):
        last = pad_night(("Poker", {"A": points, "B": -points}), year=year)
    factories.correct_session(last, voided=True)
    Session.objects.filter(started_at__year=this_year).update(started_at=timezone.now())

    assert ranking(client)[0] == (1, "A", "+111")
    assert ranking(client, last="2021-12-31")[0] == (1, "A", "+1")
    assert ranking(client, first=f"{this_year}-01-01")[0] == (1, "A", "+10")
    assert season(client, first="2019-01-01", last="2019-12-31") is None


def test_money_adds_up_across_games_and_points_never_do(client):
    pad_night(("Poker", {"A": 4, "B": -4}), ("Tien Len", {"A": -1, "B": 1}))
    pad_night(("Tien Len", {"A": -2, "B": 2}), stake=2000)

    assert ranking(client, by="points") == [(1, "B", "+2,500 ៛"), (2, "A", "−2,500 ៛")]
    assert ranking(client, game="score-pad:poker")[0] == (1, "A", "+4")
    assert ranking(client, game="score-pad:tien len")[0] == (1, "B", "+3")
    assert ranking(client, game="score-pad:tien len", by="KHR")[0] == (1, "B", "+4,500 ៛")


def test_games_without_money_are_shown_one_at_a_time(client):
    pad_night(("Poker", {"A": 4, "B": -4}), ("Tien Len", {"A": -1, "B": 1}), currency="")
    assert ranking(client)[0] == (1, "A", "+4")
    assert "All games" not in client.get(reverse("leaderboard")).text


def test_scores_that_are_money_never_count_as_points(client):
    pad_night(("Poker", {"A": 4, "B": -4}))
    pad_night(("Poker", {"A": -9000, "C": 9000}), stake=1)
    assert ranking(client)[0] == (1, "C", "+9,000 ៛")
    assert ranking(client, by="points") == [(1, "A", "+4"), (2, "B", "−4")]


def test_riel_and_dollars_rank_together_at_the_ledgers_rate_and_say_so(client):
    Ledger.objects.create(riel_per_dollar=4100)
    pad_night(("Poker", {"A": 4000, "B": -4000}), stake=1)
    pad_night(("Poker", {"A": -100, "B": 100}), currency="USD", stake=1)
    pad_night(("Poker", {"A": 500, "C": -500}), currency="CNY", stake=1)

    assert ranking(client) == [(1, "B", "≈ +100 ៛"), (2, "A", "≈ −100 ៛")]
    for route in ("leaderboard", "season-picture"):
        assert "together, at 4,100\xa0៛ for a dollar" in client.get(reverse(route)).text


def test_the_race_and_the_records(client):
    pad_night(("Poker", {"A": 5, "B": -5}), ("Tien Len", {"A": 5, "C": -5}))
    pad_night(("Poker", {"A": -8, "B": 8}))
    factories.night(("B", "A", "D", "E"))  # −2, +9, +5 and −12

    shown = season(client)

    assert {line.name: line.values for line in shown.race}["A"] == [0, 5000, 1000, 5500]
    records = {(one.title, one.game): (one.figure, *map(str, one.holders)) for one in shown.records}
    assert records["Best night", ""] == ("+5,000\xa0៛", "A")
    assert records["Most nights", ""] == ("3", "A", "B")
    assert records["Best hand", "Make ten"] == ("5", "B")
    assert records["Longest streak", "Make ten"] == ("1", "A")
    assert records["Best round", "Poker"] == ("8", "B")


def test_the_picture_shows_the_ranking_that_was_chosen(client):
    pad_night(("Poker", {"<A>": 4, "B": -4}))
    picture = client.get(reverse("season-picture"), {"by": "KHR"}).context["picture"]
    first = json.loads(picture.as_json())["rows"][0]
    assert (first["name"], first["cells"]) == ("1. <A>", ["1", "+2,000\xa0៛"])


def test_a_game_that_a_period_lacks_stays_chosen_and_goes_on_to_a_players_page(client):
    pad_night(("Tien Len", {"A": 1, "B": -1}), year=2020)
    pad_night(("Poker", {"A": 4, "B": -4}), ("Poker", {"A": 4, "B": -4}))
    chosen = {"game": "score-pad:tien len"}
    page = client.get(reverse("leaderboard"), chosen | {"first": "2025-01-01"}).text
    assert "Tien Len was not played in this period." in page
    link = re.search(
        r'href="(/players/\d+/\?[^"]+)', client.get(reverse("leaderboard"), chosen).text
    )
    career = client.get(html.unescape(link[1])).context["career"]
    assert career.games[career.game] == "Tien Len"


def test_a_tie_names_everyone(client):
    pad_night(("Poker", {"A": 1, "B": 1, "C": 1, "D": 1, "E": -4}))
    pad_night(("Poker", {"F": 1, "G": -1}))
    shown = season(client)
    assert "".join(one.player.name for one in shown.podium) == "ABCDF"
    holders = {one.title: "".join(map(str, one.holders)) for one in shown.records}
    assert (holders["Best night"], len(holders["Most nights"])) == ("ABCDF", 7)


def test_halves_of_a_percent_round_up(client):
    winners = [("A", "B")] * 1 + [("B", "A")] * 3 + [("C", "A")] * 4
    pad_night(*(("Poker", dict.fromkeys("ABC", 0) | {won: 1, lost: -1}) for won, lost in winners))
    rates = {one.player.name: one.totals.win_percent for one in season(client).places}
    assert rates == {"A": 13, "B": 38, "C": 50}


def test_a_merged_players_link_to_history_shows_the_kept_player(client):
    pad_night(("Poker", {"A": 1, "B": -1}))
    pad_night(("Poker", {"C": 1, "D": -1}))
    spare, [kept] = factories.player("A"), players_named(["Al"])
    merging.merge(write=Write(), spare_id=spare.pk, kept_id=kept.pk)
    shown = client.get(reverse("history"), {"player": spare.pk}).context
    assert (shown["form"].errors, len(shown["summaries"])) == ({}, 1)
