"""Reading and checking a session file. No ledger is needed."""

import re
from dataclasses import replace
from functools import partial

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import read_text
from scoring.base.refusals import Refusal
from scoring.games.rounds import ScoredRound, check_terms
from scoring.parsing import json_fields
from scoring.parsing.currencies import read_currency
from scoring.parsing.json_fields import Fields, Pairs, fixed_word, shown
from scoring.rules.seating import MAX_SEATS
from scoring.rules.value import MAX_POINTS

from .documents import read_document
from .entry_reader import read_entries
from .file import FORMAT, SessionFile
from .roster import Roster, read_names
from .round_reader import ONLY_LAST_IS_UNFINISHED, read_next_round, read_rounds
from .terms import GAME_KEYS, TermsInForce

_SESSION_KEYS = (
    *("format", "id", "name", "started", "ended", "voided", "players", "stake", *GAME_KEYS),
    *("rounds", "next_round", "other_players", "entries", "carried", "gathering"),
)

_ID_LENGTH = 64
_DEAREST_ROUND = MAX_POINTS * (MAX_SEATS - 1)
_TOO_MANY_ROUNDS = _("The file is over the limit of 5,000 rounds.")
_TOO_MANY_PLAYERS = _("The file is over the limit of 20 players.")
_LIST_LIMITS = {
    # After the last round that may be played, one more opens.
    "rounds": (limits.ROUNDS_IN_SESSION + 1, _TOO_MANY_ROUNDS),
    "players": (limits.PLAYERS_IN_SESSION, _TOO_MANY_PLAYERS),
}


def read_session(data: bytes) -> SessionFile:
    """Anything impossible or ambiguous is refused, with its place in the file and its cause."""
    document = read_document(data, _LIST_LIMITS)
    _check_format(document)
    found = Fields(document, _SESSION_KEYS)
    players = found.need("players", _players)
    roster = Roster(players)
    currency, stake = found.get("stake", _stake) or ("", 0)
    in_force = TermsInForce(currency, stake)
    session_terms = in_force.read(found)
    rounds, is_open = read_rounds(found.need("rounds", json_fields.items), in_force, roster)
    if not rounds:
        check_terms(session_terms, currency)
    waiting = found.get("next_round", partial(read_next_round, in_force, roster)) or {}
    session = SessionFile(
        uid=found.get("id", partial(_line, _ID_LENGTH)) or "",
        name=found.get("name", partial(_line, limits.NAME_LENGTH)) or "",
        started=found.get("started", json_fields.moment),
        ended=found.get("ended", json_fields.moment),
        voided=found.is_on("voided"),
        players=players,
        opening_terms=rounds[0].terms if rounds else session_terms,
        currency=currency,
        rounds=rounds,
        is_open=is_open,
        carried=found.is_on("carried"),
        gathering=found.get("gathering", _gathering),
        **waiting,
    )
    if session.is_open and session.ended:
        raise Refusal(_("A session that has ended cannot have an unfinished round."))
    if waiting and not session.is_open:
        raise Refusal(_("“next_round” needs an unfinished round before it."))
    # One tap pays a whole debt, which at a high stake can be more than anyone may type.
    limit = max(limits.AMOUNT, _most_at_stake(_scored(session)))
    everyone = Roster(players + (found.get("other_players", read_names) or ()))
    entries = found.get("entries", json_fields.items) or []
    return replace(session, entries=read_entries(entries, everyone, currency, limit=limit))


def _scored(session: SessionFile) -> list[ScoredRound]:
    """Refuses impossible play."""
    scored, _tally = session.score()
    last = scored[-1] if scored else None
    if session.is_open and last and (last.score is None or last.score.is_over):
        raise Refusal(ONLY_LAST_IS_UNFINISHED).in_round(last.number)
    if len(scored) > limits.ROUNDS_IN_SESSION + bool(
        session.is_open and last and not last.is_played
    ):
        raise Refusal(_TOO_MANY_ROUNDS)
    return scored


def _most_at_stake(scored: list[ScoredRound]) -> int:
    """The most that the rounds could have cost a player, before any correction."""
    return sum(
        max([_DEAREST_ROUND * round.record.terms.stake, *map(abs, round.money.values())])
        for round in scored
    )


def _check_format(document: object) -> None:
    """Before anything else, since a later version may have keys that this one does not know."""
    pairs = document if isinstance(document, Pairs) else ()
    given = [value for key, value in pairs if fixed_word(key) == "format" and value is not None]
    if not given:
        raise Refusal(
            _('This is not a session file: it lacks "format": "%(format)s".', format=FORMAT)
        )
    written = shown(given[0])
    if fixed_word(written) == FORMAT:
        return
    if re.fullmatch(r"bitledger-session/[1-9][\d.]*", fixed_word(written)):
        raise Refusal(_("“%(format)s” needs a later release of Bitledger.", format=written))
    raise Refusal(_("The format is “%(found)s”, not “%(format)s”.", found=written, format=FORMAT))


def _line(limit: int, value: object) -> str:
    return read_text(json_fields.text(value), limit=limit)


def _gathering(value: object) -> tuple[str, str]:
    found = Fields(value, ("id", "name"))
    uid = found.need("id", partial(_line, _ID_LENGTH))
    if not uid:
        raise Refusal(_("A gathering needs an id."))
    return uid, found.get("name", partial(_line, limits.NAME_LENGTH)) or ""


def _players(value: object) -> tuple[str, ...]:
    players = read_names(value)
    if len(players) > limits.PLAYERS_IN_SESSION:
        raise Refusal(_TOO_MANY_PLAYERS)
    if len(players) < 2:
        raise Refusal(_("A session has 2 to 20 players, not %(count)s.", count=len(players)))
    return players


def _stake(value: object) -> tuple[str, int]:
    found = Fields(value, ("currency", "per_point"))
    currency = found.need("currency", lambda code: read_currency(json_fields.text(code)))
    read = partial(json_fields.amount, currency=currency, limit=limits.STAKE)
    return currency, found.get("per_point", read) or 0
