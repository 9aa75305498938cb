"""Finds the utterances in a recording, so that Whisper never hears a silence to put words in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from pentogame.speech.samples import RATE, Samples
from pentogame.speech.voice_detector import FRAME, VoiceDetector

ReadSamples = Callable[[int, int], Samples]
"""Returns the samples, given the index of the first and their number."""

_STILL_SPEECH = 0.35
_SURELY_SPEECH = 0.6
# The following are counts of frames, each of 32 ms.
_FEWEST_SURE = 2
_ENDING_SILENCE = 20
_MARGIN = 10  # the detector is late for a soft first sound, and the aligner needs the room's noise
_LONGEST = 800
_READ_AT_ONCE = 300


@dataclass(frozen=True)
class Utterance:
    """Speech with no long pause in it, and a margin of the silence around it."""

    start: float
    samples: Samples
    speech: tuple[float, float]
    """From when to when the detector heard a voice, on the same clock as `start`."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def find_utterances(read: ReadSamples, first: int, stop: int) -> Iterator[Utterance]:
    """The utterances from sample `first` up to `stop`. The sound is read as they are asked for."""

    def sample_at(frame: int) -> int:
        return min(max(first + frame * FRAME, first), stop)

    for low, high, before, after in _runs_of_speech(_chances_of_speech(read, first, stop)):
        begin = sample_at(low - before)
        samples = read(begin, sample_at(high + after) - begin)
        yield Utterance(begin / RATE, samples, (sample_at(low) / RATE, sample_at(high) / RATE))


def utterances_in(samples: Samples) -> list[Utterance]:
    return list(find_utterances(lambda at, count: samples[at : at + count], 0, len(samples)))


def _chances_of_speech(read: ReadSamples, first: int, stop: int) -> Iterator[float]:
    detector = VoiceDetector()
    for at in range(first, stop, _READ_AT_ONCE * FRAME):
        block = read(at, min(_READ_AT_ONCE * FRAME, stop - at))
        frames = np.pad(block, (0, -len(block) % FRAME)).reshape(-1, FRAME)
        yield from map(detector.probability, frames)


def _runs_of_speech(chances: Iterable[float]) -> Iterator[tuple[int, int, int, int]]:
    """Yield each run's first frame, the frame after it, and the margins before and after it.

    Unbroken talk is cut where it is least like speech, so that each part fits Whisper's window.
    """
    run: list[float] = []
    silent = 0
    before = _MARGIN
    for index, chance in enumerate(chain(chances, [0.0] * _ENDING_SILENCE)):
        silent = silent + 1 if chance < _STILL_SPEECH else 0
        if run or not silent:
            run.append(chance)
        low = index + 1 - len(run)
        if run and silent >= _ENDING_SILENCE:
            if sum(each >= _SURELY_SPEECH for each in run) >= _FEWEST_SURE:
                yield low, index + 1 - silent, before, _MARGIN
            run = []
            before = _MARGIN
        elif len(run) >= _LONGEST:
            smoothed = np.convolve(run[_LONGEST // 2 : -2 * _ENDING_SILENCE], np.ones(3), "valid")
            cut = _LONGEST // 2 + 1 + int(smoothed.argmin())
            yield low, low + cut, before, 0
            run = run[cut:]
            before = 0
