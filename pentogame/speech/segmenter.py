"""Turns audio into reports of speech and silence, driven by the audio clock alone."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from pentogame.speech.recogniser import Decoding, Recogniser, Transcription
from pentogame.speech.samples import RATE, Samples, zeros
from pentogame.speech.sound_files import read_blocks
from pentogame.speech.voice_detector import FRAME, VoiceDetector
from pentogame.words.hearing import Gap, Hearing, Silence, Speech
from pentogame.words.tokens import Token, spread_over

FRAME_SECONDS = FRAME / RATE

# Probabilities of speech, from the voice detector.
_ONSET = 0.5
_STILL_SPEECH = 0.35
_SURELY_SPEECH = 0.6

_FEWEST_SURE_FRAMES = 3
_CUT_MARGIN_FRAMES = 8
_FIRST_GUESS_SECONDS = 0.28  # less than a syllable or two gives only invented words
_UNCLEAR_LINGERS_SECONDS = 1.0
# The following are counts of frames, each of 32 ms.
_PRE_ROLL = 8  # the detector is late for a soft first sound
_TAIL = 3  # silence after which the stretch is decoded, while waiting to see if it has ended
_ENDED = 7  # silence that ends a stretch: soon enough for the first pause token to be on time
_ONE_WORD = 20  # so short a stretch is decoded with all of that silence, where a "p" may hide
_SILENCE_EVERY = 2


@dataclass(frozen=True, slots=True)
class _Frame:
    time: float
    samples: Samples
    probability: float


class _Stretch:
    """A run of speech with no pause in it, which the recogniser decodes as one piece."""

    def __init__(self, pre_roll: list[_Frame], frames: list[_Frame], earlier: float = 0.0) -> None:
        """`earlier` is how long the voice had gone on before, if this is the rest after a cut."""
        self.earlier = earlier
        self.pre_roll = pre_roll
        self.frames = frames
        self.start = frames[0].time
        self.words: list[str] = []
        self.tokens: tuple[Token, ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.frames) * FRAME_SECONDS

    @property
    def voiced_frames(self) -> int:
        """How many frames there are up to the last one with speech in it."""
        count = len(self.frames)
        while count > 1 and self.frames[count - 1].probability < _STILL_SPEECH:
            count -= 1
        return count

    @property
    def is_speech(self) -> bool:
        """Whether to trust its words. Recognisers find words in anything, even in a click."""
        sure = sum(frame.probability >= _SURELY_SPEECH for frame in self.frames)
        return sure >= _FEWEST_SURE_FRAMES

    def time_after(self, frames: int) -> float:
        return round(self.start + frames * FRAME_SECONDS, 3)

    def audio(self, frames: int) -> Samples:
        heard = self.pre_roll + self.frames[:frames]
        return np.concatenate([zeros(0), *(frame.samples for frame in heard)])

    def quietest_frame(self) -> int:
        """Where a cut in the second half is least likely to split a word."""
        power = np.array([np.square(frame.samples).mean() for frame in self.frames])
        voice = np.array([frame.probability for frame in self.frames])
        # A cut before frame i lies between frames i - 1 and i.
        cost = (power[:-1] + power[1:]) * (voice[:-1] + voice[1:]) ** 2
        first = len(cost) // 2
        return 1 + first + int(np.argmin(cost[first:-_CUT_MARGIN_FRAMES]))

    def on_the_clock(self, words: list[Token], end: float) -> tuple[Token, ...]:
        """A recogniser's words with times on the session's clock, all inside the stretch."""
        if any(word.start is None or word.end is None for word in words):
            return tuple(spread_over([word.text for word in words], self.start, end))
        origin = self.start - len(self.pre_roll) * FRAME_SECONDS

        def placed(time: float | None) -> float:
            return round(min(max(origin + (time or 0), self.start), end), 3)

        return tuple(
            replace(word, start=placed(word.start), end=placed(word.end)) for word in words
        )


class Segmenter:
    """Cuts audio into stretches of speech, and has a recogniser decode them.

    The same audio gives the same reports, however it is divided into blocks.
    """

    def __init__(self, recogniser: Recogniser, start: float = 0.0) -> None:
        self._recogniser = recogniser
        self._detector = VoiceDetector()
        self._reports: list[Hearing] = []
        self._stretch: _Stretch | None = None
        self._decoding: Decoding | None = None
        self._next_guess = 0.0
        self._unclear_until = -math.inf
        self._rest: Samples
        self.resume_at(start)

    @property
    def time(self) -> float:
        return round(self._origin + self._frames_heard * FRAME_SECONDS, 3)

    def feed(self, samples: Samples, hurry: bool = False) -> list[Hearing]:
        """Take in more audio. In a `hurry` only final words are decoded, so as to catch up."""
        audio = np.concatenate([self._rest, samples], dtype=np.float32)
        whole = len(audio) - len(audio) % FRAME
        self._rest = audio[whole:]
        for offset in range(0, whole, FRAME):
            self._take_frame(audio[offset : offset + FRAME], hurry)
        return self._take_reports()

    def finish(self) -> list[Hearing]:
        """Report the final words of the open stretch, since the audio has ended or broken off."""
        if self._stretch:
            self._end(self._stretch)
        return self._take_reports()

    def abandon(self) -> list[Hearing]:
        """Like `finish`, for when the recogniser has raised. Its last guess becomes final."""
        if stretch := self._stretch:
            end = stretch.time_after(stretch.voiced_frames)
            self._reports.append(Speech(self.time, stretch.start, stretch.tokens, True, end))
            self._stretch = None
            self._decoding = None
        return self._take_reports()

    def resume_at(self, time: float) -> None:
        """After `finish` or `abandon`, say when the next sample was heard."""
        self._origin = time
        self._frames_heard = 0
        self._rest = zeros(0)
        self._pre_roll: deque[_Frame] = deque(maxlen=_PRE_ROLL)

    def _take_reports(self) -> list[Hearing]:
        reports = self._reports
        self._reports = []
        return reports

    def _take_frame(self, samples: Samples, hurry: bool) -> None:
        frame = _Frame(self.time, samples, self._detector.probability(samples))
        self._frames_heard += 1
        if self._stretch:
            self._stretch.frames.append(frame)
            self._follow(self._stretch, hurry)
        elif frame.probability >= _ONSET:
            self._open(_Stretch(list(self._pre_roll), [frame]))
            self._pre_roll.clear()
        else:
            self._pre_roll.append(frame)
            if self._frames_heard % _SILENCE_EVERY == 0:
                self._reports.append(Silence(self.time))

    def _open(self, stretch: _Stretch) -> None:
        self._stretch = stretch
        self._next_guess = _FIRST_GUESS_SECONDS
        self._reports.append(Speech(self.time, stretch.start, ()))

    def _follow(self, stretch: _Stretch, hurry: bool) -> None:
        quiet = len(stretch.frames) - stretch.voiced_frames
        if quiet >= _ENDED:
            self._end(stretch)
            self._pre_roll.extend(stretch.frames[_TAIL - _ENDED :])
            self._reports.append(Silence(self.time))
        elif not quiet and stretch.seconds >= self._recogniser.longest_stretch:
            cut = stretch.quietest_frame()
            self._close(stretch, cut, cut)
            rest = _Stretch([], stretch.frames[cut:], stretch.earlier + cut * FRAME_SECONDS)
            self._open(rest)
            if not hurry:
                self._guess(rest)
        elif not hurry and quiet == _TAIL:
            self._guess(stretch, at_pause=stretch.voiced_frames > _ONE_WORD)
        elif not hurry and not quiet and stretch.seconds >= self._next_guess:
            self._guess(stretch)

    def _guess(self, stretch: _Stretch, at_pause: bool = False) -> None:
        if not stretch.is_speech:
            return
        talk = stretch.earlier + stretch.seconds
        self._next_guess = stretch.seconds + self._recogniser.interval(talk)
        decoder = self._decoder(stretch)
        audio = stretch.audio(len(stretch.frames))
        words = decoder.at_pause(audio) if at_pause else decoder.partial(audio)
        if words != stretch.words:
            end = stretch.time_after(stretch.voiced_frames)
            stretch.words = words
            stretch.tokens = tuple(spread_over(words, stretch.start, end))
            self._reports.append(Speech(self.time, stretch.start, stretch.tokens))

    def _end(self, stretch: _Stretch) -> None:
        voiced = stretch.voiced_frames
        self._close(stretch, voiced, voiced + (_TAIL if voiced > _ONE_WORD else _ENDED))

    def _close(self, stretch: _Stretch, voiced: int, decoded: int) -> None:
        heard = self._decoder(stretch).final(stretch.audio(decoded))
        if not stretch.is_speech and not heard.plain_reply:
            heard = Transcription([])
        end = stretch.time_after(voiced)
        if heard.unclear:
            self._unclear_until = end + _UNCLEAR_LINGERS_SECONDS
        tokens = stretch.on_the_clock(heard.words, end)
        report = Speech(self.time, stretch.start, tokens, True, end, unclear=heard.unclear)
        self._reports.append(report)
        self._stretch = None
        self._decoding = None

    def _decoder(self, stretch: _Stretch) -> Decoding:
        after_unclear = stretch.start < self._unclear_until
        self._decoding = self._decoding or self._recogniser.begin(after_unclear)
        return self._decoding


def hear_file(
    path: Path,
    recogniser: Recogniser,
    start: float = 0.0,
    deaf: Sequence[tuple[float, float]] = (),
) -> Iterator[Hearing]:
    """Hear a sound file as fast as possible. Its first sample lies at `start` on the clock.

    The `deaf` spans are passed over as a live ear would: each ends a stretch, and gives a gap.
    """
    segmenter = Segmenter(recogniser, start)
    deaf_since = None
    first = 0
    for block in read_blocks(path, seconds=0.25):
        times = start + (first + np.arange(len(block))) / RATE
        first += len(block)
        unheard = np.zeros(len(block), bool)
        for begin, end in deaf:
            if len(block) and begin <= times[-1] and end > times[0]:
                unheard |= (times >= begin) & (times < end)
        edges = [0, *(np.flatnonzero(np.diff(unheard)) + 1), len(block)] if len(block) else []
        for begin, end in pairwise(edges):
            time = round(float(times[begin]), 3)
            if not unheard[begin]:
                if deaf_since is not None:
                    yield Gap(time, deaf_since, lost=False)
                    segmenter.resume_at(time)
                    deaf_since = None
                yield from segmenter.feed(block[begin:end])
            elif deaf_since is None:
                yield from segmenter.finish()
                deaf_since = time
    yield from segmenter.finish()
