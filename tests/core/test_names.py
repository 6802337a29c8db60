import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.base.names import name_key
from scoring.formatting.names import shorten
from scoring.models import Player


@pytest.mark.parametrize(
    ("name", "room", "short"),
    [
        ("Sophea", 6, "Sophea"),
        ("Maximiliana", 6, "Maxim…"),
        ("欧阳建国", 6, "欧阳…"),
        ("ស្រីពេជ្រ", 3, "ស្រី…"),
        ("ស្រីពេជ្រ", 5, "ស្រីពេ…"),
        ("👨‍👩‍👧 family", 1, "👨‍👩‍👧…"),
    ],
)
def test_a_name_is_cut_between_clusters(name, room, short):
    assert shorten(name, room) == short


@pytest.mark.parametrize(
    "shortened",
    [
        {"លោកយាយ ស្រីពេជ្រចិន្តា": "លោ…ស្រីពេ…", "លោកយាយ ស្រីមុំចិន្តា": "លោ…ស្រីមុំ…"},
        {"欧阳建国叔叔": "欧…国叔叔", "欧阳建国婶婶": "欧…国婶婶"},
        {"Grandma Sophea": "G…Sophea", "Grandma Sophal": "G…Sophal", "Maximiliana": "Maximili…"},
        {"Maximiliana": "M…miliana", "Maximiliana B": "M…liana B"},
    ],
)
def test_a_cut_name_keeps_the_part_that_differs(shortened):
    assert {name: shorten(name, 9, shortened) for name in shortened} == shortened


@given(st.sets(st.text("ab 叔", min_size=1, max_size=9), max_size=12), st.integers(1, 8))
def test_no_two_names_are_cut_alike(names, room):
    assert len({shorten(name, room, names) for name in names}) == len(names)


def test_players_are_listed_in_alphabetical_order_whatever_the_accent_or_case():
    Player.objects.bulk_create(Player(name=name, key=name_key(name)) for name in ("Zara", "Émile"))
    Player.objects.create(name="adam")
    assert [player.name for player in Player.current()] == ["adam", "Émile", "Zara"]
