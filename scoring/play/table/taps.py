"""A tap is what was entered at a table, in the one form that commands and changes share."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from scoring.formatting.names import listed
from scoring.formatting.numbers import money
from scoring.games.registry import GAMES, game_of
from scoring.games.terms import terms_in_words
from scoring.models import Change, Player
from scoring.models.records import SessionPart, TermsRecord
from scoring.play.services.edits import Edit

Tap = dict[str, Any]
#: Gives the name of a player as a tap has them.
NameOf = Callable[[str], str]
Kind = Change.Kind
#: For a change that a table cannot enter, such as a correction.
OTHER = "other"


def edit_of(change: Change) -> Edit | None:
    """None for a change that has none, or whose edit the first release logged in its own way."""
    if not (change.before and change.after and "format" in change.after):
        return None
    return Edit(SessionPart.from_json(change.before), SessionPart.from_json(change.after))


def players_in(edits: Iterable[Edit | None], player_ids: Iterable[int]) -> dict[int, Player]:
    """Today's player for every id in them, and for `player_ids`."""
    parts = (part for edit in edits if edit for part in (edit.before, edit.after))
    players = Player.objects.in_bulk(set(player_ids).union(*(part.player_ids for part in parts)))
    if merged := {pk: one.merged_into_id for pk, one in players.items() if one.merged_into_id}:
        kept = players_in((), merged.values())
        players |= {pk: kept[merged_into] for pk, merged_into in merged.items()}
    return players


def tap_of(change: Change, edit: Edit | None, handles: Mapping[int, str]) -> Tap:
    if edit is None:
        return {"kind": OTHER}
    after = edit.after
    tap: Tap = {"kind": change.kind, "round": change.details.get("round")}
    record = after.rounds[0] if after.rounds else None
    match change.kind, record:
        case Kind.WIN, record if record:
            win = record.wins[-1]
            # Whether its cards were entered does not tell one hand from another.
            hand = {
                key: vars(win)[key] for key in vars(win).keys() - {"player_id", "cards", "voided"}
            }
            return tap | hand | {"player": handles[win.player_id]}
        case Kind.SELF_DRAWN, record if record:
            [win] = set(record.wins) - set(edit.before.rounds[0].wins)
            return tap | {"player": handles[win.player_id], "on": win.self_drawn}
        case Kind.PENALTY | Kind.LEFT, record if record:
            incident = record.incidents[-1]
            return tap | {"player": handles[incident.player_id], "points": incident.points}
        case Kind.SCORES, record if record:
            scores = zip(record.seats, record.entered, strict=True)
            return tap | {"scores": [[handles[seat], points] for seat, points in scores]}
        case Kind.MOVES | Kind.AMEND, record if record:
            added = record.moves[len(edit.before.rounds[0].moves) :]
            return tap | {"moves": [move.to_json(handles.get) for move in added]}
        case Kind.SEATS, record if seats := (record and record.seats) or after.settings.get(
            "next_seats"
        ):
            return tap | {"seats": [handles[seat] for seat in seats]}
        case Kind.TERMS, _:
            return tap | {"terms": change.details["terms"]}
        case Kind.RAN_OUT, _:
            return tap
        case Kind.END | Kind.PLAY_ON, _:
            return {"kind": change.kind}
    return {"kind": OTHER}


def tap_in_words(tap: Tap, terms: TermsRecord, currency: str, name_of: NameOf) -> str:
    """`terms` are those of the round in which it was entered."""
    named = {part: name_of(tap[part]) for part in tap.keys() & {"player", "payer", "payee"}}
    what = _what(tap | named, terms, currency, name_of)
    if not tap.get("round"):
        return what
    return _("Round %(round)s: %(what)s") % {"round": tap["round"], "what": what}


def _what(tap: Tap, terms: TermsRecord, currency: str, name_of: NameOf) -> str:
    match tap:
        case {"kind": "moves" | "amend", "moves": moves}:
            named = (move | {"players": list(map(name_of, move["players"]))} for move in moves)
            return "; ".join(_move_in_words(move, terms, currency) for move in named)
        case {"kind": "scores", "scores": scores}:
            written = partial(game_of(terms).points_in_words, terms, currency=currency)
            return listed(f"{name_of(player)} {written(points)}" for player, points in scores)
        case {"kind": "seats" | "start", "seats": seats}:
            return f"{_('Seats')} · {listed(map(name_of, seats))}"
        case {"kind": "terms", "terms": chosen}:
            return terms_in_words(TermsRecord(**chosen), currency)
        case {"kind": "pay", "amount": amount}:
            paid = tap | {"amount": money(amount, currency) if currency else amount}
            return _("%(payer)s paid %(payee)s %(amount)s") % paid
    for game in GAMES.values():
        if words := game.tap_in_words(tap):
            return words
    return {
        "end": _("Night ended"),
        "undo": _("Undo"),
        "redo": _("Redo"),
        "unpay": _("A payment taken back"),
    }[tap["kind"]]


def _move_in_words(move: Tap, terms: TermsRecord, currency: str) -> str:
    """A move that is refused is put into words too, and may not be one of the game's at all."""
    try:
        return game_of(terms).move_in_words(move, currency)
    except (KeyError, TypeError, ValueError):
        return str(move["kind"])
