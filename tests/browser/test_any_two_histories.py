"""Two devices tap at random, in and out of reach, while players are renamed, merged and carried.

The devices are the page's own scripts. Only the network is the test's.
"""

import json
import random
import secrets
from collections import Counter
from contextlib import suppress
from itertools import count

from django.templatetags.static import static
from django.urls import reverse

from scoring.base.refusals import Refusal
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models import Change, Player, Session
from scoring.money.services import adjustments
from scoring.play.table import catalogue
from scoring.players import merging, services
from tests.depth import scaled
from tests.factories import FOUR, chips_terms, start, switch, totals_terms
from tests.play.syncing import post

from .random_play import KINDS, random_entry

MOVES = 30
#: What a night starts with in place of make ten, by its seed's last digit.
OTHER_GAMES = {4: chips_terms(), 7: chips_terms(), 8: totals_terms(target=100)}
#: Does one thing with the page's store, and gives its night and its queue.
ON_DEVICE = """async (given) => {
  const [folder, uid, { entry, newcomers, reply }] = JSON.parse(given);
  const store = await import(`${folder}/device/store.js`);
  const { directory } = await import(`${folder}/session/names.js`);
  const { Refusal } = await import(`${folder}/session/scoring.js`);
  for (const newcomer of newcomers ?? []) directory.set(...newcomer);
  try {
    if (reply) store.accept(reply, store.heldEtags());
    else store.enqueue(uid, entry);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  store.learnNames();
  return JSON.stringify([store.sessionOf(uid), store.queue(uid), store.catalogue().names]);
}"""
FRESH_NAMES = (f"Player {number}" for number in count(1))


class Device:
    def __init__(self, page, client):
        self.page, self.client = page, client
        page.route("**/sync/**", lambda route: route.abort())
        page.goto("/#new")

    def do(self, **what):
        given = json.dumps([static("scoring/table"), self.uid, what])
        self.night, self.queue, self.known = json.loads(self.page.evaluate(ON_DEVICE, given))

    def poll(self):
        asked = {"night": self.uid, "all": 1, "uids": 1}
        self.do(reply=self.client.get(reverse("sync"), asked).json())

    def played(self):
        *closed, last = self.night["rounds"] or [None]
        has_begun = last and (
            last["wins"] or last["incidents"] or last["entered"] or "moves" in last
        )
        return closed + [last] * bool(has_begun or (last and self.night["ended"]))


def facts(shown, player_of):
    """A round of a device's, with the ledger's ids."""
    wins = [
        (player_of(one["player"]), one["red"], one["self_drawn"], one["opening"])
        for one in shown["wins"]
    ]
    incidents = [
        (one["kind"], player_of(one["player"]), one["points"], one["after"])
        for one in shown["incidents"]
    ]
    dealer, terms = shown["dealer"] and player_of(shown["dealer"]), shown["terms"]
    table = [terms["game"], terms["name"].lower(), terms["stake"], dealer]
    rules = {key: value for key, value in terms["rules"].items() if key != "payouts"}
    moves = [
        one | {"players": list(map(player_of, one["players"]))} for one in shown.get("moves", ())
    ]
    return [
        table,
        rules,
        list(map(player_of, shown["seats"])),
        wins,
        incidents,
        shown["entered"],
        moves,
    ]


def stored_facts(session):
    session = Session.objects.get(pk=session.pk)
    return [
        [
            [one.terms.game, one.terms.name.lower(), one.terms.stake, one.dealer_id],
            {key: value for key, value in one.terms.rules.items() if key != "payouts"},
            list(one.seats),
            [(win.player_id, win.red, win.self_drawn, win.opening) for win in one.wins],
            [(fact.kind, fact.player_id, fact.points, fact.after) for fact in one.incidents],
            list(one.entered),
            [move.to_json() for move in one.moves],
        ]
        for number, one in enumerate(read_rounds(session), 1)
        if one.is_played(is_open=number == session.open_round_number)
    ]


