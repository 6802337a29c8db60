"""The most queries that each main screen makes, with the one that finds the device."""

import re
from functools import partial

import pytest
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scoring.core.writes import Write
from scoring.money.services import adjustments, payments
from scoring.play.services import sessions
from tests import factories
from tests.play.syncing import queue_at

SCREENS = {
    "home": 1,
    "news": 22,
    "all-news": 30,
    "home-ledger": 20,
    "table": 2,
    "settle": 24,
    "session": 30,
    "balances": 13,
    "running-tab": 16,
    "history": 10,
    "leaderboard": 10,
    "player": 15,
    "watch": 26,
}


@pytest.fixture
def size():
    return 1


at_two_sizes = pytest.mark.parametrize("size", [1, 12], ids=["a small ledger", "a larger ledger"])


@pytest.fixture
def table(size):
    """An open table. Nights, players, entries and its own rounds all grow; the counts must not."""
    for number in range(size):
        night = factories.night((*factories.FOUR[:3], f"Guest {number}"))
        payments.pay_line(write=Write(), line_id=payments.current_plan(night.tab).lines[0].pk)
        adjustments.carry(write=Write(), tab_id=night.tab_id)
    table = factories.start()
    for name in factories.FOUR[:3] * size:
        factories.win(table, name, 3)
    sessions.set_watch_link(write=Write(), session_id=table.pk, on=True)
    return factories.fresh(table)


def address(screen, table):
    if screen in ("news", "all-news"):
        return f"{reverse('sync')}?night={table.uid}" + "&all" * (screen == "all-news")
    arguments = {
        **{name: [table.pk] for name in ("table", "settle", "session")},
        "running-tab": [table.currency],
        "player": [factories.player("Dara").pk],
        **{name: [table.watch_token] for name in ("watch", "watch-news")},
    }
    return reverse(screen, args=arguments.get(screen))


def counted(request):
    """The reply, and its queries without the savepoints that stand in for a transaction here."""
    with CaptureQueriesContext(connection) as queries:
        reply = request()
    assert reply.status_code == 200
    return reply, [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]


def polling(client, path):
    stamp = re.search(r'(?:data-stamp=|data-etag=|"etag":)"(.*?)"', client.get(path).text)[1]
    return lambda **headers: client.get(path, headers={"Bitledger-Seen": stamp, **headers})


@at_two_sizes
def test_each_main_screen_stays_under_its_ceiling(client, table):
    counts = {}
    for screen in SCREENS:
        path = address(screen, table)
        client.get(path)  # The first look at a tab stores its plan.
        counts[screen] = len(counted(lambda path=path: client.get(path))[1])
    assert {screen: count for screen, count in counts.items() if count > SCREENS[screen]} == {}


@at_two_sizes
def test_a_win_stays_under_its_ceiling(client, table):
    counts, queue = [], queue_at(client, table)
    for name in factories.FOUR[:3]:
        queue.win(table.last_round, name, 4)
        body = {"ledger": settings.CSRF_COOKIE_NAME, "commands": queue.commands[-1:]}
        reply, queries = counted(partial(client.post, reverse("sync"), body, "application/json"))
        assert len(reply.json()["landed"]) == 1
        counts.append(len(queries))
    assert max(counts) <= 35


@pytest.mark.parametrize("screen", ["news", "settle", "balances", "history"])
def test_a_poll_with_nothing_new_reads_only_the_device_and_the_stamp(client, table, screen):
    reply, queries = counted(polling(client, address(screen, table)))
    assert (reply.content, len(queries)) == (b"", 2)


def test_a_watcher_with_nothing_new_reads_only_the_stamp(stranger, table):
    reply, queries = counted(polling(stranger, address("watch-news", table)))
    assert (reply.content, len(queries)) == (b"", 1)


def test_after_a_win_the_table_is_drawn_once_for_all_its_watchers(stranger, table):
    poll = polling(stranger, address("watch-news", table))
    factories.win(table, "Vuthy", 7)
    first = poll()
    second, queries = counted(poll)
    assert '"red": 7' in first.text
    assert (second.text, len(queries)) == (first.text, 1)
    assert "csrf" not in second.text


def test_a_shared_drawing_is_never_out_of_date_or_in_another_language(stranger, table):
    poll = polling(stranger, address("watch-news", table))
    factories.win(table, "Vuthy", 7)
    assert " pays " not in poll(**{"Accept-Language": "km"}).text
    assert " pays " in poll().text
    factories.win(table, "Mei", 6)
    assert '"red": 6' in poll().text
    sessions.set_watch_link(write=Write(), session_id=table.pk, on=False)
    assert poll().status_code == 404


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by the table's size")
def test_a_poll_does_not_search_the_change_log(stranger, table):
    _, [stamp_query] = counted(polling(stranger, address("watch-news", table)))
    with connection.cursor() as cursor:
        plan = cursor.execute(f"EXPLAIN QUERY PLAN {stamp_query}").fetchall()
    assert "change_ledger_wide" in str(plan)
