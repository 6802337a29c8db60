"""A whole tab as screens show it: its state, and a row for each player."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from scoring.base.settlement import settle_points, settles_in_fewest
from scoring.core.standings import PlayerTotal, SessionTotals, ranked, totals_of, totals_over
from scoring.formatting.numbers import score
from scoring.games.registry import game_of
from scoring.games.terms import known_games, points_by_game
from scoring.models import Gathering, Player, Session, Tab

from .accounts import Account, accounts_of
from .state import TabState
from .tabs import Line, TabPlan, balances_of, plan_as_it_would_be, players_with_entries

PlanOf = Callable[[Tab, dict[Player, int]], TabPlan]


@dataclass(frozen=True)
class Results:
    """Of a session, or of a gathering."""

    totals: SessionTotals
    #: Best first.
    shown: list[PlayerTotal]
    balances: dict[Player, int]
    state: TabState
    has_entries: bool

    @property
    def session(self) -> Session:
        return self.state.tab.session

    @cached_property
    def rows(self) -> list[tuple[PlayerTotal, Account]]:
        accounts = accounts_of(self.state, self.balances)
        return [(total, accounts[total.player]) for total in self.shown]

    @cached_property
    def still_in_play(self) -> str:
        """What these results leave out of the open round, if anything."""
        if not (self.state.tab.is_session and self.session.is_open):
            return ""
        latest = self.session.rounds.select_related("terms").get(number=self.session.last_round)
        return game_of(latest.terms.record).while_in_play() if latest.moves else ""

    @property
    def is_explained(self) -> bool:
        """Whether anything but play makes up a balance."""
        return self.has_entries and any(account.explanation for _total, account in self.rows)

    @property
    def plan_counts_more_than_play(self) -> bool:
        """Whether the transfers, paid or not, differ from what was won and lost."""
        lines = self.state.plan.lines
        left = Counter({total.player: total.money for total in self.shown})
        for line in lines:
            left[line.payer] += line.amount
            left[line.payee] -= line.amount
        return bool(lines) and self.has_entries and any(left.values())

    @property
    def points(self) -> dict[Player, str]:
        """One figure each, or on a mixed night one for each game."""
        if self.totals.in_points:
            return {
                total.player: score(total.points, self.totals.best) if total.rounds else ""
                for total in self.shown
            }
        games = known_games()
        return {total.player: points_by_game(total, games) for total in self.shown}


def session_results(session: Session, plan_of: PlanOf = plan_as_it_would_be) -> Results:
    return _results(session.tab, totals_of(session), plan_of)


def gathering_results(gathering: Gathering, plan_of: PlanOf = plan_as_it_would_be) -> Results:
    return _results(gathering.tab, totals_over(gathering.tables.filter(voided=False)), plan_of)


def _results(tab: Tab, totals: SessionTotals, plan_of: PlanOf) -> Results:
    balances = balances_of(tab)
    if tab.is_gathering:
        balances = {total.player: 0 for total in totals.players.values()} | balances
    shown = {total.player: total for total in totals.ranked()}
    # Someone on the bench can share a cost, and Undo can take a payer's rounds away.
    with_entries = players_with_entries(tab)
    for place, player in enumerate(balances, len(totals.players)):
        if balances[player] or player.pk in with_entries or player.pk == tab.host_id:
            shown[player] = totals.players.get(player.pk) or PlayerTotal(player, place)
    plan = plan_of(tab, balances) if tab.currency else _plan_in_points(tab, totals)
    state = TabState(tab, plan, list(shown))
    return Results(totals, ranked(shown.values()), balances, state, bool(with_entries))


def running_state(
    tab: Tab, plan_of: PlanOf = plan_as_it_would_be
) -> tuple[TabState, dict[Player, int]]:
    """With the balances that are not zero, whoever is owed most first."""
    everyones = balances_of(tab)
    owed_most_first = sorted(everyones.items(), key=lambda item: -item[1])
    balances = {player: amount for player, amount in owed_most_first if amount}
    return TabState(tab, plan_of(tab, everyones), list(balances)), balances


def _plan_in_points(tab: Tab, totals: SessionTotals) -> TabPlan:
    """Who would pay whom, with nothing owed. Points of different games are never added."""
    is_left_out = tab.is_session and (tab.session.voided or tab.session.gathering_id)
    counts = totals.in_points and not (totals.best or is_left_out)
    points = {one.player: one.points for one in totals.players.values()} if counts else {}
    lines = [Line(one.payer, one.payee, one.amount) for one in settle_points(points)]
    return TabPlan(lines, settles_in_fewest(points))
