"""Random entries for a night, as a device holds it."""

from scoring.games.make_ten.facts import changed_rules
from scoring.rules import HouseRules
from scoring.rules.house import CHOICES

KINDS = {
    **{"win": 12, "scores": 6, "undo": 4, "redo": 4, "self_drawn": 3, "seats": 3, "terms": 3},
    **{"penalty": 2, "left": 1, "ran_out": 1, "end": 0.3},
}


def random_terms(chance):
    stake = chance.choice([1, 500, 1000])
    if chance.random() < 0.55:
        name = chance.choice(["Tien Len", "tien len", "Poker"])
        scoring = {"best": "lowest", "target": chance.choice([5, 12.5]), "pays": "winner"}
        game, rules, stake = chance.choice(
            [
                ("score-pad", {}, stake),
                ("score-pad", *chance.choice([({"in_money": True}, 0), ({"in_money": False}, 1)])),
                *[
                    (
                        "totals",
                        {key: scoring[key] for key in scoring if chance.random() < 0.6},
                        stake + 6,
                    )
                ]
                * 2,
                *[("buy-ins", {"buy_in": 2000}, 0)] * 2,
            ]
        )
        return {"game": game, "name": name, "rules": rules, "stake": stake}
    rules = HouseRules(**{key: chance.choice(values) for key, values in CHOICES.items()})
    return {"game": "make-ten", "name": "", "rules": changed_rules(rules), "stake": stake}


def random_moves(chance, current):
    """Towards the end of a sitting, so that many reach it."""
    seats, made = current["seats"], current.get("moves", [])

    def move(kind, *players, **values):
        return {"kind": kind, "players": list(players), **values}

    counts = [one for one in made if one["kind"] in ("buy_in", "cash_out", "net")]
    last = {player: one["kind"] for one in counts for player in one["players"]}
    with_chips = [player for player in last if last[player] == "buy_in"]
    one, other = chance.sample(seats, 2)
    amount, who = (
        chance.choice([0, 2000, 2000, 2750, 4001]),
        chance.choice(["winners", "everyone", "chosen"]),
    )
    if not made:
        nets = [move("net", one, amount=amount), move("net", other, amount=-2000)]
        return chance.choice([nets, *[[move("buy_in", *seats, amount=2000)]] * 3])
    if chance.random() < 0.35:
        cash = [move("buy_in", one, amount=2000), move("cash", one, other, amount=2000)]
        odd = [
            move("recount", one, amount=amount),
            move("cash_out", one, amount=amount),
            move("banker", one),
        ]
        return chance.choice([cash, cash, [chance.choice(odd)]])
    if with_chips:
        leaving = with_chips[: chance.choice([1, 9, 9])]
        return [
            move("cash_out", player, amount=chance.choice([amount, 1500])) for player in leaving
        ]
    return [move("shared_by", *[one] * (who == "chosen"), who=who)]


def random_entry(chance, night, players, kinds=KINDS):
    """Mostly possible, and often not."""
    [kind] = ["undo"] if night["ended"] else chance.choices(list(kinds), list(kinds.values()))
    if kind in ("undo", "redo"):
        return kind, {"target": night[kind][-1]["key"] if night[kind] else "nothing"}
    number, current = night["first"] + len(night["rounds"]) - 1, night["rounds"][-1]
    player = chance.choice(current["seats"] * 4 + night["roster"][:1])
    seats = chance.sample(players, min(chance.randint(2, 6), len(players)))
    points = [chance.randint(-9, 9) for _seat in current["seats"][1:]]
    last = night["undo"][-1]["entry"] if night["undo"] else {}
    when = chance.choice([None, "this", "next"])
    game, rules = current["terms"]["game"], current["terms"]["rules"]
    if game != "make-ten" and kind in ("win", "scores") and chance.random() < 0.9:
        kind = "moves" if game == "buy-ins" else "scores"
    if kind == "moves":
        return kind, {"round": number, "moves": random_moves(chance, current)}
    if game == "totals" and kind in ("self_drawn", "penalty") and number > night["first"]:
        return "amend", {"round": number - 1, "moves": [{"kind": "ends_match", "players": []}]}
    if not rules.get("in_money", current["terms"]["stake"] == 1) and chance.random() < 0.4:
        points = [one / 4 if one % 4 else one for one in points]
    rest = 3 if game == "totals" else -sum(points)
    points = [int(rest) if rest == int(rest) else rest, *points]
    if kind == "self_drawn" and not (last.get("kind") == "win" and last.get("red") is not None):
        kind = "win"
    if kind == "win" and chance.random() < 0.1:
        opening = chance.choice(["four_alike", "one_colour"])
        return kind, {"round": number, "player": current["dealer"] or player, "opening": opening}
    fields = {
        "win": {"player": player, "red": chance.randint(0, 8), "self_drawn": chance.random() < 0.3},
        "self_drawn": {
            "round": last.get("round"),
            "player": last.get("player"),
            "on": not last.get("self_drawn"),
        },
        "penalty": {"player": player, "points": chance.randint(1, 100)},
        "left": {"player": player},
        "scores": {"scores": list(map(list, zip(current["seats"], points, strict=True)))},
        "seats": {"seats": seats, "dealer": chance.choice([None, seats[0]]), "when": when},
        "terms": {"terms": random_terms(chance), "when": when},
    }.get(kind, {})
    # Some come from a released page.
    if kind in ("seats", "terms") and chance.random() < 0.8:
        fields["keeps_rest"] = True
    if kind == "terms" and "keeps_rest" in fields and chance.random() < 0.3:
        fields["seats"] = [one for one in seats if one in night["roster"]]
    if kind == "scores" and game == "score-pad" and chance.random() < 0.3:
        fields["payouts"] = points
    return kind, {"round": number, **fields}
