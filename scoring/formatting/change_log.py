"""The change log in words."""

from collections.abc import Callable, Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base.messages import Message
from scoring.formatting.entry_words import logged_entry
from scoring.formatting.language import translated
from scoring.formatting.names import listed, shorten
from scoring.formatting.numbers import money, signed
from scoring.models import Change

Kind = Change.Kind

_SENTENCES = {
    Kind.WIN: _("%(player)s won %(points)s in round %(round)s"),
    Kind.RAN_OUT: _("Cards ran out in round %(round)s"),
    Kind.PENALTY: _("%(player)s paid a penalty of %(each)s to each in round %(round)s"),
    Kind.LEFT: _("%(player)s left round %(round)s"),
    Kind.SCORES: _("Round %(round)s of %(game)s scored"),
    Kind.MOVES: _("Round %(round)s: %(what)s"),
    Kind.AMEND: _("Round %(round)s: %(what)s"),
    Kind.TERMS: _("New game, rules or stake from round %(round)s"),
    Kind.CORRECT_TERMS: _("Stake or rules of rounds %(first)s to %(last)s corrected"),
    Kind.REPLACE_PLAYER: _("%(now)s put in the place of %(was)s in rounds %(first)s to %(last)s"),
    Kind.SEATS: _("Seats for round %(round)s: %(seats)s"),
    Kind.END: _("Night ended"),
    Kind.PLAY_ON: _("Night reopened"),
    Kind.CORRECT_ROUND: _("Round %(round)s corrected"),
    Kind.ADD_ROUND: _("Round %(round)s added"),
    Kind.CORRECT_SESSION: _("Night details corrected"),
    Kind.COUNTED_ONCE: _("Entered on two devices, and counted once: %(what)s"),
    Kind.DISCARDED: _("Tap discarded: %(what)s"),
    Kind.MERGED_TAP: _("Tap merged with another device’s play: %(what)s"),
    Kind.MERGE_ROUNDS: _("Two devices’ play merged"),
    Kind.CHAIR: _("%(now)s sat in the chair that a device had for %(was)s"),
    Kind.IMPORT: _("Night imported"),
    Kind.SHEET_IMPORT: _("%(name)s was imported"),
    Kind.TAKE_BACK: _("%(name)s was taken back"),
    Kind.CARRY_ALL: _("Unpaid nights netted"),
    Kind.ADD_PLAYER: _("%(player)s added"),
    Kind.RENAME: _("%(was)s renamed to %(now)s"),
    Kind.COLOUR: _("%(player)s’s colour changed"),
    Kind.MERGE: _("%(was)s merged into %(now)s"),
    Kind.RATE: _("Rate set to %(now)s riel for a dollar"),
    Kind.TIME_ZONE: _("Time zone set to %(now)s"),
    Kind.NAME_GATHERING: _("Gathering named %(now)s"),
}
#: Changes that switch something: the detail that says which way, then the sentences for on and off.
_SWITCHES = {
    Kind.SELF_DRAWN: (
        "on",
        _("%(player)s’s win marked self-drawn"),
        _("%(player)s’s win marked not self-drawn"),
    ),
    Kind.CORRECT_ROUND: ("voided", _("Round %(round)s voided"), _("Round %(round)s brought back")),
    Kind.CORRECT_SESSION: ("voided", _("Night voided"), _("Night brought back")),
    Kind.START: ("dealer", _("Night started, with %(dealer)s dealing"), _("Night started")),
    Kind.WATCH_LINK: ("on", _("Watch link made"), _("Watch link revoked")),
    Kind.MONEY_LINK: (
        "on",
        _("Read-only link made for %(subject)s"),
        _("Read-only link revoked for %(subject)s"),
    ),
    Kind.MERGE_GAMES: (
        "on",
        _("%(was)s merged into %(now)s"),
        _("%(was)s parted from %(now)s"),
    ),
    Kind.GATHER: ("on", _("Joined to a gathering"), _("Parted from its gathering")),
    Kind.HOST: (
        "player",
        _("%(player)s collects and pays out"),
        _("Players pay each other, with no host"),
    ),
    Kind.PRESENCE: ("has_left", _("%(player)s has left"), _("%(player)s is here")),
    Kind.ARCHIVE: ("on", _("%(player)s archived"), _("%(player)s no longer archived")),
    Kind.PAYMENT_QR: (
        "on",
        _("%(player)s’s %(currency)s payment QR changed"),
        _("%(player)s’s %(currency)s payment QR removed"),
    ),
}
#: Changes with several outcomes, by their detail "what".
_OUTCOMES = {
    Kind.PHONE: {
        "asked": _("A phone asked to be %(player)s’s"),
        "let_in": _("A phone was let in as %(player)s’s"),
        "turned_down": _("A phone was not let in as %(player)s’s"),
        "forgot": _("A device is no longer a player’s"),
        "replaced": _("The link that invites the players was replaced"),
    },
    Kind.CLAIM: {
        "open": _("%(payer)s says: paid %(payee)s %(amount)s"),
        "confirmed": _("Confirmed: %(payer)s paid %(payee)s %(amount)s"),
        "not_arrived": _("%(amount)s from %(payer)s has not arrived with %(payee)s"),
        "withdrawn": _("%(payer)s no longer says: paid %(payee)s %(amount)s"),
    },
    Kind.ENQUIRY: {
        "asked": _("%(player)s asked about round %(round)s: %(note)s"),
        "answered": _("Answer to %(player)s about round %(round)s: %(note)s"),
    },
}
_ENTRY_FRAMES = {
    Kind.ENTRY: "%(what)s",
    Kind.VOID_ENTRY: _("Voided: %(what)s"),
    Kind.RESTORE_ENTRY: _("Brought back: %(what)s"),
}


