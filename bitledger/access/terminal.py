"""A pairing code as the terminal shows it."""

import sys
from io import StringIO

import segno
from django.urls import reverse

from scoring.models import Player

from . import codes

_WHITE_ON_BLACK = "\x1b[97;40m{}\x1b[0m"


def link(origin: str, code: str) -> str:
    return origin + reverse("pair-by-link", args=[code])


def invitation(
    code: str,
    origins: list[str],
    *,
    tonight_only: bool = False,
    at_start: bool = False,
    player: Player | None = None,
) -> str:
    """The link is on a line of its own, for a click and for scripts."""
    origin, *others = origins
    purpose = "for tonight only (12 hours)" if tonight_only else "as a scorekeeper"
    purpose = f"as {player}'s phone" if player else purpose
    lifetime = "15 minutes from its first use" if at_start else "15 minutes"
    return "\n".join(
        [
            f"To pair a device {purpose}, open this link on it:",
            link(origin, code),
            *_qr_lines(link(origin, code)),
            f"Or open {origin} and type the code {codes.spaced(code)}",
            *(f"  If that address does not answer, try {other}" for other in others),
            f"It works on any number of devices for {lifetime}.",
        ]
    )


def _qr_lines(text: str) -> list[str]:
    try:
        "▀▄█".encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        return []
    drawing = StringIO()
    segno.make(text, micro=False).terminal(drawing, compact=True, border=2)
    lines = drawing.getvalue().splitlines()
    # The blocks are the light squares, so a light theme would turn the code inside out. Windows
    # consoles are dark, and the older ones print colour codes as text.
    coloured = sys.stdout.isatty() and sys.platform != "win32"
    return [_WHITE_ON_BLACK.format(line) for line in lines] if coloured else lines
