"""Each speaker's recordings without the program's own voice, and the timing of words in them."""

import math
from collections.abc import Sequence
from itertools import groupby

from pentogame.records.corrections.layers import Layer, LayerToken, Span, begins_at
from pentogame.records.corrections.revising import said_in, with_round
from pentogame.records.log import Log
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.session.replay.what_if.rehear import own_voice_spans
from pentogame.speech.samples import RATE, Samples
from pentogame.speech.second_pass import crosstalk
from pentogame.speech.second_pass.aligner import MAX_SECONDS, Aligner
from pentogame.words.tokens import Speaker, Token

STRETCH_GAP = 0.224
"""The silence that ends a stretch of speech, as in the live ear."""
MARGIN_SECONDS = 0.3
"""How far a word may lie outside the time that was estimated for it."""


class SpeakersSound:
    def __init__(self, log: Log) -> None:
        self._language = log.header.language
        speakers = dict.fromkeys(audio.by for audio in log.state.audio)
        tracks = {by: Soundtrack(log, by) for by in speakers}
        self.tracks = {by: track for by, track in tracks.items() if track}
        self.problems = [problem for track in tracks.values() for problem in track.problems]
        prompts = [(spell.start, spell.end) for spell in log.state.deaf if spell.cause == "prompt"]
        self.prompts = sorted([*prompts, *own_voice_spans(log)])
        """When the program spoke through a loudspeaker, which the recording holds too."""

    def has(self, heard: LayerToken) -> bool:
        """Whether the word was recorded."""
        start = heard.token.start
        end = heard.token.end
        if start is None or end is None or heard.by not in self.tracks:
            return False
        return self.tracks[heard.by].covers(start, end)

    def read(
        self, by: Speaker, silenced: Sequence[tuple[float, float]], first: int, length: int
    ) -> Samples:
        samples = self.tracks[by].read(first, length)
        for start, end in silenced:
            low = max(round(start * RATE) - first, 0)
            high = length if end == math.inf else max(round(end * RATE) - first, 0)
            samples[low:high] = 0
        return samples

    def is_crosstalk(self, span: Span) -> bool:
        """Whether all that this microphone has there is the other person's voice."""
        first = round((span.start - STRETCH_GAP) * RATE)
        length = round((span.end + STRETCH_GAP) * RATE) - first
        return any(
            crosstalk.is_faint_copy(
                self.tracks[span.by].read(first, length),
                other.read(first - crosstalk.MOST_LAG, length + 2 * crosstalk.MOST_LAG),
            )
            for by, other in self.tracks.items()
            if by != span.by
        )

    def align(
        self,
        aligner: Aligner,
        texts: Sequence[str],
        span: Span,
        others: Sequence[LayerToken],
        *,
        mark_voice: bool,
    ) -> list[Token] | None:
        """Time the words in the span and a margin, which stops short of the speaker's `others`."""
        start = span.start - MARGIN_SECONDS
        end = span.end + MARGIN_SECONDS
        for other in (heard.token for heard in others if heard.by == span.by):
            if other.start is not None and other.end is not None:
                if other.start + other.end < span.start + span.end:
                    start = max(start, other.end)
                else:
                    end = min(end, other.start)
        if not 0 < end - start <= MAX_SECONDS:
            return None
        first = round(max(start, 0) * RATE)
        # The live recogniser can have heard words under a prompt, and a person can make them out.
        apart = [(low, high) for low, high in self.prompts if high <= span.start or low >= span.end]
        samples = self.read(span.by, apart, first, round(end * RATE) - first)
        return aligner.align(texts, samples, first / RATE, self._language, mark_voice=mark_voice)


def with_measured_times(log: Log, aligner: Aligner, layer: Layer) -> Layer:
    """Time the words that a person has checked and that have only estimates."""
    sound = SpeakersSound(log)
    for played in log.state.rounds:
        origin = layer.origin(played.number)
        said = before = said_in(layer, played)
        guessed = [
            each
            for each in said
            if each.token.estimated
            and sound.has(each)
            and (origin.checked_whole or any(span.holds(each) for span in origin.checked))
        ]
        for span in runs_of(guessed, STRETCH_GAP):
            for run in _estimated_runs([each for each in said if span.holds(each)]):
                others = [each for each in said if each not in run]
                (place,) = runs_of(run, math.inf)
                texts = [each.token.text for each in run]
                if tokens := sound.align(aligner, texts, place, others, mark_voice=False):
                    said = sorted([*others, *as_heard(tokens, span.by)], key=begins_at)
        if said != before:
            layer = with_round(layer, played, said, origin)
    return layer


def _estimated_runs(said: Sequence[LayerToken]) -> list[list[LayerToken]]:
    runs = groupby(said, key=lambda each: each.token.estimated)
    return [list(run) for estimated, run in runs if estimated]


def runs_of(said: Sequence[LayerToken], gap: float) -> list[Span]:
    """The spans of each speaker's timed words, split where `gap` seconds or more lie between."""
    return merged(
        [
            Span(start=heard.token.start, end=heard.token.end, by=heard.by)
            for heard in said
            if heard.token.start is not None and heard.token.end is not None
        ],
        gap,
    )


def merged(spans: Sequence[Span], gap: float) -> list[Span]:
    runs: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.by, span.start)):
        if runs and runs[-1].by == span.by and span.start - runs[-1].end < gap:
            runs[-1] = runs[-1].model_copy(update={"end": max(runs[-1].end, span.end)})
        else:
            runs.append(span)
    return sorted(runs, key=lambda span: span.start)


def as_heard(tokens: Sequence[Token], by: Speaker) -> list[LayerToken]:
    """A word joins its round as it ends."""
    return [LayerToken(token=token, t=token.end or 0.0, by=by) for token in tokens]
