from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from .lookups import number_in


@dataclass(frozen=True)
class Page:
    """Shown by `core/pager.html`. Django's paginator counts every row; this looks one ahead."""

    items: list[Any]
    previous: int | None
    next: int | None


def page_of(request: HttpRequest, rows: Any, size: int) -> Page:
    number = number_in(request, "page", 1)
    items = list(rows[(number - 1) * size : number * size + 1])
    return Page(items[:size], number - 1 or None, number + 1 if len(items) > size else None)
