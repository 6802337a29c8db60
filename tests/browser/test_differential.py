"""Random nights go through the device's scorer and the server, which must agree after each step."""

import json
import random
from collections import Counter

import pytest
from django.conf import settings
from django.templatetags.static import static
from django.utils import translation
from pydantic import TypeAdapter

from scoring.base.settlement import settle
from scoring.core.players import players_named
from scoring.formatting.language import translated
from scoring.formatting.numbers import signed_money
from scoring.games.registry import DEFAULT_TERMS
from scoring.games.rounds import score_rounds, stored_rounds
from scoring.models import Session
from scoring.models.totals import Tally
from scoring.parsing.currencies import currencies_in_use
from scoring.play.table.cast import Cast
from scoring.play.table.commands import AnyCommand
from scoring.play.table.fork import Fork
from scoring.play.table.replay import Replay
from scoring.play.table.session_state import SessionState
from scoring.play.table.snapshot import round_for_device, settings_for_device
from tests.depth import DEPTH, scaled
from tests.device import Queue
from tests.play.syncing import post

from .random_play import random_entry, random_terms

NAMES = ["Dara", "សុភា", "美", "Vuthy", "__proto__", "O'Neil", "{name}"]
STEPS = 110
NIGHTS, STEPS_OF_A_NIGHT = 200, 16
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
        "besides": sorted(night["besides"]),
        "last_round": night["first"] + len(night["rounds"]),
        "rounds": night["rounds"][-3:],
        **{stack: [step["key"] for step in night[stack][-1:]] for stack in ("undo", "redo")},
    }


def scored_by_server(session):
    rows = session.standings.values_list("player__name", "game", "points", "money")
    rounds = stored_rounds(session, max(session.last_round - 1, 1))
    payouts = [one for round in rounds for one in getattr(round.score.detail, "payouts", ())]
    return {row for row in rows if any(row[2:])}, [translated(one.explanation) for one in payouts]


def scored_by_device(night):
    rows = [(one["player"], one["game"], one["points"], one["money"]) for one in night["totals"]]
    return {row for row in rows if any(row[2:])}, night["lines"]


@pytest.fixture
def page(open_page, settings):
    settings.BUNDLED = False  # The test calls the modules that the page has loaded.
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
        given = json.dumps([static("scoring/table/session"), command, night])
        alone, from_snapshot = json.loads(page.evaluate(STEP, given))
        reply = post(client, [command])
        [night] = reply["nights"]
        has_run = night["head"] == command["key"]
        assert has_run == isinstance(alone, dict), (command, alone, reply["conflicts"])
        if has_run:
            taken[command["kind"]] += 1
            for device in [alone] if from_snapshot == "needs-server" else [alone, from_snapshot]:
                assert facts_of(device) == facts_of(night), command
                assert scored_by_device(device) == scored_by_server(Session.objects.get()), command
        queue.see(night)
        kind, fields = random_entry(chance, night, NAMES)
        queue.add(kind, **fields)
    assert taken.keys() >= {"undo", "seats", "terms"}
    assert taken.keys() & {"win", "scores", "moves"}
    assert taken.total() > STEPS / 3


#: Plays whole nights, and gives all that the scorers say after each command.
NIGHTS_SCORED = """async (given) => {
  const [folder, nights] = JSON.parse(given);
  const { applyCommand } = await import(`${folder}/commands.js`);
  const { boardOf, Refusal } = await import(`${folder}/scoring.js`);
  const written = ({ score: { points, payouts, outcomes, drawsNext = null, ...rest }, money }) => ({
    ...rest,
    points: [...points],
    money: [...money].filter(([, amount]) => amount).sort(),
    matchWinners: rest.matchWinners ?? [],
    lacking: Boolean(rest.lacking),
    ...(payouts && {
      drawsNext,
      payouts: payouts.map(({ win, value, payers }) =>
        [win.player, value.points, payers, value.lines[payers.length - 1]]),
      outcomes: outcomes.map(({ incident, others }) => [incident.player, others]),
    }),
  });
  return JSON.stringify(nights.map((commands) => {
    let night;
    return commands.map((command) => {
      try {
        night = applyCommand(night, command);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return null;
      }
      const { rounds, tally } = boardOf(night);
      const { roster, next_seats, next_dealer, next_terms, opening_terms, ended } = night;
      return {
        ...{ roster, next_seats, next_dealer, next_terms, opening_terms, ended },
        rounds: night.rounds,
        scores: rounds.map((one) => one.score && written(one)),
        totals: tally.totals.filter(({ points, money }) => points || money)
          .map((one) => [one.player, one.game, one.points, one.money, one.matches ?? 0]),
      };
    });
  }));
}"""
COMMAND = TypeAdapter(AnyCommand)


