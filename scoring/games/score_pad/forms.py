"""The unit of the score pad's figures, and correcting a round of them."""

from django.utils.translation import gettext as _

from scoring.base.points import total
from scoring.formatting.numbers import signed, signed_money
from scoring.games.typed_scores import ScoresForm
from scoring.models.records import TermsRecord


def is_in_money(terms: TermsRecord) -> bool:
    """Terms that do not say are from when a stake of one smallest unit stood for money."""
    return bool(terms.rules.get("in_money", terms.stake == 1))


class ZeroSumForm(ScoresForm):
    def unit(self) -> str:
        return self.currency if is_in_money(self.record.terms) else ""

    def clean(self) -> None:
        if self.scores.is_valid() and (off := total(self.entered())):
            written = signed_money(int(off), self.currency) if self.unit() else signed(off)
            self.add_error(None, _("The scores add up to %(sum)s, not to zero.") % {"sum": written})
