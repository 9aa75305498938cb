"""What the participant reads: large, calm, and the same whatever the system's theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from pentogame.ui.widgets.layout import STRETCH, Item, column, row
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.theme import LIGHT

_LINES_ON_SCREEN = 34
_COLUMN_EMS = 40
_STYLE = Template("""
ParticipantWindow { background: $window; }
QWidget { font-size: ${size}px; color: $text; }
QLabel[role="display"] { font-size: ${large}px; }
QLabel[role="muted"] { color: $muted; }
QPushButton, QPlainTextEdit, QLineEdit {
    padding: ${pad}px; color: $text; background: $card;
    border: 2px solid $edge; border-radius: 12px;
}
QPushButton:focus, QPlainTextEdit:focus, QLineEdit:focus {
    padding: ${pad}px; border: 2px solid $text;
}
QLineEdit { placeholder-text-color: $muted; }
QPushButton:checked { background: $accent_wash; border-color: $accent; }
QPushButton:checked:focus { border-color: $text; }
QPushButton[role="primary"] { background: $accent; border-color: $accent; color: $on_accent; }
QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton[role="primary"]:disabled { background: $line; border-color: $line; color: $muted; }
""")


def type_size(window: QWidget) -> int:
    return max(round(min(window.height(), window.width() * 0.7) / _LINES_ON_SCREEN), 14)


def participants_style(size: int) -> str:
    return _STYLE.substitute(asdict(LIGHT), size=size, large=round(size * 1.6), pad=size // 2)


def reading_column(*items: Item, grow: int | None = None) -> QLayout:
    """A column in the middle of the screen, so that lines stay short enough to read."""
    layout = row(STRETCH, column(*items, gap=20, grow=grow), STRETCH)
    layout.setStretch(1, 5)
    layout.setContentsMargins(0, 40, 0, 40)
    return layout


class Passage(QWidget):
    """A title and a text. The participant cannot scroll, so a long text shrinks until it fits."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.text = ""
        self._colour = LIGHT.text
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_text(self, title: str, text: str = "", colour: str = LIGHT.text) -> None:
        if (title, text.strip(), colour) != (self.title, self.text, self._colour):
            self.title = title
            self.text = text.strip()
            self._colour = colour
            self.setAccessibleName(f"{title} {text}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        usual = type_size(self.window()) + 2
        width = min(self.contentsRect().width(), usual * _COLUMN_EMS)
        across = (
            Qt.AlignmentFlag.AlignLeft if len(self.text) > 140 else Qt.AlignmentFlag.AlignHCenter
        )
        flags = across | Qt.TextFlag.TextWordWrap

        def height(font: QFont, text: str) -> int:
            return QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), flags, text).height()

        for size in range(usual, 7, -1):
            large = sized_font(self.font(), size * 1.6, True)
            small = sized_font(self.font(), size)
            above = height(large, self.title) + size if self.title else 0
            total = above + height(small, self.text)
            if total <= self.height():
                break
        top = max(self.height() - total, 0) // 2
        box = QRect((self.width() - width) // 2, top, width, total)
        with QPainter(self) as painter:
            painter.setPen(QColor(self._colour))
            painter.setFont(large)
            painter.drawText(box, flags, self.title)
            painter.setPen(QColor(LIGHT.text))
            painter.setFont(small)
            painter.drawText(box.adjusted(0, above, 0, 0), flags, self.text)
