"""One request at a time. The cases take turns, so that a slow moment falls on all of them alike."""

from collections import defaultdict
from random import Random
from statistics import median

from .client import Table, WrongReply
from .report import ratio
from .worker import ask

WARM_UP, TURNS, SLOW_TURNS = 5, 60, 5
QUEUED = 300
SCALING_SCREENS = ("table", "settle-up", "balances", "history list")
WHOLE_LEDGER_SCREENS = ("leaderboard", "player page")


def screens_and_wins(small, large):
    chance, times = Random(3), defaultdict(list)
    tables = {round: _table_in_round(large, round) for round in (5, 500)}
    long_night = ask(large.home, "end_long_night", 1000)
    shown = {site: Table(site.browser, site.paths["table"]) for site in (small, large)}

    def baseline():
        times["baseline"].append(large.browser.baseline().seconds)

    def poll():
        reply = shown[large].poll()
        if reply.text:
            raise WrongReply("A poll with nothing new was sent the table.")
        times["poll"].append(reply.seconds)

    def show(site, screen):
        is_table = screen == "table"  # Its page is cached, so it asks only for its snapshot.
        seconds = shown[site].fetch() if is_table else site.browser.get(site.paths[screen]).seconds
        times[site, screen].append(seconds)

    def settle_long_night():
        times["long night"].append(large.browser.get(long_night).seconds)

    def play_round(round):
        # Its three wins, the last of which opens the next round. Undo then brings it back.
        times[round].extend(tables[round].win(chance) for _ in range(3))
        times["switch", round].append(tables[round].switch_self_drawn())
        times["undo", round].extend(tables[round].undo() for _ in range(4))

    cases = [
        *[(baseline,), (poll,)] * 3,
        (settle_long_night,),
        *((play_round, round) for round in tables),
        *((show, site, screen) for site in (small, large) for screen in SCALING_SCREENS),
        *((show, large, screen) for screen in WHOLE_LEDGER_SCREENS),
    ]
    for turn in range(WARM_UP + TURNS):
        if turn == WARM_UP:
            times.clear()
        for case, *arguments in chance.sample(cases, len(cases)):
            case(*arguments)

    usual = {case: median(seconds) for case, seconds in times.items()}
    bare = usual["baseline"]
    yield ratio("Saving a win ÷ baseline", usual[5], bare, 4.5, 3)
    yield ratio("Settle-up, a night of 1,000 rounds ÷ baseline", usual["long night"], bare, 10)
    yield ratio("The same in round 500 ÷ round 5", usual[500], usual[5], 1.5, 1)
    for case, name in (("undo", "An undo"), ("switch", "The self-drawn switch")):
        yield ratio(f"{name} in round 500 ÷ round 5", usual[case, 500], usual[case, 5], 1.5, 1)
    for screen in SCALING_SCREENS:
        case = f"{screen.capitalize()}, 100,000 rounds ÷ 1,000"
        yield ratio(case, usual[large, screen], usual[small, screen], 1.5, 1)
    for screen in WHOLE_LEDGER_SCREENS:
        case = f"{screen.capitalize()}, 100,000 rounds ÷ baseline"
        yield ratio(case, usual[large, screen], bare, 20, 8)
    yield ratio("A poll with nothing new ÷ baseline", usual["poll"], bare, 1, 0.5)


def win_in_a_gathering(site):
    chance, times = Random(5), defaultdict(list)
    gathered = Table(site.browser.another(), ask(site.home, "open_gathering", 10))
    tables = {"gathered": gathered, "alone": _table_in_round(site, 5)}
    for _turn in range(WARM_UP + TURNS):
        for name, table in tables.items():
            times[name].extend(table.win(chance) for _ in range(3))
            for _win in range(3):
                table.undo()
    usual = {name: median(seconds[3 * WARM_UP :]) for name, seconds in times.items()}
    case = "A win in a gathering of 10 tables ÷ at a lone table"
    yield ratio(case, usual["gathered"], usual["alone"], 1.5)


def second_thoughts(site):
    """A correction, late in very long sessions."""
    chance, times = Random(4), defaultdict(list)
    tables = {round: _table_in_round(site, round) for round in (5, 500, 5000)}
    for _ in range(SLOW_TURNS):
        for round, table in tables.items():
            times[round].append(table.correct_first_round(chance))
            times["baseline"] += [site.browser.baseline().seconds for _ in range(10)]
    usual = {case: median(seconds) for case, seconds in times.items()}
    for round in tables:
        case = f"Correcting round 1 in round {round:,} ÷ baseline"
        yield ratio(case, usual[round], usual["baseline"], 64 if round == 500 else None)


def long_queue(site):
    """A hundred rounds of three wins, sent at once by a device that is back in reach."""
    table = _table_in_round(site, 1)
    seats = table.night["rounds"][-1]["seats"]
    for number in range(1, QUEUED // 3 + 1):
        for player in seats[:3]:
            table.queue.win(number, player, number % 9)
    seconds = table.send()
    bare = median(site.browser.baseline().seconds for _ in range(200))
    yield ratio(f"{QUEUED} queued taps land ÷ {QUEUED} baselines", seconds, QUEUED * bare, 6)


def _table_in_round(site, round):
    [paths] = ask(site.home, "open_tables", 1, round)
    return Table(site.browser.another(), paths["table"])
