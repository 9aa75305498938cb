"""The descriptions that the benchmark speaks, and who speaks them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.voice.speaking import Clip, hesitant, spoken_clip
from pentogame.records.corpora.catalogue import corpus_examples
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import interleaved
from pentogame.scene.boards import BOARDS
from pentogame.words.tokens import split_words, spoken
from tests.support.voices import HELD_OUT, JOHN, LJSPEECH

DESCRIPTIONS = Path(__file__).parents[2] / "tests" / "data" / "pentomino-descriptions.jsonl"
TUNING_DESCRIPTIONS = Path(__file__).with_name("tuning-descriptions.jsonl")  # model-written
TUNING_VOICES = (JOHN, LJSPEECH)
VOICES = (*TUNING_VOICES, HELD_OUT)


@dataclass(frozen=True)
class Case:
    example: Example
    voice: str
    number: int

    @property
    def clip(self) -> Clip:
        random = Random(f"{self.example.speaker} {self.number}")
        words = tuple(spoken(self.example.tokens))
        return hesitant(spoken_clip(words, self.voice, random), random)


def pentomino_cases(voices: tuple[str, ...] = VOICES, *, tuning: bool = False) -> list[Case]:
    """Each case is a new player's first round. The voices take turns. Tuning uses other texts."""
    path, voices = (TUNING_DESCRIPTIONS, TUNING_VOICES) if tuning else (DESCRIPTIONS, voices)
    cases = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        given = json.loads(line)
        scene = BOARDS["pentomino"].deal(Random(given["seed"]))
        words = tuple(split_words(given["text"]))
        example = Example(scene, words, given["target"], speaker=f"description {number}")
        cases.append(Case(example, voices[number % len(voices)], number))
    return cases


def hawkins_cases(corpora: Path, *, tuning: bool = False) -> list[Case]:
    """Six whole dialogues, interleaved, each in one voice. Tuning has six others."""
    speakers = held_out_speakers(corpora)[tuning::2]
    voices = TUNING_VOICES if tuning else VOICES
    examples = interleaved([e for e in _hawkins(corpora) if e.speaker in speakers], seed=1)
    return [
        Case(example, voices[speakers.index(example.speaker) % len(voices)], number)
        for number, example in enumerate(examples)
    ]


def held_out_speakers(corpora: Path) -> list[str]:
    return sorted({example.speaker for example in _hawkins(corpora)})[::5][:12]


@cache
def _hawkins(corpora: Path) -> list[Example]:
    return corpus_examples("hawkins", corpora / "hawkins").examples
