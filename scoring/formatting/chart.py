"""The geometry of a line chart, which `core/chart.html` draws. Coordinates are whole numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from . import names
from .numbers import signed

MOST_POINTS = 24
_LETTER_WIDTH, _NAME_LETTER_WIDTH, _NAME_ROOM = 7, 8, 9
_LEFT, _DOT, _TOP, _BOTTOM, _LABEL_HEIGHT = 38, 22, 16, 26, 17


@dataclass(frozen=True)
class Series:
    name: str
    #: The number of its colour.
    place: int
    values: Sequence[float]


@dataclass(frozen=True)
class Curve:
    label: str
    place: int
    points: str
    label_y: int


@dataclass(frozen=True)
class Chart:
    width: int
    height: int
    left: int
    right: int
    lines: list[Curve]
    #: The height and the label of the zero line and of the extremes.
    levels: list[tuple[int, str]]
    first_label: str
    last_label: str


def sample(count: int) -> list[int]:
    """At most `MOST_POINTS` + 1 evenly spread steps from 0 to `count`, both included."""
    steps = min(count, MOST_POINTS)
    return [step * count // steps for step in range(steps + 1)] if steps else [0]


def line_chart(
    series: Sequence[Series],
    ends: tuple[str, str],
    *,
    width: int = 300,
    height: int = 190,
    write: Callable[[Any], str] = signed,
    others: Iterable[str] = (),
) -> Chart:
    """`others` are more names that a label must not be taken for. A lone line needs no label."""
    height = max(height, _TOP + _BOTTOM + _LABEL_HEIGHT * len(series))
    everyone = [one.name for one in series]
    rivals = [*everyone, *others]
    labels = {
        name: names.shorten(name, _NAME_ROOM, rivals) if len(rivals) > 1 else ""
        for name in everyone
    }
    widest = max(map(names.width, labels.values()), default=0)
    # A name that had to stay whole widens the chart, so that the lines keep their room.
    width += _NAME_LETTER_WIDTH * max(0, widest - _NAME_ROOM)
    right, floor = width - _DOT - _NAME_LETTER_WIDTH * widest, height - _BOTTOM
    values = [0, *(value for one in series for value in one.values)]
    low, high = min(values), max(values)
    left = max(_LEFT, *(_LETTER_WIDTH * len(write(value)) for value in (low, high)))

    def y(value: float) -> int:
        if low == high:
            return (_TOP + floor) // 2
        return floor - int((value - low) * (floor - _TOP) // (high - low))

    def points(values: Sequence[float]) -> str:
        last = max(len(values) - 1, 1)
        return " ".join(
            f"{left + step * (right - left) // last},{y(value)}"
            for step, value in enumerate(values)
        )

    ranked = sorted(series, key=lambda one: -one.values[-1])
    label_ys = _spread([y(one.values[-1]) for one in ranked], floor)
    lines = [
        Curve(labels[one.name], one.place, points(one.values), label_y)
        for one, label_y in zip(ranked, label_ys, strict=True)
    ]
    clear_of_zero = [value for value in (high, low) if abs(y(value) - y(0)) >= _LABEL_HEIGHT]
    levels = [(y(value), write(value)) for value in (0, *clear_of_zero)]
    return Chart(width, height, left, right, lines, levels, *ends)


def _spread(wanted: list[int], floor: int) -> list[int]:
    """Push labels apart, downwards and then back up from the floor."""
    for index in range(1, len(wanted)):
        wanted[index] = max(wanted[index], wanted[index - 1] + _LABEL_HEIGHT)
    return [
        min(y, floor - _LABEL_HEIGHT * (len(wanted) - 1 - index)) for index, y in enumerate(wanted)
    ]
