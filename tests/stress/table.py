"""One table, played over HTTP from what its pages show, and audited against the paper book."""

import gzip
import json
import re
from collections import Counter, defaultdict
from dataclasses import asdict
from operator import methodcaller

from tests.forms import forms_in

from .book import SEATS, STAKE, Book
from .tablet import Tap


class Table:
    def __init__(self, tablet, play="elimination"):
        self.play, self.taps = play, []
        rules = {name: value for name, value in asdict(Book(play).rules).items() if value}
        terms = {"preset": "classic", "currency": "KHR", "stake": STAKE}
        reply = tablet.deliver(Tap("/new/", rules | terms | {"seat": SEATS, "dealer": SEATS[0]}))
        self.id = int(re.search(r"\d+", reply.headers["HX-Redirect"])[0])
        self.path = f"/sessions/{self.id}/"
        pads = forms_in(tablet.read(f"{self.path}table/").text, "/declare/")
        self.player_ids = {_declarer(pad): pad.fields["player"] for pad in pads}

    def win(self, version, name, red):
        fields = {"version": version, "player": self.player_ids[name], "red": red}
        return self._tap(f"{self.path}declare/", fields, "win", name, red)

    def take_a_turn(self, tablet, dice):
        choose = dice.choice([self._play] * 4 + [self._correction, self._payment])
        if tap := choose(tablet, dice):
            tablet.deliver(tap)

    def _play(self, tablet, dice):
        pad = dice.choice(forms_in(tablet.read(f"{self.path}table/").text, "/declare/"))
        [version] = pad.fields["version"]
        match dice.choice(["win"] * 8 + ["run-out", "undo"]):
            case "win":
                return self.win(version, _declarer(pad), dice.randint(0, 8))
            case action:
                fields = {"version": version}
                return self._tap(f"{self.path}{action}/", fields, action.replace("-", "_"))

    def _correction(self, tablet, dice):
        path = f"{self.path}rounds/1/"
        [form] = forms_in(tablet.read(path).text, path)
        if form.fields["hand-0"] == [""]:
            return None
        red = dice.randint(0, 8)
        return self._tap(path, form.fields | {"hand-0": red}, "correct", 1, red)

    def _payment(self, tablet, dice):
        """A small part of a line, so that paying it twice would be possible."""
        lines = forms_in(tablet.read(f"{self.path}settle/").text, "/paid/")
        if not lines:
            return None
        line, amount = dice.choice(lines), dice.randint(1, 20)
        payer, payee = re.findall("|".join(SEATS), line.label)
        path = line.action.replace("/paid/", "/part/")
        return self._tap(path, line.fields | {"amount": amount}, "pay", payer, payee, amount)

    def _tap(self, path, fields, *effect):
        self.taps.append(tap := Tap(path, fields, effect))
        return tap

    @property
    def saved(self):
        return [tap for tap in self.taps if tap.outcome == "saved"]

    def audit(self, ledger):
        """The ledger holds the saved taps, once each, and no other; and they add up in order."""
        [session] = [row for row in ledger["sessions"] if row["id"] == self.id]
        logged = [
            change["key"]
            for change in ledger["changes"]
            if change["kind"] != "start"
            and (change["session_id"] == self.id or change["tab_id"] == session["tab_id"])
        ]
        assert Counter(logged) == Counter(tap.key for tap in self.saved), "lost or extra writes"

        by_key, book = {tap.key: tap for tap in self.saved}, Book(self.play)
        in_order = [by_key[key] for key in logged]
        seen = [_version(tap) for tap in in_order if tap.effect[0] != "pay"]
        assert seen == list(range(len(seen))), "a write was saved on a state that it did not see"
        for tap in in_order:
            methodcaller(*tap.effect)(book)

        names = {row["id"]: row["name"] for row in ledger["players"]}
        assert _rounds(ledger, self.id, names) == [
            (round.dealer, [(win.player, win.red) for win in round.wins]) for round in book.rounds
        ]
        balances = [row for row in ledger["balances"] if row["tab_id"] == session["tab_id"]]
        assert {names[row["player_id"]]: row["amount"] for row in balances} == book.balances


def read_ledger(tablet):
    """Each table's rows, from a backup: the same on either database."""
    ledger = defaultdict(list)
    for value in map(json.loads, gzip.decompress(tablet.read("/data/backup/").body).splitlines()):
        if isinstance(value, dict):
            heading = value
        else:
            ledger[heading["table"]].append(dict(zip(heading["columns"], value, strict=True)))
    return ledger


def _rounds(ledger, session_id, names):
    wins = defaultdict(list)
    for row in sorted(ledger["declarations"], key=lambda row: row["place"]):
        wins[row["round_id"]].append((names[row["player_id"]], row["red"]))
    rounds = sorted(ledger["rounds"], key=lambda row: row["number"])
    return [
        (names[row["dealer_id"]], wins[row["id"]])
        for row in rounds
        if row["session_id"] == session_id
    ]


def _declarer(pad):
    return next(name for name in SEATS if name in pad.label)


def _version(tap):
    version = tap.fields["version"]
    return int(version[0] if isinstance(version, list) else version)
