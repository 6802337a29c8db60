"""How large a sample the slow and the random tests draw. Set DEPTH to choose."""

import os

#: What CI uses. `make test` draws a quarter of that.
FULL = 4
DEPTH = int(os.environ.get("DEPTH", 1))


def scaled(count):
    """`count` is the size at full depth."""
    return max(round(count * DEPTH / FULL), 1)


def sampled(cases):
    """All of them at full depth, and otherwise some, evenly spread."""
    return list(cases)[:: max(FULL // DEPTH, 1)]
