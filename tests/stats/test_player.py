import re
from html import unescape

from django.urls import reverse
from django.utils.html import strip_tags

from tests.factories import player, start, win
from tests.pages import page

from .test_leaderboard import pad_night


def career(client, name, **query):
    return client.get(reverse("player", args=[player(name).pk]), query).context["career"]


def test_a_players_page_has_their_figures(client):
    session = start(play="single")
    for name, red in (("Mei", 2), ("Mei", 7), ("Dara", 1), ("Mei", 3)):
        win(session, name, red)
    mei = career(client, "Mei")
    assert (mei.total, mei.in_game.rounds, mei.in_game.win_percent) == (35, 4, 75)
    assert dict(mei.statistics) == {"Average hand": "4.0", "Best hand": "7", "Longest streak": "2"}
    against = {str(one.opponent): one.points for one in mei.rivalries}
    assert against == {"Sophea": 12, "Vuthy": 12, "Dara": 11}


def test_head_to_head_counts_every_night_that_two_shared(client):
    pad_night(("Poker", {"A": 2, "B": -2, "C": 0}), ("Tien Len", {"A": 1, "B": -1}))
    pad_night(("Poker", {"A": 0, "B": 0}), ("Poker", {"C": 1, "B": -1}))
    pad_night(("Poker", {"C": 1, "B": -1}))

    rivalries = career(client, "A").rivalries

    assert [(str(one.opponent), one.sessions, one.points) for one in rivalries] == [
        ("B", 2, 2),
        ("C", 2, 0),
    ]


def test_each_game_has_its_own_points_and_money_covers_them_all(client):
    pad_night(("Poker", {"A": 2, "B": -2}), ("Tien Len", {"A": 7, "B": -7}))
    poker, tien_len = career(client, "A"), career(client, "A", game="score-pad:tien len")
    assert (poker.total, tien_len.total) == (2, 7)
    assert poker.money == tien_len.money == {"KHR": 4500}


def opening_words(client, name):
    hero = page(client, "player", player(name).pk).partition('id="owed">')[2].partition("</div>")[0]
    return " ".join(strip_tags(hero).replace("See who pays whom", "").split())


def test_the_page_opens_with_what_is_unpaid_in_each_currency(client):
    pad_night(("Poker", {"A": 3, "B": -3, "C": 0}))
    pad_night(("Poker", {"A": -2, "B": 2}), currency="USD", stake=100)
    assert opening_words(client, "A") == "Is owed 1,500 ៛ Owes $2.00"
    assert opening_words(client, "C") == "Nothing unpaid"


def test_it_says_how_much_of_that_is_from_a_table_in_play(client):
    pad_night(("Poker", {"Mei": -1, "B": 1}))
    win(start(play="single"), "Mei", 2)
    assert opening_words(client, "Mei") == (
        "Is owed 2,500 ៛ That counts +3,000 ៛ from play that has not ended."
    )


def test_unpaid_nights_that_cancel_out_are_not_called_paid(client):
    pad_night(("Poker", {"A": 3, "B": -3}))
    pad_night(("Poker", {"A": -3, "C": 3}))
    assert opening_words(client, "A") == "What A owes equals what they are owed."


def test_back_leads_to_the_season_as_it_was_left_or_else_to_the_players(client):
    pad_night(("Poker", {"A": 3, "B": -3}))
    season = page(client, "leaderboard", by="KHR", last="2025-12-31")
    link = re.search(r'href="(/players/.*?)"', season)[1]
    backs = [
        unescape(re.search(r'id="back" href="(.*?)"', client.get(address).text)[1])
        for address in (link, link.partition("?")[0])
    ]
    assert backs == ["/leaderboard/?by=KHR&last=2025-12-31", "/players/"]
