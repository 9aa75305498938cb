"""The replay window: a browser of sessions, and the one that is open."""

import gc
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from pentogame import locations
from pentogame.errors import InputError
from pentogame.records.log import LOG_NAME
from pentogame.session.replay.opening import OpenedSession, open_session
from pentogame.ui.application import run_window
from pentogame.ui.keyboard import support_non_latin_layouts
from pentogame.ui.replay.browser import Browser
from pentogame.ui.replay.session_page import SessionPage
from pentogame.ui.widgets.layout import fit_to_display
from pentogame.ui.worker import Worker


class ReplayWindow(QStackedWidget):
    refused = Signal(str)
    """Emitted with the reason when a session cannot be opened."""

    def __init__(self, path: Path | None = None, recordings: Path | None = None) -> None:
        """`path` is a session, or a folder above sessions: by default, the recordings."""
        super().__init__()
        support_non_latin_layouts()
        self._worker = Worker(self)
        self._wanted: Path | None = None
        recordings = recordings or locations.recordings_folder()
        self.browser = Browser(self._worker, recordings)
        self.page = SessionPage(self._worker)
        self.addWidget(self.browser)
        self.addWidget(self.page)
        self.browser.chosen.connect(self.open_session)
        self.page.left.connect(self.show_browser)
        for keys in ("Ctrl+Q", "Ctrl+W"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.close)
        fit_to_display(self, 1340, 800)
        self.setWindowTitle("pentogame replay")
        if path and (path / LOG_NAME).is_file():
            self.open_session(path)
        else:
            self.browser.list_folder(path or recordings)
        self.browser.table.setFocus()

    def open_session(self, folder: Path) -> None:
        self._wanted = folder
        self.browser.banner.announce(f"Opening {folder}…", "accent")
        self._worker.run(partial(open_session, folder), self._show_session, self._refuse)

    def show_browser(self) -> None:
        self.page.stage.pause()
        self.page.stage.side.what_if.cancel()
        if self.browser.folder is None and self._wanted:
            self.browser.list_folder(self._wanted.resolve().parent)
        self.setCurrentWidget(self.browser)
        self.browser.table.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.page.stage.shut_down()
        self._worker.finish(patience=0.5)  # the worker only reads, so nothing is lost
        gc.unfreeze()  # opening a session froze the garbage collector's objects
        event.accept()

    def _show_session(self, opened: OpenedSession) -> None:
        if opened.seekable_log.log.folder == self._wanted:
            self.browser.banner.hide()
            self.page.show_session(opened)
            self.setCurrentWidget(self.page)
            self.page.stage.timeline.setFocus()

    def _refuse(self, reason: str) -> None:
        self.browser.banner.announce(f"Cannot open {reason}", "bad")
        self.refused.emit(reason)


def run_replay(path: Path | None) -> int:
    """Raises InputError if `path` is one session, and that cannot be opened."""
    refusals: list[str] = []

    def make_window() -> ReplayWindow:
        window = ReplayWindow(path)

        def give_up(reason: str) -> None:
            if window.browser.folder is None:
                refusals.append(reason)
                window.close()

        window.refused.connect(give_up)
        return window

    status = run_window(make_window)
    if refusals:
        raise InputError(refusals[0])
    return status
