"""Puts the recogniser's typical errors into the words of some training speakers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from pentogame.resolve.examples import Example
from pentogame.training_data.phrases import source

_SHARE_OF_SPEAKERS = 0.6
# Added to each phrase's count, so that a phrase said and misheard once is not always misheard.
_EXTRA_COUNT = 1


def as_recognised(examples: Sequence[Example], language: str, random: Random) -> list[Example]:
    """The rounds, with a random share of the speakers misheard at the measured rates."""
    mishearings = source(f"misheard-{language}")
    speakers = sorted({example.speaker for example in examples})
    misheard_speakers = set(random.sample(speakers, round(_SHARE_OF_SPEAKERS * len(speakers))))
    recognised = []
    for example in examples:
        if example.speaker in misheard_speakers:
            tokens = _misheard(example.tokens, mishearings, random)
            recognised.append(replace(example, tokens=tokens))
        else:
            recognised.append(example)
    return recognised


def _misheard(
    tokens: tuple[str, ...], mishearings: Mapping[str, tuple[int, dict[str, int]]], random: Random
) -> tuple[str, ...]:
    """`mishearings` gives how often a word or pair was said, and what was heard in its place."""
    heard: list[str] = []
    position = 0
    while position < len(tokens):
        words = [tokens[position]]
        consumed = 1
        for length in (2, 1):
            phrase = " ".join(tokens[position : position + length])
            times_said, errors = mishearings.get(phrase, (0, {}))
            if random.random() * (times_said + _EXTRA_COUNT) < sum(errors.values()):
                (error,) = random.choices(list(errors), list(errors.values()))
                words = error.split()
                consumed = length
                break
        heard += words
        position += consumed
    return tuple(heard)
