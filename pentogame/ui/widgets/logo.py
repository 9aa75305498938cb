"""The program's icon: the F pentomino in a speech bubble."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QLinearGradient, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from pentogame.scene.pentominoes import PENTOMINOES


def app_icon() -> QIcon:
    icon = QIcon()
    for side in (16, 32, 64, 256):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _paint_logo(painter, side)
        icon.addPixmap(pixmap)
    return icon


class Logo(QWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_logo(painter, self.width())


def _paint_logo(painter: QPainter, side: int) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(side / 100, side / 100)
    sheen = QLinearGradient(QPointF(0, 0), QPointF(100, 100))
    sheen.setColorAt(0, QColor("#7b6cf6"))
    sheen.setColorAt(1, QColor("#4338ca"))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(sheen)
    painter.drawRoundedRect(QRectF(2, 2, 96, 96), 30, 30)
    painter.drawRoundedRect(QRectF(2, 55, 43, 43), 5, 5)
    for x, y in PENTOMINOES["F"]:
        painter.setBrush(QColor("#ffd34d" if (x, y) == (2, 0) else "#ffffff"))
        painter.drawRoundedRect(QRectF(21 + 20 * x, 21 + 20 * y, 18, 18), 3.5, 3.5)
