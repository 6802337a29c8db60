from scoring.models import CashStep
from scoring.parsing.currencies import RIEL

_AT_FIRST = {RIEL: 100}


def cash_step(currency: str) -> int:
    chosen = CashStep.objects.filter(currency=currency).values_list("amount", flat=True).first()
    return chosen or _AT_FIRST.get(currency, 1)
