"""A button that leads to another part of the program."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut

from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, ElidedLabel, Label


class Entrance(Button):
    """A large button that shows its name, a summary of where it leads, and its shortcut."""

    def __init__(self, name: str, summary: str, keys: str, action: Callable[[], object]) -> None:
        super().__init__("", action)
        self.setAccessibleName(name)
        self.setAccessibleDescription(summary)
        shortcut = QShortcut(QKeySequence(keys), self, autoRepeat=False)
        shortcut.activated.connect(self.click)
        key = Label(shortcut.key().toString(QKeySequence.SequenceFormat.NativeText), "small")
        self.about = ElidedLabel(summary, "small")
        self.about.setToolTip("")
        lines = column(row(Label(name, "heading"), STRETCH, key), self.about, gap=0)
        lines.setContentsMargins(14, 8, 14, 8)
        self.setLayout(lines)
        self.setStyleSheet("QPushButton { min-height: 40px }")
