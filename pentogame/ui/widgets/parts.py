"""Labels, buttons and cards in the theme's roles. All text in them is plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.widgets.layout import STRETCH, column, row


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows the text as it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def set_tone(widget: QWidget, tone: str) -> None:
    """Colour a card or label as `accent`, `good`, `warn` or `bad`, or plainly with ""."""
    if (widget.property("tone") or "") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)


class ElidedLabel(Label):
    """A label that shortens long text, such as a path, so that it never widens the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(40, super().minimumSizeHint().height())

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Button(QPushButton):
    def __init__(
        self, text: str, action: Callable[[], object], role: str = "", tip: str = ""
    ) -> None:
        super().__init__()
        self.setText(text)
        self.setProperty("role", role)
        self.setToolTip(plain_tooltip(with_system_key_names(tip)))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A click must not take the keyboard away from a player who is typing.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # Enter presses it while it has the focus
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: action())

    def setText(self, text: str) -> None:
        super().setText(text.replace("&", "&&"))


class ConfirmButton(Button):
    """A button for what cannot be undone: the first press asks, and only a second one acts."""

    _PATIENCE_MS = 4000

    def __init__(self, text: str, question: str, action: Callable[[], object]) -> None:
        super().__init__(text, self._press, "quiet")
        self._text = text
        self._question = question
        self._action = action
        self._asking = QTimer(self, singleShot=True, interval=self._PATIENCE_MS)
        self._asking.timeout.connect(self.withdraw)

    def withdraw(self) -> None:
        self._asking.stop()
        self.setText(self._text)

    def _press(self) -> None:
        if self._asking.isActive():
            self.withdraw()
            self._action()
        else:
            self.setText(self._question)
            self._asking.start()


def field(name: str, control: QWidget | QLayout, action: Button | None = None) -> QBoxLayout:
    """A control under its name, with a small action beside the name."""
    label = Label(name, "heading")
    label.setMinimumHeight(26)
    heading = row(label, STRETCH, action) if action else row(label, STRETCH)
    return column(heading, control, gap=2)


class Card(QFrame):
    def __init__(self, content: QLayout | None = None) -> None:
        super().__init__()
        if content:
            self.fill(content)

    def fill(self, content: QLayout) -> None:
        content.setContentsMargins(16, 12, 16, 12)
        self.setLayout(content)


class Banner(Card):
    """A message that stays until it is dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.message = Label(wrap=True)
        self.message.setMinimumWidth(120)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.dismiss = Button("Dismiss", self.hide, "quiet")
        self.fill(row(self.message, self.dismiss, grow=0))
        self.hide()

    def announce(self, message: str, tone: str = "warn") -> None:
        is_word = message.partition(" ")[0].isalpha()  # a path must keep its letter case
        self.message.setText(message[:1].upper() + message[1:] if is_word else message)
        set_tone(self, tone)
        self.show()
