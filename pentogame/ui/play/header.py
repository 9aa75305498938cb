"""The top of the play screen: round, score, and the buttons that steer the game."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.ui.play.challenge_bar import ChallengeBar
from pentogame.ui.widgets.layout import STRETCH, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Button, Label
from pentogame.ui.widgets.theme import theme_of

_MOST_MARKS = 50

Action = Callable[[], object]


class _RoundMark(NamedTuple):
    colour: str
    """The name of one of the theme's colours."""
    height: int


# The marks differ in height as well as in colour.
_FIRST_TRY = _RoundMark("good", height=14)
_FOUND = _RoundMark("warn", height=9)
_NOT_FOUND = _RoundMark("muted", height=4)
_CURRENT = _RoundMark("accent", height=6)
_TO_COME = _RoundMark("edge", height=2)


class RoundMarks(QWidget):
    """A row of small bars, one for each round, that show how the rounds went."""

    def __init__(self) -> None:
        super().__init__()
        self._marks: list[_RoundMark] = []
        self.setMinimumWidth(60)
        self.setMaximumWidth(260)
        self.setToolTip("Tall: right first time. Medium: found later. Short: skipped.")

    def sizeHint(self) -> QSize:
        return QSize(260, 16)

    def show_rounds(self, rounds: Sequence[Round], planned: int) -> None:
        marks = [_mark(round) for round in rounds[-_MOST_MARKS:]]
        marks += [_TO_COME] * min(planned - len(rounds), _MOST_MARKS - len(marks))
        if marks != self._marks:
            self._marks = marks
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        step = min(self.width() / max(len(self._marks), 1), 16)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, (colour, height) in enumerate(self._marks):
                painter.setBrush(QColor(getattr(theme, colour)))
                mark = QRectF(index * step, (self.height() - height) // 2, step * 0.72, height)
                painter.drawRoundedRect(mark, 2.5, 2.5)


def _mark(round: Round) -> _RoundMark:
    if round.outcome == "found":
        return _FIRST_TRY if round.first_try else _FOUND
    return _NOT_FOUND if round.outcome else _CURRENT


class Header(QWidget):
    def __init__(self, *, skip: Action, pause: Action, end: Action) -> None:
        super().__init__()
        self.round = Label(role="title")
        self.score = Label(role="title")
        self._marks = RoundMarks()
        self.skip = Button("Skip", skip, tip="Give up on this round (Ctrl+S)")
        self.pause = Button("Pause", pause, tip="Ctrl+P")
        self.end = Button("End game", end, tip="Stop here and see the results (Ctrl+W)")
        for button in (self.skip, self.pause):
            button.setFixedWidth(92)
        self.score.setContentsMargins(0, 0, 12, 0)
        buttons = row(self.skip, self.pause, self.end, gap=8)
        self._ordinary = QWidget()
        self._ordinary.setLayout(row(Logo(30), self.round, self._marks, STRETCH, self.score))
        self.challenge = ChallengeBar()
        self.challenge.hide()
        layout = row(self._ordinary, self.challenge, buttons, grow=0)
        layout.setStretchFactor(self.challenge, 1)
        self.setLayout(layout)

    def show_state(self, state: GameState) -> None:
        round = state.round
        in_challenge = bool(round and state.session and state.session.challenge)
        self._ordinary.setVisible(not in_challenge)
        self.challenge.setVisible(in_challenge)
        if in_challenge:
            self.challenge.show_state(state)
        planned = state.session.rounds if state.session else None
        self.round.setText(f"Round {round.number} of {planned}" if round else "pentogame")
        self.score.setText(f"Score {state.score}".replace("-", "−") if round else "")
        self._marks.show_rounds(state.rounds, planned or 0)
        self.skip.setEnabled(bool(round and not round.outcome and not state.paused))
        self.pause.setText("Continue" if state.paused else "Pause")
        self.pause.setEnabled(bool(round) and (not state.paused or state.paused.reason == "player"))