#: Puts a logged move into words, given its currency. Each game adds its own, by its key.
MOVES_IN_WORDS: dict[str, Callable[[Mapping[str, Any], str], str]] = {}
#: The games add those of their names that are translated, by the name that is stored.
GAME_NAMES: dict[str, Message] = {}


def describe(change: Change) -> str:
    return _sentence(Kind(change.kind), change.details)


def undo_label(change: Change) -> str:
    """Short enough for the Undo button."""
    if change.kind == Kind.WIN:
        return gettext("%(player)s’s win") % {"player": shorten(change.details["player"], 12)}
    labels = {
        Kind.SELF_DRAWN: _("Self-drawn"),
        Kind.RAN_OUT: _("Cards ran out"),
        Kind.PENALTY: _("Penalty"),
        Kind.SEATS: _("Seats"),
        Kind.TERMS: _("Game or stake"),
    }
    return str(labels.get(Kind(change.kind)) or describe(change))


def _sentence(kind: Kind, details: dict[str, Any]) -> str:
    if kind in (Kind.UNDO, Kind.REDO):
        what = _sentence(Kind(details["kind"]), details["details"])
        frame = _("Undone: %(what)s") if kind == Kind.UNDO else _("Redone: %(what)s")
        return frame % {"what": what}
    if kind in _ENTRY_FRAMES:
        return str(_ENTRY_FRAMES[kind]) % {"what": logged_entry(details)}
    if kind == Kind.CASH_STEP:
        step = money(details["step"], details["currency"])
        return gettext("Smallest note or coin set to %(step)s") % {"step": step}

    if kind in _OUTCOMES:
        amount = money(details["amount"], details["currency"]) if kind == Kind.CLAIM else ""
        return _OUTCOMES[kind][details["what"]] % (details | {"amount": amount})

    values = details | {
        "points": signed(details.get("points", 0)),
        "seats": listed(details.get("seats", ())),
    }
    if kind == Kind.SCORES and details["game"] in GAME_NAMES:
        values["game"] = translated(GAME_NAMES[details["game"]])
    if kind in (Kind.MOVES, Kind.AMEND):
        in_words = MOVES_IN_WORDS[details["game"]]
        values["what"] = "; ".join(in_words(one, details["currency"]) for one in details["moves"])
    if kind in _SWITCHES:
        detail, on, off = _SWITCHES[kind]
        if details.get(detail) is not None:
            return (on if details[detail] else off) % values
    return _SENTENCES[kind] % values
