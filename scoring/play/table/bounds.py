"""Reading a device's JSON within bounds, so that a bad queue costs no more than a good one."""

import json
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from scoring.base import limits

Item = TypeVar("Item")


def at_most(count: int) -> BeforeValidator:
    """Measures a list or a mapping before anything in it is looked at."""

    def measure(value: Any) -> Any:
        if isinstance(value, list | dict) and len(value) > count:
            raise ValueError(f"It has more than {count} items.")
        return value

    return BeforeValidator(measure)


#: A list whose validation stops at its first error.
Items = Annotated[list[Item], Field(fail_fast=True)]
OneForEachPlayer = Annotated[Items[Item], at_most(limits.PLAYERS_IN_SESSION)]


class TooLarge(ValueError):
    pass


def read_json(data: bytes) -> Any:
    """Raises a `ValueError`. Parsing many small values is costly, so they are counted first."""
    if sum(map(data.count, (b",", b"[", b"{"))) > limits.VALUES_IN_TAPS:
        raise TooLarge
    try:
        return json.loads(data)
    except RecursionError:
        raise ValueError("It is nested too deeply.") from None
