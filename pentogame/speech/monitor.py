"""Plays the microphone to a listener with headphones."""

import queue
import threading
import time
from contextlib import closing, suppress

from pentogame.errors import InputError
from pentogame.speech.output import POLL_SECONDS, Output
from pentogame.speech.samples import RATE, Converter, Samples

_BUFFER_SECONDS = 0.06
_BACKLOG_SECONDS = 0.13
_IDLE_SECONDS = 0.5
_REOPEN_SECONDS = 1.0


class Monitor:
    """Plays the microphone as it comes. Raises InputError if the output cannot be opened."""

    def __init__(self, output: str) -> None:
        self._name = output
        self._fed: queue.Queue[Samples] = queue.Queue(maxsize=4)
        self._closing = threading.Event()
        first = Output(output, _BUFFER_SECONDS)
        self._thread = threading.Thread(target=self._run, args=[first], name="monitor", daemon=True)
        self._thread.start()

    def feed(self, samples: Samples) -> None:
        """Never waits: what the output cannot keep up with is dropped."""
        with suppress(queue.Full):
            self._fed.put_nowait(samples)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self, first: Output) -> None:
        self._relay(first)
        while not self._closing.wait(5 * POLL_SECONDS):
            if self._fed.empty():
                continue
            try:
                self._relay(Output(self._name, _BUFFER_SECONDS))
            except InputError:
                self._closing.wait(_REOPEN_SECONDS)
            while not self._fed.empty():
                self._fed.get()

    def _relay(self, output: Output) -> None:
        """Until the output or the microphone has gone."""
        converter = Converter(RATE, output.stream.rate, quick=True)
        idle_at = time.monotonic() + _IDLE_SECONDS
        with closing(output.stream):
            while not self._closing.is_set() and output.alive and time.monotonic() < idle_at:
                with suppress(queue.Empty):
                    samples = self._fed.get(timeout=5 * POLL_SECONDS)
                    idle_at = time.monotonic() + _IDLE_SECONDS
                    if output.backlog < _BACKLOG_SECONDS:
                        output.give(converter.convert(samples[:, None]))
