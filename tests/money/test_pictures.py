from django.urls import reverse

from scoring.models import Player
from tests.factories import FOUR, night


def test_a_player_has_their_own_colour_in_every_picture(client):
    night()
    for colour, name in enumerate(FOUR):
        Player.objects.filter(name=name).update(colour=colour)
    session = night(("Vuthy", "Mei", "Dara", "Sophea"))
    picture = client.get(reverse("share-session", args=[session.pk])).context["post"].picture
    assert [(row.name, row.colour, row.initial) for row in picture.rows] == [
        ("Mei", 2, "M"),
        ("Dara", 0, "D"),
        ("Vuthy", 3, "V"),
        ("Sophea", 1, "S"),
    ]
    assert [(card.title, card.colour) for card in picture.cards] == [
        ("Pay Mei", 2),
        ("Pay Dara", 0),
    ]
