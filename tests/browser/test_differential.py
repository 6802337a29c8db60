"""Random nights go through the device's scorer and the server, which must agree after each step."""

import json
import random
from collections import Counter

import pytest
from django.conf import settings
from django.templatetags.static import static
from django.utils import translation

from scoring.base.settlement import settle
from scoring.core.formatting.language import translated
from scoring.core.formatting.numbers import signed_money
from scoring.core.parsing.currencies import currencies_in_use
from scoring.games.make_ten.facts import changed_rules
from scoring.games.rounds import stored_rounds
from scoring.models import Session
from scoring.rules import HouseRules
from scoring.rules.house import CHOICES
from tests.depth import scaled
from tests.device import Queue
from tests.play.syncing import post

NAMES = ["Dara", "សុភា", "美", "Vuthy", "__proto__", "O'Neil", "{name}"]
STEPS = 110
KINDS = {
    **{"win": 12, "scores": 6, "undo": 4, "redo": 4, "self_drawn": 3, "seats": 3, "terms": 3},
    **{"penalty": 2, "left": 1, "ran_out": 1, "end": 0.3},
}
#: Applies a command twice: to a night that has never seen a snapshot, and to the last snapshot.
STEP = """async (given) => {
  const [folder, command, snapshot] = JSON.parse(given);
  const { applyCommand } = await import(`${folder}/commands.js`);
  const { boardOf, Refusal } = await import(`${folder}/scoring.js`);
  const attempt = (night) => {
    try {
      return applyCommand(night ?? undefined, command);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.message;
    }
  };
  const nights = [attempt(window.night), attempt(snapshot)];
  if (nights[0].rounds) window.night = nights[0];
  return JSON.stringify(nights.map((night) => {
    if (!night.rounds) return night;
    const { tally, rounds } = boardOf(night);
    const payouts = rounds.slice(-2).flatMap(({ score }) => score?.payouts ?? []);
    const lines = payouts.map(({ value, payers }) => value.lines[payers.length - 1]);
    const [undo, redo] = [night.undo.slice(-1), night.redo.slice(-1)];
    return { ...night, undo, redo, totals: tally.totals, lines };
  }));
}"""


def random_terms(chance):
    stake = chance.choice([1, 500, 1000])
    if chance.random() < 0.3:
        name = chance.choice(["Tien Len", "tien len", "Poker"])
        return {"game": "score-pad", "name": name, "rules": {}, "stake": stake}
    rules = HouseRules(**{key: chance.choice(values) for key, values in CHOICES.items()})
    return {"game": "make-ten", "name": "", "rules": changed_rules(rules), "stake": stake}


def random_entry(chance, night):
    """Mostly possible, and often not."""
    [kind] = ["undo"] if night["ended"] else chance.choices(list(KINDS), list(KINDS.values()))
    if kind in ("undo", "redo"):
        return kind, {"target": night[kind][-1]["key"] if night[kind] else "nothing"}
    number, current = night["first"] + len(night["rounds"]) - 1, night["rounds"][-1]
    player = chance.choice(current["seats"] * 4 + night["roster"][:1])
    seats = chance.sample(NAMES, chance.randint(2, 6))
    points = [chance.randint(-9, 9) for _seat in current["seats"][1:]]
    last = night["undo"][-1]["entry"] if night["undo"] else {}
    when = chance.choice([None, "this", "next"])
    if kind == "self_drawn" and not (last.get("kind") == "win" and last["red"] is not None):
        kind = "win"
    if kind == "win" and chance.random() < 0.1:
        opening = chance.choice(["four_alike", "one_colour"])
        return kind, {"round": number, "player": current["dealer"] or player, "opening": opening}
    fields = {
        "win": {"player": player, "red": chance.randint(0, 8), "self_drawn": chance.random() < 0.3},
        "self_drawn": {"round": last.get("round"), "player": last.get("player"), "on": True},
        "penalty": {"player": player, "points": chance.randint(1, 100)},
        "left": {"player": player},
        "scores": {
            "scores": list(map(list, zip(current["seats"], [-sum(points), *points], strict=True)))
        },
        "seats": {"seats": seats, "dealer": chance.choice([None, seats[0]]), "when": when},
        "terms": {"terms": random_terms(chance), "when": when},
    }.get(kind, {})
    if kind == "scores" and chance.random() < 0.3:
        fields["payouts"] = [-sum(points), *points]
    return kind, {"round": number, **fields}


