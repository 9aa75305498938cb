"""Works a study's two real windows with keys and clicks, as its two people would."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pentogame.records.log import read_log
from pentogame.ui.study.participant.window import CHORD
from pentogame.ui.widgets.board.picture import playing_area
from pentogame.ui.widgets.board.pieces import piece_path


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        QApplication.processEvents()
        time.sleep(0.005)  # unlike QTest.qWait, it lets the session's threads run


def wait(seconds):
    end = time.monotonic() + seconds
    until(lambda: time.monotonic() > end)


def press(*keys):
    """To whatever has the keyboard."""
    for key in keys:
        combination = QKeySequence(key)[0]
        receiver = QApplication.focusWidget() or QApplication.activeWindow()
        QTest.keyClick(receiver, combination.key(), combination.keyboardModifiers())


def type_text(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def click(widget):
    assert widget.isVisible()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def centre_of(board, piece):
    scene = board.picture.scene
    path = piece_path(scene.family, scene.piece(piece), playing_area(board.square()))
    return path.boundingRect().center().toPoint()


def send_mouse(window, kind, point, button=Qt.MouseButton.NoButton):
    """QTest makes up its events' time stamps, and these need true ones."""
    held = button if kind == QEvent.Type.MouseButtonPress else Qt.MouseButton.NoButton
    on_screen = window.mapToGlobal(point)
    event = QMouseEvent(kind, point, on_screen, button, held, Qt.KeyboardModifier.NoModifier)
    event.setTimestamp(round(time.perf_counter() * 1000))
    QApplication.sendEvent(window.windowHandle(), event)


class Experimenter:
    def __init__(self, window):
        self.window = window
        window.show()
        window.activateWindow()
        until(lambda: window.isActiveWindow() and window.setup_page.start.isEnabled())

    @property
    def console(self):
        return self.window.console

    @property
    def participant(self):
        return self.window.participant

    @property
    def state(self):
        """As the participant's window has it, with the target of a round that they describe."""
        return self.participant.mirror.state

    @property
    def logged(self):
        """All of it, as neither window has it."""
        return read_log(self.window.host.folder).state

    @property
    def round(self):
        return self.state.round

    def sees(self, condition):
        """Waits until it holds and both windows show the same moment."""
        until(lambda: condition() and (not self.console or self._both_show_the_latest()))

    def _both_show_the_latest(self):
        self.participant.refresh()
        self.console.refresh()
        return not self.console or self.console.mirror.state.time >= self.state.time

    def reaches(self, stage, *, handed_over=False):
        self.sees(lambda: self.state.study.stage == stage)
        until((self.participant if handed_over else self.window).isActiveWindow)

    def start(self):
        press("Return")
        self.sees(lambda: not self.console or self.participant.mirror.is_open)
        assert self.console, self.window.setup_page.banner.message.text()
        until(self.window.isActiveWindow)

    def hand_over(self, stage):
        press("Return")
        self.reaches(stage, handed_over=True)

    def take_back(self, stage):
        press(CHORD)
        self.reaches(stage)

    def consent(self, *choices):
        self.hand_over("consent")
        for choice in (*choices, "go_on"):
            click(getattr(self.participant.consent, choice))
        self.reaches("after-consent", handed_over=True)

    def begin_trials(self):
        self.start()
        self.consent("research")
        self.take_back("sound-check")
        for stage in ("instructions", "trials"):
            press("Return")
            self.reaches(stage)
        self.trial(1)

    def trial(self, round):
        self.sees(lambda: self.round and self.round.number == round)

    def key_of(self, piece):
        return next(key for key, each in self.console.board.keys.items() if each == piece)

    def click_piece(self, piece):
        board = self.console.board
        QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=centre_of(board, piece))

    def point_and_click(self, piece):
        """As the participant."""
        window = self.participant
        board = window.trial.board
        goal = board.mapTo(window, centre_of(board, piece))
        for step in range(10, -1, -1):
            send_mouse(window, QEvent.Type.MouseMove, goal + QPoint(step * step, 8 * step))
            wait(0.015)
        for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            send_mouse(window, kind, goal, Qt.MouseButton.LeftButton)

    def pick_target(self):
        press(self.key_of(self.round.target), "Return")
        self.sees(lambda: self.round.outcome == "found")
