"""Names in tight places."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from babel.lists import format_list
from django.utils.translation import gettext

from .language import current_locale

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


def shorten(name: str, room: int, others: Iterable[str] = ()) -> str:
    """The name within `room` letters' width, never cut inside a cluster.

    It keeps the part that differs from `others`. If no short form tells it apart, it stays whole.
    """
    everyone = {name, *others}
    short = _short_form(name, room, everyone)
    is_taken = any(_short_form(other, room, everyone) == short for other in everyone - {name})
    return name if is_taken else short


def _short_form(name: str, room: int, everyone: set[str]) -> str:
    if width(name) <= room:
        return name
    letters = list(clusters(name))
    start = _cut(letters, room)
    rivals = [other for other in everyone - {name} if other.startswith(start.removesuffix("…"))]
    if not rivals:
        return start
    shared = max(_shared_clusters(letters, other) for other in rivals)
    room -= width(letters[0]) + 1
    return f"{letters[0]}…{_around(letters, shared, room)}"


def _shared_clusters(letters: Sequence[str], other: str) -> int:
    pairs = zip(letters, clusters(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _around(letters: Sequence[str], place: int, room: int) -> str:
    """A stretch that has the letter at `place`: its word if that fits, or else the name's end."""
    place = min(place, len(letters) - 1)
    word = max((at + 1 for at in range(place) if letters[at] == " "), default=0)
    if word and width("".join(letters[word : place + 1])) < room:
        return _cut(letters[word:], room)
    fitting = (at for at in range(1, place) if width("".join(letters[at:])) <= room)
    return _cut(letters[next(fitting, place) :], room).lstrip()


def _cut(letters: Sequence[str], room: int) -> str:
    if sum(map(_cluster_width, letters)) <= room:
        return "".join(letters)
    kept = ""
    for cluster in letters:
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
