"""The top of the play screen: round, score, and the buttons that steer the game."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pentogame.game.state import GameState
from pentogame.ui.play.progress import RoundMarks
from pentogame.ui.widgets.layout import STRETCH, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Button, Label

Action = Callable[[], object]


class Header(QWidget):
    def __init__(self, *, skip: Action, pause: Action, end: Action) -> None:
        super().__init__()
        self.round, self.score, self._marks = Label(role="title"), Label(role="title"), RoundMarks()
        self.skip = Button("Skip", skip, tip="Give up on this round (Ctrl+S)")
        self.pause = Button("Pause", pause, tip="Ctrl+P")
        self.end = Button("End game", end, tip="Stop here and see the results (Ctrl+W)")
        for button in (self.skip, self.pause):
            button.setFixedWidth(92)
        self.score.setContentsMargins(0, 0, 12, 0)
        buttons = row(self.skip, self.pause, self.end, gap=8)
        self.setLayout(row(Logo(30), self.round, self._marks, STRETCH, self.score, buttons))

    def show_state(self, state: GameState) -> None:
        round, planned = state.round, state.session.rounds if state.session else None
        self.round.setText(f"Round {round.number} of {planned}" if round else "pentogame")
        self.score.setText(f"Score {state.score}".replace("-", "−") if round else "")
        self._marks.show_rounds(state.rounds, planned or 0)
        self.skip.setEnabled(bool(round and not round.outcome and not state.paused))
        self.pause.setText("Continue" if state.paused else "Pause")
        self.pause.setEnabled(bool(round) and (not state.paused or state.paused.reason == "player"))
