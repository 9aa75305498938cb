"""The progress of a long job: a bar on a terminal, and a line now and then anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from pentogame.speech.second_pass.models import Report


@contextmanager
def reporting() -> Iterator[Report]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _line_for_each_tenth()
        return
    # Results on the same terminal go above the bar, and redirected ones go where they were sent.
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        shown = ""
        task = bar.add_task("", visible=False)

        def report(activity: str, share: float | None) -> None:
            nonlocal shown, task
            if activity != shown:
                shown = activity
                bar.remove_task(task)
                task = bar.add_task(escape(activity), total=None)
            if share is not None:
                bar.update(task, total=1, completed=share)

        yield report


def _line_for_each_tenth() -> Report:
    shown = None

    def report(activity: str, share: float | None) -> None:
        nonlocal shown
        tenths = int(10 * (share or 0))
        if (activity, tenths) != shown:
            shown = activity, tenths
            print(f"{activity}: {share:.0%}" if tenths else activity, file=sys.stderr, flush=True)

    return report
