"""Reads the sessions that a command is given, with progress and complaints."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import track

from pentogame.cli.options import warn
from pentogame.errors import InputError
from pentogame.records.examples import Examples, gather_examples
from pentogame.records.log import find_sessions, read_log

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(
        items,
        escape(doing),
        total,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def examples_in(paths: Sequence[Path]) -> Examples:
    """The rounds with words, which must all be in one language."""
    found = gather_examples(map(read_log, progress(find_sessions(paths), "Reading sessions")))
    where = ", ".join(map(str, paths))
    if found.left_out:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in found.left_out.items())
        print(f"{where}: trials left out: {causes}", file=sys.stderr)
    if not found.examples and found.unrecognised:
        raise InputError(
            f"{where}: the trials hold sound but no words, because the study ran without a speech "
            "model. A study file's `speech_model` names one for its language."
        )
    if not found.examples:
        empty = f" ({found.empty_rounds:,} are empty)" if found.empty_rounds else ""
        raise InputError(f"{where}: there is no finished round with words{empty}")
    if len(found.languages) > 1:
        languages = " and ".join(found.languages)
        raise InputError(f"{where}: the sessions are in {languages}; a model has one language")
    if found.empty_rounds:
        warn(f"{where}: {found.empty_rounds:,} empty rounds, with no words, are left out")
    if found.unrecognised:
        warn(f"{found.unrecognised:,} of them were recorded without a speech model")
    return found
