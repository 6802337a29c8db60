"""Scorekeepers who play at once, on a server that may be killed under them."""

import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from threading import Event

from tests.processes import PATIENCE_SECONDS

from .table import Table, read_ledger
from .tablet import Tablet

MOST_TURNS = 20_000


def race(servers, *, clients=8, turns):
    """Everyone plays one table as fast as they can."""
    tablets = [Tablet(servers[number % len(servers)]) for number in range(clients)]
    table = Table(tablets[0])
    with ThreadPoolExecutor(clients) as pool:
        for playing in _play(pool, tablets, [table], turns, Event()):
            playing.result()
    table.audit(tablets[0])
    refused = len(table.taps) - len(table.saved)
    assert 0 < refused < len(table.taps), "there was no race"
    return f"{clients} clients: {_counted(table.saved)} saved in one order, {refused} refused"


def kill(site, *, kills):
    """Each SIGKILL comes a few milliseconds after a tap was sent, in one of three circles."""
    tablets = [Tablet(site), Tablet(site), *(Tablet(site, site.add_circle()) for _ in range(2))]
    tables = [Table(tablet) for tablet in tablets]
    dice, sending, enough = random.Random(kills), Event(), Event()
    for tablet in tablets:
        tablet.on_send = sending.set
    with ThreadPoolExecutor(len(tablets)) as pool:
        players = _play(pool, tablets, tables, MOST_TURNS, enough)
        try:
            for _ in range(kills):
                for _ in range(dice.randint(3, 10)):
                    sending.clear()
                    if not sending.wait(PATIENCE_SECONDS):
                        break
                if any(playing.done() for playing in players):
                    break  # With a failure, which is raised below.
                time.sleep(dice.uniform(0, 0.04))
                site.stop(signal.SIGKILL)
                site.start()
        finally:
            enough.set()
        for playing in players:
            playing.result()
    assert site.kills == kills
    for table, tablet in zip(tables, tablets, strict=True):
        table.audit(tablet)

    saved = [tap for table in tables for tap in table.saved]
    changes = [row for tablet in tablets for row in read_ledger(tablet)["changes"]]
    landed = {row["key"]: datetime.fromisoformat(row["at"]) for row in changes}
    retried = [tap for tap in saved if tap.attempts > 1]
    replies_lost = sum(landed[tap.key].timestamp() < tap.last_sent for tap in retried)
    return (
        f"{kills} kills, 3 circles: {_counted(saved)} saved once each; "
        f"{len(retried)} were retried, {replies_lost} of them already stored"
    )


def _play(pool, tablets, tables, turns, enough):
    def play(number):
        dice = random.Random(number)
        for _ in range(turns):
            if not enough.is_set():
                tables[number % len(tables)].take_a_turn(tablets[number], dice)

    return [pool.submit(play, number) for number in range(len(tablets))]


def _counted(taps):
    kinds = Counter(tap.effect[0] for tap in taps)
    return f"{len(taps)} taps ({', '.join(f'{kinds[kind]} {kind}' for kind in sorted(kinds))})"