def facts_of(night):
    settings = (
        "head",
        "roster",
        "next_seats",
        "next_dealer",
        "next_terms",
        "opening_terms",
        "ended",
    )
    return {
        **{name: night[name] for name in settings},
        "last_round": night["first"] + len(night["rounds"]),
        "rounds": night["rounds"][-3:],
        **{stack: [step["key"] for step in night[stack][-1:]] for stack in ("undo", "redo")},
    }


def scored_by_server(session):
    rows = session.standings.values_list("player__name", "game", "points", "money")
    rounds = stored_rounds(session, max(session.last_round - 1, 1))
    payouts = [one for round in rounds if round.score.detail for one in round.score.detail.payouts]
    return {row for row in rows if any(row[2:])}, [translated(one.explanation) for one in payouts]


def scored_by_device(night):
    rows = [(one["player"], one["game"], one["points"], one["money"]) for one in night["totals"]]
    return {row for row in rows if any(row[2:])}, night["lines"]


@pytest.fixture
def page(open_page):
    page = open_page()
    page.route("**/sync/**", lambda route: route.abort())
    page.goto("/")
    return page


@pytest.mark.parametrize("seed", range(scaled(3)))
def test_the_device_and_the_server_agree_after_every_command(page, client, seed):
    chance, queue, night, taken = random.Random(seed), Queue(), None, Counter()
    queue.start(NAMES[:4], random_terms(chance), bench=NAMES[4:5])
    for _step in range(STEPS):
        [command] = queue.commands
        given = json.dumps([static("scoring/table/night"), command, night])
        alone, from_snapshot = json.loads(page.evaluate(STEP, given))
        reply = post(client, [command])
        [night] = reply["nights"]
        assert bool(reply["landed"]) == isinstance(alone, dict), (
            command,
            alone,
            reply["conflicts"],
        )
        if reply["landed"]:
            taken[command["kind"]] += 1
            for device in [alone] if from_snapshot == "needs-server" else [alone, from_snapshot]:
                assert facts_of(device) == facts_of(night), command
                assert scored_by_device(device) == scored_by_server(Session.objects.get()), command
        queue.see(night)
        kind, fields = random_entry(chance, night)
        queue.add(kind, **fields)
    assert taken.keys() >= {"win", "undo", "seats", "terms"}
    assert taken.total() > STEPS / 3


def test_the_device_finds_the_same_transfers(page):
    chance, cases = random.Random(0), []
    for count in [*range(2, 12)] * 12 + [19]:
        amounts = [
            chance.randint(-6, 6) * (1000 if count == 19 else 1) + (count == 19)
            for _ in range(count - 1)
        ]
        cases.append([[str(place), one] for place, one in enumerate([*amounts, -sum(amounts)])])
    found = page.evaluate(
        "async ([module, cases]) => cases.map((await import(module)).settle)",
        [static("scoring/table/night/transfers.js"), cases],
    )
    assert found == [[vars(transfer) for transfer in settle(dict(case))] for case in cases]


@pytest.mark.parametrize("language", [code for code, _name in settings.LANGUAGES])
def test_the_device_writes_money_as_the_server_does(open_page, language):
    page = open_page(language=language)
    page.goto("/")
    cases = [(amount, code) for code in currencies_in_use() for amount in (0, 5, -123456789)]
    written = page.evaluate(
        """async ([module, cases]) => {
          const { signedMoney } = await import(module);
          return cases.map((one) => signedMoney(...one));
        }""",
        [static("scoring/table/drawing/format.js"), cases],
    )
    with translation.override(language):
        assert written == [signed_money(*case) for case in cases]
