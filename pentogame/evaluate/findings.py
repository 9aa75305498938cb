"""What an analysis finds, as plain data that the console, the JSON and the report all render."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Cell = str | int | float | None
"""A float is shown to three decimals. None and NaN both mean that there is no value."""


@dataclass(frozen=True)
class Table:
    """With no rows, its note says why there are none."""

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


@dataclass(frozen=True)
class Plot:
    """The series of a bar plot all have the same `x`."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    kind: Literal["line", "bar"] = "line"
    note: str = ""


Finding = Table | Plot
