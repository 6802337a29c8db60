"""A gathering of two tables, with nine players."""

from django.urls import reverse

from scoring.core.writes import Write
from scoring.play.services import moving
from tests import factories

from .ledger import LONG_NAMES, link_to


def screens(full):
    porch = factories.start(LONG_NAMES, stake=5000, name="រានហាលមុខផ្ទះ")
    kitchen = factories.start(name="Kitchen", stake=5000, play="single")
    gathering = factories.gather(porch, kitchen, name="ចូលឆ្នាំខ្មែរ 2027")
    factories.win(kitchen, "Mei", 8)
    factories.win(porch, LONG_NAMES[0], 7)
    moved = factories.player(LONG_NAMES[0])
    moving.move(write=Write(), session_id=kitchen.pk, player=moved, in_place_of=None)
    page, settle = gathering.get_absolute_url(), gathering.tab.get_absolute_url()
    leaver, table = factories.player(LONG_NAMES[3]).pk, reverse("table", args=[kitchen.pk])
    return [
        ("gathering", page),
        ("gathering-move", page, f"#person-{leaver}", "#dialog summary"),
        ("gathering-cost", page, "#shared-cost", "[value=amounts]", "#cost-more summary"),
        ("gathering-tv", f"{link_to(gathering.tab)}?tv"),
        ("gathering-leaver", f"{settle}?leaving={leaver}"),
        ("gathering-host", settle, "#host"),
        ("gathering-table", table),
        ("gathering-add-table", table, "#more", "#add-table"),
        ("gathering-join", reverse("session", args=[porch.pk]), "#more", "#join"),
    ]
