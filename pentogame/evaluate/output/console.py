"""An evaluation as text. Plots are left to the report."""

import sys
import textwrap
from collections.abc import Iterable

from rich import box
from rich import table as rich_table
from rich.console import Console

from pentogame.evaluate.findings import Finding, Table, figure_columns, shown
from pentogame.evaluate.output.overview import headline, method, overview
from pentogame.evaluate.summary import EvaluationSummary

_PROSE_WIDTH = 88
_ANY_WIDTH = 10_000


def print_summary(summary: EvaluationSummary) -> None:
    findings = [*overview(summary, brief=True), *summary.findings]
    print_findings(headline(summary), method(summary), findings)


def print_findings(title: str, introduction: str, findings: Iterable[Finding]) -> None:
    # Names are the user's text, and in a pipe each row must stay on its line.
    width = None if _in_terminal() else _ANY_WIDTH
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    console.print(title, style="bold")
    prose_width = min(console.width, _PROSE_WIDTH)
    console.print(textwrap.fill(shown(introduction), prose_width))
    for finding in findings:
        if isinstance(finding, Table):
            console.print(f"\n{shown(finding.title)}", style="bold")
            if finding.rows:
                _print_rows(console, finding)
            if finding.note:
                console.print(textwrap.fill(shown(finding.note), prose_width), style="dim")


def _in_terminal() -> bool:
    return sys.stdout.isatty()


def _print_rows(console: Console, table: Table) -> None:
    """Print a table. Columns that do not fit continue below, since a cut number misleads."""
    unlimited = console.options.update_width(_ANY_WIDTH)
    columns = [0]
    for column in range(1, len(table.columns)):
        wider = console.measure(_rich_table(table, [*columns, column]), options=unlimited)
        if wider.maximum > console.width and len(columns) > 1:
            console.print(_rich_table(table, columns), "")
            columns = [0]
        columns.append(column)
    console.print(_rich_table(table, columns))


def _rich_table(table: Table, columns: list[int]) -> rich_table.Table:
    drawn = rich_table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    figures = figure_columns(table)
    for column in columns:
        title = shown(table.columns[column])
        drawn.add_column(title, justify="right" if figures[column] else "left", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(shown(row[column]) for column in columns))
    return drawn
