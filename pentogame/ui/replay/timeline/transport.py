"""The controls under the board: play, step, scrub, speed and zoom."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pentogame.session.replay.playhead import SPEEDS, Playhead
from pentogame.ui.replay.keys import Action, tip_of
from pentogame.ui.replay.wording import clock_text
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import row
from pentogame.ui.widgets.parts import Button, Label
from pentogame.ui.widgets.theme import theme_of

_KNOB = 7


class Scrubber(QWidget):
    """A bar for the whole session, with a tick at each wrong pick and flag. It takes no keys."""

    scrubbed = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.share = 0.0
        self.duration = 0.0
        self.ticks: list[float] = []
        self.setMinimumSize(40, 24)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Place in the session")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _KNOB) / (self.width() - 2 * _KNOB)
        self.scrubbed.emit(share * self.duration)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        width = self.width() - 2 * _KNOB
        middle = self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for x in {round(tick * width) for tick in self.ticks}:
                painter.fillRect(QRectF(_KNOB + x - 1, middle - 9, 2, 5), QColor(theme.bad))
            for share, colour in ((1.0, theme.edge), (self.share, theme.accent)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(_KNOB, middle - 2, share * width, 4), 2, 2)
            painter.drawEllipse(QPointF(_KNOB + self.share * width, middle), _KNOB, _KNOB)


class Transport(QWidget):
    def __init__(self, actions: Mapping[Action, Callable[[], object]]) -> None:
        super().__init__()

        def button(text: str, action: Action, role: str = "") -> Button:
            made = Button(text, actions[action], role, tip_of(action))
            made.setAccessibleName(action)
            return made

        self.play = button("Play", "Play or pause", "primary")
        self.play.setMinimumWidth(76)
        self.trouble = button("Wrong or flag ›", "Next wrong pick or flag")
        self.scrubber = Scrubber()
        self.clock = Label(role="muted")
        self.clock.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = Dropdown("Speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setFixedWidth(84)
        self.speed.offer({str(speed): f"{speed:g}×" for speed in SPEEDS}, "1.0")
        parts = (
            self.play,
            button("‹ Round", "Previous round"),
            button("‹ Word", "Previous word"),
            button("Word ›", "Next word"),
            button("Round ›", "Next round"),
            self.trouble,
            self.scrubber,
            self.clock,
            self.speed,
            button("−", "Zoom out"),
            button("+", "Zoom in"),
        )
        self.setLayout(row(*parts, gap=4, grow=parts.index(self.scrubber)))

    def show_session(self, playhead: Playhead) -> None:
        seekable_log = playhead.seekable_log
        whole = playhead.duration or 1.0
        self.scrubber.duration = playhead.duration
        self.scrubber.ticks = [
            seekable_log.after(count).time / whole for count in seekable_log.trouble_stops
        ]
        self.trouble.setEnabled(bool(seekable_log.trouble_stops))
        widest = f" {clock_text(whole, tenths=True)} / {clock_text(whole)} "
        self.clock.setFixedWidth(self.clock.fontMetrics().horizontalAdvance("0") * len(widest))

    def show_playhead(self, playhead: Playhead) -> None:
        now = playhead.moment.time
        self.play.setText("Pause" if playhead.playing else "Play")
        self.clock.setText(f"{clock_text(now, tenths=True)} / {clock_text(playhead.duration)}")
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        self.scrubber.share = now / (playhead.duration or 1.0)
        self.scrubber.update()
