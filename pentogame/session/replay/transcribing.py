"""Hears a session's recordings again, and saves the words round by round in a machine-made layer.

The layer says which rounds are done, so a job that was cut off goes on where it stopped.
"""

import heapq
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.replies import read_reply
from pentogame.game.round import Round
from pentogame.records.corrections.layers import Layer, LayerToken, Span, begins_at
from pentogame.records.corrections.next_layer import empty_layer
from pentogame.records.corrections.revising import LayerWriter, said_in, with_round
from pentogame.records.log import Log
from pentogame.session.replay.speakers_sound import (
    STRETCH_GAP,
    SpeakersSound,
    as_heard,
    runs_of,
    with_measured_times,
)
from pentogame.speech.samples import RATE
from pentogame.speech.second_pass.aligner import Aligner
from pentogame.speech.second_pass.transcriber import Transcriber
from pentogame.speech.second_pass.utterances import Utterance, find_utterances
from pentogame.study.participants.enrolment import running
from pentogame.words.language import language_named
from pentogame.words.tokens import (
    MARKS,
    MAX_ROUND_TOKENS,
    PRIVATE,
    VOICE,
    Speaker,
    is_filler,
    spoken,
)

_JOINED = 0.001
_LEAD_SECONDS = 3.0


class SessionTranscription:
    def __init__(self, log: Log, model: str, *, again: bool = False) -> None:
        """`model` is the name that the layer records.

        Raises InputError for a session that is running, damaged or cannot be written to.
        """
        if running(log.folder):
            raise InputError(f"{log.folder}: this session is still running")
        self._log = log
        self._model = model
        self._sound = SpeakersSound(log)
        if self._sound.problems:
            raise InputError(self._sound.problems[0])
        self.writer = LayerWriter(log, "transcribed")
        rounds = log.state.rounds
        self._starts = [played.started for played in rounds]
        raw = empty_layer(log)
        self._live = {played.number: said_in(raw, played) for played in rounds}
        self.recorded = [played for played in rounds if self._is_recorded(played)]
        if self.recorded:  # find that out before a model is fetched
            self.writer.update(lambda layer: layer)
        origins = {played.number: self.writer.layer.origin(played.number) for played in rounds}
        self.to_hear = [
            played
            for played in self.recorded
            if not origins[played.number].checked_whole
            and (again or origins[played.number].machine != model)
        ]
        self._asked_at = [event.t for event in log.events if isinstance(event, ev.Asked)]
        self._answered_at = [event.t for event in log.events if isinstance(event, ev.Answered)]
        self._silenced = {by: self._under_prompts(by) for by in self._sound.tracks}

    def hear(
        self, transcriber: Transcriber, language: str, progress: Callable[[float], None]
    ) -> None:
        """`progress` gets the share that is done. It may raise, which loses one window at most."""
        if not self.to_hear:
            return
        waiting = list(self.to_hear)
        heard: dict[int, list[LayerToken]] = defaultdict(list)
        speakers = map(self._utterances, self._sound.tracks)
        utterances = heapq.merge(*speakers, key=lambda pair: pair[1].start)
        progress(0.0)
        for window in transcriber.transcribe(utterances, language):
            for by, _, tokens in window:
                for number, word in self._in_rounds(as_heard(tokens, by)):
                    heard[number].append(word)
            reached = window[-1][1].start  # no utterance that is still to come begins earlier
            done = [played for played in waiting if self._end_of(played) <= reached]
            if done:
                self.writer.update(partial(self._with_heard, done, heard))
                waiting = [played for played in waiting if self._end_of(played) > reached]
            progress(1 - len(waiting) / len(self.to_hear))
        self.writer.update(partial(self._with_heard, waiting, heard))
        progress(1.0)

    def measure_estimates(self, aligner: Aligner) -> None:
        if self.writer.layer.rounds:
            self.writer.update(partial(with_measured_times, self._log, aligner))

    def summary(self) -> str:
        layer = self.writer.layer
        if not self.writer.name:
            return f"nothing new, as every round is checked or was heard by {self._model}"
        tokens = [each.token for played in self.recorded for each in said_in(layer, played)]
        texts = [token.text for token in tokens]
        counts = {
            "rounds heard": len(self.to_hear),
            "words": len(spoken(texts)),
            "fillers": sum(is_filler(text, self._log.header.language) for text in texts),
            "voiced sounds with no word": texts.count(VOICE),
            "estimated times": sum(token.estimated for token in tokens),
        }
        listed = ", ".join(f"{name} {count:,}" for name, count in counts.items())
        return f"new layer {self.writer.name}: {listed}"

    def _is_recorded(self, played: Round) -> bool:
        tracks = self._sound.tracks.values()
        in_time = any(track.covers(played.started, self._end_of(played)) for track in tracks)
        return in_time and played.seats.player_describes and not played.is_chat

    def _end_of(self, played: Round) -> float:
        """Speech that begins before this counts for the round."""
        later = self._starts[played.number : played.number + 1]
        end = min(played.ended or math.inf, later[0] if later else math.inf)
        return max([end, *(each.token.end or 0 for each in self._live[played.number])])

    def _under_prompts(self, by: Speaker) -> list[tuple[float, float]]:
        """Whisper would take a prompt for the speaker's words, so there the live words stay.

        They were heard with the prompt's echo removed. A run of them is kept or replaced whole.
        """
        live = [each for said in self._live.values() for each in said if each.by == by]
        prompts = self._sound.prompts
        runs = [(run.start, run.end) for run in runs_of(live, _JOINED)]
        return prompts + [
            (start, end)
            for start, end in runs
            if any(min(end, high) - max(start, low) > STRETCH_GAP for low, high in prompts)
        ]

    def _utterances(self, by: Speaker) -> Iterator[tuple[Speaker, Utterance]]:
        spans = [(self._start_of(played), self._end_of(played)) for played in self.to_hear]
        first = round(max(spans[0][0] - _LEAD_SECONDS, 0) * RATE)
        read = partial(self._sound.read, by, self._silenced[by])
        for utterance in find_utterances(read, first, round(self._sound.tracks[by].end * RATE)):
            start, end = utterance.speech
            if start > spans[-1][1]:
                return
            is_wanted = any(start < high and end > low for low, high in spans)
            if is_wanted and not self._sound.is_crosstalk(Span(start=start, end=end, by=by)):
                yield by, utterance

    def _start_of(self, played: Round) -> float:
        return min([played.started, *map(begins_at, self._live[played.number])])

    def _in_rounds(self, said: list[LayerToken]) -> Iterator[tuple[int, LayerToken]]:
        """As in the game, a stretch of speech counts for the round in which it began."""
        for span in runs_of(said, STRETCH_GAP):
            if self._sound.is_crosstalk(span):
                continue
            stretch = [each for each in said if span.holds(each)]
            played = self._round_at(span)
            for each in self._without_reply(stretch, played):
                start = begins_at(each)
                # Talk can run on into the next round with no pause that the aligner sees.
                played = self._with_live_words(start, each.t, span.by) or played
                if played:
                    yield played.number, each

    def _round_at(self, span: Span) -> Round | None:
        if played := self._with_live_words(span.start, span.end, span.by):
            return played
        index = bisect_right(self._starts, span.start) - 1
        # A partner who has withdrawn may be audible in the other's recording.
        if index < 0 or self._log.state.study.withdrawn:
            return None
        played = self._log.state.rounds[index]
        paused = any(
            spell.cause == "pause" and spell.start <= span.start < spell.end
            for spell in played.deaf
        )
        return None if paused or span.start >= (played.ended or math.inf) else played

    def _with_live_words(self, start: float, end: float, by: Speaker) -> Round | None:
        """The round for which the live ear counted this speech."""
        index = bisect_right(self._starts, start)
        for played in self._log.state.rounds[max(index - 2, 0) : index + 1]:
            for each in self._live[played.number]:
                token = each.token
                timed = token.start is not None and token.end is not None
                if timed and each.by == by and begins_at(each) < end and (token.end or 0) > start:
                    return played
        return None

    def _without_reply(self, stretch: list[LayerToken], played: Round | None) -> list[LayerToken]:
        """Commands and answers are no words of a round, unless a person listens."""
        if played is None or played.seats.matcher != "resolver":
            return stretch
        start = begins_at(stretch[0])
        is_open = bisect_right(self._asked_at, stretch[0].t) > bisect_right(
            self._answered_at, start
        )
        places = [place for place, each in enumerate(stretch) if each.token.text not in MARKS]
        words = [stretch[place].token.text for place in places]
        language = language_named(self._log.header.language)
        reply = read_reply(words, language, asked=is_open and not played.converses)
        return stretch[places[reply.length - 1] + 1 :] if reply else stretch

    def _with_heard(
        self, rounds: Sequence[Round], heard: dict[int, list[LayerToken]], layer: Layer
    ) -> Layer:
        for played in rounds:
            origin = layer.origin(played.number)
            if origin.checked_whole:  # since this job began
                continue
            said = said_in(layer, played)
            silenced = (
                Span(start=start, end=min(end, 1e9), by=by)
                for by, spans in self._silenced.items()
                for start, end in spans
            )
            private = runs_of([each for each in said if each.token.text == PRIVATE], _JOINED)
            spared = [*origin.checked, *private, *silenced]
            kept = [
                each
                for each in said
                if not self._sound.has(each) or any(span.holds(each) for span in spared)
            ]
            new = [
                each
                for each in heard[played.number]
                if not any(span.holds(each) for span in spared)
            ]
            machine = origin.model_copy(update={"machine": self._model})
            layer = with_round(layer, played, kept + new[:MAX_ROUND_TOKENS], machine)
        return layer
