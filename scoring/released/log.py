"""Changes that the first release logged. They are read as they are, and never rewritten.

A session then had one set of house rules and one stake. They were its settings, and its rounds
named no terms. Such a change comes to the top of a stack only when all that was done since has
been undone, so the session then has one set of terms again.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scoring.games.make_ten.facts import changed_rules
from scoring.games.registry import DEFAULT_TERMS
from scoring.models import Session
from scoring.models.records import SessionPart, TermsRecord
from scoring.rules import HouseRules

Logged = Mapping[str, Any]

_TERMS_SETTINGS = {"rules", "stake"}


def wrote(logged: Logged) -> bool:
    return "format" not in logged


def read_part(logged: Logged, terms: TermsRecord = DEFAULT_TERMS) -> SessionPart:
    """One side of a change of any release. Rounds that name no terms get `terms`."""
    if not wrote(logged):
        return SessionPart.from_json(logged)
    settings = {key: logged["settings"][key] for key in logged["settings"].keys() - _TERMS_SETTINGS}
    rounds = [{**round, "terms": 0} for round in logged["rounds"]]
    today = {"settings": settings, "terms": [terms.to_json()], "rounds": rounds}
    return SessionPart.from_json({**logged, **today})


def part_to_restore(session: Session, logged: Logged) -> SessionPart:
    return read_part(logged, session.opening_terms.record) if wrote(logged) else read_part(logged)


def terms_of_every_round(session: Session, logged: Logged) -> TermsRecord | None:
    """None unless the change corrected the whole session's house rules or stake."""
    if not _TERMS_SETTINGS & logged["settings"].keys():
        return None
    return with_settings(session.opening_terms.record, logged["settings"])


def with_settings(terms: TermsRecord, settings: Mapping[str, Any]) -> TermsRecord:
    rules = changed_rules(HouseRules(**settings.get("rules", terms.rules)))
    return replace(terms, rules=rules, stake=settings.get("stake", terms.stake))
