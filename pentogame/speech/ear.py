"""The live pipeline: capture and recording on one thread, recognition on another."""

import logging
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from pentogame.speech.clock import SessionClock
from pentogame.speech.echo import PlayedSound
from pentogame.speech.own_voice import OwnVoiceFilter
from pentogame.speech.placing import AudioBlock
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.recognition import Recognition
from pentogame.speech.recorder import Recorder, SoundKeeper
from pentogame.speech.samples import RATE, Samples, meter_level, peak, zeros
from pentogame.speech.sources import SoundSource
from pentogame.speech.status import EarStatus, Kind
from pentogame.words.hearing import ECHO_SECONDS, Hearing
from pentogame.words.tokens import Speaker

_FULL_SCALE = 0.99
_CLIPPING_SHOWN_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Ear:
    """Listens to one speaker through a source of sound, and records it.

    `report` is called from the ear's threads, and not after `close` has returned.
    """

    def __init__(
        self,
        source: SoundSource,
        recogniser: Recogniser | None,
        clock: SessionClock,
        report: Callable[[Hearing | EarStatus], None],
        speaker: Speaker = "speaker",
        recorder: SoundKeeper | None = None,
    ) -> None:
        self.source = source
        self.recogniser = recogniser
        self.speaker = speaker
        self.level = 0.0
        """The current loudness, from 0 to 1 on a decibel scale."""
        self.tap: Callable[[Samples], None] | None = None
        """A function that is given all sound.

        It runs on the capture thread, so it must not wait.
        """
        self.hearers: tuple[Callable[[Samples], None], ...] = ()
        """Like `tap`, for the other seats."""
        self._deaf_until = -math.inf
        self._own_voice = OwnVoiceFilter()
        self._clipping_until = -math.inf
        self._clock = clock
        self._report = report
        self._recorder = recorder or Recorder(clock, partial(self._tell, "recording-failed"))
        self._recognition = Recognition(recogniser, self._deliver)
        self._closing = threading.Event()
        self._capture: threading.Thread | None = None

    def start(self) -> None:
        """Raises InputError if the source cannot be opened; it may then be tried again."""
        self.source.open(self._clock, self._tell)
        self._recognition.start()
        self._capture = threading.Thread(target=self._run, name="capture", daemon=True)
        self._capture.start()

    def record_to(self, path: Path | None) -> float:
        """Start a new WAV file, or with None stop. Returns the clock time of the first sample.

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

    def deafen(self, prompt: Path) -> None:
        """Stop recognising while `prompt` plays, and until its echo has died away.

        The sound is recorded throughout.
        """
        self.playing_stopped()
        self._recognition.prompts.append(PlayedSound(prompt, self._clock.now()))
        self._deaf_until = math.inf

    def hear_through(self, sound: Samples) -> None:
        """Go on recognising while `sound` plays, a little late and without its echo.

        The recording keeps the echo.
        """
        if self.recogniser:
            self._own_voice.begin(sound, self._clock.now())

    def playing_stopped(self) -> None:
        """Ends what `deafen` or `hear_through` began."""
        now = self._clock.now()
        self._own_voice.end(now)
        if self._deaf_until == math.inf:
            self._recognition.prompts[-1].stop = now
            self._deaf_until = now + ECHO_SECONDS

    @property
    def clipping(self) -> bool:
        """Whether the sound reached full scale within the last second."""
        return self._clock.now() < self._clipping_until

    @property
    def lag(self) -> float:
        """Seconds of captured audio that recognition has yet to report on."""
        return self._recognition.lag

    def close(self) -> None:
        """Stop the source, finish the recording, and report the final words of any open stretch."""
        self._closing.set()
        if self._capture is None:
            self._recorder.close()
        elif self._capture is not threading.current_thread():
            self._capture.join()
            self._recognition.close()

    def _run(self) -> None:
        source = self.source
        try:
            while not self._closing.is_set():
                self._pass_on(source.read())
                if source.lost:
                    self.level = 0.0
                    self._recognise(self._own_voice.flush())
                    self._recognition.break_off()
                    self._recorder.write(AudioBlock(round(self._clock.now() * RATE), zeros(0)))
        except Exception as error:
            _log.exception("Capture stopped")
            self._tell("microphone-lost", f"Listening stopped on a fault of its own: {error!r}")
        finally:
            with suppress(Exception):  # the fault may recur, and the recording must be closed
                self._pass_on(source.close())
                self._recognise(self._own_voice.flush())
            self._recorder.close()
            self.level = 0.0
            self._recognition.close()

    def _pass_on(self, blocks: list[AudioBlock]) -> None:
        for block in blocks:
            self.level = meter_level(block.samples)
            if peak(block.samples) >= _FULL_SCALE:
                self._clipping_until = self._clock.now() + _CLIPPING_SHOWN_SECONDS
            withheld = block.first / RATE < self._deaf_until
            marked = replace(block, withheld=withheld)
            self._recognise(self._own_voice.take(marked, self._clock.now()))
            self._recorder.write(block)
            for hearer in self.hearers:
                hearer(block.samples)
            if tap := self.tap:
                try:
                    tap(block.samples)
                except Exception:  # a fault in the tap must not end the recording
                    self.tap = None
                    _log.exception("The tap failed")

    def _recognise(self, blocks: list[AudioBlock]) -> None:
        for block in blocks:
            self._recognition.put(block)

    def _tell(self, kind: Kind, message: str) -> None:
        self._deliver(EarStatus(kind, message, self._clock.now()))

    def _deliver(self, news: Hearing | EarStatus) -> None:
        try:
            self._report(replace(news, by=self.speaker))
        except Exception:  # a fault in the game must not end the recording
            _log.exception("Could not report %r", news)
