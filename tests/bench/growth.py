"""A circle that has grown far past the usual: thousands of players, hundreds of unpaid nights."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median

from .client import Table
from .report import Figure, milliseconds, ratio
from .worker import ask

FEW_PLAYERS, MANY_PLAYERS, UNPAID_NIGHTS, TURNS = 200, 2000, 500, 7


def players_page(site):
    usual = {}
    for count in (FEW_PLAYERS, MANY_PLAYERS):
        ask(site.home, "add_players_up_to", count)
        usual[count] = median(site.browser.get("/players/").seconds for _ in range(TURNS))
    case = f"Players page, {MANY_PLAYERS:,} players ÷ {FEW_PLAYERS}"
    yield ratio(case, usual[MANY_PLAYERS], usual[FEW_PLAYERS], 12)


def carrying_all(site):
    """A table saves one win after another while the nights are carried."""
    ask(site.home, "add_unpaid_nights", UNPAID_NIGHTS)
    table, chance, saves = Table(site.browser.another(), site.paths["table"]), Random(5), []
    netting = r'(?s)id="netting".*?name="version" value="(\d+)".*?name="currency" value="(\w+)"'
    [(version, currency)] = site.browser.get("/balances/").find(netting)
    with ThreadPoolExecutor() as pool:
        carrying = pool.submit(
            site.browser.write, "/balances/carry/", version=version, currency=currency
        )
        while not carrying.done():
            saves.append(table.win(chance))
    whole = f"the carry took {milliseconds(carrying.result().seconds)}"
    case = f"Slowest save while {UNPAID_NIGHTS} nights are carried"
    yield Figure(case, max(saves) * 1000, " ms", measured=whole)
