"""The live pipeline: capture and recording on one thread, recognition on another."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from pentogame.speech.clock import SessionClock
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.recognition import Recognition
from pentogame.speech.recorder import Recorder
from pentogame.speech.samples import RATE, meter_level, zeros
from pentogame.speech.sources import FileSource, MicrophoneSource
from pentogame.speech.status import EarStatus, Kind
from pentogame.speech.timeline import Block
from pentogame.words.hearing import Hearing

__all__ = ["Ear", "EarStatus"]

_log = logging.getLogger(__name__)


class Ear:
    """Listens to a named microphone, the default one (None) or a sound file, and records it.

    `report` is called from the ear's threads, and not after `close` has returned.
    """

    def __init__(
        self,
        source: str | Path | None,
        recogniser: Recogniser | None,
        clock: SessionClock,
        report: Callable[[Hearing | EarStatus], None],
    ) -> None:
        self.source_name: str | None = None
        """Once started: the file, or the device that was opened, also if that is the default."""
        self.level = 0.0
        """From 0 to 1, on a decibel scale."""
        self._source, self._clock, self._report = source, clock, report
        self._recorder = Recorder(clock, lambda message: self._tell("recording-failed", message))
        self._recognition = Recognition(recogniser, self._deliver)
        self._closing = threading.Event()
        self._capture: threading.Thread | None = None

    def start(self) -> None:
        """Raises InputError if the source cannot be opened; it may then be tried again."""
        source = (
            FileSource(self._source, self._clock, self._tell)
            if isinstance(self._source, Path)
            else MicrophoneSource(self._source, self._clock, self._tell)
        )
        self.source_name = source.name
        self._recognition.start()
        self._capture = threading.Thread(
            target=self._run, args=[source], name="capture", daemon=True
        )
        self._capture.start()

    def record_to(self, path: Path | None) -> float:
        """Start a new WAV file, or with None stop. Gives the clock time of the first sample.

        Raises InputError, and goes on as before, if the file exists or cannot be made.
        """
        return self._recorder.record_to(path)

    @property
    def private(self) -> bool:
        """While true, zeros are recorded in place of the voice. Recognition goes on."""
        return self._recorder.private

    @private.setter
    def private(self, private: bool) -> None:
        self._recorder.private = private

    @property
    def lag(self) -> float:
        """Seconds of captured audio that recognition has yet to report on."""
        return self._recognition.lag

    def close(self) -> None:
        """Stop the source, then finish the recording, then give the open stretch its final."""
        self._closing.set()
        if self._capture is None:
            self._recorder.close()
        elif self._capture is not threading.current_thread():
            self._capture.join()
            self._recognition.close()

    def _run(self, source: FileSource | MicrophoneSource) -> None:
        try:
            while not self._closing.is_set():
                self._pass_on(source.read())
                if source.lost:
                    self.level = 0.0
                    self._recognition.break_off()
                    self._recorder.write(Block(round(self._clock.now() * RATE), zeros(0)))
        finally:
            self._pass_on(source.close())
            self._recorder.close()
            self.level = 0.0
            self._recognition.close()

    def _pass_on(self, blocks: list[Block]) -> None:
        for block in blocks:
            self.level = meter_level(block.samples)
            self._recognition.put(block)
            self._recorder.write(block)

    def _tell(self, kind: Kind, message: str) -> None:
        self._deliver(EarStatus(kind, message, self._clock.now()))

    def _deliver(self, news: Hearing | EarStatus) -> None:
        try:
            self._report(news)
        except Exception:  # a fault in the game must not end the recording
            _log.exception("Could not report %r", news)
