"""How sharply the published score turns into a belief. It never changes the ranking."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from random import Random

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.calibration import fit_mix
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker, held_out_parts
from pentogame.resolve.wac.resolver import State, WacResolver
from pentogame.resolve.wac.training import FittedBackground
from pentogame.resolve.wac.words import LEAST_COUNT, SummarisedWord

PRIOR_MIXES = np.array([[[8.0, 2.0], [10.0, 6.0]]] * 2)
"""By adaptation and by weighting: the weights of the score, and of the score times the length."""
_LEAST_MIX = np.array([0.0, 0.05])
_PULL = 0.02
# Two numbers need few rounds, and more would cost as much as the training itself.
_PARTS, _ROUNDS, _LEAST_ROUNDS_EACH = 4, 200, 25


class _WithoutRounds:
    """A few words of a background, refitted as if some rounds had never been played."""

    def __init__(self, full: FittedBackground, words: set[str], rounds: set[int]) -> None:
        self.shapes = full.shapes
        exact = ((word, full.word_without(word, rounds)) for word in words)
        self._words = {word: kept.summarised() for word, kept in exact if kept.classifier.count}
        self.classifiers = {
            word: kept.classifier
            for word, kept in self._words.items()
            if kept.classifier.count >= LEAST_COUNT
        }

    def word(self, word: str) -> SummarisedWord:
        return self._words.get(word) or SummarisedWord.unheard()


def calibrated_mixes(full: FittedBackground, examples: Sequence[Example], fillers: bool) -> Array:
    mixes = PRIOR_MIXES.copy()
    if not (parts := held_out_parts(examples, _PARTS)):
        return mixes
    held_out = parts[0][1]
    dialogues = _sample([examples[index] for index in held_out])
    rounds = [example for dialogue in dialogues for example in dialogue]
    words = {token for example in rounds for token in example.tokens}
    background = _WithoutRounds(full, words, set(held_out))
    targets = [example.scene.index(example.target) for example in rounds]
    states: list[list[State]] = [[], []]
    for adapt, dialogue in product((False, True), dialogues):
        resolver = WacResolver(background, mixes[0, 0], adapt=adapt, weight=False, fillers=fillers)
        for example in dialogue:
            start = resolver.start(example.scene)
            states[adapt].append(reduce(resolver.step, example.tokens, start))
            resolver.learn(example)
    for condition in np.ndindex(2, 2):
        channels = [state.channels(bool(condition[1])) for state in states[condition[0]]]
        mixes[condition] = fit_mix(channels, targets, mixes[condition], _LEAST_MIX, _PULL).weights
    return mixes


def _sample(examples: Sequence[Example]) -> list[list[Example]]:
    """The first rounds of some of the speakers."""
    speakers = list(by_speaker(examples).values())
    Random(0).shuffle(speakers)
    each, left = max(_ROUNDS // len(speakers), _LEAST_ROUNDS_EACH), _ROUNDS
    dialogues = []
    for indices in speakers:
        if chosen := indices[: min(each, left)]:
            dialogues.append([examples[index] for index in chosen])
            left -= len(chosen)
    return dialogues
