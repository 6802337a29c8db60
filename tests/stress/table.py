"""One table, played over HTTP by the first release's routes, and audited against the paper book."""

import csv
import gzip
import json
import re
from collections import Counter, defaultdict
from dataclasses import asdict
from io import StringIO
from operator import methodcaller

from tests.forms import forms_in

from .book import SEATS, STAKE, Book
from .tablet import Tap

_PAYS = re.compile("({0}) pays ({0})".format("|".join(SEATS)))


class Table:
    def __init__(self, tablet, play="elimination"):
        self.play, self.taps = play, []
        rules = {name: value for name, value in asdict(Book(play).rules).items() if value}
        terms = {"preset": "classic", "currency": "KHR", "stake": STAKE}
        reply = tablet.deliver(Tap("/new/", rules | terms | {"seat": SEATS, "dealer": SEATS[0]}))
        self.id = int(re.search(r"sessions/(\d+)", reply.headers["HX-Redirect"])[1])
        self.path = f"/sessions/{self.id}/"
        ledger = read_ledger(tablet)
        self.player_ids = {row["name"]: row["id"] for row in ledger["players"]}
        [self.tab_id] = [row["tab_id"] for row in ledger["sessions"] if row["id"] == self.id]

    def win(self, version, name, red):
        fields = {"version": version, "player": self.player_ids[name], "red": red}
        return self._tap(f"{self.path}declare/", fields, "win", name, red)

    def take_a_turn(self, tablet, dice):
        choose = dice.choice([self._play] * 4 + [self._correction, self._payment])
        if tap := choose(tablet, dice):
            tablet.deliver(tap)

    def _look(self, tablet):
        """The version comes first, so a tap that is made on later rounds is refused."""
        return _version_on(tablet.read(f"{self.path}correct/").text), self._rounds(tablet)

    def _rounds(self, tablet):
        return json.loads(tablet.read(f"/data/sessions/{self.id}.json").body)["rounds"]

    def _play(self, tablet, dice):
        version, rounds = self._look(tablet)
        out = [win["player"] for win in rounds[-1]["wins"]]
        match dice.choice(["win"] * 8 + ["run-out", "undo"]):
            case "win":
                winner = dice.choice([name for name in SEATS if name not in out])
                return self.win(version, winner, dice.randint(0, 8))
            case action:
                fields = {"version": version}
                return self._tap(f"{self.path}{action}/", fields, action.replace("-", "_"))

    def _correction(self, tablet, dice):
        version, (first, *_) = self._look(tablet)
        if not first["wins"]:
            return None
        fields = {"version": version, "dealer": self.player_ids[first["dealer"]]}
        fields |= {f"seat-{place}": self.player_ids[name] for place, name in enumerate(SEATS)}
        for row, win in enumerate(first["wins"]):
            fields |= {f"winner-{row}": self.player_ids[win["player"]], f"hand-{row}": win["red"]}
        red = dice.randint(0, 8)
        return self._tap(f"{self.path}rounds/1/", fields | {"hand-0": red}, "correct", 1, red)

    def _payment(self, tablet, dice):
        """A small part of a line, so that paying it twice would be possible."""
        lines = re.findall(r"/lines/\d+/", tablet.read(f"{self.path}settle/").text)
        if not lines:
            return None
        path, amount = f"{dice.choice(lines)}part/", dice.randint(1, 20)
        page = tablet.read(path).text
        fields = {"version": _version_on(page), "amount": amount}
        return self._tap(path, fields, "pay", *_PAYS.search(page).groups(), amount)

    def _tap(self, path, fields, *effect):
        self.taps.append(tap := Tap(path, fields, effect))
        return tap

    @property
    def saved(self):
        return [tap for tap in self.taps if tap.outcome == "saved"]

    def audit(self, tablet):
        """The ledger holds the saved taps, once each, and no other; and they add up in order."""
        logged = [
            change["key"]
            for change in read_ledger(tablet)["changes"]
            if change["kind"] != "start"
            and (change["session_id"] == self.id or change["tab_id"] == self.tab_id)
        ]
        assert Counter(logged) == Counter(tap.key for tap in self.saved), "lost or extra writes"

        by_key, book = {tap.key: tap for tap in self.saved}, Book(self.play)
        in_order = [by_key[key] for key in logged]
        seen = [tap.fields["version"] for tap in in_order if tap.effect[0] != "pay"]
        assert seen == list(range(len(seen))), "a write was saved on a state that it did not see"
        for tap in in_order:
            methodcaller(*tap.effect)(book)

        assert [
            (round["dealer"], [(win["player"], win["red"]) for win in round["wins"]])
            for round in self._rounds(tablet)
        ] == [
            (round.dealer, [(win.player, win.red) for win in round.wins]) for round in book.rounds
        ]
        sheet = tablet.read("/data/balances.csv").body.decode("utf-8-sig")
        rows = (row for row in csv.DictReader(StringIO(sheet)) if row["session"] == str(self.id))
        assert {row["player"]: int(row["balance"]) for row in rows} == book.balances


def read_ledger(tablet):
    """Each table's rows, from a backup: the same on either database."""
    ledger = defaultdict(list)
    for value in map(json.loads, gzip.decompress(tablet.read("/data/backup/").body).splitlines()):
        if isinstance(value, dict):
            heading = value
        else:
            ledger[heading["table"]].append(dict(zip(heading["columns"], value, strict=True)))
    return ledger


def _version_on(page):
    return next(
        int(form.fields["version"][0]) for form in forms_in(page) if "version" in form.fields
    )
