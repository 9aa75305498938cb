"""How words, time and accuracy change as a piece comes up again, by condition."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from pentogame.evaluate.findings import Cell, Plot, Series, Table
from pentogame.evaluate.scores import Estimate, mean_of

PLOTS_FORMAT = 1
FEW_UNITS = 10
METHOD = (
    "The unit is the speaker, or the pair or group that played together. Each unit's rounds are "
    "averaged first, and every unit weighs the same. Intervals are 95 % percentile bootstraps over "
    f"the units; with fewer than {FEW_UNITS} they are too narrow, and one unit has none. Practice, "
    "flagged and interrupted rounds are left out."
)


class Measure(NamedTuple):
    title: str
    axis: str


MEASURES = {
    "words": Measure("Words by repetition", "The describer's words"),
    "time": Measure("Time by repetition", "Seconds per trial"),
    "accuracy": Measure("Accuracy by repetition", "Share right at the first try"),
    "first_words": Measure("First description by repetition", "Words before any response"),
    "speech_onset": Measure("Speech onset by repetition", "Seconds to the first sound"),
}


@dataclass(frozen=True)
class Observation:
    """One round."""

    unit: str
    condition: str
    repetition: int
    values: Mapping[str, float | None]
    """By the names of `MEASURES`."""


@dataclass(frozen=True)
class Point:
    rounds: int
    means: dict[str, float]
    """Each unit's mean."""
    estimate: Estimate


Curves = dict[str, dict[int, Point]]
"""One measure's points, by condition and repetition."""


def curves_of(observations: Sequence[Observation], conditions: Sequence[str]) -> dict[str, Curves]:
    """Return the curves of each measure that any round has, in the order of `conditions`."""
    found = {measure: _curves(observations, conditions, measure) for measure in MEASURES}
    return {measure: curves for measure, curves in found.items() if curves}


def _curves(observations: Sequence[Observation], conditions: Sequence[str], measure: str) -> Curves:
    cells = defaultdict[tuple[str, int], dict[str, list[float]]](lambda: defaultdict(list))
    for each in observations:
        if (value := each.values.get(measure)) is not None:
            cells[each.condition, each.repetition][each.unit].append(value)
    curves: Curves = {condition: {} for condition in conditions}
    for (condition, repetition), units in sorted(cells.items()):
        means = {unit: fmean(values) for unit, values in units.items()}
        rounds = sum(map(len, units.values()))
        curves[condition][repetition] = Point(rounds, means, _over_units(means))
    return curves if cells else {}


def _over_units(means: Mapping[str, float]) -> Estimate:
    return mean_of(list(means.values()), list(means))


def plot_of(measure: str, curves: Curves) -> Plot:
    """A condition without this measure keeps its series, and so its colour in every plot."""
    series = []
    for condition, points in curves.items():
        estimates = [point.estimate for point in points.values()]
        means = [each.value or 0.0 for each in estimates]
        intervals = [each.interval or (math.nan, math.nan) for each in estimates]
        series.append(Series(condition, list(points), means, interval=intervals))
    title, axis = MEASURES[measure]
    return Plot(title, "Repetition", axis, series, y_from_zero=measure != "accuracy")


def table_of(measure: str, curves: Curves) -> Table:
    rows: list[list[Cell]] = [
        [condition, repetition, len(point.means), point.rounds, *_cells(point.estimate)]
        for condition, points in curves.items()
        for repetition, point in points.items()
    ]
    columns = ("Condition", "Repetition", "Units", "Rounds", "Mean", "Low", "High")
    return Table(MEASURES[measure].axis, columns, rows)


def changes_of(found: Mapping[str, Curves]) -> Table:
    """Compare each condition's first repetition with its last, within the units that have both."""
    rows: list[list[Cell]] = []
    for measure, curves in found.items():
        for condition, points in curves.items():
            if not points:
                continue
            start = min(points)
            first = points[start].means
            end = max(n for n in points if 2 * len(first.keys() & points[n].means) >= len(first))
            if end > start:
                last = points[end].means
                both = sorted(first.keys() & last.keys())
                change = _over_units({unit: last[unit] - first[unit] for unit in both})
                ends = [fmean(means[unit] for unit in both) for means in (first, last)]
                span = f"{start} to {end}"
                rows.append([measure, condition, span, len(both), *ends, *_cells(change)])
    columns = ("Measure", "Condition", "Repetitions", "Units", "First", "Last", "Change")
    note = "Of the units that have both. The last is the last that half of them reached."
    if not rows:
        note = "Too few pieces were the target twice."
    return Table("From the first repetition to the last", (*columns, "Low", "High"), rows, note)


def csv_rows(found: Mapping[str, Curves]) -> Iterator[Sequence[Cell]]:
    yield ["measure", "condition", "repetition", "units", "rounds", "mean", "low", "high", "format"]
    for measure, curves in found.items():
        for row in table_of(measure, curves).rows:
            cells = (round(cell, 6) if isinstance(cell, float) else cell for cell in row)
            yield (measure, *cells, PLOTS_FORMAT)


def _cells(estimate: Estimate) -> tuple[Cell, ...]:
    return (estimate.value, *(estimate.interval or (None, None)))
