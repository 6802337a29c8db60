"""In Cambodia a sum in riel is often handed over as dollars and riel together."""

from scoring.base.messages import _
from scoring.base.refusals import Refusal

CENTS = 100
HIGHEST_RATE = 1_000_000


def dollars_in_riel(cents: int, rate: int) -> int:
    riel, fraction = divmod(cents * rate, CENTS)
    if fraction:
        raise Refusal(_("At this rate, those dollars do not come to a whole number of riel."))
    return riel


def split_riel(riel: int, rate: int) -> tuple[int, int]:
    """As many whole dollars as fit, in cents, and the riel that are left."""
    dollars, rest = divmod(riel, rate)
    return dollars * CENTS, rest
