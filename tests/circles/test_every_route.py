"""Every route, as each kind of visitor, in their own circle and in the others."""

from itertools import product

import pytest
from django.test import Client

from bitledger.access import cookies, devices
from bitledger.circles.addresses import HOST, prefix_of
from bitledger.circles.entering import entered
from scoring.core.writes import Write
from scoring.money.services import adjustments, entries
from scoring.web.access import Role
from tests import factories
from tests.site.test_routes import ROUTES, linked, shows_pairing_page, watched

pytestmark = pytest.mark.slow

#: Every other route that is not public is for any device that keeps score.
FOR_LASTING_DEVICES = {
    *("circle", "delete-circle", "device-code", "home-screen", "replace-invitation", "spare-key")
}
READ_BY_PLAYERS = {
    *("balances", "csrf-token", "echo", "follow", "follow-news", "gathering", "history", "home"),
    *("leaderboard", "me", "more", "payment-qr", "player", "running-tab", "session", "settle"),
    *("settle-gathering", "statement", "tab-statement", "table", "why"),
}
#: These refuse a player whose own the thing is not.
A_PLAYERS_OWN = {
    *("ask", "confirm-claim", "deny-claim", "device-revoke", "mark-paid", "own-link", "pay-part"),
    *("player-colour", "remove-qr", "say-paid", "say-part-paid", "set-qr", "withdraw-claim"),
}
#: These ask for a key or a code, whoever opens them.
DOORS = {"pair", "pair-by-link", "pair-without-code", "use-spare-key"}
#: Each visitor's role in their own circle.
VISITORS = {
    "stranger": Role.STRANGER,
    "watch link": Role.STRANGER,
    "running tab's link": Role.STRANGER,
    "player's link": Role.STRANGER,
    "player's phone": Role.PLAYER,
    "scorekeeper for tonight": Role.TONIGHT,
    "scorekeeper": Role.SCOREKEEPER,
}


class Ledger:
    """A circle whose players' names all start with its `mark`."""

    def __init__(self, slug, mark):
        self.slug, self.mark, self.root = slug, mark, prefix_of(slug)
        with entered(slug):
            self.night = watched(factories.night([mark + name for name in factories.FOUR]))
            adjustments.carry(write=Write(), tab_id=self.night.tab_id)
            self.tokens = {
                "watch link": self.night.watch_token,
                "running tab's link": linked(entries.running_tab("KHR")),
                "player's link": linked(factories.player(f"{mark}Dara")),
            }
            self.cookie, self.mei = cookies.name(), factories.player(f"{mark}Mei")


def least_role(route):
    if route.is_listed:
        return Role.STRANGER
    if route.name in READ_BY_PLAYERS | A_PLAYERS_OWN:
        return Role.PLAYER
    return Role.SCOREKEEPER if route.name in FOR_LASTING_DEVICES else Role.TONIGHT


def arrive(client, visitor, home, ledgers):
    """Afresh for each visit, as one can revoke the device. Its secret is under every name."""
    client.cookies.clear()
    if VISITORS[visitor] > Role.STRANGER:
        with entered(home.slug):
            player = home.mei if VISITORS[visitor] == Role.PLAYER else None
            _, secret = devices.admit(
                tonight_only=visitor.endswith("tonight"), secret="fixed", player=player
            )
        client.cookies.load({ledger.cookie: secret for ledger in ledgers})


@pytest.mark.parametrize(
    ("visitor", "is_hosts"), [*((visitor, False) for visitor in VISITORS), ("scorekeeper", True)]
)
def test_each_gets_what_their_role_allows_at_home_and_nothing_elsewhere(
    slug, other, visitor, is_hosts
):
    ledgers = [Ledger(slug, "Zeb"), Ledger(other, "Quen"), Ledger(HOST, "Xio")]
    home = ledgers[2 if is_hosts else 0]
    token = home.tokens.get(visitor)
    client, shown_by_link = Client(), set()
    for there, route, method in product(ledgers, ROUTES, ["GET", "POST"]):
        arrive(client, visitor, home, ledgers)
        path = there.root + route.path(*filter(None, [token]), there.night.pk)[1:]
        reply = client.generic(method, path)
        text, visit = reply.getvalue().decode(errors="replace"), (method, path)
        role = VISITORS[visitor] if there is home else Role.STRANGER
        marks = [ledger.mark for ledger in ledgers if f"{ledger.mark}Dara" in text]

        assert reply.status_code < 500, visit
        if role < least_role(route):
            assert (reply.status_code, marks) == (403, []), visit
        elif role > Role.STRANGER:
            assert route.name in DOORS or not shows_pairing_page(reply), visit
            assert reply.status_code != 403 or route.is_listed or route.name in A_PLAYERS_OWN, visit
            assert set(marks) <= {home.mark}, visit
        elif token and token in path and there is home:
            shown_by_link.update(marks)
        else:
            assert marks == [], visit
        if "Location" in reply and route.name != "set_language":
            assert reply["Location"].startswith(there.root), visit
    assert shown_by_link == ({home.mark} if token else set())
