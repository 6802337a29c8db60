import sys
from argparse import ArgumentParser

if sys.platform != "linux":
    sys.exit("The stress run needs Linux, for its limits on memory and files.")

from tests.postgresql import NOT_INSTALLED, find_programs

from . import backups, crowd, faults, limits, pictures, races
from .databases import PostgreSQL, SQLite, disk
from .server import Site

DATABASES = {"sqlite": SQLite, "postgresql": PostgreSQL}


def stress(kind, *, kills, turns):
    """Yields each trial's name and result. One that fails raises."""
    with disk() as folder, kind.within(folder) as database, Site(database) as site:
        yield "backups", backups.restore_swelling_ones(site)
        site.stop()
        site.start()  # Each trial of memory has a peak of its own.
        yield "pictures", pictures.take_the_largest(site)
        site.stop()
        site.start()
        yield "race", races.race([site], turns=turns)
        yield "limits", limits.exceed(site, folder)
        yield "idle", crowd.play_among_idle_connections(site)
        yield "kills", races.kill(site, kills=kills)
        yield "verify", site.stop_and_verify()
    with disk(small=True) as folder, kind.within(folder) as database, Site(database) as site:
        yield from faults.break_and_mend(site, database)
        yield "verify", site.stop_and_verify()


def main():
    parser = ArgumentParser("make stress", description="Kill, race and starve real servers.")
    parser.add_argument("--database", choices=DATABASES, help="only this one (default: both)")
    parser.add_argument("--kills", type=int, default=100, help="default: %(default)s")
    parser.add_argument("--turns", type=int, default=100, help="for each racer; default: 100")
    options = parser.parse_args()
    for name in [options.database] if options.database else DATABASES:
        kind = DATABASES[name]
        if kind is PostgreSQL and not find_programs():
            print(f"NOT RUN: {NOT_INSTALLED}")
            return 1 if options.database else 0
        for trial, result in stress(kind, kills=options.kills, turns=options.turns):
            print(f"{kind.__name__:<11} {trial.replace('_', ' '):<16} {result}", flush=True)
    return 0


sys.exit(main())
