"""What a recogniser showed and used while it heard a programme, and the figures from that."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from benchmarks.live.programmes import Passage, Programme

# The work on a stretch's last words is done after the voice has stopped.
_AFTERMATH_SECONDS = 0.3


@dataclass(frozen=True)
class Trace:
    """Times are seconds into the programme's sound."""

    programme: Programme
    shown: list[tuple[float, list[str]]]
    cpu: list[tuple[float, float]]
    """CPU seconds used so far."""

    def delays(self) -> Iterator[tuple[str, float]]:
        """For each word, its voice and the time from its end to its first showing, or NaN."""
        for start, passage in self.programme.timed():
            shown = [(t - start, words) for t, words in self.shown if t >= start]
            for delay in _first_showings(passage, shown) - passage.ends:
                yield passage.voice, delay

    def cpu_while_speaking(self) -> tuple[float, float]:
        """CPU seconds, and the seconds in which they were used."""
        spans = [
            (start + first, start + last + _AFTERMATH_SECONDS)
            for start, passage in self.programme.timed()
            for first, last in passage.speaking
        ]
        return self._cpu_in(spans)

    def cpu_while_silent(self) -> tuple[float, float]:
        timed = self.programme.timed()
        return self._cpu_in([(start, start + p.seconds) for start, p in timed if not p.words])

    def _cpu_in(self, spans: list[tuple[float, float]]) -> tuple[float, float]:
        used = np.interp(spans, *np.transpose(self.cpu))
        return float(np.diff(used).sum()), float(np.diff(spans).sum())


def _first_showings(passage: Passage, shown: list[tuple[float, list[str]]]) -> np.ndarray:
    """A word is shown if it stands in its place, by alignment with the words begun by then."""
    first = np.full(len(passage.words), np.nan)
    for time, words in shown:
        if passage.words and passage.speaking[0][0] < time < passage.seconds:
            begun = passage.words[: 1 + int(np.searchsorted(passage.ends, time))]
            matcher = SequenceMatcher(None, begun, words, autojunk=False)
            for index, _, size in matcher.get_matching_blocks():
                first[index : index + size] = np.fmin(first[index : index + size], time)
    return first
