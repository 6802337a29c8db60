"""The commands that go through the whole ledger, at one size and at ten times that."""

from collections import defaultdict
from statistics import mean

from .report import ratio
from .worker import ask

THOUSANDS = (3, 30)


def at_ten_times(make_ledger, folder):
    small, large = homes = [make_ledger(thousands) for thousands in THOUSANDS]
    times = defaultdict(lambda: defaultdict(list))
    # The short runs stand on both sides of the long one, so that a drift in speed cancels out.
    for turn, home in enumerate([small, large, small]):
        files, backup = folder / f"files-{turn}", folder / f"backup-{turn}"
        for command, where, arguments in (
            ("export", home, [files]),
            ("import", folder / f"imported-{turn}", [files]),
            ("backup", home, [backup]),
            ("restore", folder / f"restored-{turn}", [backup]),
            ("verify", home, []),
        ):
            times[command][home].append(ask(where, command, *arguments))
    for command, by_home in times.items():
        short, long = (mean(by_home[home]) for home in homes)
        case = f"{command.capitalize()}, {THOUSANDS[1]},000 rounds ÷ {THOUSANDS[0]},000"
        yield ratio(case, long, short, 12)
