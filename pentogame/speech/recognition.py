"""Runs the segmenter on a thread of its own, and keeps it going when it lags or raises."""

import logging
import math
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import numpy as np

from pentogame.errors import InputError
from pentogame.speech.echo import PlayedSound, voice_under
from pentogame.speech.placing import AudioBlock
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.samples import RATE, Samples
from pentogame.speech.segmenter import Segmenter
from pentogame.speech.status import EarStatus, Kind
from pentogame.words.hearing import Gap, Hearing

HOPELESS_LAG_SECONDS = 3.0
_HURRY_LAG_SECONDS = 0.15
_RELOAD_EVERY_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Recognition:
    """Reports all hearings from one thread, in order. With no recogniser, it reports only gaps."""

    def __init__(
        self, recogniser: Recogniser | None, report: Callable[[Hearing | EarStatus], None]
    ) -> None:
        self._recogniser = recogniser
        self._report = report
        self._segmenter = Segmenter(recogniser) if recogniser else None
        self._queue: queue.SimpleQueue[AudioBlock | Literal["break", "stop"]] = queue.SimpleQueue()
        self._queued_to = 0
        self._done_to = 0
        self._heard_to: int | None = None
        self._deaf_since: int | None = None
        self._withheld: list[Samples] = []
        self.prompts: list[PlayedSound] = []
        """The prompts that played while blocks were withheld. Other threads append to the list."""
        self._skipping = False
        self._reloaded_at = -math.inf
        self._thread = threading.Thread(target=self._run, name="recognition", daemon=True)

    @property
    def lag(self) -> float:
        return max(self._queued_to - self._done_to, 0) / RATE

    def start(self) -> None:
        self._thread.start()

    def put(self, block: AudioBlock) -> None:
        # A gap in the audio needs no recognition, so it must not count as lag.
        self._done_to = max(self._done_to, block.first if not self.lag else 0)
        self._queued_to = block.end
        self._queue.put(block)

    def break_off(self) -> None:
        """End the open stretch now, since no audio will come for a while."""
        self._queue.put("break")

    def close(self) -> None:
        self._queue.put("stop")
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join()

    def _run(self) -> None:
        while (item := self._queue.get()) != "stop":
            if isinstance(item, AudioBlock):
                self._take(item)
                self._done_to = item.end
            else:
                self._run_segmenter(Segmenter.finish)
        self._run_segmenter(Segmenter.finish)

    def _take(self, block: AudioBlock) -> None:
        behind = self._queue.qsize() * len(block.samples) / RATE
        if behind > HOPELESS_LAG_SECONDS and not self._skipping:
            self._skipping = True
            self._tell(
                "recogniser-behind",
                "The computer is too busy, and missed some words. Please say them again.",
            )
        if self._skipping and behind > _HURRY_LAG_SECONDS:
            return
        self._skipping = False
        if block.first != self._heard_to or block.withheld != (self._deaf_since is not None):
            self._begin_anew(block)
        self._heard_to = block.end
        if block.withheld:
            self._withheld.append(block.samples)
        else:
            self._run_segmenter(
                lambda segmenter: segmenter.feed(block.samples, behind > _HURRY_LAG_SECONDS)
            )

    def _begin_anew(self, block: AudioBlock) -> None:
        self._run_segmenter(Segmenter.finish)
        if self._heard_to is not None:
            if self._deaf_since is not None:
                self._report_deafness(self._deaf_since / RATE, self._heard_to / RATE)
            if block.first != self._heard_to:
                self._report(Gap(round(block.first / RATE, 3), round(self._heard_to / RATE, 3)))
        self._deaf_since = block.first if block.withheld else None
        if self._segmenter:
            self._segmenter.resume_at(block.first / RATE)

    def _report_deafness(self, start: float, end: float) -> None:
        heard = np.concatenate(self._withheld)
        self._withheld = []
        prompts = [prompt for prompt in self.prompts if prompt.start < end and prompt.stop > start]
        voice = None
        if self._segmenter:
            with suppress(InputError):  # a prompt's file has gone, which playing it reports
                voice = voice_under(prompts, heard, start)
        self._report(Gap(round(end, 3), round(start, 3), lost=False, voice=voice))

    def _run_segmenter(self, step: Callable[[Segmenter], list[Hearing]]) -> None:
        if not self._segmenter:
            return
        try:
            hearings = step(self._segmenter)
        except Exception as error:
            for hearing in self._segmenter.abandon():
                self._report(hearing)
            self._segmenter.resume_at((self._heard_to or 0) / RATE)
            self._recover(error)
        else:
            for hearing in hearings:
                self._report(hearing)

    def _recover(self, error: Exception) -> None:
        now = self._queued_to / RATE
        if not self._recogniser or now - self._reloaded_at < _RELOAD_EVERY_SECONDS:
            return
        self._reloaded_at = now
        _log.warning("The speech recogniser failed: %r", error)
        advice = "It has been restarted. Please say that again."
        try:
            self._recogniser.reload()
        except Exception:
            advice = "It could not be restarted. You can type instead."
        self._tell("recogniser-failed", f"Speech recognition failed ({error}). {advice}")

    def _tell(self, kind: Kind, message: str) -> None:
        self._report(EarStatus(kind, message, self._queued_to / RATE))
