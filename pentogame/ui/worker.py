"""Keeps slow calls off the window's thread."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from pentogame.errors import InputError

T = TypeVar("T")


class Worker(QObject):
    """Runs jobs one at a time and in order, so a microphone is closed before it is opened again."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._finished = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._work, name="window worker", daemon=True)
        self._thread.start()

    def run(
        self,
        job: Callable[[], T],
        then: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] = lambda message: None,
    ) -> None:
        """Queue `job` for the worker's thread.

        Afterwards, on the window's thread, `then` gets its result or `failed` gets a message for
        the user.
        """

        def attempt() -> None:
            try:
                self.post(partial(then, job()))
            except (InputError, OSError) as error:
                self.post(partial(failed, str(error)))
            except Exception as error:  # a fault of ours: report it, and keep the window alive
                sys.excepthook(type(error), error, error.__traceback__)
                self.post(partial(failed, f"Something went wrong in pentogame: {error!r}"))

        self._jobs.put(attempt)

    def post(self, call: Callable[[], object]) -> None:
        """Make the call on the window's thread. Any thread may ask for this."""
        if not self._finished:
            self._posted.emit(call)

    def finish(self, patience: float | None = None) -> None:
        """Wait for the jobs that are left, and drop their results."""
        self._finished = True
        self._jobs.put(None)
        self._thread.join(patience)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _call(self, call: Callable[[], object]) -> None:
        if not self._finished:
            call()
