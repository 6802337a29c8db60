"""A period's ranking, its race and its records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from scoring.base.points import Points, exact, total
from scoring.formatting.chart import Series, sample
from scoring.formatting.language import translated
from scoring.formatting.looks import colour_of
from scoring.games.registry import game_of
from scoring.games.sameness import Games
from scoring.games.terms import game_name
from scoring.models import Ledger, Player, Session, Standing
from scoring.models.players import COLOURS
from scoring.models.records import TermsRecord
from scoring.web.periods import Period

from .measures import MATCHES, Measure, measures_for
from .nights import first_tables
from .totals import Group, Totals, counted_standings, groups_of, most_played_first

_PODIUM = 3
_MOST_LINES = 8
_GAMES_WITH_RECORDS = 2


@dataclass
class Place:
    player: Player
    totals: Totals
    nights: int
    #: By the season's measure.
    figure: Points
    written: str
    #: For telling equals apart, where the measure does. More is better.
    merit: float = 0
    rank: int = 0


@dataclass(frozen=True)
class Record:
    title: str
    figure: str
    holders: list[Player]
    game: str = ""
    session: Session | None = None


@dataclass(frozen=True)
class Season:
    """All its figures are of the play that its measure covers."""

    #: The name of every game of the period, by key, and the key of the one shown, or "" for all.
    games: dict[str, str]
    game: str
    #: Without money, several games have nothing in common to be ranked by.
    has_money: bool
    #: The most played of the games that were played for points, if any was.
    points_game: str
    measures: list[Measure]
    measure: Measure
    places: list[Place]
    #: Those whose colours are kept apart: the leaders, and then the most regular.
    regulars: list[Player]
    race: list[Series]
    records: list[Record]
    nights: int
    first_night: datetime
    last_night: datetime

    @property
    def is_one_game(self) -> bool:
        return bool(self.game) or len(self.games) == 1

    @property
    def podium(self) -> list[Place]:
        """Those who share a rank stand on it together, or not at all. The first always do."""
        left_off = self.places[_PODIUM].rank if len(self.places) > _PODIUM else None
        if left_off == 1:
            return [place for place in self.places if place.rank == 1]
        return [place for place in self.places[:_PODIUM] if place.rank != left_off]


def season_of(period: Period, *, game: str, by: str, ledger: Ledger) -> Season | None:
    """None if nothing was played, or not that game. A measure that it lacks is passed over."""
    standings = counted_standings().filter(period.covers("session__started_at"))
    known = Games(ledger)
    in_use = [one for terms in known.terms.values() for one in game_of(terms).statistics]
    wanted = {"wins", *(one.key for one in in_use if one.is_record or one.key == MATCHES)}
    groups = groups_of(standings, known, wanted)
    if not groups:
        return None
    games = {key: known.terms[key] for key in most_played_first(groups)}
    has_money = any(group.currency for group in groups)
    points_game = next(
        iter(most_played_first(one for one in groups if not (one.in_money or one.best))), ""
    )
    game = known.counts_as(game)
    if game not in games:
        if game in known.terms:
            return None
        game = "" if has_money else next(iter(games))
    if game:
        standings = standings.filter(game__in=known.stored_as(game))
        groups = [group for group in groups if group.game == game]
    measures = measures_for(groups, ledger.riel_per_dollar)
    measure = next((one for one in measures if one.key == by), measures[0])
    groups = list(filter(measure.covers, groups))

    nights = _Nights(standings, measure, first_tables(ledger.zone))
    places = _ranked(groups, measure, nights.attended)
    players = {place.player.pk: place.player for place in places}
    regulars = _regulars(places)
    first, last = nights.ends()
    records = [*nights.records(players), *_game_records(groups, games, players)]
    return Season(
        known.names(games),
        game,
        has_money,
        points_game,
        measures,
        measure,
        places,
        regulars,
        race=_race(regulars, nights),
        records=records,
        nights=len(nights.results),
        first_night=first,
        last_night=last,
    )


class _Nights:
    """Each night's results by a measure, oldest first."""

    def __init__(
        self, standings: QuerySet[Standing], measure: Measure, firsts: Mapping[int, int]
    ) -> None:
        self.measure = measure
        #: By session id, then by player id. A player's games of one night are added up.
        self.results: dict[int, dict[int, Points]] = defaultdict(dict)
        for session_id, player_id, figure in measure.results_in(standings):
            night = self.results[firsts.get(session_id, session_id)]
            night[player_id] = exact(night.get(player_id, 0) + figure)
        self.attended = Counter(chain.from_iterable(self.results.values()))

    def ends(self) -> tuple[datetime, datetime]:
        first, last = next(iter(self.results)), next(reversed(self.results))
        starts = dict(Session.objects.filter(pk__in=(first, last)).values_list("pk", "started_at"))
        return starts[first], starts[last]

    def running_totals(self) -> Iterator[dict[int, Points]]:
        """At the start, and after each of an even sample of the nights."""
        steps = set(sample(len(self.results)))
        totals: dict[int, Points] = dict.fromkeys(self.attended, 0)
        yield totals.copy()
        for step, night in enumerate(self.results.values(), 1):
            for player_id, figure in night.items():
                totals[player_id] = exact(totals[player_id] + figure)
            if step in steps:
                yield totals.copy()

    def records(self, players: Mapping[int, Player]) -> Iterator[Record]:
        best = max(max(night.values()) for night in self.results.values())
        nights = {pk: night for pk, night in self.results.items() if best in night.values()}
        if best > 0:
            holders = [
                one
                for pk, one in players.items()
                if any(night.get(pk) == best for night in nights.values())
            ]
            session = Session.objects.get(pk=min(nights)) if len(nights) == 1 else None
            yield Record(_("Best night"), self.measure.written(best), holders, session=session)
        most, holders = _highest(self.attended, players)
        yield Record(_("Most nights"), str(most), holders)


