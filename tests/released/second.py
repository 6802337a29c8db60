"""The files that the second release left, as `tests/fixtures/README.md` describes them."""

import json
from pathlib import Path

from scoring.exchange.backup.restoring import restore
from scoring.models import Session

FOLDER = Path(__file__).parent.parent / "fixtures" / "second-release"
#: What each of the tablet's two nights leaves owing.
BALANCES = [
    {"Dara": -2000, "Sophea": 3500, "Mei": 1500, "Vuthy": -3000},
    {"Dara": -500, "Sophea": -500, "Mei": -500, "Vuthy": -500, "Tevy": 2000},
]


def restored_table():
    with (FOLDER / "ledger.bitledger").open("rb") as file:
        restore(file)
    return Session.objects.get()


def stored_on_tablet():
    return json.loads((FOLDER / "storage.json").read_bytes())


def queued():
    stored = stored_on_tablet()
    commands = [json.loads(stored[name]) for name in stored if name.startswith("command:")]
    return sorted(commands, key=lambda command: command["order"])
