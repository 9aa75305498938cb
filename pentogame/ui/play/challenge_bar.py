"""The header's part in a challenge: level, lives, clock, streak and points."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.challenge import FINDS_PER_LEVEL, LIVES, STREAK_STEPS, Run, multiplier_for
from pentogame.game.state import GameState
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.painting import round_pen, sized_font
from pentogame.ui.widgets.parts import Label, set_tone
from pentogame.ui.widgets.theme import theme_of

_CLOCK_POLL_MS = 200
_DIGITS_WIDTH = 52
# Shares of the time that is left.
_WARN_BELOW = 0.5
_ALARM_BELOW = 0.25


def _heart() -> QPainterPath:
    heart = QPainterPath()
    heart.moveTo(10, 18)
    heart.cubicTo(-7, 7, 4, -3, 10, 5)
    heart.cubicTo(16, -3, 27, 7, 10, 18)
    return heart


def _dot() -> QPainterPath:
    dot = QPainterPath()
    dot.addEllipse(1, 6, 9, 9)
    return dot


class Counter(QWidget):
    """A row of one small figure, of which the first few are filled."""

    def __init__(self, name: str, total: int, figure: QPainterPath, colour: str) -> None:
        """`colour` names one of the theme's."""
        super().__init__()
        self.filled = 0
        self._name = name
        self._total = total
        self._figure = figure
        self._colour = colour
        self._step = math.ceil(figure.boundingRect().right()) + 4
        self.setFixedSize(total * self._step, 20)

    def fill(self, count: int) -> None:
        self.filled = count
        self.setAccessibleName(f"{self._name}: {count} of {self._total}")
        self.setToolTip(self.accessibleName())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        colour = QColor(getattr(theme, self._colour))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(self._total):
                figure = self._figure.translated(index * self._step, 0)
                if index < self.filled:
                    painter.fillPath(figure, colour)
                else:
                    painter.strokePath(figure, round_pen(QColor(theme.edge), 1.5))


class Countdown(QWidget):
    """A bar that runs down with the round's time, and the seconds that are left."""

    def __init__(self) -> None:
        super().__init__()
        self.seconds_left = 0.0
        self._state = GameState()
        self._now: Callable[[], float] = lambda: self._state.time
        self._timer = QTimer(self, interval=_CLOCK_POLL_MS)
        self._timer.timeout.connect(lambda: self._show_time(self._now()))
        self.setMinimumWidth(80)
        self.setAccessibleName("Time left")

    def sizeHint(self) -> QSize:
        return QSize(240, 24)

    def follow(self, now: Callable[[], float]) -> None:
        """`now` reads the session's clock."""
        self._now = now

    def show_state(self, state: GameState) -> None:
        self._state = state
        running = state.round and not state.round.outcome and not state.paused
        if not running:
            self._timer.stop()
            self._show_time(state.paused.t if state.paused else state.time)
        elif not self._timer.isActive():
            self._timer.start()
            self._show_time(state.time)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a minimised window's clock runs on
            self._timer.stop()

    def _show_time(self, now: float) -> None:
        current = self._state.round
        if current and current.time_limit:
            spent = current.elapsed(now if current.ended is None else current.ended)
            self.seconds_left = max(current.time_limit - spent, 0.0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        current = self._state.round
        if not current or not current.time_limit:
            return
        theme = theme_of(self)
        share = min(self.seconds_left / current.time_limit, 1.0)
        colour = theme.accent
        if current.outcome == "found":
            colour = theme.good
        elif share < _ALARM_BELOW:
            colour = theme.bad
        elif share < _WARN_BELOW:
            colour = theme.warn
        track = QRectF(0, self.height() / 2 - 7, self.width() - _DIGITS_WIDTH, 14)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.line))
            painter.drawRoundedRect(track, 7, 7)
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(track.adjusted(0, 0, -track.width() * (1 - share), 0), 7, 7)
            painter.setPen(QColor(colour))
            painter.setFont(sized_font(self.font(), 20, bold=True))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect(), right, f"{math.ceil(self.seconds_left)} s")


class ChallengeBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.best_before = 0
        """The player's most points as this run began."""
        self.level = Label(role="title")
        self.finds = Counter("Found on this level", FINDS_PER_LEVEL, _dot(), "accent")
        self.lives = Counter("Lives", LIVES, _heart(), "bad")
        self.clock = Countdown()
        self.streak = Label(role="heading")
        self.next_step = Label(role="small")
        self.points = Label(role="title")
        self.best = Label(role="small")
        # Fixed widths, so that the clock does not jump as the figures grow.
        self.streak.setMinimumWidth(108)
        self.points.setMinimumWidth(68)
        self.points.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.best.setMinimumWidth(64)
        level = row(self.level, self.finds, gap=8)
        streak = column(self.streak, self.next_step, gap=0)
        points = row(self.points, self.best, gap=8)
        self.setLayout(row(level, self.lives, self.clock, streak, points, gap=14, grow=2))

    def show_state(self, state: GameState) -> None:
        self.clock.show_state(state)
        if not (state.round and state.round.stakes):
            return
        run = Run.of(state)
        level = state.round.stakes.level
        self.level.setText(f"Level {level}")
        self.finds.fill(run.finds - (level - 1) * FINDS_PER_LEVEL)
        self.lives.fill(run.lives)
        multiplier = multiplier_for(run.streak)
        self.streak.setText(
            f"Streak {run.streak}" + (f" · ×{multiplier}" if multiplier > 1 else "")
        )
        step = next((step for step in STREAK_STEPS if step > run.streak), None)
        self.next_step.setText(
            f"{step - run.streak} more for ×{multiplier + 1}" if step else "Top multiplier"
        )
        self.points.setText(f"{run.points:,}")
        beaten = 0 < self.best_before < run.points
        if beaten:
            self.best.setText("New best!")
        else:
            self.best.setText(f"Best {self.best_before:,}" if self.best_before else "points")
        set_tone(self.best, "warn" if beaten else "")
