"""Replay as a program."""

from pathlib import Path

from pentogame.errors import InputError
from pentogame.ui.application import run_window
from pentogame.ui.replay.window import ReplayWindow


def run_replay(path: Path | None) -> int:
    """Raises InputError if `path` is one session, and that cannot be opened."""
    refusals: list[str] = []

    def make_window() -> ReplayWindow:
        window = ReplayWindow(path)

        def give_up(reason: str) -> None:
            if window.browser.folder is None:
                refusals.append(reason)
                window.close()

        window.refused.connect(give_up)
        return window

    status = run_window(make_window)
    if refusals:
        raise InputError(refusals[0])
    return status
