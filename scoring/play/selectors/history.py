"""A session's change log, with what stood before and after each correction."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from scoring.formatting.dates import day_and_clock
from scoring.formatting.names import marked_voided
from scoring.games.registry import DEFAULT_TERMS, game_of
from scoring.games.terms import stake_in_words, stakes_in_words, terms_in_words
from scoring.models import Change, Ledger, Player
from scoring.models.records import SessionPart, TermsRecord
from scoring.released import log as first_release

Kind = Change.Kind
_OF_FACTS = (Kind.CORRECT_ROUND, Kind.ADD_ROUND, Kind.MERGE_ROUNDS)
_OF_TERMS = (Kind.CORRECT_SESSION, Kind.CORRECT_TERMS)


@dataclass(frozen=True)
class LogLine:
    change: Change
    before: list[str]
    after: list[str]
    #: The terms that it began.
    terms: str = ""


def log_lines(changes: Iterable[Change]) -> list[LogLine]:
    """Corrections, and their undoing, come with what stood before and after."""
    names = dict(Player.objects.values_list("pk", "name"))
    zone = Ledger.load().zone
    return [_line(change, names, zone) for change in changes]


def _line(change: Change, todays_names: Mapping[int, str], zone: ZoneInfo) -> LogLine:
    details = change.details
    if change.kind == Kind.TERMS:
        terms = terms_in_words(TermsRecord(**details["terms"]), details["currency"])
        return LogLine(change, [], [], terms)
    kind = details.get("kind", change.kind)
    if kind not in (*_OF_FACTS, *_OF_TERMS):
        return LogLine(change, [], [])
    # An undo keeps the details of what it took back. The first release logged no names.
    then = details.get("details", details).get("names", {})
    names = {**todays_names, **{int(pk): name for pk, name in then.items()}}

    def in_words(logged: Any) -> list[str]:
        part = first_release.read_part(logged)
        if first_release.wrote(logged):
            rest = [*_released_terms(logged["settings"]), *_rounds(part, names, currency="")]
        elif kind in _OF_TERMS:
            rest = list(_terms(part, part.settings.get("currency", details["currency"])))
        else:
            rest = list(_rounds(part, names, details["currency"]))
        return [*_name_and_date(part, zone), *rest, *_voided(part)] or [_("Nothing")]

    return LogLine(change, in_words(change.before), in_words(change.after))


def _name_and_date(part: SessionPart, zone: ZoneInfo) -> Iterator[str]:
    if "name" in part.settings:
        yield part.settings["name"] or _("No name")
    if "started_at" in part.settings:
        yield day_and_clock(part.settings["started_at"], zone)


def _voided(part: SessionPart) -> Iterator[str]:
    if "voided" in part.settings:
        yield _("Voided") if part.settings["voided"] else _("Not voided")


def _rounds(part: SessionPart, names: Mapping[int, str], currency: str) -> Iterator[str]:
    for record in part.rounds:
        facts = game_of(record.terms).facts_in_words(record, names, currency)
        yield marked_voided(" / ".join(facts), voided=record.voided)


def _terms(part: SessionPart, currency: str) -> Iterator[str]:
    """A line for each run of rounds with the same terms."""
    first = part.first
    for terms, run in groupby(part.rounds, key=lambda record: record.terms):
        last = first + len(list(run)) - 1
        yield _("Rounds %(first)s to %(last)s: %(terms)s") % {
            "first": first,
            "last": last,
            "terms": _whole_terms(terms, currency),
        }
        first = last + 1
    if not part.rounds and "opening_terms" in part.settings:
        yield _whole_terms(part.settings["opening_terms"], currency)
    elif not part.rounds and "currency" in part.settings:
        yield currency


def _whole_terms(terms: TermsRecord, currency: str) -> str:
    game = game_of(terms)
    return " · ".join([game.name(terms), stakes_in_words([terms], currency), *_rules(terms)])


def _rules(terms: TermsRecord) -> list[str]:
    return [f"{label}: {value}" for label, value in game_of(terms).rules_in_words(terms)]


def _released_terms(settings: Mapping[str, Any]) -> Iterator[str]:
    if "stake" in settings:
        yield stake_in_words(settings["stake"], settings["currency"])
    if "rules" in settings:
        yield " · ".join(_rules(first_release.with_settings(DEFAULT_TERMS, settings)))
