"""Gives every sample its place on the session's clock, by counting."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from pentogame.speech.clock import SessionClock
from pentogame.speech.samples import RATE, Samples

CLOCK_SLACK_SECONDS = 0.3  # samples can lie this much too early on the clock

_TOLERATED_SECONDS = 0.15  # what a healthy device's buffering adds
_PATIENCE_SECONDS = 0.25
_STEERING_MEMORY_SECONDS = 2.0
_CLOSE_ENOUGH_SAMPLES = 16
_ERROR_PER_STEP = 80  # an error of this many samples is mended by one sample in each block
_SAMPLES_PER_STEP = 50  # at the least, so the pace changes by 2 % at most


@dataclass(frozen=True, slots=True)
class AudioBlock:
    """Audio from sample `first` of the session on. Between blocks that do not meet lies a gap."""

    first: int
    samples: Samples
    withheld: bool = False
    """Whether the block is only recorded, and kept from the recogniser."""

    @property
    def end(self) -> int:
        return self.first + len(self.samples)


class SamplePlacer:
    """Places arriving audio so that sample `n` lies at `n / RATE` on the clock.

    Late audio is either lost or only held up, to come in a burst. So late blocks wait a moment,
    and a gap is left before them only if the count of samples still falls short.
    """

    def __init__(self, clock: SessionClock) -> None:
        self._clock = clock
        self._position = round(clock.now() * RATE)
        self._waiting: list[Samples] = []
        self._waiting_since = 0.0
        self._shortfall = 0
        self._broken = True

    def place(self, samples: Samples, arrived: float, after_loss: bool = False) -> list[AudioBlock]:
        """Take in samples, and return the blocks whose place is now known.

        `arrived` is when the last sample came in. `after_loss` says that samples are surely missing
        before these.
        """
        self._waiting.append(samples)
        late = round(arrived * RATE) - self._position - sum(map(len, self._waiting))
        if len(self._waiting) == 1:
            self._waiting_since = arrived
            self._shortfall = late
        self._shortfall = min(self._shortfall, late)
        if after_loss or self._broken:
            self._position += max(late, 0)
        elif late > _TOLERATED_SECONDS * RATE:
            if arrived - self._waiting_since < _PATIENCE_SECONDS:
                return []
            self._position += self._shortfall
        self._broken = False
        return self._release()

    def break_off(self) -> list[AudioBlock]:
        """Return the waiting blocks, since the source has stopped. Later audio is placed afresh."""
        self._broken = True
        return self._release()

    def _release(self) -> list[AudioBlock]:
        blocks = []
        for samples in self._waiting:
            blocks.append(AudioBlock(self._position, samples))
            self._position += len(samples)
        self._waiting = []
        self._keep_clock_up()
        return blocks

    def _keep_clock_up(self) -> None:
        self._clock.advance_to(self._position / RATE)


class SteeredPlacer(SamplePlacer):
    """Keeps the audio to the clock, where several sound cards must share one.

    It repeats or leaves out single samples where the wave is flattest: about two a second for a
    card that is 100 ppm off.
    """

    def __init__(self, clock: SessionClock) -> None:
        super().__init__(clock)
        self._added = 0
        self._end = 0
        self._lateness: deque[tuple[float, float]] = deque()
        """When blocks arrived, and how many samples late they would be with none added."""

    def place(self, samples: Samples, arrived: float, after_loss: bool = False) -> list[AudioBlock]:
        blocks = super().place(self._steered(samples), arrived, after_loss)
        if blocks:
            if blocks[0].first != self._end:
                self._lateness.clear()
            self._end = blocks[-1].end
            self._lateness.append((arrived, arrived * RATE - self._end + self._added))
            while self._lateness[0][0] < arrived - _STEERING_MEMORY_SECONDS:
                self._lateness.popleft()
        return blocks

    def _steered(self, samples: Samples) -> Samples:
        # A block can be held up but never early, so the promptest one tells the truth.
        error = min((late for _, late in self._lateness), default=self._added) - self._added
        steps = min(math.ceil(abs(error) / _ERROR_PER_STEP), len(samples) // _SAMPLES_PER_STEP)
        if abs(error) < _CLOSE_ENOUGH_SAMPLES or not steps:
            return samples
        flattest = np.argsort(np.abs(np.diff(samples)))[:steps]
        self._added += steps if error > 0 else -steps
        if error > 0:
            return np.insert(samples, flattest, samples[flattest])
        return np.delete(samples, flattest)

    def _keep_clock_up(self) -> None:
        """The clock leads."""
