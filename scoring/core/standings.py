"""Where everyone stands in a session, from its stored totals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from scoring.base import points
from scoring.formatting.chart import Chart, Series, line_chart, sample
from scoring.formatting.looks import colour_of
from scoring.formatting.numbers import score, signed_money
from scoring.models import Player, Score, Session, Standing
from scoring.models.records import TermsRecord
from scoring.models.totals import Tally
from scoring.rules.seating import MAX_SEATS


@dataclass(frozen=True)
class PlayerTotal:
    """One player's night, over all its games."""

    player: Player
    #: Their place in the roster, which gives them their colour.
    place: int
    #: By game key.
    standings: Mapping[str, Standing] = field(default_factory=dict)

    @property
    def player_id(self) -> int:
        return self.player.pk

    @property
    def points(self) -> float:
        """Worth showing only where the session's totals are `in_points`."""
        return points.total(standing.points for standing in self.standings.values())

    @property
    def matches(self) -> int:
        """How many they won."""
        return sum(one.statistics.get("matches", 0) for one in self.standings.values())

    @property
    def merit(self) -> float:
        """Their points, counted so that more is better."""
        return sum(
            -one.points if one.best == "lowest" else one.points for one in self.standings.values()
        )

    @property
    def money(self) -> int:
        return sum(standing.money for standing in self.standings.values())

    @property
    def rounds(self) -> int:
        return sum(standing.rounds for standing in self.standings.values())


@dataclass(frozen=True)
class SessionTotals:
    #: Everyone who came, by player id, in order of arrival.
    players: dict[int, PlayerTotal]
    #: Whether one figure of points tells a player's night: it had one game, not scored in money.
    in_points: bool
    #: That one game's `Game.best`.
    best: str = ""

    def ranked(self) -> list[PlayerTotal]:
        """Best first. Without those who never sat for a round, unless nobody has yet."""
        played = [total for total in self.players.values() if total.rounds]
        return ranked(played or self.players.values())


def ranked(totals: Iterable[PlayerTotal]) -> list[PlayerTotal]:
    return sorted(
        totals, key=lambda total: (-total.money, -total.matches, -total.merit, total.place)
    )


def players_of(session: Session) -> dict[int, Player]:
    """In order of arrival, which decides who gets a unit of money that is left over."""
    players = Player.objects.in_bulk(session.roster)
    return {pk: players[pk] for pk in session.roster if pk in players}


def totals_of(session: Session) -> SessionTotals:
    return totals_of_each([session])[session.pk]


def totals_of_each(sessions: Sequence[Session]) -> dict[int, SessionTotals]:
    """By session id, in two queries."""
    players = Player.objects.in_bulk({pk for session in sessions for pk in session.roster})
    standings = defaultdict(list)
    for standing in Standing.objects.filter(session__in=sessions).order_by("pk"):
        standings[standing.session_id].append(standing)
    return {one.pk: _totals(one.roster, players, standings[one.pk]) for one in sessions}


def totals_over(sessions: QuerySet[Session]) -> SessionTotals:
    """As if they were one, for a gathering."""
    rosters = sessions.order_by("pk").values_list("roster", flat=True)
    roster = list(dict.fromkeys(chain.from_iterable(rosters)))
    sums: dict[tuple[int, str], Standing] = {}
    for one in Standing.objects.filter(session__in=sessions).order_by("pk"):
        if (first := sums.setdefault((one.player_id, one.game), one)) is not one:
            first.points = points.exact(first.points + one.points)
            first.money += one.money
            first.rounds += one.rounds
            first.in_money |= one.in_money
            matches = sum(each.statistics.get("matches", 0) for each in (first, one))
            first.statistics["matches"] = matches
    return _totals(roster, Player.objects.in_bulk(roster), list(sums.values()))


def _totals(
    roster: Sequence[int], players: Mapping[int, Player], standings: list[Standing]
) -> SessionTotals:
    totals = {
        pk: PlayerTotal(
            players[pk], place, {one.game: one for one in standings if one.player_id == pk}
        )
        for place, pk in enumerate(roster)
    }
    games = {standing.game for standing in standings}
    in_points = len(games) <= 1 and not any(standing.in_money for standing in standings)
    return SessionTotals(totals, in_points, standings[-1].best if in_points and games else "")


def latest_seats(session: Session) -> list[Player]:
    """Who would sit down for one more round."""
    seats = (
        session.next_seats
        or session.rounds.order_by("number").values_list("seats", flat=True).last()
        or session.roster[:MAX_SEATS]
    )
    players = Player.objects.in_bulk(seats)
    return [players[seat] for seat in seats]


def session_chart(
    session: Session, totals: SessionTotals, shown: Sequence[PlayerTotal]
) -> Chart | None:
    """In points; for a mixed night in money, or without a stake in the latest game's points.

    It is sampled, so that a long night costs no more than a short one.
    """
    if not session.rounds_played or not shown:
        return None
    scores = Score.objects.filter(round__session=session).order_by("-round__number")
    last, kind, name = scores.values_list(
        "round__number", "round__terms__game", "round__terms__name"
    )[0]
    sampled = session.rounds.filter(number__in=[step + 1 for step in sample(last)[:-1]])
    tallies = map(
        Tally.from_json, sampled.order_by("number").values_list("brought_forward", flat=True)
    )
    in_money = bool(session.currency) and not totals.in_points
    game = TermsRecord(kind, name).game_key
    steps: list[Mapping[int, float]] = [
        tally.money() if in_money else tally.points(game) for tally in tallies
    ]

    def now(total: PlayerTotal) -> float:
        return total.money if in_money else total.standings.get(game, Standing()).points

    roster = [total.player for total in totals.players.values()]
    series = [
        Series(
            one.player.name,
            colour_of(one.player, roster),
            [*(step.get(one.player_id, 0) for step in steps), now(one)],
        )
        for one in shown
    ]
    return line_chart(
        series,
        (_("Start"), _("Round %(number)s") % {"number": last}),
        write=partial(signed_money, currency=session.currency)
        if in_money
        else partial(score, best=totals.best),
    )
