"""What someone who leaves early has to settle, and whether that is final."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from scoring.formatting.language import translated
from scoring.models import Player, Session

from .presence import open_rounds, tables_on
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


def leaver_of(player: Player, state: TabState) -> Leaver:
    undecided = []
    theirs = (table for table in tables_on(state.tab) if player.pk in table.roster)
    for table, current in open_rounds(theirs).items():
        if current.score and player.pk in current.score.undecided_ids:
            sentence = translated(current.game.while_undecided(player.name))
            undecided.append(Undecided(table, sentence, current.game.lets_off))
    headline = state.headline_for(player)
    if undecided:
        headline = _("%(leaver)s’s result is not final yet.") % {"leaver": player}
    said_so = state.tab.presences.filter(player=player, has_left=True)
    return Leaver(player, state.plan.lines_of(player), undecided, headline, said_so.exists())
