"""Controls for choosing: a drop-down list, a row of options and a switch."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QPushButton,
    QStyledItemDelegate,
    QWidget,
)

from pentogame.ui.widgets.layout import row
from pentogame.ui.widgets.painting import round_pen
from pentogame.ui.widgets.theme import theme_of


class Dropdown(QComboBox):
    """A drop-down list that shows titles, and reports the key of the chosen one."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)

    @property
    def key(self) -> str:
        return str(self.currentData())

    def offer(self, titles: Mapping[str, str], chosen: str) -> None:
        """Replace the choices. `chosen` is added if it has no title, so it is never lost."""
        self.clear()
        for key, title in {**titles, chosen: titles.get(chosen, chosen)}.items():
            self.addItem(title, key)
        self.setCurrentIndex(self.findData(chosen))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme = theme_of(self)
        tip = QPointF(self.width() - 16, self.height() / 2 + 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(round_pen(QColor(theme.muted if self.isEnabled() else theme.edge), 1.6))
            painter.drawPolyline([tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)])


class Options(QWidget):
    """A few choices side by side. The arrow keys move between them."""

    changed = Signal()

    def __init__(self, titles: Mapping[str, str], chosen: str) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        for key, title in {**titles, chosen: titles.get(chosen, chosen)}.items():
            button = QPushButton(title.replace("&", "&&"))
            self.buttons[key] = button
            button.setCheckable(True)
            button.setChecked(key == chosen)
            button.setCursor(Qt.CursorShape.PointingHandCursor)
            self._group.addButton(button)
        self._group.buttonClicked.connect(self.changed)
        self.setLayout(row(*self.buttons.values(), gap=6))

    @property
    def key(self) -> str:
        return next(key for key, button in self.buttons.items() if button.isChecked())


class Switch(QCheckBox):
    _TRACK = QSize(34, 20)

    def __init__(self, text: str, on: bool = False) -> None:
        super().__init__(text)
        self.setChecked(on)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        text_width = self.fontMetrics().horizontalAdvance(self.text())
        return QSize(self._TRACK.width() + 14 + text_width, self._TRACK.height() + 8)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        on = self.isChecked()
        track = QRectF(QPointF(3, (self.height() - self._TRACK.height()) / 2), self._TRACK)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1.0 if self.isEnabled() else 0.4)
            if self.hasFocus():
                painter.setPen(round_pen(QColor(theme.text), 1.5))
                painter.drawRoundedRect(track.adjusted(-2, -2, 2, 2), 12, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent if on else theme.edge))
            painter.drawRoundedRect(track, 10, 10)
            painter.setBrush(QColor(theme.on_accent if on else "#ffffff"))
            painter.drawEllipse(track.center() + QPointF(7 if on else -7, 0), 7, 7)
            painter.setPen(QColor(theme.text))
            text_box = QRectF(self.rect()).adjusted(track.right() + 9, 0, 0, 0)
            painter.drawText(text_box, Qt.AlignmentFlag.AlignVCenter, self.text())