class History:
    def __init__(self, seed, devices, seen):
        self.chance, self.devices, self.seen = random.Random(seed), devices, seen
        names = [f"{name} {seed}" for name in (*FOUR, "Bopha")]
        self.session = start(
            names[:3], bench=names[3:], play=self.chance.choice(["single", "elimination"])
        )
        if other_game := OTHER_GAMES.get(seed % 10):
            switch(self.session, other_game)
        self.kinds = KINDS | {"win": 20, "end": 1.5, "terms": 1} | ({"undo": 0} if seed % 2 else {})
        #: Every round that a tap has put on a screen.
        self.shown = []
        self.last_entry = None
        for device in devices:
            device.uid, device.has_lost_a_reply, device.finished = self.session.uid, False, []
            device.poll()

    def tap(self, device):
        chance, night = self.chance, device.night
        newcomer = [
            secrets.token_hex(8),
            chance.choice([next(FRESH_NAMES), f"Tevy {self.session.pk}"]),
        ]
        is_known = newcomer[1] in dict(device.known).values()
        players = night["roster"] + [newcomer[0]] * (not is_known and len(night["roster"]) < 7)
        kind, fields = random_entry(chance, night, players, self.kinds)
        entry = {"kind": kind, **fields}
        if self.last_entry and not night["ended"] and chance.random() < 0.4:
            entry = self.last_entry | {"round": night["first"] + len(night["rounds"]) - 1}
        elif night["ended"] and chance.random() < 0.7:
            payer, payee = chance.sample(night["roster"], 2)
            entry = {"kind": "pay", "payer": payer, "payee": payee, "amount": 500}
        # Both scorekeepers often enter the same thing.
        self.last_entry = entry if entry["kind"] in ("win", "ran_out", "scores", "moves") else None
        before = device.played()
        device.do(entry=entry, newcomers=[newcomer])
        self.shown += [one for one in device.played() if one not in self.shown]
        closed = device.night["rounds"][:-1]
        device.finished = [one for one in closed if one in device.finished or one not in before]

    def sync(self, device):
        if not device.queue:
            return device.poll()
        chance, before, decisions = self.chance, stored_facts(self.session), []
        sent = device.queue[: chance.choice([1000, 1000, 1000, chance.randint(1, 3)])]
        is_whole = sent == device.queue and not device.has_lost_a_reply
        while (reply := post(self.client, sent, decisions, uids=True))["conflicts"]:
            [clash] = reply["conflicts"]
            answers = {one["id"]: self.answer(one) for one in clash["questions"]}
            decisions, is_whole = [clash | {"answers": answers}], False
            self.seen.update({one["kind"] for one in clash["questions"]})
        after, readings = stored_facts(self.session), list(self.readings())
        shown = [facts(one, who) for who in readings for one in self.shown]
        assert [one for one in after if one not in shown] == []
        if is_whole:
            self.check_nothing_is_lost(device, before, after, readings)
        device.has_lost_a_reply = chance.random() < 0.15
        if not device.has_lost_a_reply:
            device.do(reply=reply)
            device.finished = []
        return None

    def check_nothing_is_lost(self, device, before, after, readings):
        """Nobody was asked, so nobody has discarded anything."""
        for finished in device.finished:
            assert any(facts(finished, who) in after for who in readings), finished
        if not {"undo", "redo", "self_drawn", "amend"} & {
            command["kind"] for command in device.queue
        }:
            assert [one for one in before[:-1] if one not in after] == []
            assert len(after) >= len(before)

    def answer(self, question):
        if question["kind"] == "chair":
            return next(FRESH_NAMES)
        # Joining two versions of a sitting is asked for by name, and makes a round of its own.
        return self.chance.choice([one for one in question["options"] if one[1] != "Join them"])[0]

    def readings(self):
        """Who each uid is: before anyone was put in another's chair, and after each."""
        ids = dict(Player.objects.values_list("uid", "pk"))
        merged_into = dict(Player.objects.values_list("pk", "merged_into"))

        def kept(pk):
            return kept(merged) if pk and (merged := merged_into[pk]) else pk

        chairs = Change.objects.filter(kind="chair", details__night=self.session.uid).order_by("pk")
        for chair in [None, *chairs]:
            ids = ids | {chair.details["uid"]: chair.details["player"]} if chair else ids
            yield lambda uid, ids=ids: kept(ids.get(uid))

    def meddle(self):
        session = Session.objects.get(pk=self.session.pk)
        one, other = self.chance.choice(session.roster), self.chance.choice(session.roster)
        action = self.chance.choice(
            [
                lambda: services.rename(write=Write(), player_id=one, name=next(FRESH_NAMES)),
                lambda: merging.merge(write=Write(), spare_id=one, kept_id=other),
                lambda: merging.merge(write=Write(), spare_id=session.roster[-1], kept_id=other),
                lambda: adjustments.carry(write=Write(), tab_id=session.tab_id),
            ]
        )
        if session.ended_at:
            with suppress(Refusal):
                adjustments.carry(write=Write(), tab_id=session.tab_id)
                self.seen["carry"] += 1
        with suppress(Refusal):
            self.seen[action().kind] += 1

    @property
    def client(self):
        return self.devices[0].client

    def play(self):
        for _move in range(MOVES):
            device, draw = self.chance.choice(self.devices), self.chance.random()
            if draw < 0.5:
                for _tap in range(self.chance.randint(1, 3)):
                    self.tap(device)
            elif draw < 0.85:
                self.sync(device)
            else:
                self.meddle()
        for device in self.devices:
            while device.queue:
                self.sync(device)


def test_every_stored_round_is_one_that_a_device_showed(open_page, client, settings, monkeypatch):
    settings.BUNDLED = False  # The test calls the modules that the page has loaded.
    # Otherwise each poll would bring the nights of seven earlier seeds too.
    monkeypatch.setattr(catalogue, "OPEN_TABLES_HELD", 1)
    devices, seen = [Device(open_page(), client) for _device in range(2)], Counter()
    for seed in range(max(scaled(40), 12)):  # The first ten never ask about a chair.
        History(seed, devices, seen).play()
    assert not verify().findings
    seen.update(Change.objects.values_list("kind", flat=True))
    wanted = {"round", "next", "chair", "rename", "merge", "carry", "merge_rounds", "counted_once"}
    assert seen.keys() >= wanted, seen
