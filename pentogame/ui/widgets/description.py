"""The computer's description as it appears, large enough to read while looking at the board."""

from itertools import groupby

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pentogame.game.round import Round
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.theme import Theme, theme_of
from pentogame.words.tokens import PAUSE

_SMALLEST = 12


class DescriptionView(QWidget):
    """Shows each instalment on a new line, from the top left, so that words stay in place."""

    words_painted = Signal()

    def __init__(self, theme: Theme | None = None) -> None:
        """A given `theme` is used in place of the system's."""
        super().__init__()
        self.instalments: list[str] = []
        self.type_size = 38
        self._theme = theme
        self._placeholder = "…"
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(60)
        self.setAccessibleName("The computer’s description")

    def show_round(self, round: Round) -> None:
        runs = groupby(round.tokens, lambda token: token == PAUSE)
        instalments = [" ".join(words) for is_pause, words in runs if not is_pause]
        placeholder = "" if round.stimulus else "…"  # a sound's words may never come
        if (instalments, placeholder) != (self.instalments, self._placeholder):
            self._placeholder = placeholder
            self.instalments = instalments
            self.setAccessibleDescription(", ".join(instalments))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme or theme_of(self)
        lines = self.instalments or [self._placeholder]
        flags = Qt.TextFlag.TextWordWrap
        room = QRect(0, 0, self.width(), 0)
        for size in range(max(self.type_size, _SMALLEST), _SMALLEST - 1, -2):
            font = sized_font(self.font(), size, bold=True)
            boxes = [QFontMetrics(font).boundingRect(room, flags, line) for line in lines]
            heights = [box.height() + size // 4 for box in boxes]
            widest = max(box.width() for box in boxes)
            if sum(heights) <= self.height() and widest <= self.width():
                break
        top = min(self.height() - sum(heights), 0)  # if nothing helps, the latest words show
        with QPainter(self) as painter:
            painter.setFont(font)
            for number, (line, height) in enumerate(zip(lines, heights, strict=True), 1):
                latest = number == len(self.instalments)
                painter.setPen(QColor(theme.text if latest else theme.muted))
                painter.drawText(QRect(0, top, self.width(), height), flags, line)
                top += height
        if self.instalments:
            self.words_painted.emit()
