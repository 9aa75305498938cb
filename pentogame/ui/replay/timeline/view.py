"""The timeline: it zooms, follows the playhead, and reports where it is clicked."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from pentogame.session.replay.opening import OpenedSession
from pentogame.session.replay.tracks import Mark, Word
from pentogame.ui.replay.timeline.lanes import GUTTER, HEIGHT, Lanes, Span
from pentogame.ui.replay.wording import word_tip
from pentogame.ui.widgets.parts import plain_tooltip
from pentogame.ui.widgets.theme import theme_of

_USUAL_SECONDS = 8.0
_LEAST_SECONDS = 1.0
_LEAD = 0.15  # the share of the view that lies left of the playhead after scrolling


class TimelineView(QWidget):
    scrubbed = Signal(float)
    word_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lanes: Lanes | None = None
        self.cached = True
        """Whether to paint from a pixmap. It is off while saving, so an SVG file gets lines."""
        self._start = 0.0
        self._length = _USUAL_SECONDS
        self._duration = 1.0
        self._now = 0.0
        self._drawn: tuple[object, QPixmap] | None = None
        self._dragging = False
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(3 * GUTTER)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline")

    @property
    def span(self) -> Span:
        return Span(self._start, self._length, self.width())

    def show_session(
        self, opened: OpenedSession, duration: float, *, same_view: bool = False
    ) -> None:
        self.lanes = Lanes(opened)
        self._duration = max(duration + 0.5, _LEAST_SECONDS)
        self._set_span(*((self._start, self._length) if same_view else (0.0, _USUAL_SECONDS)))

    def show_part(self, start: float, end: float) -> None:
        """Put this time in the middle of the view."""
        length = max(self._length, (end - start) / (1 - _LEAD))
        self._set_span((start + end - length) / 2, length)

    def show_time(self, time: float) -> None:
        """Move the playhead, and scroll when it leaves the view, unless it is being dragged."""
        self._now = time
        if not (self._dragging or self._start <= time <= self._start + 0.97 * self._length):
            self._set_span(time - _LEAD * self._length, self._length)
        self.update()

    def zoom(self, factor: float, around: float | None = None) -> None:
        around = self._now if around is None else around
        length = min(max(self._length / factor, _LEAST_SECONDS), self._duration)
        self._set_span(around - (around - self._start) * length / self._length, length)

    def _set_span(self, start: float, length: float) -> None:
        self._length = min(length, self._duration)
        self._start = min(max(start, 0.0), self._duration - self._length)
        self.update()

    def _items_at(self, point: QPointF) -> list[Word | Mark]:
        hit_boxes = self.lanes.hit_boxes if self.lanes and point.x() >= GUTTER else []
        return [item for box, item in hit_boxes if box.contains(point)]

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._set_span(self._start - (turn.x() or turn.y()) / 960 * self._length, self._length)
        else:
            self.zoom(1.25 ** (turn.y() / 120), self.span.time(event.position().x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        words = [each for each in self._items_at(event.position()) if isinstance(each, Word)]
        if words:
            self.word_clicked.emit(words[-1])
        elif event.position().x() >= GUTTER:
            self._dragging = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.scrubbed.emit(self.span.time(min(max(event.position().x(), GUTTER), self.width())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            under = self._items_at(QPointF(event.pos()))
            marks = [each.text for each in under if isinstance(each, Mark)]
            tips = marks + [word_tip(each) for each in under if isinstance(each, Word)]
            QToolTip.showText(event.globalPos(), plain_tooltip("\n".join(tips[:12])), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.lanes is None:
            return
        theme = theme_of(self)
        span = self.span
        with QPainter(self) as painter:
            if self.cached:
                painter.drawPixmap(0, 0, self._picture(self.lanes))
            else:
                self.lanes.paint(painter, span, theme)
            if span.start <= self._now <= span.end:
                colour = QColor(theme.accent if self.hasFocus() else theme.text)
                painter.fillRect(QRectF(span.x(self._now) - 1, 0, 2, HEIGHT - 2), colour)

    def _picture(self, lanes: Lanes) -> QPixmap:
        """A cached picture of the lanes. Only the playhead moves from frame to frame."""
        theme = theme_of(self)
        ratio = self.devicePixelRatio()
        key = (lanes, self.span, theme, ratio)
        if self._drawn is None or self._drawn[0] != key:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(theme.card))
            with QPainter(picture) as painter:
                painter.setFont(self.font())
                lanes.paint(painter, self.span, theme)
            self._drawn = key, picture
        return self._drawn[1]
