"""Every screen and dialog, on a ledger that is empty and on one that is as full as they get."""

from pathlib import Path

from django.urls import reverse

from bitledger.circles import services

from . import games, gatherings, money, more, phones, rounds, sharing, table
from .ledger import LONG_NAMES as LONG_NAMES
from .ledger import FullLedger

FIND_MISFITS = (Path(__file__).parent / "faults.js").read_text("utf-8")
LISTS = ["home", "set-up", "balances", "history", "leaderboard", "players", "ledger-log"]


def empty_screens():
    """Each screen is a name, an address, and what to tap there."""
    return [(f"empty-{name}", reverse(name)) for name in LISTS]


def full_screens():
    full = FullLedger()
    areas = (table, games, money, sharing, rounds, more, gatherings, phones)
    return [one for area in areas for one in area.screens(full)]


def stranger_screens():
    start = reverse("start-circle")
    return [("pairing", "/"), ("needs-invitation", start), ("no-circle", "/c/00000000/")]


#: Each visitor's cookie, and their screens. These need the ledger that `full_screens` leaves.
OTHER_VISITORS = {
    "": stranger_screens,
    phones.PLAYERS: phones.phone_screens,
    phones.WAITING: phones.waiting_screens,
}


def circle_screens(start):
    """`start` takes an invitation's path, starts a circle with it, and gives its first address."""
    invitation = reverse("start-invited", args=[services.invite()])
    yield "first-page", invitation, "summary"
    started = start(invitation)
    root = started.partition("new/")[0]
    yield "started", started
    yield "reminders", root
    yield "new-spare-key", f"{root}group/spare-key/"
    yield "delete-circle", f"{root}group/delete/"
