"""Terms and games in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from scoring.core.rounds import terms_used
from scoring.core.standings import PlayerTotal
from scoring.formatting.names import listed
from scoring.formatting.numbers import money, score
from scoring.models import Session, Terms
from scoring.models.records import RoundRecord, TermsRecord

from .registry import game_of


def game_name(terms: TermsRecord) -> str:
    return game_of(terms).name(terms)


def rules_in_words(terms: TermsRecord) -> list[tuple[str, str]]:
    return game_of(terms).rules_in_words(terms)


def move_in_words(terms: TermsRecord, move: Mapping[str, Any], currency: str) -> str:
    return game_of(terms).move_in_words(move, currency)


def essential_terms(terms: TermsRecord) -> TermsRecord:
    """Equal for terms that differ only in how rounds are entered, such as by their payouts."""
    return game_of(terms).essentials(RoundRecord(terms, ())).terms


def known_games() -> dict[str, TermsRecord]:
    """For each game key in the ledger, some terms that give its name and its `Game`."""
    # Capitals sort first, so "Tien Len" is preferred to "tien len".
    rows = sorted(Terms.objects.values_list("game", "name").distinct(), reverse=True)
    return {terms.game_key: terms for terms in (TermsRecord(*row) for row in rows)}


def points_by_game(total: PlayerTotal, games: Mapping[str, TermsRecord]) -> str:
    """Such as "Make ten +5 · Tien Len −2". A game that is scored in money has no points."""
    return " · ".join(
        f"{game_name(games[key])} {score(standing.points, standing.best)}"
        for key, standing in total.standings.items()
        if not standing.in_money
    )


def stake_in_words(stake: int, currency: str) -> str:
    if not currency:
        return _("Points only")
    return _("%(amount)s a point") % {"amount": money(stake, currency)}


def stakes_in_words(used: Sequence[TermsRecord], currency: str) -> str:
    """Such as "500 ៛ and 1,000 ៛ a point"."""
    if not currency:
        return _("Points only")
    own = {one: game_of(one).stake_in_words(one, currency) for one in used}
    in_points = (one for one in used if not (own[one] or game_of(one).scores_are_money(one)))
    stakes = [money(stake, currency) for stake in dict.fromkeys(one.stake for one in in_points)]
    words = [_("%(amount)s a point") % {"amount": listed(stakes)}] if stakes else []
    return listed(dict.fromkeys(filter(None, [*words, *own.values()]))) or _("Scored in money")


def terms_in_words(terms: TermsRecord, currency: str) -> str:
    """Such as "Classic · Elimination · 500 ៛ a point"."""
    return f"{game_of(terms).summary(terms)} · {stakes_in_words([terms], currency)}"


def session_stakes(session: Session) -> str:
    return stakes_in_words(terms_used(session), session.currency)


def session_terms(session: Session) -> str:
    """Its terms, or if its rules or its game changed, only its games and stakes."""
    used = terms_used(session)
    summaries = {game_of(terms).summary(terms) for terms in used}
    names = {terms.game_key: game_name(terms) for terms in used}
    played = summaries.pop() if len(summaries) == 1 else listed(names.values())
    return f"{played} · {stakes_in_words(used, session.currency)}"
