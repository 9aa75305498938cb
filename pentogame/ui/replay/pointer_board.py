"""Replay's board, with the path that the pointer has taken so far in a listening trial."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF

from pentogame.game.round import Round
from pentogame.ui.widgets.board.picture import GUESS, playing_area
from pentogame.ui.widgets.board.view import BoardView
from pentogame.ui.widgets.painting import round_pen, with_alpha


class PointerBoard(BoardView):
    def __init__(self) -> None:
        super().__init__()
        self.path: list[tuple[float, float]] = []

    def show_pointer(self, finished: Round | None, now: float) -> None:
        """The path is logged in batches, so it is taken from the round as it ended."""
        samples = finished.pointer if finished else ()
        path = [(x, y) for time, x, y in samples if time <= now]
        if path != self.path:
            self.path = path
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.path:
            return
        area = playing_area(self.square())
        unit = self.square().width() / 100
        points = [area.topLeft() + QPointF(x, y) * area.width() for x, y in self.path]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(round_pen(with_alpha(GUESS, 0.7), 0.5 * unit))
            painter.drawPolyline(QPolygonF(points))
            painter.setPen(round_pen(GUESS, 0.5 * unit))
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawEllipse(points[-1], 1.1 * unit, 1.1 * unit)
