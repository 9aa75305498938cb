"""What is said in each measured game, and when."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.voice.material import TUNING_VOICES, Case, hawkins_cases, pentomino_cases
from benchmarks.voice.rounds import LEAD, audio_of
from benchmarks.voice.speaking import spoken_clip
from pentogame.session.rounds.base import RESULT_SECONDS
from pentogame.speech.samples import RATE, Samples
from pentogame.words.tokens import spoken
from tests.support import voices

_SETTLING_SECONDS = 1.5
_SKIP_AFTER_SECONDS = 0.7
_CLIPS_PER_VOICE = {"pentomino": 7, "tangram": 4}


@dataclass(frozen=True)
class Passage:
    """One round's sound. Times are seconds into it."""

    samples: Samples
    voice: str = ""
    words: tuple[str, ...] = ()
    ends: tuple[float, ...] = ()
    speaking: tuple[tuple[float, float], ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


@dataclass(frozen=True)
class Programme:
    board: str
    passages: list[Passage]
    skipping: bool = True

    def timed(self) -> Iterator[tuple[float, Passage]]:
        start = _SETTLING_SECONDS
        for passage in self.passages:
            yield start, passage
            start += passage.seconds

    def sound(self) -> Iterator[Samples]:
        yield voices.silence(_SETTLING_SECONDS)
        yield from (passage.samples for passage in self.passages)

    @property
    def seconds(self) -> float:
        return _SETTLING_SECONDS + sum(passage.seconds for passage in self.passages)

    @property
    def skips(self) -> list[float]:
        """The words are not about the board that is dealt, so the player gives each round up."""
        timed = self.timed() if self.skipping else ()
        return [start + passage.ends[-1] + _SKIP_AFTER_SECONDS for start, passage in timed]


def descriptions(corpora: Path) -> list[Programme]:
    """A game on each board. Every voice has as many rounds, and every other one is noisy."""
    cases = {"pentomino": pentomino_cases(), "tangram": hawkins_cases(corpora)}
    return [
        Programme(board, _passages(_sample(cases[board], count)))
        for board, count in _CLIPS_PER_VOICE.items()
    ]


def talk_then_silence(talk_seconds: float = 60, silent_seconds: float = 12) -> Programme:
    """Descriptions with no pause in or between them, and then a room's hiss in the same round."""
    random = Random(0)
    samples = voices.silence(LEAD)
    words = list[str]()
    ends = list[float]()
    for case in cycle(pentomino_cases()):
        start = len(samples) / RATE
        if start >= LEAD + talk_seconds:
            break
        voice = TUNING_VOICES[start > talk_seconds / 2]
        clip = spoken_clip(tuple(spoken(case.example.tokens)), voice, random)
        samples = np.concatenate([samples, clip.samples])
        words += clip.words
        ends += (start + end for end in clip.ends)
    samples = np.concatenate([samples, voices.silence(1)])
    talk = Passage(samples, "both", tuple(words), tuple(ends), ((LEAD, ends[-1]),))
    return Programme(
        "pentomino", [talk, Passage(voices.noise(silent_seconds, 0.002))], skipping=False
    )


def soak(minutes: float) -> Programme:
    """The pentomino descriptions, over and over."""
    programme = Programme("pentomino", [])
    for passage in cycle(_passages(pentomino_cases(voices=TUNING_VOICES))):
        if programme.seconds > minutes * 60:
            break
        programme.passages.append(passage)
    return programme


def _sample(cases: list[Case], per_voice: int) -> Iterator[Case]:
    for voice in sorted({case.voice for case in cases}):
        yield from Random(voice).sample([case for case in cases if case.voice == voice], per_voice)


def _passages(cases: Iterable[Case]) -> list[Passage]:
    return [_passage(case, noisy=index % 2 == 1) for index, case in enumerate(cases)]


def _passage(case: Case, noisy: bool) -> Passage:
    """The speech starts after a varying wait, so that no recogniser's rhythm is favoured."""
    wait = RESULT_SECONDS - LEAD + Random(case.number).uniform(0.1, 0.3)
    clip = case.clip
    onset = wait + LEAD
    edges = [onset + time for time in (0, *np.ravel(clip.hesitations), clip.seconds)]
    return Passage(
        np.concatenate([voices.silence(wait), audio_of(case, noisy)]),
        case.voice,
        clip.words,
        tuple(onset + end for end in clip.ends),
        tuple(zip(edges[::2], edges[1::2], strict=True)),
    )
