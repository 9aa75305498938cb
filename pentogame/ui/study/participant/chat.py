"""Two people's typed lines in a trial, and the box in which one of them writes the next."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from pentogame.game.events import Messaged
from pentogame.session.commands import MAX_MESSAGE
from pentogame.ui.widgets.layout import column
from pentogame.ui.widgets.theme import LIGHT


class ChatBox(QWidget):
    written = Signal(str)

    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self._names = {"speaker": labels["pair_you"], "listener": labels["pair_other"]}
        self._shown = 0
        self.lines = QPlainTextEdit(readOnly=True)
        self.lines.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lines.setAccessibleName(labels["pair_other"])
        self.entry = QLineEdit(maxLength=MAX_MESSAGE, placeholderText=labels["pair_type_here"])
        self.entry.setAccessibleName(labels["pair_type_here"])
        self.entry.returnPressed.connect(self._finish_line)
        for box in (self.lines, self.entry):
            box.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setLayout(column(self.lines, self.entry, gap=8, grow=0))
        self.setFocusProxy(self.entry)

    def clear(self) -> None:
        """Half a line about the last target would mislead."""
        self.lines.clear()
        self.entry.clear()
        self._shown = 0

    def show_messages(self, messages: Sequence[Messaged]) -> None:
        for message in messages[self._shown :]:
            self._append(message)
        self._shown = len(messages)

    def _append(self, message: Messaged) -> None:
        name = QTextCharFormat()
        name.setFontWeight(QFont.Weight.Bold)
        name.setForeground(QColor(LIGHT.muted if message.by == "speaker" else LIGHT.accent))
        cursor = self.lines.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if not self.lines.document().isEmpty():
            cursor.insertBlock(QTextBlockFormat())
        cursor.insertText(f"{self._names[message.by]}: ", name)
        cursor.insertText(message.text, QTextCharFormat())
        self.lines.setTextCursor(cursor)

    def _finish_line(self) -> None:
        if self.entry.text().strip() and not self.entry.isReadOnly():
            self.written.emit(self.entry.text())
            self.entry.clear()
