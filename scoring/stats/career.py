"""One player's record, in one of their games."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from scoring.base.points import Points, exact
from scoring.formatting.chart import sample
from scoring.formatting.language import translated
from scoring.formatting.numbers import one_decimal
from scoring.games.registry import game_of
from scoring.games.sameness import Games
from scoring.models import Ledger, Player, Session, Standing
from scoring.models.records import TermsRecord

from .measures import Measure, measures_for
from .nights import first_tables
from .totals import Totals, counted_standings, groups_of, most_played_first


@dataclass(frozen=True)
class Rivalry:
    opponent: Player
    #: Those in which both played, in any game.
    sessions: int
    #: Taken from them, less paid to them, in the game shown.
    points: Points


@dataclass(frozen=True)
class Career:
    #: The name of each game that they played, by key, and the key of the one shown.
    games: dict[str, str]
    game: str
    in_game: Totals
    #: The game's own statistics: each one's label and figure.
    statistics: list[tuple[str, str]]
    measure: Measure
    #: Their total by the measure after each session of the game, or after an even sample of them.
    over_time: list[tuple[datetime, Points]]
    #: These three are over all games.
    sessions: int
    money: dict[str, int]
    rivalries: list[Rivalry]

    @property
    def has_points_against(self) -> bool:
        """A game may never tell who lost to whom."""
        return any(rivalry.points for rivalry in self.rivalries)

    @property
    def total(self) -> Points:
        return self.over_time[-1][1]


def career_of(player: Player, *, game: str = "", ledger: Ledger) -> Career | None:
    """None if they never played. In place of a game that they did not, their most played."""
    theirs = counted_standings().filter(player=player)
    known = Games(ledger)
    groups = groups_of(theirs, known)
    if not groups:
        return None
    games = {key: known.terms[key] for key in most_played_first(groups)}
    game = known.counts_as(game) if known.counts_as(game) in games else next(iter(games))
    of_game = theirs.filter(game__in=known.stored_as(game))
    in_game = [group for group in groups if group.game == game]
    totals, measure = Totals.of(in_game), measures_for(in_game, ledger.riel_per_dollar)[0]
    shared = _sessions_shared(player, first_tables(ledger.zone))
    return Career(
        known.names(games),
        game,
        totals,
        _statistics(games[game], totals),
        measure,
        over_time=_over_time(of_game, measure),
        sessions=shared.pop(player.pk),
        money=Totals.of(groups).money,
        rivalries=_rivalries(shared, of_game.filter(in_money=False)),
    )


def _statistics(terms: TermsRecord, totals: Totals) -> list[tuple[str, str]]:
    shown, wins = [], totals.statistics["wins"]
    for statistic in game_of(terms).statistics:
        figure = totals.statistics[statistic.key]
        if statistic.average_label:
            shown.append((translated(statistic.average_label), one_decimal(figure / (wins or 1))))
        elif statistic.is_record and totals.points is not None:
            shown.append((translated(statistic.label), str(figure)))
    if game_of(terms).best(terms):
        shown.append((_("Points a round"), one_decimal(totals.points_a_round)))
    return shown


def _over_time(standings: QuerySet[Standing], measure: Measure) -> list[tuple[datetime, Points]]:
    rows = list(measure.results_in(standings))
    running = list(accumulate(figure for _session, _player, figure in rows))
    sampled = {rows[step - 1][0]: exact(running[step - 1]) for step in sample(len(rows))[1:]}
    starts = dict(Session.objects.filter(pk__in=sampled).values_list("pk", "started_at"))
    return [(starts[pk], total) for pk, total in sampled.items()]


def _sessions_shared(player: Player, firsts: dict[int, int]) -> dict[int, int]:
    """By the id of everyone who played in a session of theirs, themselves included."""
    sessions = counted_standings().filter(player=player).values("session")
    present = Standing.objects.filter(session__in=sessions)
    shared = dict(present.values_list("player").annotate(Count("session", distinct=True)))
    gathered = present.filter(session__gathering__isnull=False) if firsts else present.none()
    tables = set(gathered.values_list("player", "session"))
    nights = {(player_id, firsts.get(session_id, session_id)) for player_id, session_id in tables}
    extra = Counter(one for one, _table in tables) - Counter(one for one, _night in nights)
    return {player_id: count - extra[player_id] for player_id, count in shared.items()}


def _rivalries(shared: dict[int, int], standings: QuerySet[Standing]) -> list[Rivalry]:
    points: dict[str, Points] = defaultdict(int)
    for against in standings.values_list("against", flat=True):
        for opponent_id, net in against.items():
            points[opponent_id] += net
    rivalries = [
        Rivalry(opponent, shared[pk], exact(points[str(pk)]))
        for pk, opponent in Player.objects.in_bulk(shared).items()
    ]
    rivalries.sort(key=lambda one: (-one.points, -one.sessions, one.opponent.sort_key))
    return rivalries
