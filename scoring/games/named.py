"""What the games that a table names have in common."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from django.utils.translation import gettext_lazy

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.names import name_key, read_name
from scoring.base.refusals import Refusal
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.web.forms import TextField

from .forms import RulesForm
from .interface import Game, foreign_facts
from .ready_made import shown_name, stored_name


class GameNameForm(RulesForm):
    game = TextField(label=gettext_lazy("Game"), limit=limits.NAME_LENGTH)

    @classmethod
    def initial_for(cls, terms: TermsRecord) -> dict[str, Any]:
        return {"game": terms.name}

    def applied_to(self, terms: TermsRecord) -> TermsRecord:
        return replace(terms, name=self.cleaned_data["game"])


class NamedGame(Game):
    """A kind of scoring. Any game that is scored so is a name under it."""

    max_seats = limits.PLAYERS_IN_SESSION
    rules_form: ClassVar[type[RulesForm]] = GameNameForm

    def check_terms(self, terms: TermsRecord) -> None:
        known = {*self.scoring_keys, self.rules_key} - {""}
        if read_name(terms.name) != terms.name or terms.rules.keys() - known:
            raise foreign_facts(terms.name)
        if terms.name.casefold() == "make-ten":
            raise Refusal(_("That name is taken by a game that is built in."))

    def check_table(self, record: RoundRecord, players: Players) -> None:
        if record.wins or record.incidents or record.dealer_id is not None:
            raise foreign_facts(record.terms.name)
        self.check_seats([players[seat] for seat in record.seats])

    def name(self, terms: TermsRecord) -> str:
        return shown_name(terms.name)

    def explain(self, terms: TermsRecord) -> Callable[[], Message]:
        """For a round's one `ScoreLine`."""
        return lambda: _("Round of %(game)s", game=self.name(terms))

    def device_data(self) -> dict[str, Any]:
        return {"most_seats": self.max_seats, "most_score": limits.SCORE}

    def essentials(self, record: RoundRecord) -> RoundRecord:
        name = name_key(stored_name(record.terms.name))
        return replace(record, terms=replace(record.terms, name=name))
