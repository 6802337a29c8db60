"""How large a sample the slow and the random tests draw. Set DEPTH to choose."""

import os

#: What `make test` and CI use. `make quick` draws a quarter of that.
FULL = 4
DEPTH = int(os.environ.get("DEPTH", FULL))


def scaled(count):
    """`count` is the size at full depth."""
    return max(round(count * DEPTH / FULL), 1)
