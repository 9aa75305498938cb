"""Progress bars, tables and counts, as all commands show them."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.table import Table

Item = TypeVar("Item")


def progress(items: Iterable[Item], activity: str, total: int | None = None) -> Iterable[Item]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items,
        escape(activity),
        total,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def print_table(table: "Table") -> None:
    from rich.console import Console

    # Cells hold the user's text, and in a pipe each row must stay on its line.
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 10_000).print(table)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
