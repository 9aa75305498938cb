"""Counts how Moonshine mishears the game's words, for the shipped English models to train on.

python -m benchmarks.voice.mishearings CORPORA    # a quarter of an hour
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import chain, pairwise, product
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.voice.material import TUNING_VOICES
from benchmarks.voice.speaking import spoken_clip
from pentogame.locations import ASSETS
from pentogame.scene.boards import PALETTE
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.training_data.recipes import training_examples
from pentogame.words.tokens import spoken
from tests.support import voices

Words = tuple[str, ...]

_FRAGMENTS = 1150
_FRAGMENT_WORDS = 6
_NAMES = [*"filnptuvwxyzcs", "cross", "plus", "corner", "stairs", "staircase", "zigzag", "line"]
_HEAD = """\
# How Moonshine heard two synthetic voices, clean and in noise: how often a word or a pair of words
# was said, and what was heard in its place. Made by benchmarks/voice/mishearings.py.
"""


def fragments(corpora: Path, random: Random) -> Iterator[tuple[Words, str]]:
    """Bits of the training text, with rarer words given more than their share."""
    places = defaultdict(list)
    for example in training_examples("en", "pentomino", corpora, misheard=False):
        words = tuple(spoken(example.tokens))
        for index, word in enumerate(words):
            places[word].append((words, index))
    common = sorted(word for word in places if len(places[word]) >= 4)
    weights = [min(len(places[word]), 300) ** 0.75 for word in common]
    for word in random.choices(common, weights, k=_FRAGMENTS):
        words, index = random.choice(places[word])
        start = max(0, min(index - random.randrange(_FRAGMENT_WORDS), len(words) - _FRAGMENT_WORDS))
        yield words[start : start + _FRAGMENT_WORDS], random.choice(TUNING_VOICES)


def short_names(random: Random) -> Iterator[tuple[Words, str]]:
    """A colour and a name give the recogniser the least context, and are the most misheard."""
    for colour, name, voice in product(PALETTE, _NAMES, TUNING_VOICES):
        yield (*random.choice([(), ("the",)]), colour, name), voice


def recognised(said: Iterable[tuple[Words, str]], random: Random) -> Iterator[tuple[Words, Words]]:
    moonshine = Moonshine()
    for number, (words, voice) in enumerate(said):
        speech = spoken_clip(words, voice, random).samples
        clean = np.concatenate([voices.silence(0.25), speech, voices.silence(0.1)])
        for audio in (clean, voices.with_noise(clean, 15, number)):
            yield words, tuple(moonshine.guess(audio)[0])


def write_table(pairs: Iterable[tuple[Words, Words]]) -> None:
    said: Counter[str] = Counter()
    heard_as: dict[str, Counter[str]] = defaultdict(Counter)
    for words, heard in pairs:
        said.update([*words, *map(" ".join, pairwise(words))])
        for kind, a, b, c, d in SequenceMatcher(None, words, heard).get_opcodes():
            if kind == "replace" and b - a <= 2 and d - c <= 3:
                heard_as[" ".join(words[a:b])][" ".join(heard[c:d])] += 1
    lines = []
    for phrase, others in sorted(heard_as.items()):
        counts = ", ".join(f"{json.dumps(other)} = {n}" for other, n in others.most_common())
        lines.append(f"{json.dumps(phrase)} = [{said[phrase]}, {{ {counts} }}]\n")
    (ASSETS / "sources" / "misheard-en.toml").write_text(_HEAD + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    chance = Random(0)
    write_table(
        recognised(chain(fragments(Path(sys.argv[1]), chance), short_names(chance)), chance)
    )
