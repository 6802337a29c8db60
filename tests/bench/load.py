"""Many tables at once, each with its watchers."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from statistics import median, quantiles
from threading import Lock

from .client import Browser, Table, WrongReply
from .report import Figure, ratio
from .worker import ask

SECONDS, PHONES_A_TABLE, WIN_EVERY = 60, 4, 2
#: As in `watch.js`.
POLL_EVERY = 0.8
P95_LIMIT = 40


def crowd(site, count, *, level):
    """`level` says whether the limits are a "must" or an "aim" for this many tables."""
    addresses = ask(site.home, "open_tables", count)
    bare_before = _baseline(site)
    evening = play_evening(site.home, [site.browser] * count, addresses)
    # Taken at rest, and the lower of two: a slow moment would loosen the limit.
    bare = min(bare_before, _baseline(site))
    case = f"{count} tables"
    yield Figure(
        f"{case}: errors and lost wins", evening.faults, "", measured=evening.seen, **{level: 0}
    )
    yield ratio(f"{case}: a win's p95 ÷ baseline", p95(evening.wins), bare, **{level: P95_LIMIT})
    usual = f"median {median(evening.delays):.2f} s"
    case += ": from a save to a phone, p95"
    yield Figure(case, p95(evening.delays), " s", aim=1, measured=usual)


def p95(values):
    return quantiles(values, n=20)[-1]


@dataclass(frozen=True)
class Evening:
    #: The seconds that each save took, and those from each save to each phone.
    wins: list[float]
    delays: list[float]
    faults: int
    seen: str


def play_evening(home, browsers, addresses):
    chance = Random(len(addresses))
    tables = [
        Scorekeeper(browser, paths["table"], chance.random())
        for browser, paths in zip(browsers, addresses, strict=True)
    ]
    phones = [
        Phone(browsers[0].origin, paths["watch"], table)
        for paths, table in zip(addresses, tables, strict=True)
        for _ in range(PHONES_A_TABLE)
    ]
    stored_before = ask(home, "stored_wins")

    errors = []
    with ThreadPoolExecutor(2 * len(tables) + len(phones)) as pool:

        def repeat(action, every):
            return pool.submit(_repeat, action, every, chance.uniform(0, every), errors)

        playing = [repeat(table.win, WIN_EVERY) for table in tables]
        polling = [repeat(device.poll, POLL_EVERY) for device in (*tables, *phones)]
    wins = [seconds for table in playing for seconds in table.result()]
    redraws = sum(sum(device.result()) for device in polling)
    delays = [seconds for phone in phones for seconds in phone.delays()]
    lost = abs(stored_before + len(wins) - ask(home, "stored_wins"))
    behind = sum(not phone.catches_up() for phone in phones)
    seen = f"{len(wins):,} wins, {redraws:,} redraws" + "".join(f"; {one}" for one in errors[:1])
    return Evening(wins, delays, len(errors) + lost + behind, seen)


class Scorekeeper:
    """As in `sync.js`, it has one request under way at a time."""

    def __init__(self, browser, path, seed):
        self.table, self.chance, self.turn = Table(browser.another(), path), Random(seed), Lock()
        #: When each version of the session was saved.
        self.saved_at = {}

    @property
    def version(self):
        return _version(self.table.night["etag"])

    def win(self):
        """Its seconds, with any wait for a poll."""
        start = time.perf_counter()
        with self.turn:
            self.table.win(self.chance)
            self.saved_at[self.version] = time.perf_counter()
        return time.perf_counter() - start

    def poll(self):
        with self.turn:
            return bool(self.table.poll().text)


class Phone:
    """An unpaired watcher."""

    def __init__(self, origin, path, scorekeeper):
        self.browser, self.path, self.scorekeeper = Browser(origin), f"{path}/news", scorekeeper
        self.stamp = self.browser.get(path).stamp
        self.shown_at = {}

    def poll(self):
        """Whether it was sent a new screen."""
        reply = self.browser.poll(self.path, self.stamp)
        if reply.text:
            self.stamp = reply.stamp
            self.shown_at[_version(self.stamp)] = time.perf_counter()
        return bool(reply.text)

    def delays(self):
        """From each save to the first screen that had it. The last may come after the end."""
        for version, saved_at in self.scorekeeper.saved_at.items():
            if since := [at for shown, at in self.shown_at.items() if shown >= version]:
                yield min(since) - saved_at

    def catches_up(self):
        self.poll()
        return _version(self.stamp) == self.scorekeeper.version


def _version(etag):
    """The session's, with which every etag of it starts."""
    return int(etag.split(".")[0])


def _baseline(site):
    browser = site.browser.another()
    return median(browser.baseline().seconds for _ in range(200))


def _repeat(action, every, delay, errors):
    """Keeps to the timetable, so that a slow server is not let off any of the work."""
    start, results = time.monotonic() + delay, []
    for turn in range(round(SECONDS / every)):
        time.sleep(max(start + turn * every - time.monotonic(), 0))
        try:
            results.append(action())
        except (WrongReply, OSError) as error:
            errors.append(error)
    return results
