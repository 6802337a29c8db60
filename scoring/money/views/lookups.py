from django.http import Http404

from scoring.models import Tab
from scoring.money.services.entries import running_tab
from scoring.parsing.currencies import known_currencies


def currency_or_404(currency: str) -> str:
    if currency not in known_currencies():
        raise Http404
    return currency


def running_tab_or_404(currency: str) -> Tab:
    return running_tab(currency_or_404(currency))