def written_score(scored, names):
    score = scored.score
    points = dict.fromkeys(scored.record.seats, 0) | scored.points
    written = {
        "points": [[names[pk], figure] for pk, figure in points.items()],
        "winners": [names[pk] for pk in score.winner_ids],
        "money": sorted([names[pk], amount] for pk, amount in scored.money.items() if amount),
        "matchWinners": [names[pk] for pk, won in score.statistics.items() if "matches" in won],
        "lacking": bool(score.lacking and scored.record.terms.game == "buy-ins"),
        "isOver": score.is_over,
        "memory": scored.game.memory_for_device(score.memory, names),
    }
    if hasattr(result := score.detail, "payouts"):
        written |= {
            "stillIn": list(map(str, result.still_in)),
            "drawsNext": result.draws_next and str(result.draws_next),
            "payouts": [
                [
                    str(one.win.player),
                    one.points,
                    list(map(str, one.payers)),
                    translated(one.explanation),
                ]
                for one in result.payouts
            ],
            "outcomes": [
                [str(one.incident.player), list(map(str, one.others))]
                for one in result.steps
                if one not in result.payouts
            ],
        }
    return written


def as_the_server_has_it(night, players):
    names, tally = {pk: player.name for pk, player in players.items()}, Tally()
    in_order = {pk: players[pk] for pk in night.settings["roster"]}
    scored = list(score_rounds(night.rounds, in_order, tally, open_number=night.open_number))
    settings = ("roster", "next_seats", "next_dealer_id", "next_terms", "opening_terms", "ended_at")
    totals = [
        [names[pk], game, total.points, total.money, total.statistics.get("matches", 0)]
        for (game, pk), total in tally.totals.items()
        if total.points or total.money
    ]
    return settings_for_device({name: night.settings[name] for name in settings}, names) | {
        "rounds": [round_for_device(record, names) for record in night.rounds],
        "scores": [one.score and written_score(one, names) for one in scored],
        "totals": totals,
    }


def random_night(chance, cast, players):
    """Its commands, and the night after each as the server's steps leave it, or None if refused."""
    queue, states, stacks, edits = Queue(), [], {"undo": [], "redo": []}, {}
    night, shown = SessionState.new(opening_terms=DEFAULT_TERMS), None
    queue.start(NAMES[: chance.randint(2, 5)], random_terms(chance), bench=NAMES[5:6])
    for _step in range(STEPS_OF_A_NIGHT):
        if shown:
            kind, fields = random_entry(chance, shown | stacks | {"first": 1}, NAMES)
            queue.add(kind, **fields)
        command, replay = queue.commands[-1], Replay(Fork(night, edits=edits), cast)
        replay.play([COMMAND.validate_python(command)])
        if replay.refused or replay.state == night:
            states.append(None)
            continue
        night, edits = replay.state, replay.edits
        shown = json.loads(json.dumps(as_the_server_has_it(night, players)))
        states.append(shown)
        stack_up(stacks, command)
    return queue.commands, states


def stack_up(stacks, command):
    kind, undo, redo = command["kind"], stacks["undo"], stacks["redo"]
    beneath = undo[-1]["key"] if undo else None
    if kind == "undo":
        redo.append(undo.pop())
    elif kind == "redo":
        step = redo.pop()
        undo.append(
            step
            if step["beneath"] == beneath
            else step | {"key": command["key"], "beneath": beneath}
        )
    elif kind != "start":
        undo.append({"key": command["key"], "entry": command, "beneath": beneath})
        redo[:] = redo if kind == "self_drawn" else []


def test_the_scorers_agree_in_every_field_on_hundreds_of_nights(page):
    chance, everyone = random.Random(0), Queue()
    players = {player.pk: player for player in players_named(NAMES)}
    everyone.start(NAMES[:2], bench=NAMES[2:])
    cast = Cast([COMMAND.validate_python(everyone.commands[0])], None)
    nights = [random_night(chance, cast, players) for _night in range(NIGHTS * DEPTH)]

    given = json.dumps(
        [static("scoring/table/session"), [commands for commands, _states in nights]]
    )
    played, taken = json.loads(page.evaluate(NIGHTS_SCORED, given)), Counter()
    for (commands, states), on_device in zip(nights, played, strict=True):
        for command, state, shown in zip(commands, states, on_device, strict=True):
            for one in filter(None, (state, shown)):
                one["totals"].sort()
            assert shown == state, command
            taken[command["kind"]] += bool(state)
    assert min(taken.values()) >= 20, taken
    assert taken.keys() >= {"moves", "amend"}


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
        [static("scoring/table/session/transfers.js"), cases],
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
