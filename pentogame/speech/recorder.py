"""Writes the session's audio to WAV files that a crash cannot spoil."""

import threading
import wave
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np

from pentogame.errors import InputError
from pentogame.speech.clock import SessionClock
from pentogame.speech.placing import AudioBlock
from pentogame.speech.samples import RATE, to_pcm

_NEVER = 2**62
_BATCH = RATE // 4  # writing each block by itself costs much processor time
_LONGEST = 36 * 3600 * RATE  # a WAV header counts up to 4 GB


class _Take:
    """One file, which holds the session's samples from `first` up to `end`."""

    def __init__(self, path: Path, first: int) -> None:
        self.path = path
        self.first = first
        self.position = first
        self.end = _NEVER
        self._file = path.open("xb")
        self._wave = wave.open(self._file, "wb")  # noqa: SIM115
        self._wave.setparams((1, 2, RATE, 0, "NONE", ""))
        try:
            self._append(b"")
        except OSError:
            self.close()
            path.unlink()
            raise

    def write(self, block: AudioBlock) -> None:
        if block.end - self.first > _LONGEST:
            raise OSError(0, "a recording holds at most 36 hours")
        while (missing := min(block.first, self.end) - self.position) > 0:
            self._append(bytes(2 * min(missing, RATE)))
        if self.position < min(block.end, self.end):
            self._append(
                to_pcm(block.samples[self.position - block.first : self.end - block.first])
            )

    def close(self) -> None:
        with suppress(OSError):
            self._wave.close()
        with suppress(OSError):
            self._file.close()

    def _append(self, pcm: bytes) -> None:
        self._wave.writeframes(pcm)  # this also brings the header up to date
        self._file.flush()
        self.position += len(pcm) // 2


class SoundKeeper(Protocol):
    """What an ear asks of its recorder."""

    private: bool

    def record_to(self, path: Path | None) -> float: ...

    def write(self, block: AudioBlock) -> None: ...

    def close(self) -> None: ...


class Recorder:
    """Records blocks of audio to WAV files.

    A request takes effect at its time on the clock, however late the audio of that time arrives.
    """

    def __init__(self, clock: SessionClock, failed: Callable[[str], None]) -> None:
        self._clock = clock
        self._failed = failed
        self._lock = threading.Lock()
        self._takes: list[_Take] = []
        self._private_spans: list[tuple[int, int]] = []
        self._unwritten: list[AudioBlock] = []

    def record_to(self, path: Path | None) -> float:
        with self._lock:
            now = self._now()
            try:
                new = [_Take(path, now)] if path else []
            except FileExistsError as error:
                raise InputError(f"{path}: it exists, and is never overwritten") from error
            except OSError as error:
                raise InputError(f"{path}: cannot record there: {error.strerror}") from error
            for take in self._takes:
                take.end = min(take.end, now)
            self._takes += new
        return now / RATE

    @property
    def private(self) -> bool:
        return any(end == _NEVER for _, end in self._private_spans)

    @private.setter
    def private(self, private: bool) -> None:
        with self._lock:
            now = self._now()
            spans = [(first, min(end, now)) for first, end in self._private_spans]
            self._private_spans = [*spans, (now, _NEVER)] if private else spans

    def write(self, block: AudioBlock) -> None:
        """Write the block, once a quarter of a second has gathered. An empty one does not wait.

        Zeros fill any gap before it, so that the file keeps to the clock.
        """
        if self._unwritten and self._unwritten[-1].end != block.first:
            self._write_gathered()
        self._unwritten.append(block)
        if block.end - self._unwritten[0].first >= _BATCH or not len(block.samples):
            self._write_gathered()

    def close(self) -> None:
        if self._unwritten:
            self._write_gathered()
        with self._lock:
            while self._takes:
                self._takes.pop().close()

    def _write_gathered(self) -> None:
        samples = np.concatenate([block.samples for block in self._unwritten])
        block = AudioBlock(self._unwritten[0].first, samples)
        self._unwritten = []
        with self._lock:
            block = self._blanked(block)
            takes = list(self._takes)
        for take in takes:
            try:
                take.write(block)
            except OSError as error:
                take.end = 0
                self._failed(
                    f"The recording has stopped: {error.strerror}. The game goes on, and what was "
                    f"recorded is kept in {take.path}."
                )
            if take.position >= take.end:
                take.close()
                with self._lock:
                    self._takes.remove(take)

    def _now(self) -> int:
        return round(self._clock.now() * RATE)

    def _blanked(self, block: AudioBlock) -> AudioBlock:
        """A copy of the block with zeros in its private spans."""
        self._private_spans = [span for span in self._private_spans if span[1] > block.first]
        samples = block.samples.copy()
        for first, end in self._private_spans:
            samples[max(first - block.first, 0) : end - block.first] = 0
        return AudioBlock(block.first, samples)
