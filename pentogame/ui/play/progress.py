"""A row of marks, one for each round of the game."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.round import Round
from pentogame.ui.widgets.theme import theme_of

_MOST_MARKS = 50
# Each differs from the next in height as well as colour: (the theme's colour, height).
_FIRST_TRY, _FOUND, _NOT_FOUND = ("good", 14), ("warn", 9), ("muted", 4)
_CURRENT, _TO_COME = ("accent", 6), ("edge", 2)


class RoundMarks(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._marks: list[tuple[str, int]] = []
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
        theme, step = theme_of(self), min(self.width() / max(len(self._marks), 1), 16)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, (colour, height) in enumerate(self._marks):
                painter.setBrush(QColor(getattr(theme, colour)))
                mark = QRectF(index * step, (self.height() - height) // 2, step * 0.72, height)
                painter.drawRoundedRect(mark, 2.5, 2.5)


def _mark(round: Round) -> tuple[str, int]:
    if round.outcome == "found":
        return _FIRST_TRY if round.first_try else _FOUND
    return _NOT_FOUND if round.outcome else _CURRENT
