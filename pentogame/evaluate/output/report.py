"""Findings as pictures, and as one HTML page that needs no other file and no network."""

import io
import math
import warnings
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import cycle, product
from typing import Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pentogame.evaluate.findings import Cell, Finding, Plot, Table, figure_columns, shown
from pentogame.evaluate.output.overview import headline, method, overview
from pentogame.evaluate.summary import EvaluationSummary
from pentogame.version import __version__

_PAPERS = {"2009": "Schlangen, Baumann and Atterer (2009)", "2018": "Shore and Skantze (2018)"}
_STYLE = """
body { margin: 0; background: #f1f0ec; color: #1d2230; font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 56rem; margin: auto; padding: 2rem 1rem; }
h1 { margin: 0; font-size: 1.8rem; }
h2 { margin: 2.5rem 0 0; font-size: 1.35rem; }
h3 { margin: 0 0 .5rem; font-size: 1.05rem; }
p { margin: .5rem 0 0; color: #565a69; }
section p, footer { font-size: .87rem; }
section { margin: 1rem 0; padding: 1rem 1.25rem; background: #fff; border: 1px solid #e2e0d9;
  border-radius: 12px; overflow-x: auto; break-inside: avoid; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: bottom; }
th { border-bottom: 1px solid #c9c7bf; font-weight: 600; }
tbody tr:nth-child(even) { background: #f7f6f3; }
.figure { text-align: right; }
td.figure { white-space: nowrap; }
th:first-child:nth-last-child(n + 7) { min-width: 11.5rem; }
img { max-width: 100%; }
@media print { body { background: none; } }
"""

# After Okabe and Ito, whose colours stay apart for the colour-blind.
_COLOURS = ("#4f46e5", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_MARKERS = "osD^vPX"
_DASHES = ("-", "--", ":")
_LEGEND_LETTERS = 104
_MOST_MARKED_POINTS = 25
_MOST_LETTERS_UNSLANTED = 60


def as_html(summary: EvaluationSummary) -> bytes:
    parts = ["<h2>Overview</h2>", *map(_section, overview(summary))]
    if summary.paper:
        parts += [
            f"<h2>After {_PAPERS[summary.paper]}</h2>",
            "<p>The paper's analyses on these sessions. Its own corpus was another, so the "
            "figures compare with the paper's in form and ordering only.</p>",
            *map(_section, summary.findings),
        ]
    return _page(headline(summary), method(summary), parts, summary.credits)


def findings_as_html(
    title: str, introduction: str, findings: Iterable[Finding], credits: Iterable[str]
) -> bytes:
    return _page(title, introduction, map(_section, findings), credits)


def _page(title: str, introduction: str, body: Iterable[str], credits: Iterable[str]) -> bytes:
    title = _text(title)
    sources = "".join(f"<p>Data: {_text(credit)}</p>" for credit in credits)
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<main>\n<h1>{title}</h1>",
        f"<p>{_text(introduction)}</p>",
        *body,
        f"<footer>{sources}<p>Made by pentogame {__version__}.</p></footer>\n</main>\n",
    ]
    return "\n".join(parts).encode()


def _text(cell: Cell) -> str:
    return escape(shown(cell))


def _section(finding: Finding) -> str:
    body = _table(finding) if isinstance(finding, Table) else _picture(finding)
    note = f"<p>{_text(finding.note)}</p>" if finding.note else ""
    return f"<section>\n<h3>{_text(finding.title)}</h3>\n{body}{note}\n</section>"


def _table(table: Table) -> str:
    if not table.rows:
        return ""
    figures = figure_columns(table)
    body = "".join(_row("td", row, figures) for row in table.rows)
    return (
        f"<table><thead>{_row('th', table.columns, figures)}</thead><tbody>{body}</tbody></table>"
    )


def _row(tag: str, cells: Iterable[Cell], figures: Sequence[bool]) -> str:
    starts = (f'<{tag} class="figure">' if figure else f"<{tag}>" for figure in figures)
    inner = (f"{start}{_text(cell)}</{tag}>" for start, cell in zip(starts, cells, strict=True))
    return f"<tr>{''.join(inner)}</tr>\n"


def _picture(plot: Plot) -> str:
    alt = _text(f"{plot.y_label} by {plot.x_label}")
    content = b64encode(drawn(plot, "svg")).decode()
    return f'<img alt="{alt}" src="data:image/svg+xml;base64,{content}">'


def drawn(plot: Plot, form: Literal["svg", "png"]) -> bytes:
    with (
        matplotlib.rc_context(
            {"text.parse_math": False, "svg.hashsalt": "pentogame", "svg.fonttype": "none"}
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text
        figure = Figure(figsize=(7.6, 3.6), layout="constrained")
        axes = figure.subplots()
        if plot.kind == "bar":
            _bars(axes, plot)
        else:
            _lines(axes, plot)
        names = [shown(x) for series in plot.series[:1] for x in series.x]
        if _has_categories(plot):
            letters = len(names) * max(map(len, names), default=0)
            if letters > _MOST_LETTERS_UNSLANTED:
                axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
            else:
                axes.set_xticks(range(len(names)), names, rotation=0, ha="center")
        axes.set(xlabel=shown(plot.x_label), ylabel=shown(plot.y_label), axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e2e0d9")
        if plot.y_from_zero:
            axes.set_ylim(bottom=0)
        if len(plot.series) > 1:
            _legend(figure, axes, plot)
        picture = io.BytesIO()
        undated = dict.fromkeys(("Creator", "Date", "Type") if form == "svg" else ("Software",))
        figure.savefig(picture, format=form, dpi=200, metadata=undated)
    return picture.getvalue()


def _legend(figure: Figure, axes: Axes, plot: Plot) -> None:
    """The labels are given outright, since matplotlib skips any that begins with an underscore."""
    labels = [shown(series.label) for series in plot.series]
    handles = axes.lines if plot.kind == "line" else axes.get_legend_handles_labels()[0]
    columns = max(min(4, _LEGEND_LETTERS // (max(map(len, labels)) + 8)), 1)
    rows = math.ceil(len(labels) / columns)
    figure.set_figheight(figure.get_figheight() + 0.22 * (rows - 1))
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, frameon=False)


def _has_categories(plot: Plot) -> bool:
    return plot.kind == "bar" or any(isinstance(x, str) for series in plot.series for x in series.x)


def _lines(axes: Axes, plot: Plot) -> None:
    styles = zip(plot.series, cycle(product(_DASHES, _COLOURS)), cycle(_MARKERS))
    for place, (series, (dash, colour), marker) in enumerate(styles):
        x = np.arange(len(series.x)) if _has_categories(plot) else np.array(series.x)
        if series.interval:  # side by side, so that no whisker hides another
            x = x + (place - (len(plot.series) - 1) / 2) * min(0.06, 0.45 / len(plot.series))
        y = np.array(series.y, dtype=float)
        mark = marker if len(y) <= _MOST_MARKED_POINTS else ""
        axes.plot(x, y, color=colour, linestyle=dash, marker=mark, markersize=4)
        if series.error is not None:
            error = np.array(series.error, dtype=float)
            axes.fill_between(x, y - error, y + error, color=colour, alpha=0.15, linewidth=0)
        elif series.interval:
            low, high = np.array(series.interval, dtype=float).T
            axes.vlines(x, low, high, color=colour, alpha=0.7, linewidth=1.2)
    if all(isinstance(x, int) for series in plot.series for x in series.x):
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)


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
