"""Fetches a Vosk model, showing its progress."""

import threading
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from pentogame.errors import InputError
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Button, Label, set_tone
from pentogame.ui.worker import Worker

_OFFER = "Download the Vosk model"


class ModelDownload(QWidget):
    installed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.language = "en"
        self.running = False
        self._cancelled = threading.Event()
        self._worker = Worker(self)  # its own, so that a game can start meanwhile
        self.button = Button(_OFFER, self._press)
        self.bar = QProgressBar(textVisible=False)
        self.status = Label(role="small", wrap=True)
        self.setLayout(column(row(self.button, self.bar, grow=1), self.status, gap=6))
        self._rest("")

    def shut_down(self) -> None:
        self._cancelled.set()
        self._worker.finish(patience=1.0)  # a stalled connection must not hold the program

    def _press(self) -> None:
        if self.running:
            self._cancelled.set()
            self.status.setText("Cancelling…")
            return
        self.running = True
        self._cancelled.clear()
        self.button.setText("Cancel")
        self.bar.setRange(0, 0)
        self.bar.show()
        self.status.setText("Connecting…")
        self.status.show()
        set_tone(self.status, "")
        self._worker.run(partial(self._download, self.language), self._done, self._rest)

    def _download(self, language: str) -> None:
        from pentogame.speech.vosk_install import install_vosk_model

        def progress(done: int, total: int) -> None:
            if self._cancelled.is_set():
                raise InputError("The download was cancelled.")
            self._worker.post(partial(self._show_progress, done, total))

        install_vosk_model(language, progress)

    def _show_progress(self, done: int, total: int) -> None:
        self.bar.setRange(0, total >> 10)
        self.bar.setValue(done >> 10)
        amount = f"{done / 1e6:.0f}" + (f" of {total / 1e6:.0f}" if total else "")
        self.status.setText("Unpacking…" if done == total else f"{amount} MB")

    def _done(self, _: None) -> None:
        self._rest("")
        self.installed.emit()

    def _rest(self, problem: str) -> None:
        self.running = False
        self.button.setText(_OFFER)
        self.bar.hide()
        self.status.setText(problem)
        self.status.setVisible(bool(problem))
        set_tone(self.status, "" if self._cancelled.is_set() else "bad")
