"""Gives every sample its place on the session's clock, by counting."""

from dataclasses import dataclass

from pentogame.speech.clock import SessionClock
from pentogame.speech.samples import RATE, Samples

_TOLERATED_SECONDS = 0.15  # what a healthy device's buffering adds
_PATIENCE_SECONDS = 0.25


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
        self._clock.advance_to(self._position / RATE)
        return blocks
