from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from scoring.core.identity import ledger_id
from scoring.models import Ledger

from .access import keeps_score, own_player_id


def shell(request: HttpRequest) -> dict[str, Any]:
    """What the frame around every page needs. Only a template that uses `ledger` queries it."""
    return {
        "ledger": SimpleLazyObject(Ledger.load),
        "keeps_score": keeps_score(request),
        "my_id": own_player_id(request),
        "storage_prefix": ledger_id(),
    }
