from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from scoring.core.identity import ledger_id
from scoring.models import Ledger


def shell(request: HttpRequest) -> dict[str, Any]:
    """What the frame around every page needs. Only a template that uses `ledger` queries it."""
    return {
        "ledger": SimpleLazyObject(Ledger.load),
        "storage_prefix": ledger_id(),
    }
