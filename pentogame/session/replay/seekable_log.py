"""A log made seekable: the state at any moment, without playing the whole of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, islice
from pathlib import Path

from pentogame.game import events as ev
from pentogame.game.state import GameState, advance
from pentogame.records.log import Log, read_events
from pentogame.words.tokens import PAUSE

_EVENTS_PER_CHECKPOINT = 64
# Seconds that pass before an event, where a corpus does not time its words.
_PACE_SECONDS = {"add": 0.4, "pick": 0.6, "result": 0.6, "round": 1.0}
_CONSEQUENCES = frozenset({"belief", "hypothesis", "commit"})


@dataclass(frozen=True, order=True)
class Moment:
    """A place in a replay. Events can share a time, so it also counts the events so far."""

    count: int
    time: float


class SeekableLog:
    def __init__(
        self, folder: Path, events_and_states: Iterable[tuple[ev.Event, GameState]]
    ) -> None:
        events: list[ev.Event] = []
        state = GameState()
        # A checkpoint holds only the number of its earlier rounds, or memory would be quadratic.
        self._checkpoints = [(state, 0)]
        for event, state in events_and_states:
            events.append(event)
            if len(events) % _EVENTS_PER_CHECKPOINT == 0:
                self._checkpoints.append((replace(state, earlier=()), len(state.earlier)))
        assert state.session
        self.log = Log(folder, state.session, events, state)
        self.rounds = state.rounds
        tokens = [step.token for played in self.rounds for step in played.steps]
        untimed = not state.audio and all(token.start is None for token in tokens)
        self.paced = state.session.kind == "corpus" and untimed
        """Whether untimed words are spaced evenly, so `times` can run ahead of the log's own."""
        self.has_beliefs = any(event.type == "belief" for event in events)
        self.times = _times(events, self.paced)
        self.round_starts = [i + 1 for i, event in enumerate(events) if event.type == "round"]
        """For each round, the count of events up to and including its start."""
        self.word_stops = self._word_stops()
        self.trouble_stops = self._trouble_stops()

    @classmethod
    def read(cls, folder: Path) -> "SeekableLog":
        return cls(folder, read_events(folder))

    @classmethod
    def of(cls, log: Log) -> "SeekableLog":
        states = islice(accumulate(log.events, advance, initial=GameState()), 1, None)
        return cls(log.folder, zip(log.events, states, strict=True))

    @property
    def duration(self) -> float:
        return self.times[-1]

    def at(self, time: float) -> Moment:
        return Moment(max(bisect_right(self.times, time), 1), time)

    def after(self, count: int) -> Moment:
        return Moment(count, self.times[count - 1])

    def state_after(self, count: int) -> GameState:
        checkpoint, since = divmod(count, _EVENTS_PER_CHECKPOINT)
        state, earlier = self._checkpoints[checkpoint]
        state = replace(state, earlier=self.rounds[:earlier])
        return reduce(advance, self.log.events[count - since : count], state)

    def round_index(self, count: int) -> int:
        """The index of the latest round after `count` events, or -1 before the first round."""
        return bisect_right(self.round_starts, count) - 1

    def round_counts(self, index: int) -> range:
        """The counts of events at which that round is the latest."""
        if index + 1 < len(self.round_starts):
            return range(self.round_starts[index], self.round_starts[index + 1])
        return range(self.round_starts[index], len(self.times) + 1)

    def settled(self, count: int) -> int:
        """The count that also takes in the belief and highlight that the last event caused."""
        events = self.log.events
        while count < len(events) and events[count].type in _CONSEQUENCES:
            if events[count].type == "commit" and events[count].t > events[count - 1].t:
                break
            count += 1
        return count

    def _word_stops(self) -> list[int]:
        """The counts at which a word is added or revoked, or something else changes the board."""
        return [
            self.settled(count)
            for count, event in enumerate(self.log.events, 1)
            if event.type in ("round", "ask", "pick", "result")
            or (event.type == "add" and event.token.text != PAUSE)
            or (event.type == "revoke" and event.text != PAUSE)
        ]

    def _trouble_stops(self) -> list[int]:
        """The counts at wrong picks, rejected questions, and the starts of flagged rounds."""
        flagged = {flag.round for flag in self.log.state.study.flags}
        stops = set()
        target = None
        for count, event in enumerate(self.log.events, 1):
            if event.type == "round":
                target = event.target
                if event.round in flagged:
                    stops.add(self.settled(count))
            elif (event.type == "pick" and event.piece != target) or (
                event.type == "answer" and event.answer == "no"
            ):
                stops.add(count)
        return sorted(stops)


def adjacent_stop(stops: list[int], count: int, forward: bool) -> int | None:
    """The nearest stop after or before a count of events."""
    index = bisect_right(stops, count) if forward else bisect_left(stops, count) - 1
    return stops[index] if 0 <= index < len(stops) else None


def _times(events: list[ev.Event], paced: bool) -> list[float]:
    times = [max(events[0].t, 0.0)]
    for event in islice(events, 1, None):
        least_gap = _PACE_SECONDS.get(event.type, 0.0) if paced else 0.0
        times.append(max(event.t, times[-1] + least_gap))
    return times
