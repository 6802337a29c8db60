"""Names in tight places."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from babel.lists import format_list
from django.utils.translation import gettext

from .language import current_locale

COLOURS = 8
# The Khmer subscript sign and the zero-width joiner tie the next letter to the one before.
_JOINERS = ("\u17d2", "\u200d")


def listed(names: Iterable[object]) -> str:
    """Such as "Dara, Mei, and Vuthy"."""
    written = [str(name) for name in names]
    pattern = format_list(["{}"] * len(written), locale=current_locale())
    # Babel's Khmer has a zero-width space after "and", which would run it into the next name.
    return pattern.replace("\u200b", " ").format(*written)


def marked_voided(text: str, *, voided: bool) -> str:
    return gettext("%(what)s (voided)") % {"what": text} if voided else text


@lru_cache(maxsize=1024)
def width(name: str) -> int:
    """Roughly how many Latin letters wide the name is."""
    return sum(map(_cluster_width, clusters(name)))


@lru_cache(maxsize=1024)
def shorten(name: str, room: int) -> str:
    """The name within `room` letters' width, never cut inside a cluster."""
    if width(name) <= room:
        return name
    kept = ""
    for cluster in clusters(name):
        room -= _cluster_width(cluster)
        if room < 1 and kept:
            break
        kept += cluster
    return kept.rstrip() + "…"


def clusters(text: str) -> Iterator[str]:
    cluster = ""
    for char in text:
        attaches = unicodedata.category(char) in ("Mn", "Mc", "Me", "Cf", "Sk")
        if cluster and not attaches and not cluster.endswith(_JOINERS):
            yield cluster
            cluster = ""
        cluster += char
    if cluster:
        yield cluster


def _cluster_width(cluster: str) -> int:
    is_khmer = "\u1780" <= cluster[0] <= "\u17ff"
    return 2 if is_khmer or unicodedata.east_asian_width(cluster[0]) in "WF" else 1
