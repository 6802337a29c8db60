"""Many circles on one server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from statistics import median

from tests.forms import MULTIPART, Upload, multipart

from .client import Browser, Table, WrongReply
from .load import p95, play_evening
from .report import Figure, ratio
from .worker import ask, resident_mib, serving

STORED, TABLES, WINS = 1000, 20, 200
NIGHTS, ROUNDS_A_NIGHT = 1000, 20
SECONDS_BETWEEN_WINS = 0.1


@contextmanager
def _open_server(home, circles):
    """Gives the server, each circle's scorekeeper, and the seconds that each start took."""
    limits = dict.fromkeys(("BITLEDGER_MOST_CIRCLES", "BITLEDGER_CIRCLES_PER_ADDRESS"), "10000")
    with serving(home, BITLEDGER_NEW_CIRCLES="open", **limits) as server:
        browsers, starts = [], []
        for _ in range(circles):
            browser, seconds = Browser.starting_a_circle(server.origin)
            browsers.append(browser.another())  # Which has no connection open yet.
            starts.append(seconds)
        yield server, browsers, starts


def _first_table(home, browsers):
    [paths] = ask(home, "open_tables_in_circles", 1)
    return Table(browsers[0], paths["table"])


def a_thousand(folder):
    one, many, chance = folder / "one-circle", folder / "many-circles", Random(6)
    with (
        _open_server(one, 1) as (_, alone, _),
        _open_server(many, STORED) as (_, browsers, starts),
    ):
        tables = [_first_table(one, alone), _first_table(many, browsers)]
        turns = [[table.win(chance) for table in tables] for _ in range(WINS)]
    lone, among_many = map(median, zip(*turns, strict=True))
    yield ratio(f"A win with {STORED:,} circles stored ÷ with one", among_many, lone, 1.2)
    yield ratio("Starting a circle ÷ a win", median(starts), lone, 20)
    yield ratio("The first start after the server's own ÷ a win", starts[0], lone)

    with serving(many) as server:
        memory = {}
        for count, browser in enumerate(browsers, 1):
            visitor = Browser(server.origin, browser.cookies)
            for page in ("", "home-ledger/", "balances/"):
                visitor.get(browser.root + page)
            visitor.poll(f"{browser.root}sync/1/?all", "", outcome="saved")
            if count in (10, STORED):
                memory[count] = resident_mib(server)
    measured = f"{memory[STORED]:.0f} MiB ÷ {memory[10]:.0f} MiB"
    case = f"Memory after visiting {STORED:,} circles ÷ 10"
    yield Figure(case, memory[STORED] / memory[10], "×", 1.5, measured=measured)


def twenty_at_play(folder):
    with _open_server(home := folder / "together", 1) as (_, browsers, _):
        addresses = [ask(home, "open_tables_in_circles", 1)[0] for _ in range(TABLES)]
        together = play_evening(home, browsers * TABLES, addresses)
    with _open_server(home := folder / "apart", TABLES) as (_, browsers, _):
        apart = play_evening(home, browsers, ask(home, "open_tables_in_circles", TABLES))
    case = f"{TABLES} tables in {TABLES} circles"
    yield Figure(f"{case}: errors and lost wins", apart.faults, "", 0, measured=apart.seen)
    yield ratio(f"{case}: a win's p95 ÷ in one circle", p95(apart.wins), p95(together.wins), 1)


def beside_an_import(folder):
    chance = Random(7)
    files = [Upload(f"{number}.json", _night(number, chance)) for number in range(NIGHTS)]
    with _open_server(home := folder / "importing", 2) as (_, browsers, _):
        table, importer = _first_table(home, browsers), browsers[1]

        def win():
            time.sleep(SECONDS_BETWEEN_WINS)
            return table.win(chance)

        at_rest, meanwhile = [win() for _ in range(WINS)], []
        request = (f"{importer.root}data/import/", multipart({"files": files}))
        with ThreadPoolExecutor(1) as pool:
            importing = pool.submit(importer.send, "POST", *request, {"Content-Type": MULTIPART})
            while not importing.done():
                meanwhile.append(win())
    if f"{NIGHTS} nights imported" not in importing.result().text:
        raise WrongReply("The nights were not imported.")
    case = f"A save's p95 while another circle imports {NIGHTS:,} nights ÷ at rest"
    yield ratio(case, p95(meanwhile), p95(at_rest), 3)
    yield Figure(
        "That import", importing.result().seconds, " s", measured=f"{len(meanwhile)} saves"
    )


def _night(number, chance):
    players = ["Dara", "Sophea", "Mei", "Vuthy"]
    rounds = [
        {
            "wins": [
                {"player": one, "red": chance.randint(0, 8)} for one in chance.sample(players, 3)
            ]
        }
        for _ in range(ROUNDS_A_NIGHT)
    ]
    stake = {"currency": "KHR", "per_point": "500"}
    night = {"id": f"night-{number}", "players": players, "stake": stake, "rounds": rounds}
    return json.dumps({"format": "bitledger-session/1", **night}).encode()
