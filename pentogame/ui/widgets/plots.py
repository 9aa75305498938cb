"""Small plots: the belief through a round, and one value for each round of a game."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from pentogame.game.round import Round
from pentogame.game.summary import belief_history
from pentogame.ui.widgets.painting import draw_lines, round_pen, sized_font, with_alpha
from pentogame.ui.widgets.theme import Theme, theme_of
from pentogame.words.tokens import PAUSE

_CENTRED = Qt.AlignmentFlag.AlignCenter
_LATEST_TOKENS = 40
_RIVALS = 3


class _Plot(QWidget):
    """Axes with three grid lines, on which a subclass draws."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._scale = ("0", "50%", "100%")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 70)
        self.setAccessibleName(name)

    def sizeHint(self) -> QSize:
        return QSize(300, 110)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        area = QRectF(self.rect()).adjusted(40, 8, -8, -20)
        with QPainter(self) as painter:
            painter.setFont(sized_font(self.font(), 11))
            for index, text in enumerate(self._scale):
                y = round(area.bottom() - area.height() * index / 2)
                painter.fillRect(QRectF(area.left(), y, area.width(), 1), QColor(theme.line))
                painter.setPen(QColor(theme.muted))
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(QRectF(0, y - 8, area.left() - 7, 16), right, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw(painter, area, theme)

    def _draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        raise NotImplementedError


class BeliefPlot(_Plot):
    """Plots the belief by token: the target as a thick line, its nearest rivals as thin ones."""

    def __init__(self) -> None:
        super().__init__("Belief")
        self.lines: list[list[float]] = []
        """The shares of each plotted piece, token by token. The target's line comes first."""
        self._tokens: list[str] = []

    def show_round(self, round: Round | None) -> None:
        lines = []
        tokens = []
        if round:
            # The last point allows for rejected pieces, so that it agrees with the board.
            history = [*belief_history(round)[-_LATEST_TOKENS - 1 : -1], round.belief]
            lines = [list(shares) for shares in zip(*history, strict=True)]
            target = lines.pop(round.scene.index(round.target))
            lines = [target, *sorted(lines, key=max, reverse=True)[:_RIVALS]]
            tokens = round.tokens[-_LATEST_TOKENS:]
        if (lines, tokens) != (self.lines, self._tokens):
            self.lines = lines
            self._tokens = tokens
            self.setAccessibleDescription(f"The target has {lines[0][-1]:.0%}" if lines else "")
            self.update()

    def _draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not self.lines:
            return
        step = area.width() / max(len(self._tokens), 6)
        ticks_at_tokens = [
            (area.left() + (i + 1) * step, text) for i, text in enumerate(self._tokens)
        ]
        _draw_ticks(painter, [(x, text) for x, text in ticks_at_tokens if text != PAUSE], area)
        target, *rivals = (
            [
                QPointF(area.left() + index * step, area.bottom() - share * area.height())
                for index, share in enumerate(line)
            ]
            for line in self.lines
        )
        painter.setPen(QPen(QColor(theme.muted), 0.9))
        for rival in rivals:
            draw_lines(painter, rival)
        _draw_filled_line(painter, target, area.bottom(), QColor(theme.accent))


class RoundsPlot(_Plot):
    """Plots a value for each round: shares as a line, amounts as bars, and None as a cross."""

    def __init__(self, name: str, *, shares: bool = False) -> None:
        super().__init__(name)
        self.values: list[float | None] = []
        self._shares = shares
        self._top = 1.0

    def show_values(self, values: Sequence[float | None]) -> None:
        self.values = list(values)
        if not self._shares:
            half = max(math.ceil(max((value or 0 for value in values), default=0) / 2), 1)
            self._top = 2 * half
            self._scale = ("0", str(half), str(2 * half))
        self.update()

    def _draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not self.values:
            return
        step = area.width() / len(self.values)
        floor = area.bottom()
        points = []
        for index, value in enumerate(self.values):
            x = area.left() + (index + 0.5) * step
            y = floor - (value or 0) / self._top * area.height()
            points.append(QPointF(x, y))
        _draw_ticks(painter, [(point.x(), str(i + 1)) for i, point in enumerate(points)], area)
        if self._shares:
            _draw_filled_line(painter, points, floor, QColor(theme.good))
            return
        width = min(step * 0.6, 26)
        for value, point in zip(self.values, points, strict=True):
            if value is None:
                painter.drawText(QRectF(point.x() - 8, floor - 16, 16, 16), _CENTRED, "×")
            else:
                bar = QRectF(point.x() - width / 2, point.y(), width, floor - point.y())
                painter.fillRect(bar, QColor(theme.accent))


def _draw_filled_line(
    painter: QPainter, points: list[QPointF], floor: float, colour: QColor
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(with_alpha(colour, 0.12))
    painter.drawPolygon([QPointF(points[0].x(), floor), *points, QPointF(points[-1].x(), floor)])
    painter.setPen(round_pen(colour, 2.4))
    draw_lines(painter, points)
    painter.setBrush(colour)
    painter.drawEllipse(points[-1], 2.6, 2.6)


def _draw_ticks(painter: QPainter, ticks: list[tuple[float, str]], area: QRectF) -> None:
    """Label the x axis, leaving out what would collide."""
    metrics = painter.fontMetrics()
    free_from = 0.0
    for x, text in ticks:
        width = metrics.horizontalAdvance(text)
        left = min(x - width / 2, area.right() + 8 - width)
        if left >= free_from:
            painter.drawText(QRectF(left - 2, area.bottom() + 5, width + 4, 15), _CENTRED, text)
            free_from = left + width + 5
