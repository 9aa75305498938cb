"""Rows and columns with the theme's spacing, and the size of a window."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from pentogame.ui.widgets.theme import GAP

STRETCH = None
Item = QWidget | QLayout | None
_FRAME = QSize(16, 48)  # room for the title bar


def fit_to_display(window: QWidget, width: int, height: int) -> None:
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - _FRAME))


def row(*items: Item, gap: int = GAP, grow: int | None = None) -> QBoxLayout:
    """`grow` is the index of the item that takes the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, grow)


def column(*items: Item, gap: int = GAP, grow: int | None = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, grow)


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, grow: int | None
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    if grow is not None:
        box.setStretch(grow, 1)
    return box
