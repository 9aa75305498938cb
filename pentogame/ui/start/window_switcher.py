"""Leaves the game's window for a study's or for replay, and comes back when that one closes."""

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QScreen, QShortcut
from PySide6.QtWidgets import QWidget

from pentogame.errors import InputError
from pentogame.ui.worker import Worker

QUIT = "Ctrl+Q"
MakeWindow = Callable[[], QWidget]


def load_replay(path: Path | None, recordings: Path | None) -> MakeWindow:
    from pentogame.ui.replay.window import ReplayWindow

    return partial(ReplayWindow, path, recordings)


def load_study(path: Path) -> MakeWindow:
    from pentogame.ui.study.window import StudyWindow

    return partial(StudyWindow, path)


def load_hosted_study(path: Path) -> MakeWindow:
    from pentogame.session.rooms.hosting.lobby import Lobby
    from pentogame.study.file.reading import read_study
    from pentogame.ui.study.window import StudyWindow

    file = read_study(path)

    def make_window() -> QWidget:
        lobby = Lobby(file)  # only now, so that nothing listens if the user has turned back
        try:
            return StudyWindow(path, None, lobby)
        except InputError:
            lobby.close()
            raise

    return make_window


def load_join() -> MakeWindow:
    from pentogame.ui.rooms.join_window import JoinWindow

    return JoinWindow


class WindowSwitcher(QObject):
    """Shows another window in place of `home`, the game's window.

    Hiding `home` frees its microphone, and keeps it out of a participant's sight.
    """

    returning = Signal()
    """The other window has closed, and home is about to show."""

    def __init__(self, home: QWidget, worker: Worker) -> None:
        super().__init__(home)
        self.window: QWidget | None = None
        self._home = home
        self._worker = worker
        self._wanted: Callable[[], MakeWindow] | None = None
        self._last_place: QPoint | None = None  # no QScreen: PySide voids it with the window
        self._frozen = False

    def switch(self, load: Callable[[], MakeWindow], failed: Callable[[str], object]) -> None:
        """Open another window. `load` does its slow imports on the worker, while home responds."""

        def leave(make_window: MakeWindow) -> None:
            if self._wanted is load:
                self.cancel()
                # A study hides its console at times, and closes its participant's window.
                QGuiApplication.setQuitOnLastWindowClosed(False)
                self._home.hide()
                # Wait for the worker's queue, so that the microphone is closed by then.
                self._worker.run(lambda: None, lambda _: self._open(make_window, failed))

        def fail(message: str) -> None:
            self.cancel()
            failed(message)

        self._wanted = load
        self._home.setCursor(Qt.CursorShape.BusyCursor)
        self._worker.run(load, leave, fail)

    def cancel(self) -> None:
        """Stay at home after all, if the other window is still loading."""
        self._wanted = None
        self._home.unsetCursor()

    def shut_down(self) -> None:
        window = self.window
        self.window = None
        if window:
            # Not deleted, as a dialog of its own may be waiting further up the stack.
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
            window.close()
        QGuiApplication.setQuitOnLastWindowClosed(True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and self.window:
            self._last_place = self.window.screen().geometry().center()
        return False

    def _open(self, make_window: MakeWindow, failed: Callable[[str], object]) -> None:
        try:
            window = make_window()
            self.window = window
        except InputError as error:
            failed(str(error))
            return
        finally:
            if not self.window:
                self._show_home()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(self._gone)
        window.installEventFilter(self)
        for shortcut in window.findChildren(QShortcut):
            if shortcut.key() == QKeySequence(QUIT):
                shortcut.activated.connect(self._home.close)
        _bring(window, self._home.screen())
        self._frozen = gc.get_freeze_count() > 0
        if self._frozen:
            gc.freeze()  # the new imports too, as run_window does

    def _gone(self) -> None:
        if self.window is not None:
            self.window = None
            self._worker.post(self._come_back)  # once it is wholly gone, and not after a quit

    def _come_back(self) -> None:
        if self._frozen:  # free what the window held, and freeze again what replay has thawed
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        self.returning.emit()
        self._show_home()

    def _show_home(self) -> None:
        # Use the display of the window that closed, since the participant may have home's own.
        place = self._last_place
        self._last_place = None
        display = QGuiApplication.screenAt(place) if place else None
        _bring(self._home, display or self._home.screen())
        QGuiApplication.setQuitOnLastWindowClosed(True)


def _bring(window: QWidget, display: QScreen) -> None:
    if window.screen() is not display:
        window.setScreen(display)
        window.move(display.availableGeometry().topLeft())
    window.show()
    window.raise_()
    window.activateWindow()
