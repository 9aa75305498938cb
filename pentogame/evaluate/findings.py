"""What an analysis finds, as plain data that the console, the JSON and the report all render."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

Cell = str | int | float | None
"""A float is shown to three decimals. None and NaN both mean that there is no value."""


@dataclass(frozen=True)
class Table:
    """A table of results. If it has no rows, its note says why."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    error: Sequence[float] | None = None
    """How far the band, or a bar's whisker, reaches above and below each `y`."""
    interval: Sequence[tuple[float, float]] | None = None
    """In place of `error`, the lower and upper end of a whisker at each point of a line."""


@dataclass(frozen=True)
class Plot:
    """A line or bar plot. The series of a bar plot all have the same `x`."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    kind: Literal["line", "bar"] = "line"
    note: str = ""
    y_from_zero: bool = False


Finding = Table | Plot


def shown(cell: Cell) -> str:
    """The cell as text for people to read."""
    if isinstance(cell, str):
        return "".join(char if char.isprintable() else "�" for char in cell)
    if cell is None or not math.isfinite(cell):
        return "–"
    if isinstance(cell, Integral):
        return f"{cell:,}"
    # A small p would otherwise read as 0.
    return f"{cell:.1e}" if 0 < abs(cell) < 0.0005 else f"{cell:.3f}"


def figure_columns(table: Table) -> list[bool]:
    """For each column, whether it holds numbers, even as text, and so is aligned right."""
    return [
        all(not isinstance(cell, str) or re.match(r"[<+−-]? ?\d", cell) for cell in column)
        for column in zip(*table.rows, strict=True)
    ]
