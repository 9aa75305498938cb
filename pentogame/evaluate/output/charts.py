"""Draws a plot as SVG."""

import io
import warnings
from itertools import cycle

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pentogame.evaluate.findings import Plot, shown

# After Okabe and Ito, whose colours stay apart for the colour-blind.
_COLOURS = ("#4f46e5", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_MARKERS = "osD^vP"
_MOST_MARKED_POINTS = 25
_MOST_LEVEL_LETTERS = 60


def svg_of(plot: Plot) -> bytes:
    with (
        matplotlib.rc_context(
            {"text.parse_math": False, "svg.hashsalt": "pentogame", "svg.fonttype": "none"}
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text
        figure = Figure(figsize=(7.6, 3.6), layout="constrained")
        axes = figure.subplots()
        (_bars if plot.kind == "bar" else _lines)(axes, plot)
        names = [shown(x) for series in plot.series[:1] for x in series.x]
        if _has_categories(plot):
            slanted = len(names) * max(map(len, names), default=0) > _MOST_LEVEL_LETTERS
            axes.set_xticks(
                range(len(names)), names, rotation=40 * slanted, ha="right" if slanted else "center"
            )
        axes.set(xlabel=shown(plot.x_label), ylabel=shown(plot.y_label), axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e2e0d9")
        if len(plot.series) > 1:
            figure.legend(loc="outside upper center", ncols=4, frameon=False)
        picture = io.BytesIO()
        figure.savefig(picture, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Type")))
    return picture.getvalue()


def _has_categories(plot: Plot) -> bool:
    return plot.kind == "bar" or any(isinstance(x, str) for s in plot.series for x in s.x)


def _lines(axes: Axes, plot: Plot) -> None:
    for series, colour, marker in zip(plot.series, cycle(_COLOURS), cycle(_MARKERS)):
        x = np.arange(len(series.x)) if _has_categories(plot) else np.array(series.x)
        y = np.array(series.y, dtype=float)
        mark = marker if len(y) <= _MOST_MARKED_POINTS else ""
        axes.plot(x, y, color=colour, marker=mark, markersize=4, label=shown(series.label))
        if series.error is not None:
            error = np.array(series.error, dtype=float)
            axes.fill_between(x, y - error, y + error, color=colour, alpha=0.15, linewidth=0)
    if all(isinstance(x, int) for series in plot.series for x in series.x):
        axes.locator_params(axis="x", integer=True)


def _bars(axes: Axes, plot: Plot) -> None:
    width = 0.75 / max(len(plot.series), 1)
    for place, (series, colour) in enumerate(zip(plot.series, cycle(_COLOURS))):
        axes.bar(
            np.arange(len(series.x)) + (place - (len(plot.series) - 1) / 2) * width,
            np.array(series.y, dtype=float),
            width,
            yerr=None if series.error is None else np.array(series.error, dtype=float),
            color=colour,
            label=shown(series.label),
            error_kw={"ecolor": "#1d2230", "elinewidth": 1, "capsize": 2},
        )
    axes.axhline(0, color="#1d2230", linewidth=0.8)