def _ranked(groups: Sequence[Group], measure: Measure, nights: Mapping[int, int]) -> list[Place]:
    by_player = defaultdict(list)
    for group in groups:
        by_player[group.player_id].append(group)
    places = []
    for pk, player in Player.objects.in_bulk(by_player).items():
        figure = total(map(measure.figure_of, by_player[pk]))
        totals = Totals.of(by_player[pk])
        is_low_good = by_player[pk][-1].best == "lowest"
        merit = totals.points_a_round * (-1 if is_low_good else 1) * (measure.key == MATCHES)
        places.append(Place(player, totals, nights[pk], figure, measure.written(figure), merit))
    places.sort(key=lambda place: (-place.figure, -place.merit, place.player.sort_key))
    rank_of: dict[tuple[Points, float], int] = {}
    for position, place in enumerate(places, 1):
        place.rank = rank_of.setdefault((place.figure, place.merit), position)
    return places


def _regulars(places: Sequence[Place]) -> list[Player]:
    the_rest = sorted(places[_PODIUM:], key=lambda place: -place.nights)
    return [place.player for place in (*places[:_PODIUM], *the_rest)][:COLOURS]


def _race(regulars: Sequence[Player], nights: _Nights) -> list[Series]:
    steps = list(nights.running_totals())
    return [
        Series(player.name, colour_of(player, regulars), [step[player.pk] for step in steps])
        for player in regulars[:_MOST_LINES]
    ]


def _game_records(
    groups: Sequence[Group], games: Mapping[str, TermsRecord], players: Mapping[int, Player]
) -> Iterator[Record]:
    for key in most_played_first(groups)[:_GAMES_WITH_RECORDS]:
        for statistic in game_of(games[key]).statistics:
            if not statistic.is_record:
                continue
            bests: dict[int, Points] = defaultdict(int)
            for group in (group for group in groups if group.game == key):
                bests[group.player_id] = max(
                    bests[group.player_id], group.statistics[statistic.key]
                )
            best, holders = _highest(bests, players)
            if best:
                yield Record(translated(statistic.label), str(best), holders, game_name(games[key]))


def _highest(
    figures: Mapping[int, Points], players: Mapping[int, Player]
) -> tuple[Points, list[Player]]:
    highest = max(figures.values())
    return highest, [player for pk, player in players.items() if figures.get(pk) == highest]
