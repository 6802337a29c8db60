"""Naming a game, and correcting one of its rounds."""

import re
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.core.formatting.numbers import signed, signed_money
from scoring.core.forms import TextField, WholeNumberField, refusals_as_errors
from scoring.core.parsing.amounts import read_amount, write_amount
from scoring.games.forms import RoundForm, RowForm, RulesForm, player_field, rows_of
from scoring.models.records import RoundRecord, TermsRecord

from .units import is_in_money

_SPARE_ROWS = 2


class GameNameForm(RulesForm):
    game = TextField(label=_("Game"), limit=limits.NAME_LENGTH)

    @classmethod
    def initial_for(cls, terms: TermsRecord) -> dict[str, Any]:
        return {"game": terms.name}

    def applied_to(self, terms: TermsRecord) -> TermsRecord:
        return replace(terms, name=self.cleaned_data["game"])


class ScoreRow(RowForm):
    # Plain text, since a phone's number keys have no minus sign.
    score = TextField(label=_("Points"), required=False)
    #: Set where the scores are money.
    currency = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["player"] = player_field(_("Player"), self.players, required=False)

    def clean_score(self) -> int | None:
        text = self.cleaned_data["score"]
        if not text:
            return None
        size = text.lstrip("+-−–－ ")
        sign = -1 if text[0] in "-−–－" else 1
        if not self.currency:
            whole = WholeNumberField(min_value=0, max_value=limits.SCORE)
            return sign * int(whole.clean(re.sub(r"[, ](?=\d{3}\b)", "", size)))
        if re.fullmatch(r"0+([.,]0*)?", size):
            return 0
        with refusals_as_errors():
            return sign * read_amount(size, self.currency)

    def clean(self) -> None:
        if self.cleaned_data.get("score") and not self.cleaned_data.get("player"):
            self.add_error("player", _("Choose whose score this is, or clear it."))


class ScoresForm(RoundForm):
    """A row for each player. One whose player is cleared is left out of the round."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        record = self.record
        self.in_money = is_in_money(record.terms)
        written = [
            write_amount(points, self.currency) if self.in_money else str(points)
            for points in record.entered
        ] or [""] * len(record.seats)
        rows = [
            {"player": seat, "score": score}
            for seat, score in zip(record.seats, written, strict=True)
        ]
        self.scores = rows_of(ScoreRow, self, rows, spare=_SPARE_ROWS)
        for row in self.scores if self.in_money else ():
            row.currency, row.fields["score"].label = self.currency, self.currency

    def parts(self) -> list[Any]:
        return [self.scores]

    def shows_spare_rows(self) -> bool:
        return any(row.is_filled_in() for row in self.scores.extra_forms)

    def clean(self) -> None:
        if self.scores.is_valid() and (total := sum(self._entered())):
            written = signed_money(total, self.currency) if self.in_money else signed(total)
            problem = gettext("The scores add up to %(sum)s, not to zero.") % {"sum": written}
            self.add_error(None, problem)

    def corrected(self) -> RoundRecord:
        seats = tuple(row["player"] for row in self._rows())
        voided = self.cleaned_data["voided"]
        return replace(self.record, seats=seats, entered=self._entered(), voided=voided)

    def _rows(self) -> list[dict[str, Any]]:
        return [row for row in self.scores.cleaned_data if row.get("player")]

    def _entered(self) -> tuple[int, ...]:
        """An empty box is 0, unless they all are."""
        scores = [row["score"] for row in self._rows()]
        return tuple(score or 0 for score in scores) if set(scores) != {None} else ()
