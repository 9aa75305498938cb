"""A meter that shows the microphone's level."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pentogame.ui.widgets.theme import theme_of

_SEGMENTS = 20
_LOUD_FROM = 18
_POLL_MS = 50
_STEADY_POLL_MS = 125  # a quiet room should cost next to nothing


class MeterView(QWidget):
    """Polls a level from 0 to 1 while it is in view, and repaints only when a segment changes."""

    def __init__(self) -> None:
        super().__init__()
        self.lit = 0
        self._read_level: Callable[[], float] | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(100)
        self.setAccessibleName("Microphone level")

    def sizeHint(self) -> QSize:
        return QSize(140, 14)

    def watch(self, read: Callable[[], float] | None) -> None:
        self._read_level = read
        if read and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()
            self._light(0)

    def showEvent(self, event: QShowEvent) -> None:
        self.watch(self._read_level)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _poll(self) -> None:
        if self._read_level:
            # Rises at once and falls slowly, so that the eye can follow it.
            self._light(max(round(min(self._read_level(), 1.0) * _SEGMENTS), self.lit - 2, 0))

    def _light(self, segments: int) -> None:
        interval = _POLL_MS if abs(segments - self.lit) > 1 else _STEADY_POLL_MS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)
        if segments != self.lit:
            self.lit = segments
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        step = (self.width() + 3) / _SEGMENTS
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(_SEGMENTS):
                glow = theme.bad if index >= _LOUD_FROM else theme.good
                painter.setBrush(QColor(glow if index < self.lit else theme.line))
                painter.drawRoundedRect(QRectF(index * step, 0, step - 3, self.height()), 2, 2)
