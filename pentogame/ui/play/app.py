"""The game as a program."""

from pentogame.session.setup import GameSetup
from pentogame.ui.application import run_window
from pentogame.ui.play.window import GameWindow


def run_game(setup: GameSetup, start: bool) -> int:
    """Open the window, on the start screen or, with `start`, in the first round."""
    return run_window(lambda: GameWindow(setup, start))
