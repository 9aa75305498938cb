"""Hears a session's recordings again, and gives its events with the new words for the old."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.game.state import GameState, advance
from pentogame.records.audio import wav_seconds
from pentogame.records.log import Log
from pentogame.session.intake import Intake
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.segmenter import hear_file
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import language_named

# A recording can begin a moment after its first round, and a crash loses its last second.
_SLACK_SECONDS = 1.0
_OF_THE_OLD_WORDS = (*ev.WORD_EVENTS, ev.BeliefChanged, ev.HypothesisChanged)


class Rehearing:
    """The computer's rounds keep their words, and so do those that are not wholly recorded."""

    def __init__(self, log: Log, on_progress: Callable[[float], None] = lambda time: None) -> None:
        """`on_progress` is told how far the clock has got. Raises InputError with no sound."""
        if not log.state.audio:
            raise InputError("This session has no audio, so there is nothing to recognise again.")
        self._log = log
        self._on_progress = on_progress
        self._recorded = [
            (audio.start, audio.start + wav_seconds(log.folder / audio.file))
            for audio in log.state.audio
        ]
        rounds = log.state.rounds
        self._next_starts = [played.started for played in rounds[1:]] + [log.state.time]
        self._to_hear = set()
        self.unrecorded_rounds = 0
        for played, next_start in zip(rounds, self._next_starts, strict=False):
            if not played.seats.player_describes:
                continue
            if self._is_recorded(played.started, played.ended or next_start):
                self._to_hear.add(played.number)
            else:
                self.unrecorded_rounds += 1
        if not self._to_hear:
            raise InputError("No round of this session is wholly recorded.")
        self._state = GameState()
        self._upcoming: Hearing | None = None

    def events(
        self, recogniser: Recogniser, prepare: Callable[[Round], None] = lambda played: None
    ) -> Iterator[ev.Event]:
        """`prepare` is called before a round is heard, once its first event has been taken."""
        before_rounds, *parts = _split_at_rounds(self._log.events)
        hearings = self._hearings(recogniser)
        self._follow(before_rounds)
        yield from before_rounds
        for played, part, next_start in zip(
            self._log.state.rounds, parts, self._next_starts, strict=True
        ):
            yield part[0]
            self._follow(part[:1])
            others = [event for event in part[1:] if not isinstance(event, _OF_THE_OLD_WORDS)]
            if played.number in self._to_hear:
                prepare(played)
                words = self._words(others, self._begun_before(next_start, hearings), next_start)
                yield from heapq.merge(words, others, key=lambda event: event.t)
            else:
                self._follow(others)
                yield from part[1:]

    def _words(
        self, logged: Sequence[ev.Event], hearings: Iterator[Hearing], next_start: float
    ) -> list[ev.Event]:
        """A stretch of speech is judged by the state in which it began.

        So a recogniser is not cut short by a result that followed from another one's words.
        """
        current = self._state.round
        assert current
        intake = Intake(current.number, language_named(self._log.header.language))
        waiting = deque(logged)
        words: list[ev.Event] = []
        now = current.started

        def keep(events: list[ev.WordEvent]) -> None:
            words.extend(event.model_copy(update={"t": now}) for event in events)

        for hearing in hearings:
            while waiting and waiting[0].t <= _beginning(hearing):
                if isinstance(waiting[0], ev.Paused):
                    keep(intake.close())
                self._follow([waiting.popleft()])
            if taken := intake.take(hearing, self._state):
                now = min(max(now, hearing.time), next_start)
                keep(taken.events)
        keep(intake.close())
        self._follow(waiting)
        return words

    def _follow(self, events: Iterable[ev.Event]) -> None:
        for event in events:
            self._state = advance(self._state, event)

    def _begun_before(self, time: float, hearings: Iterator[Hearing]) -> Iterator[Hearing]:
        while hearing := self._upcoming or next(hearings, None):
            if _beginning(hearing) >= time:
                self._upcoming = hearing
                return
            self._upcoming = None
            yield hearing

    def _hearings(self, recogniser: Recogniser) -> Iterator[Hearing]:
        deaf = [(spell.start, spell.end) for spell in self._log.state.deaf]
        for audio, (start, end) in zip(self._log.state.audio, self._recorded, strict=True):
            if end == start:
                continue
            for hearing in hear_file(self._log.folder / audio.file, recogniser, start, deaf):
                self._on_progress(hearing.time)
                yield hearing

    def _is_recorded(self, start: float, end: float) -> bool:
        heard = sum(max(min(end, stop) - max(start, begin), 0) for begin, stop in self._recorded)
        return heard > 0 and heard >= end - start - _SLACK_SECONDS


def _beginning(hearing: Hearing) -> float:
    return hearing.start if isinstance(hearing, Speech) else hearing.time


def _split_at_rounds(events: list[ev.Event]) -> list[list[ev.Event]]:
    parts: list[list[ev.Event]] = [[]]
    for event in events:
        if isinstance(event, ev.RoundStarted):
            parts.append([])
        parts[-1].append(event)
    return parts
