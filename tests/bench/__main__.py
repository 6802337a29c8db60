"""Builds the ledgers, serves them, measures, and prints the figures. Exits 1 on a missed Must."""

import os
import platform
import shutil
import sqlite3
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import django

from tests.processes import Server

from . import circles, commands, growth, load, page, sheets, timings, upgrade
from .client import Browser
from .report import Figure, markdown
from .worker import ask, resident_mib, serving

CASES = {
    "requests": lambda run: timings.screens_and_wins(run.small, run.large),
    "page": lambda run: page.cold_table(run.large),
    "taps": lambda run: page.tap_to_frame(run.small, run.folder),
    "queue": lambda run: timings.long_queue(run.small),
    "gathering": lambda run: timings.win_in_a_gathering(run.small),
    "load": lambda run: load.crowd(run.large, 20, level="must"),
    "overload": lambda run: load.crowd(run.large, 50, level="aim"),
    "corrections": lambda run: timings.second_thoughts(run.large),
    "memory": lambda run: [_memory(run.large.server)],
    "players": lambda run: growth.players_page(run.small),
    "carry": lambda run: growth.carrying_all(run.small),
    "circles": lambda run: circles.a_thousand(run.folder),
    "circle-load": lambda run: circles.twenty_at_play(run.folder),
    "circle-import": lambda run: circles.beside_an_import(run.folder),
    "sheets": lambda run: sheets.at_ten_times(run.folder),
    "commands": lambda run: commands.at_ten_times(run.make_ledger, run.folder),
    "upgrade": lambda run: upgrade.from_the_first_release(run.folder),
}


@dataclass(eq=False)
class Site:
    """A ledger that is being served."""

    home: Path
    paths: dict[str, str]
    server: Server
    browser: Browser


class Run:
    """Makes each ledger and server when a case first needs it."""

    def __init__(self, stack):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bitledger-")))
        ask(self.folder / "played", "play_nights")

    def make_ledger(self, thousands):
        home = shutil.copytree(self.folder / "played", self.folder / f"{thousands}-thousand")
        ask(home, "multiply", thousands)
        return home

    @cached_property
    def small(self):
        return self._serve(self.make_ledger(1))

    @cached_property
    def large(self):
        return self._serve(self.make_ledger(100))

    def _serve(self, home):
        paths = ask(home, "screens")
        server = self.stack.enter_context(serving(home))
        return Site(home, paths, server, Browser.paired_with(server))


def _memory(server):
    return Figure("Server memory after the run", resident_mib(server), " MiB", 150, 100, "resident")


def main():
    parser = ArgumentParser("make bench ARGS=", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES, help="run these cases")
    chosen = parser.parse_args().only
    figures = []
    with ExitStack() as stack:
        print("Playing 1,000 rounds ...", file=sys.stderr)
        run = Run(stack)
        for name in filter(chosen.__contains__, CASES):
            print(f"Measuring: {name} ...", file=sys.stderr)
            measured = list(CASES[name](run))
            # At once, so that a later case that fails loses nothing.
            print(markdown(measured), file=sys.stderr)
            figures += measured
    print(
        f"\n{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, Django {django.__version__}, "
        f"SQLite {sqlite3.sqlite_version}.\n\n{markdown(figures)}"
    )
    return any(figure.is_missed for figure in figures)


if __name__ == "__main__":
    sys.exit(main())
