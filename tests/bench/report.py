"""Figures beside their limits, as a Markdown table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    case: str
    value: float
    unit: str
    #: The most that it may be, and the most that is hoped for. None where nothing is set.
    must: float | None = None
    aim: float | None = None
    measured: str = ""

    @property
    def is_missed(self):
        return self.must is not None and self.value > self.must

    def cells(self):
        places = 2 if self.unit == "×" else 0 if isinstance(self.value, int) else 1
        shown = f"{self.value:,.{places}f}{self.unit}"
        return self.case, shown, self._against(self.must), self._against(self.aim), self.measured

    def _against(self, limit):
        if limit is None:
            return ""
        return f"{limit:g}{self.unit}: {'pass' if self.value <= limit else 'miss'}"


def ratio(case, seconds, yardstick, must=None, aim=None):
    measured = f"{milliseconds(seconds)} ÷ {milliseconds(yardstick)}"
    return Figure(case, seconds / yardstick, "×", must, aim, measured)


def milliseconds(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.1 else 0}f} ms"


def markdown(figures):
    rows = [("Case", "Figure", "Must", "Aim", "Measured"), *(one.cells() for one in figures)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
