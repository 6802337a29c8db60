"""Deny by default: every route, with every method, as a stranger, a watcher and a scorekeeper."""

from copy import deepcopy
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import product

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import Resolver404, URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from scoring.core.writes import Write
from scoring.money.selectors.links import links_to
from scoring.money.services import adjustments, entries, links
from scoring.play.services import sessions
from scoring.web.access import Role, least_role
from tests import factories

pytestmark = pytest.mark.slow

#: The names of the routes that need no pairing. Add one only if it shows nothing of the ledger.
PUBLIC = [
    "check-hand",
    "health",
    "join",
    "manifest",
    "pair",
    "pair-by-link",
    "pair-without-code",
    "practice*",
    "rules",
    "set_language",
    "start-circle",
    "start-invited",
    "use-spare-key",
    "waiting",
    "watch*",
]
METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE"]
PRIVATE_NAMES = ("Zebulon", "Quennel", "Xiomara", "Yevgenia")
PAIRING_PAGE = "access/pair.html"


@dataclass
class Route:
    name: str
    regex: str
    view: object

    @property
    def is_listed(self):
        """Open by name, and `watch*` only under /watch/: making a link is for scorekeepers."""
        if self.name.startswith("watch") and not self.regex.startswith("watch/"):
            return False
        return any(fnmatch(self.name, pattern) for pattern in PUBLIC)

    def path(self, *preferred):
        """A path that reaches this view, with the first values that its pattern takes."""
        template, parameters = normalize(self.regex)[0]
        for values in product([*preferred, "1", "sample", "KHR"], repeat=len(parameters)):
            path = "/" + template % dict(zip(parameters, values, strict=True))
            try:
                if resolve(path).func is self.view:
                    return path
            except Resolver404:
                continue
        raise AssertionError(f"Give Route.path a sample value that fits {self.regex}")


def discover(resolver, prefix=""):
    for entry in resolver.url_patterns:
        regex = prefix + entry.pattern.regex.pattern.removeprefix("^")
        if isinstance(entry, URLResolver):
            yield from discover(entry, regex)
        else:
            yield Route(entry.name or regex, regex, entry.callback)


ROUTES = list(discover(get_resolver()))
PRIVATE = [route for route in ROUTES if not route.is_listed]


def watched(session):
    sessions.set_watch_link(write=Write(), session_id=session.pk, on=True)
    return factories.fresh(session)


@pytest.fixture
def secret_night():
    return watched(factories.night(PRIVATE_NAMES))


def linked(subject):
    links.make_link(write=Write(), subject=subject)
    return links_to(subject).get().token


@pytest.fixture(params=["stranger", "watcher", "running tab's link", "player's link"])
def outsider(request, stranger):
    """A client, and the values that it knows to put in a path."""
    if request.param == "stranger":
        return stranger, []
    night = watched(factories.night())
    adjustments.carry(write=Write(), tab_id=night.tab_id)
    if request.param == "watcher":
        token, path = night.watch_token, f"/watch/{night.watch_token}"
    else:
        is_tab = request.param == "running tab's link"
        token = linked(entries.running_tab("KHR") if is_tab else factories.player("Dara"))
        path = f"/watch/{token}/money"
    assert stranger.get(path, follow=True).status_code == 200
    return stranger, [token]


def visits(client, routes, *values, methods=METHODS):
    for path, method in product([route.path(*values) for route in routes], methods):
        yield f"{method} {path}", client.generic(method, path)


def shows_pairing_page(response):
    return PAIRING_PAGE in [template.name for template in response.templates]


def secrets_in(response, night):
    text = response.getvalue().decode(errors="replace")
    return [word for word in (*PRIVATE_NAMES, night.watch_token) if word in text]


def test_the_walk_finds_the_routes_of_both_packages():
    assert {"devices", "csrf-token"} <= {route.name for route in PRIVATE}


def test_only_the_listed_routes_are_marked_public():
    marked = {route.regex for route in ROUTES if least_role(route.view) == Role.STRANGER}
    assert marked == {route.regex for route in ROUTES if route.is_listed}


def test_an_outsider_gets_the_pairing_page_before_any_query(outsider, secret_night):
    client, known = outsider
    methods = ["GET", "POST"] if known else METHODS  # A link makes no other kind of visitor.
    with CaptureQueriesContext(connection) as queries:
        for visit, response in visits(client, PRIVATE, *known, secret_night.pk, methods=methods):
            assert response.status_code == 403, visit
            assert shows_pairing_page(response), visit
            assert not secrets_in(response, secret_night), visit
    assert not queries.captured_queries


def test_no_open_route_shows_an_outsider_a_player_or_a_token(outsider, secret_night):
    client, known = outsider
    listed = [route for route in ROUTES if route.is_listed]
    for visit, response in visits(client, listed, *known, secret_night.pk):
        assert response.status_code < 500, visit
        assert not secrets_in(response, secret_night), visit


def test_a_scorekeeper_gets_past_the_gate_and_no_server_error(client, secret_night):
    cookies = client.cookies
    for path, method in product([route.path(secret_night.pk) for route in PRIVATE], METHODS):
        # Each starts afresh, since a visit can end the night or revoke this device.
        client.cookies = deepcopy(cookies)
        with transaction.atomic():
            response = client.generic(method, path)
            response.getvalue()
            transaction.set_rollback(True)
        assert response.status_code < 500, (method, path)
        assert not shows_pairing_page(response), (method, path)


def test_every_post_needs_the_csrf_token(paired_client):
    client = paired_client(enforce_csrf_checks=True)
    for route in ROUTES:
        assert client.post(route.path()).status_code == 403, route.name
