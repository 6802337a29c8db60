"""Games whose round is a typed score for each seat: their checks, files, words and form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext_lazy

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.points import Points, exact
from scoring.base.refusals import Refusal
from scoring.formatting.names import listed
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing import json_fields
from scoring.parsing.amounts import read_score, write_amount
from scoring.parsing.json_fields import Fields, Pairs, items, refusals_in, shown
from scoring.web.forms import TextField, refusals_as_errors

from .forms import RoundForm, RowForm, player_field, rows_of
from .interface import FindPlayer
from .named import NamedGame

SCORES_MISSING = _("Its scores are missing.")
_SPARE_ROWS = 2


class TypedScores(NamedGame):
    def file_currency(self, terms: TermsRecord, currency: str) -> str:
        """That in which a file writes its scores, or "" for points."""
        return "" if self.takes_stake(terms) else currency

    def check_scores(self, scores: Sequence[Points], terms: TermsRecord) -> None:
        most = limits.SCORE // (terms.stake or 1)
        kinds = (int,) if self.scores_are_money(terms) else (int, float)
        if any(type(one) not in kinds or not abs(one) <= most for one in scores):
            raise Refusal(_("A score is a number, of at most %(most)s.", most=f"{most:,}"))
        if any(one != exact(one) for one in scores):
            raise Refusal(_("A score has at most two decimals."))

    def scores_in(self, record: RoundRecord) -> dict[int, Points]:
        """By player id."""
        if len(record.entered) != len(record.seats):
            raise Refusal(_("Each player needs a score."))
        self.check_scores(record.entered, record.terms)
        return dict(zip(record.seats, map(exact, record.entered), strict=True))

    def facts_in_words(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> list[str]:
        written = [
            f"{names[seat]} {self.points_in_words(record.terms, points, currency)}"
            for seat, points in zip(record.seats, record.entered, strict=False)
        ]
        moves = (self.move_in_words(one.to_json(names.get), currency) for one in record.moves)
        seats = (names[seat] for seat in record.seats)
        return [self.name(record.terms), listed(written or seats), *moves]

    def read_facts(
        self, found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
    ) -> RoundRecord:
        def read_scores(value: object) -> RoundRecord:
            if not isinstance(value, Pairs):
                raise Refusal(_("Give each player’s name and points, in { }."))
            self.check_seats(range(len(value)))
            scores = []
            for name, points in value:
                with refusals_in(f"“{shown(name)}”"):
                    scores.append(json_fields.score(points, self.file_currency(terms, currency)))
            seats = tuple(find_player(name) for name, _points in value)
            return RoundRecord(terms, seats, entered=tuple(scores))

        if "scores" not in found and (found.is_on("unfinished") or found.is_on("voided")):
            seats = found.get("seats", lambda value: tuple(map(find_player, items(value))))
            return RoundRecord(terms, seats or ())
        record = found.need("scores", read_scores)
        if "seats" in found:
            raise Refusal(_("“scores” names the players, so leave out “seats”."))
        return record

    def write_facts(
        self, record: RoundRecord, names: Mapping[int, str], currency: str
    ) -> dict[str, Any]:
        seats = [names[seat] for seat in record.seats]
        if not record.entered:
            return {"seats": seats}
        scores = self.write_scores(record.entered, record.terms, currency)
        return {"scores": dict(zip(seats, scores, strict=True))}

    def write_scores(
        self, scores: Sequence[Points], terms: TermsRecord, currency: str
    ) -> list[Any]:
        unit = self.file_currency(terms, currency)
        return [write_amount(int(one), unit) if unit else one for one in scores]


class ScoreRow(RowForm):
    # Plain text, since a phone's number keys have no minus sign.
    score = TextField(label=gettext_lazy("Points"), required=False)
    #: Set where the scores are money.
    currency = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["player"] = player_field(gettext_lazy("Player"), self.players, required=False)

    def clean_score(self) -> Points | None:
        text = self.cleaned_data["score"]
        with refusals_as_errors():
            return read_score(text, self.currency) if text else None

    def clean(self) -> None:
        if self.cleaned_data.get("score") and not self.cleaned_data.get("player"):
            self.add_error("player", gettext_lazy("Choose whose score this is, or clear it."))


class ScoresForm(RoundForm):
    """A row for each player. One whose player is cleared is left out of the round."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        record, unit = self.record, self.unit()
        written = [write_amount(int(one), unit) if unit else str(one) for one in record.entered]
        rows = [
            {"player": seat, "score": score}
            for seat, score in zip(record.seats, written or [""] * len(record.seats), strict=True)
        ]
        self.scores = rows_of(ScoreRow, self, rows, spare=_SPARE_ROWS)
        for row in self.scores if unit else ():
            row.currency = row.fields["score"].label = unit

    def unit(self) -> str:
        """The currency of its scores, or "" for points."""
        return ""

    def parts(self) -> list[Any]:
        return [self.scores]

    def shows_spare_rows(self) -> bool:
        return any(row.is_filled_in() for row in self.scores.extra_forms)

    def corrected(self) -> RoundRecord:
        seats = tuple(row["player"] for row in self._rows())
        voided = self.cleaned_data["voided"]
        return replace(self.record, seats=seats, entered=self.entered(), voided=voided)

    def entered(self) -> tuple[Points, ...]:
        """An empty box is 0, unless they all are."""
        scores = [row["score"] for row in self._rows()]
        return tuple(score or 0 for score in scores) if set(scores) != {None} else ()

    def _rows(self) -> list[dict[str, Any]]:
        return [row for row in self.scores.cleaned_data if row.get("player")]
