"""Writing a session file that `read_session` reads back, with a line for each round and entry."""

import json
from datetime import datetime
from typing import Any

from scoring.games.registry import game_of
from scoring.parsing.amounts import write_amount
from scoring.parsing.currencies import DOLLAR
from scoring.parsing.json_fields import without_empty

from .file import FORMAT, FileEntry, SessionFile
from .terms import TermsInForce


def write_session(session: SessionFile) -> bytes:
    lines = [f'  "{key}": {_laid_out(value)}' for key, value in _document(session).items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _document(session: SessionFile) -> dict[str, Any]:
    opening, currency = session.opening_terms, session.currency
    used = [opening, *(record.terms for record in session.rounds)]
    stake = next((terms.stake for terms in used if terms.stake), 0)
    in_force = TermsInForce(currency, stake)
    head = without_empty(
        format=FORMAT,
        id=session.uid,
        name=session.name,
        started=session.started,
        ended=session.ended,
        voided=session.voided,
        gathering=session.gathering
        and without_empty(id=session.gathering[0], name=session.gathering[1]),
        players=session.players,
        **in_force.write(opening, always_rules=True),
        stake=currency
        and without_empty(currency=currency, per_point=stake and write_amount(stake, currency)),
    )
    names = session.names
    rounds = [
        in_force.write(record.terms)
        | game_of(record.terms).write_facts(record, names, currency)
        | without_empty(voided=record.voided)
        for record in session.rounds
    ]
    if session.is_open:
        rounds[-1]["unfinished"] = True
    next_round = without_empty(seats=session.next_seats, dealer=session.next_dealer)
    if session.next_terms:
        next_round |= in_force.write(session.next_terms)
    return {
        **head,
        "rounds": rounds,
        **without_empty(
            next_round=next_round,
            other_players=session.other_players,
            entries=[_entry(entry, currency) for entry in session.entries],
            carried=session.carried,
        ),
    }


def _entry(entry: FileEntry, stake_currency: str) -> dict[str, Any]:
    return without_empty(
        kind=entry.kind,
        purpose=entry.purpose,
        total=entry.total and write_amount(entry.total, entry.currency),
        at=entry.at,
        movements=[
            {"from": one.payer, "to": one.payee, "amount": write_amount(one.amount, entry.currency)}
            for one in entry.movements
        ],
        note=entry.note,
        method=entry.method,
        dollars=entry.dollar_cents and write_amount(entry.dollar_cents, DOLLAR),
        rate=entry.rate,
        voided_at=entry.voided_at,
        currency=entry.currency != stake_currency and entry.currency,
    )


def _laid_out(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {_one_line(item)}" for item in value) + "\n  ]"
    return _one_line(value)


def _one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=datetime.isoformat)
