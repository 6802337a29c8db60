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
    if chance.random() < 0.3:
        name = chance.choice(["Tien Len", "tien len", "Poker"])
        return {"game": "score-pad", "name": name, "rules": {}, "stake": stake}
    rules = HouseRules(**{key: chance.choice(values) for key, values in CHOICES.items()})
    return {"game": "make-ten", "name": "", "rules": changed_rules(rules), "stake": stake}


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
        "scores": {
            "scores": list(map(list, zip(current["seats"], [-sum(points), *points], strict=True)))
        },
        "seats": {"seats": seats, "dealer": chance.choice([None, seats[0]]), "when": when},
        "terms": {"terms": random_terms(chance), "when": when},
    }.get(kind, {})
    # Some come from a released page.
    if kind in ("seats", "terms") and chance.random() < 0.8:
        fields["keeps_rest"] = True
    if kind == "terms" and "keeps_rest" in fields and chance.random() < 0.3:
        fields["seats"] = [one for one in seats if one in night["roster"]]
    if kind == "scores" and chance.random() < 0.3:
        fields["payouts"] = [-sum(points), *points]
    return kind, {"round": number, **fields}
