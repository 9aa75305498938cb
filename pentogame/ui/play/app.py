"""The game as a program."""

from PySide6.QtCore import QCoreApplication

from pentogame.session.play.setup import GameSetup
from pentogame.ui.application import run_window
from pentogame.ui.play.window import GameWindow


def run_game(setup: GameSetup, start: bool) -> int:
    """Open the window, on the start screen or, with `start`, in the first round."""

    def make_window() -> GameWindow:
        window = GameWindow(setup, start)
        # It is hidden during a study or replay, and Qt neither closes nor misses a hidden window.
        window.closed.connect(QCoreApplication.exit)
        return window

    return run_window(make_window)
