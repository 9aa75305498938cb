"""How another computer's clock stands to this one's, from the times of round trips.

A reading of the other clock was taken between the question's leaving and the answer's arrival,
which bounds the offset from both sides (as in NTP, RFC 5905). The quickest trip each way within a
few seconds gives the tightest bounds, and a line through their middles gives the drift.
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

_SPAN_SECONDS = 4.0
_SPANS_KEPT = 45
_SPANS_FOR_DRIFT = 5
_TRIPS_TO_SETTLE = 5
_JUMP_SECONDS = 0.05
_LEAST_DOUBT_SECONDS = 0.001
_MOST_DRIFT = 0.001


@dataclass
class _Span:
    first: float
    last: float
    least: float
    most: float
    """The offset lies between `least` and this."""


class Line(NamedTuple):
    moment: float = 0.0
    offset: float = 0.0
    """Seconds by which the other clock is ahead at `moment` on this one."""
    drift: float = 0.0
    """Seconds that it gains in a second."""
    round_trip: float = 0.0
    """The quickest. If all of it were spent one way, the offset would be wrong by half of it."""


class ClockFit:
    """One thread adds round trips, and any may read."""

    def __init__(self) -> None:
        self.line = Line()
        self._trips = 0
        self._spans: deque[_Span] = deque(maxlen=_SPANS_KEPT)

    @property
    def settled(self) -> bool:
        return self._trips >= _TRIPS_TO_SETTLE

    def theirs(self, ours: float) -> float:
        line = self.line
        return ours + line.offset + line.drift * (ours - line.moment)

    def ours(self, theirs: float) -> float:
        line = self.line
        return line.moment + (theirs - line.offset - line.moment) / (1 + line.drift)

    def add(self, asked: float, reading: float, answered: float) -> None:
        least = reading - answered
        most = reading - asked
        expected = self.theirs(answered) - answered
        doubt = _JUMP_SECONDS + self.line.round_trip / 2
        if not least - doubt < expected < most + doubt:
            self._spans.clear()  # one of the computers has slept
        if self._spans and answered < self._spans[-1].first + _SPAN_SECONDS:
            span = self._spans[-1]
            span.last = answered
            span.least = max(span.least, least)
            span.most = min(span.most, most)
        else:
            self._spans.append(_Span(answered, answered, least, most))
        self.line = self._fit()
        self._trips += 1

    def _fit(self) -> Line:
        """Least squares, in which a span counts for less the slower its best trips were."""
        quickest = min(span.most - span.least for span in self._spans)
        points = [
            (
                (span.most - span.least - quickest + _LEAST_DOUBT_SECONDS) ** -2,
                (span.first + span.last) / 2,
                (span.least + span.most) / 2,
            )
            for span in self._spans
        ]
        total = sum(weight for weight, _, _ in points)
        moment = sum(weight * time for weight, time, _ in points) / total
        offset = sum(weight * ahead for weight, _, ahead in points) / total
        drift = 0.0
        if len(points) >= _SPANS_FOR_DRIFT:
            spread = sum(weight * (time - moment) ** 2 for weight, time, _ in points)
            rise = sum(
                weight * (time - moment) * (ahead - offset) for weight, time, ahead in points
            )
            drift = min(max(rise / spread, -_MOST_DRIFT), _MOST_DRIFT)
        return Line(moment, offset, drift, max(quickest, 0.0))
