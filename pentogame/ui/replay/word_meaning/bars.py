"""A word's score for each piece, before and after adaptation, the best first."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pentogame.session.replay.what_if.meaning import Meaning
from pentogame.ui.widgets.board.pieces import paint_thumbnail
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.theme import theme_of

_ROW, _HEAD, _TILE, _NUMBER, _BAR = 34, 22, 30, 50, 8
_LEFT = _TILE + 52
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ScoreBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._meaning: Meaning | None = None
        self._order: list[int] = []
        self.setAccessibleName("The word’s score for each piece")

    def show_meaning(self, meaning: Meaning | None) -> None:
        scores = meaning.after.scores if meaning else ()
        self._meaning = meaning
        self._order = sorted(range(len(scores)), key=lambda index: -scores[index])
        self.setMinimumHeight(_HEAD + _ROW * len(scores))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (meaning := self._meaning) is None:
            return
        theme, scene = theme_of(self), meaning.played.scene
        numbers = self.width() - 2 * _NUMBER
        sides = ("Before", meaning.before, theme.muted), ("After", meaning.after, theme.accent)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(sized_font(self.font(), 12))
            for side, (title, _, colour) in enumerate(sides):
                painter.setPen(QColor(colour))
                head = QRectF(numbers + side * _NUMBER, 0, _NUMBER - 4, _HEAD)
                painter.drawText(head, _RIGHT_ALIGNED, title)
            for place, index in enumerate(self._order):
                top, piece = _HEAD + place * _ROW, scene.pieces[index]
                line = QRect(0, top, self.width(), _ROW)
                if not line.intersects(event.rect()):
                    continue
                if piece.id == meaning.played.target:
                    painter.fillRect(line, QColor(theme.good_wash))
                    painter.setPen(QColor(theme.good))
                    painter.drawText(QRectF(0, top, _LEFT - 6, _ROW), _RIGHT_ALIGNED, "Target")
                paint_thumbnail(painter, QRectF(2, top + 2, _TILE, _TILE), scene.family, piece)
                for side, (_, sense, colour) in enumerate(sides):
                    score = sense.scores[index]
                    length = max(score * (numbers - _LEFT), 1)
                    bar = QRectF(_LEFT, top + 8 + side * (_BAR + 2), length, _BAR)
                    painter.fillRect(bar, QColor(colour))
                    painter.setPen(QColor(colour))
                    cell = QRectF(numbers + side * _NUMBER, top, _NUMBER - 4, _ROW)
                    painter.drawText(cell, _RIGHT_ALIGNED, f"{score:.2f}")
