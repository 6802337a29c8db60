import re
from io import BytesIO

import pytest

from scoring.core.writes import Write
from scoring.exchange.backup.restoring import restore
from scoring.formatting.looks import own_colour
from scoring.models import Change, Player
from scoring.players.services import set_colour
from scoring.templatetags.ledger import colour
from tests.exchange.ledgers import backed_up, start_afresh
from tests.factories import night, player
from tests.pages import outcome, page, send


def choose(name, number):
    set_colour(write=Write(), player_id=player(name).pk, colour=number)


def test_a_player_has_the_next_colour_in_turn_until_they_choose():
    assert [own_colour(Player(pk=pk)) for pk in (1, 12, 13)] == [0, 11, 0]
    assert own_colour(Player(pk=5, colour=0)) == 0


def test_the_filter_takes_a_player_their_company_or_a_number():
    first, second = Player(pk=1), Player(pk=2, colour=0)
    assert [colour(second), colour(second, [first])] == ["colour-0", "colour-1"]
    assert [colour(8), colour(12)] == ["colour-8", "colour-0"]


def test_a_choice_is_logged_once_and_a_late_repeat_does_not_undo_the_next(client):
    night()
    mei = player("Mei").pk
    for key, number in (("first", 9), ("second", 0), ("first", 9)):
        assert outcome(send(client, "player-colour", mei, key=key, colour=number)) == "saved"
    assert player("Mei").colour == 0
    assert Change.objects.filter(kind="colour").count() == 2
    assert "Mei’s colour changed" in page(client, "ledger-log")


@pytest.mark.parametrize("number", ["12", "-1", "red", ""])
def test_a_colour_that_does_not_exist_is_refused(client, number):
    night()
    assert outcome(send(client, "player-colour", player("Mei").pk, colour=number)) == "invalid"
    assert player("Mei").colour is None


def test_a_choice_shows_on_every_page_whatever_the_rank(client):
    night()
    for number, name in enumerate(("Dara", "Sophea", "Vuthy", "Mei"), 7):
        choose(name, number)
    mei, dara = player("Mei").pk, player("Dara").pk
    for route, *args in (("players",), ("leaderboard",), ("player", mei), ("player", dara)):
        shown = page(client, route, *args)
        assert set(re.findall(r'colour-(\d+)" data-initial="M"', shown)) == {"10"}
    race = client.get("/leaderboard/").context["season"].race
    assert {one.name: one.place for one in race} == {"Dara": 7, "Sophea": 8, "Vuthy": 9, "Mei": 10}
    assert '<g class="colour-10">' in page(client, "player", mei)


def test_two_who_chose_alike_differ_in_the_race(client):
    night()
    choose("Dara", 9)
    choose("Mei", 9)
    assert len({one.place for one in client.get("/leaderboard/").context["season"].race}) == 4


def test_the_sheet_has_twelve_colours_and_says_who_has_one(client):
    night()
    for name, number in {"Dara": 11, "Sophea": 1, "Mei": 2, "Vuthy": 11}.items():
        choose(name, number)
    sheet = page(client, "player-colour", player("Mei").pk)
    assert re.findall(r'id="colour-(\d+)"', sheet) == [str(number) for number in range(12)]
    assert '<b>Plum</b><small class="muted">Dara and Vuthy</small>' in sheet


def test_a_backup_keeps_the_choice():
    night()
    choose("Mei", 11)
    backup = backed_up()
    start_afresh()
    restore(BytesIO(backup))
    assert (player("Mei").colour, player("Dara").colour) == (11, None)
