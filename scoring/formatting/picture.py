"""A picture for a chat, as data. `core/picture.html` has the browser draw it.

A browser can shape Khmer and has Chinese fonts; a server may have neither. Every text here is
final: translated, and with its figures written out.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext

from scoring.formatting.chart import Series
from scoring.formatting.dates import day_and_clock


@dataclass(frozen=True)
class Row:
    name: str
    #: The last is the row's result, in bold.
    cells: Sequence[str]
    #: Its sign colours the result.
    result: float = 0
    #: With an initial, of the player's avatar; without, of a dot.
    colour: int | None = None
    initial: str = ""


@dataclass(frozen=True)
class Card:
    title: str
    #: Each has its words on the left, and its figure on the right.
    rows: Sequence[tuple[str, str]]
    #: The address of a picture to put beside the rows, and the words under it.
    image: str = ""
    caption: str = ""
    #: Whether the image is a QR at one pixel a module, and not a screenshot.
    is_code: bool = False
    #: Of the avatar beside the title.
    colour: int | None = None
    initial: str = ""


@dataclass(frozen=True)
class Picture:
    """Drawn from top to bottom in this order. What is empty takes no room.

    Cards with images go on to further pictures, a few on each.
    """

    title: str
    subtitle: str = ""
    #: One for each cell of a row.
    headings: Sequence[str] = ()
    rows: Sequence[Row] = ()
    #: A line chart.
    lines: Sequence[Series] = ()
    notes: Sequence[str] = ()
    cards: Sequence[Card] = ()
    footer: str = ""

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    def as_text(self) -> str:
        """Its heading, each row's result, and its notes."""
        rows = (f"{row.name} {row.cells[-1]}" for row in self.rows)
        return "\n".join([self.heading, *rows, *self.notes])

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, [self.title, self.subtitle]))


def as_of_now(zone: ZoneInfo) -> str:
    """A footer."""
    return gettext("Bitledger · as of %(time)s") % {"time": day_and_clock(timezone.now(), zone)}
