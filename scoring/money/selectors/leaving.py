"""What someone who leaves early has to settle, and whether that is final."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from scoring.core.formatting.language import translated
from scoring.models import Player, Session

from .presence import Company, open_round_of, tables_on
from .state import TabState
from .tabs import Line


@dataclass(frozen=True)
class Undecided:
    """An open round by which the leaver can still win or lose."""

    table: Session
    sentence: str
    can_let_off: bool


@dataclass(frozen=True)
class Leaver:
    player: Player
    lines: list[Line]
    undecided: list[Undecided]
    headline: str
    has_gone: bool

    @property
    def unpaid_count(self) -> int:
        return sum(bool(line.due) for line in self.lines)


def leaver_of(player: Player, state: TabState, company: Company) -> Leaver:
    undecided = []
    for table in (one for one in tables_on(state.tab) if one.is_open and player.pk in one.roster):
        current = open_round_of(table)
        if current.score and player.pk in current.score.undecided_ids:
            sentence = translated(current.game.while_undecided(player.name))
            undecided.append(Undecided(table, sentence, current.game.lets_off))
    headline = state.headline_for(player)
    if undecided:
        headline = _("%(leaver)s’s result is not final yet.") % {"leaver": player}
    return Leaver(
        player,
        state.plan.lines_of(player),
        undecided,
        headline,
        has_gone=player.pk not in company.tables_of
        and state.tab.presences.filter(player=player, has_left=True).exists(),
    )
