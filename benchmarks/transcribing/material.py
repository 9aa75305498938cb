"""Clips with known words and times. Tuning and reporting share no voice and no text.

The exceptions are the two human corpora: there they only share no clip.
"""

import io
import json
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
import soundfile
import soxr

from benchmarks.voice.material import DESCRIPTIONS, TUNING_DESCRIPTIONS, TUNING_VOICES
from benchmarks.voice.speaking import spoken_clip
from pentogame.records.corpora.catalogue import corpus_examples
from pentogame.speech.samples import RATE, Samples
from pentogame.speech.sound_files import read_blocks
from pentogame.words.tokens import FILLERS, Token, split_words, spoken
from tests.support import voices

_GRID_TICKS = 25_000
_ROOM_DECIBELS = 50

# Model-written. The names are in no dictionary.
_NICKNAMES = (
    "the blorpy snake next to the wugglet",
    "take the zigzaggy flibber on the left",
    "it is the stairsy thing under the grumpus",
    "the red squonk beside the tetrissy one",
    "that crossish piece like a snorkelface",
    "the chairlike doohicky above the plonker",
    "a green vorpal hookie in the corner",
    "the kneely dudeman with the flaggish arm",
)
_GERMAN = (
    "das rote kreuz oben links",
    "nimm das grüne teil neben der treppe",
    "die gelbe schlange ganz unten rechts",
    "das blaue stück das wie ein stuhl aussieht",
    "der lange balken zwischen den beiden winkeln",
    "ich meine die brücke in der zweiten reihe",
    "das türkise zickzack über dem knubbelding",
    "jetzt bitte das kleine häuschen in der mitte",
)


@dataclass(frozen=True)
class Recording:
    name: str
    samples: Samples
    words: tuple[Token, ...]
    """With the fillers. Their times are None where they are not known."""
    language: str = "en"

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    def in_noise(self, decibels: float) -> "Recording":
        seed = Random(self.name).getrandbits(32)
        return replace(self, samples=voices.with_noise(self.samples, decibels, seed))

    def in_a_quiet_room(self) -> "Recording":
        return self.in_noise(_ROOM_DECIBELS)


def descriptions(corpora: Path, count: int, *, tuning: bool) -> list[Recording]:
    """Synthetic speech, with no noise yet. Every third text is a person's, about a tangram.

    A quarter each are fluent, have a pause inside, begin with a filler, or have one inside.
    """
    path = TUNING_DESCRIPTIONS if tuning else DESCRIPTIONS
    lines = path.read_text(encoding="utf-8").splitlines()
    written = [tuple(split_words(json.loads(line)["text"])) for line in lines]
    examples = corpus_examples("hawkins", corpora / "hawkins").examples
    speakers = sorted({example.speaker for example in examples})[tuning::2]
    typed = [tuple(spoken(each.tokens)) for each in examples if each.speaker in speakers]
    common = _common_words(typed)
    typed = [words for words in typed if 4 <= len(words) <= 12 and common.issuperset(words)]
    random = Random(tuning)
    random.shuffle(written)
    random.shuffle(typed)
    names = TUNING_VOICES if tuning else (voices.HELD_OUT,)
    return [
        _with_filler((written if number % 3 else typed)[number], names[number % len(names)], number)
        for number in range(count)
    ]


def repetitions(descriptions: list[Recording]) -> list[Recording]:
    """Four short descriptions, eight times each, as in the later blocks of a study."""
    fluent = [each for each in descriptions if not FILLERS.intersection(each.texts)]
    repeated = sorted(fluent, key=lambda each: len(each.words))[:4] * 8
    Random(0).shuffle(repeated)
    return [replace(each, name=f"{each.name} {place}") for place, each in enumerate(repeated)]


def nicknames(*, tuning: bool) -> list[Recording]:
    voice = voices.JOHN if tuning else voices.HELD_OUT
    texts = _NICKNAMES[:3] if tuning else _NICKNAMES[3:]
    return [_spoken(text, [0.5, tuple(text.split()), 0.5], voice) for text in texts]


def german(*, tuning: bool) -> list[Recording]:
    """espeak-ng's words, said one by one and joined with no gap, so that their times are known."""
    recordings = []
    for text in _GERMAN[:3] if tuning else _GERMAN[3:]:
        sounds = [_espeak(word, "de" if tuning else "de+f2") for word in text.split()]
        edges = 0.5 + np.cumsum([0, *map(len, sounds)]) / RATE
        words = tuple(map(Token, text.split(), edges, edges[1:]))
        samples = np.concatenate([voices.silence(0.5), *sounds, voices.silence(0.5)])
        recordings.append(Recording(text, samples, words, "de"))
    return recordings


def grid(corpora: Path, *, tuning: bool) -> list[Recording]:
    paths = sorted((corpora / "grid").glob("*.wav"))
    recordings = []
    for path in paths[::2] if tuning else paths[1::2]:
        rows = map(str.split, path.with_suffix(".align").read_text().splitlines())
        words = tuple(
            Token(word, int(start) / _GRID_TICKS, int(end) / _GRID_TICKS)
            for start, end, word in rows
            if word not in ("sil", "sp")
        )
        recordings.append(Recording(path.stem, np.concatenate([*read_blocks(path, 10)]), words))
    return recordings


def lone_words(corpora: Path, *, tuning: bool) -> list[Recording]:
    """One word each by many people, from Speech Commands, in a shuffled order."""
    paths = sorted((corpora / "speech-commands").glob("*/*.wav"))
    paths = paths[::4] if tuning else paths[1::4]
    Random(0).shuffle(paths)
    return [
        Recording(path.stem, np.concatenate([*read_blocks(path, 10)]), (Token(path.parent.name),))
        for path in paths
    ]


def _common_words(texts: list[tuple[str, ...]]) -> set[str]:
    """Leaves out most typing errors, which nobody would say."""
    words, counts = np.unique([word for text in texts for word in text], return_counts=True)
    return {str(word) for word in words[counts >= 4] if str(word).isalpha()}


def _with_filler(words: tuple[str, ...], voice: str, number: int) -> Recording:
    random = Random(f"{voice} {number}")
    filler = (random.choice(("um", "uh", "erm", "um", "uh")),)
    gaps = [random.choice((0.0, 0.1, 0.3, 0.8)) for _ in range(2)]
    cut = random.randrange(1, max(len(words), 2))
    parts = [
        [words],
        [words[:cut], random.uniform(0.4, 1.4), words[cut:]],
        [filler, gaps[0], words],
        [words[:cut], gaps[0], filler, gaps[1], words[cut:]],
    ][number // 2 % 4]
    return _spoken(f"{voice}-{number}", [random.uniform(0.4, 1.5), *parts, 0.8], voice)


def _spoken(name: str, parts: list[float | tuple[str, ...]], voice: str) -> Recording:
    """Numbers among the parts are seconds of silence."""
    random = Random(name)
    sounds = []
    words = []
    for part in filter(None, parts):
        now = sum(map(len, sounds)) / RATE
        if isinstance(part, float):
            sounds.append(voices.silence(part))
        else:
            clip = spoken_clip(part, voice, random)
            sounds.append(clip.samples)
            edges = now + np.array([0, *clip.ends])
            words += map(Token, part, edges, edges[1:])
    return Recording(name, np.concatenate(sounds), tuple(words))


def _espeak(word: str, voice: str) -> Samples:
    command = ["espeak-ng", "-v", voice, "--stdout", word]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
    samples = soxr.resample(samples, rate, RATE)
    first, last = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max())[[0, -1]]
    return samples[first : last + 1] / 2
