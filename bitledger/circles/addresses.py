"""Where a circle is found: `/c/SLUG/`. The host's own has the empty slug, and is at `/`."""

import re

from django.urls import get_script_prefix

HOST = ""
SLUG_LENGTH = 8
_PATH = re.compile(rf"/c/([0-9a-z]{{{SLUG_LENGTH}}})(/.*)?", re.DOTALL)


def split(path: str) -> tuple[str, str]:
    """The slug, and the path within that circle."""
    found = _PATH.fullmatch(path)
    return (found[1], found[2] or "") if found else (HOST, path)


def prefix_of(slug: str) -> str:
    return f"/c/{slug}/" if slug else "/"


def current_slug() -> str:
    """Of the circle that this thread has entered."""
    return split(get_script_prefix())[0]
