"""Recognises a session's audio again, and gives its events with the new words in place."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.game.state import GameState, advance
from pentogame.records.audio import wav_seconds
from pentogame.records.log import Log
from pentogame.session.intake import Intake
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.segmenter import hear_file
from pentogame.words.hearing import ECHO_SECONDS, Hearing, Speech
from pentogame.words.language import language_named
from pentogame.words.tokens import Speaker

# A recording can begin a moment after its first round, and a crash loses its last second.
_SLACK_SECONDS = 1.0
_REPLACED_EVENTS = (*ev.WORD_EVENTS, ev.BeliefChanged, ev.HypothesisChanged)


class Rehearing:
    """Replaces a log's words, except in the computer's rounds and those not wholly recorded."""

    def __init__(self, log: Log, on_progress: Callable[[float], None] = lambda time: None) -> None:
        """`on_progress` gets the session time reached. Raises InputError if there is no audio."""
        if not log.state.audio:
            raise InputError("This session has no audio, so there is nothing to recognise again.")
        self._log = log
        self._on_progress = on_progress
        self._recordings: dict[Speaker, list[tuple[str, float, float]]] = {}
        """Each speaker's files, with their start and end."""
        for audio in log.state.audio:
            end = audio.start + wav_seconds(log.folder / audio.file)
            self._recordings.setdefault(audio.by, []).append((audio.file, audio.start, end))
        rounds = log.state.rounds
        self._next_starts = [played.started for played in rounds[1:]] + [log.state.time]
        self._rounds_to_rehear = set()
        self.unrecorded_rounds = 0
        for played, next_start in zip(rounds, self._next_starts, strict=False):
            if not played.seats.player_describes or played.is_chat:
                continue
            if self._is_recorded(played.started, played.ended or next_start):
                self._rounds_to_rehear.add(played.number)
            else:
                self.unrecorded_rounds += 1
        if not self._rounds_to_rehear:
            raise InputError("No round of this session is wholly recorded.")
        self._state = GameState()
        self._upcoming: Hearing | None = None

    def events(
        self, recogniser: Recogniser, prepare: Callable[[Round], None] = lambda played: None
    ) -> Iterator[ev.Event]:
        """Yield the events. `prepare` is called after a round's start, before it is reheard."""
        before_rounds, *parts = _split_at_rounds(self._log.events)
        hearings = self._hearings(recogniser)
        self._advance_state(before_rounds)
        yield from before_rounds
        for played, part, next_start in zip(
            self._log.state.rounds, parts, self._next_starts, strict=True
        ):
            yield part[0]
            self._advance_state(part[:1])
            others = [event for event in part[1:] if not isinstance(event, _REPLACED_EVENTS)]
            if played.number in self._rounds_to_rehear:
                prepare(played)
                words = self._words(others, self._begun_before(next_start, hearings), next_start)
                yield from heapq.merge(words, others, key=lambda event: event.t)
            else:
                self._advance_state(others)
                yield from part[1:]

    def _words(
        self, logged: Sequence[ev.Event], hearings: Iterator[Hearing], next_start: float
    ) -> list[ev.Event]:
        """The round's new words. A stretch of speech is judged by the state in which it began.

        That way a recogniser is not cut short by a result that another one's words led to.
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
            while waiting and waiting[0].t <= self._moment(hearing):
                if isinstance(waiting[0], ev.Paused):
                    keep(intake.close())
                self._advance_state([waiting.popleft()])
            if taken := intake.take(hearing, self._state):
                now = min(max(now, hearing.time), next_start)
                keep(taken.events)
        keep(intake.close())
        self._advance_state(waiting)
        return words

    def _advance_state(self, events: Iterable[ev.Event]) -> None:
        for event in events:
            self._state = advance(self._state, event)

    def _moment(self, hearing: Hearing) -> float:
        """Two people's talk runs on across rounds, so it goes by its report, as it did live."""
        alone = self._log.header.second_speaker is None
        return hearing.start if alone and isinstance(hearing, Speech) else hearing.time

    def _begun_before(self, time: float, hearings: Iterator[Hearing]) -> Iterator[Hearing]:
        while hearing := self._upcoming or next(hearings, None):
            if self._moment(hearing) >= time:
                self._upcoming = hearing
                return
            self._upcoming = None
            yield hearing

    def _hearings(self, recogniser: Recogniser) -> Iterator[Hearing]:
        first, *others = (self._hearings_of(by, recogniser) for by in self._recordings)
        # One recogniser hears one voice at a time.
        return heapq.merge(first, *map(list, others), key=self._moment)

    def _hearings_of(self, by: Speaker, recogniser: Recogniser) -> Iterator[Hearing]:
        deaf = [(spell.start, spell.end) for spell in self._log.state.deaf]
        deaf += own_voice_spans(self._log)
        for file, start, end in self._recordings[by]:
            if end == start:
                continue
            for hearing in hear_file(self._log.folder / file, recogniser, start, deaf):
                self._on_progress(hearing.time)
                yield replace(hearing, by=by)

    def _is_recorded(self, start: float, end: float) -> bool:
        heard = min(
            sum(max(min(end, stop) - max(start, begin), 0) for _, begin, stop in files)
            for files in self._recordings.values()
        )
        return heard > 0 and heard >= end - start - _SLACK_SECONDS


def own_voice_spans(log: Log) -> Iterator[tuple[float, float]]:
    """When the game spoke. The recording holds its echo, which the live ear took out."""
    start = None
    for event in log.events:
        if isinstance(event, ev.PromptStarted) and event.voice and not event.headphones:
            start = event.t
        elif start is not None and isinstance(event, ev.PromptEnded | ev.Restarted):
            yield start, event.t + ECHO_SECONDS
            start = None
    if start is not None:
        yield start, math.inf


def _split_at_rounds(events: list[ev.Event]) -> list[list[ev.Event]]:
    parts: list[list[ev.Event]] = [[]]
    for event in events:
        if isinstance(event, ev.RoundStarted):
            parts.append([])
        parts[-1].append(event)
    return parts
