"""A study as a program."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication

from pentogame.ui.application import run_window
from pentogame.ui.study.window import StudyWindow


def run_study(study: Path, participant: str | None) -> int:
    def make_window() -> StudyWindow:
        window = StudyWindow(study, participant)
        window.closed.connect(QCoreApplication.exit)  # Qt does not notice a hidden window closing
        return window

    return run_window(make_window)
