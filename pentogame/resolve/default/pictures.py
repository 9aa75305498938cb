"""A model for a lab's own pictures, made from their names with no training.

What words say of places, and how common they are, is kept from a shipped model. What they say of
its shapes, colours and sizes is dropped, and the pictures' names take its place.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.calibration import Mix
from pentogame.resolve.default.background import Background
from pentogame.resolve.default.features import COLOUR, PLACE, SHAPE, SIZE, FeatureSpace
from pentogame.resolve.default.model import DefaultModel
from pentogame.resolve.default.phrases import CueReader
from pentogame.resolve.default.resolver import PRIOR_MIX
from pentogame.resolve.default.units import kind_of, own_units
from pentogame.resolve.default.unknown_words import RARE_FREQUENCY
from pentogame.words.language import language_named
from pentogame.words.tokens import split_words
from pentogame.words.vectors import WordVectors, vectors_for

# Log scores for a picture: of a word that is one of its names, and of two that follow each other.
_NAME_SCORE = 6.0
_PAIR_SCORE = 2.5
# "Dog" names a dog more than a hot dog.
_SHARE_OF_A_PART = 0.8
# Likeness is the cosine of two words' vectors. Between these bounds the score rises to its most.
_LEAST_LIKENESS = 0.25
_FULL_LIKENESS = 0.7
_SHARE_OF_A_LIKE_WORD = 0.85
# A word with this score for some picture counts as known.
_KNOWN_SCORE = 2.0
# In the shipped model, a word is about an aspect if its weights there have this norm.
_LEAST_MEANING = 0.72
# A word in this share of its rounds that is about no look is small talk or grammar.
_COMMON_FREQUENCY = 0.001
# Weaker weights for places are chance, and would add up over a long description.
_LEAST_PLACE = 0.6
_LAPSE = 0.02


class Names:
    """Scores each named picture by how well a word fits its names."""

    def __init__(
        self,
        aliases: Sequence[Sequence[str]],
        vectors: WordVectors | None,
        is_general: Callable[[str], bool],
    ) -> None:
        """A general word, such as "of" or "top", counts only in a pair, or as a whole name."""
        self._count = len(aliases)
        self._vectors = vectors
        self._is_general = is_general
        self.words: dict[str, dict[int, float]] = defaultdict(dict)
        """For each word, the pictures that it names and how fully."""
        self.pairs: dict[str, set[int]] = defaultdict(set)
        for picture, names in enumerate(aliases):
            for words in map(split_words, names):
                telling = [word for word in words if not is_general(word)] or words
                share = 1.0 if len(telling) == 1 else _SHARE_OF_A_PART
                for word in telling:
                    self.words[word][picture] = max(share, self.words[word].get(picture, 0))
                for first, second in pairwise(words):
                    self.pairs[f"pair {first} {second}"].add(picture)
        uses = [(word, *use) for word, named in self.words.items() for use in named.items()]
        self._pictures = np.array([picture for _, picture, _ in uses], int)
        self._shares = np.array([share for _, _, share in uses])
        if vectors:
            self._directions = vectors.of([vectors.base_form(word) or "" for word, _, _ in uses])
        self.scores = lru_cache(maxsize=2_000)(self._scores)

    def _scores(self, word: str) -> Array:
        shares = np.zeros(self._count, np.float32)
        base = self._vectors.base_form(word) if self._vectors else None
        if self._vectors and base and not self._is_general(word):
            likeness = self._directions @ self._vectors.of([base])[0]
            trust = (likeness - _LEAST_LIKENESS) / (_FULL_LIKENESS - _LEAST_LIKENESS)
            lent = _SHARE_OF_A_LIKE_WORD * trust.clip(0, 1) * self._shares
            np.maximum.at(shares, self._pictures, lent)
        if word in self.words:
            # A name is taken at its word: "cat" is then little evidence for the dog.
            shares *= shares
            for picture, share in self.words[word].items():
                shares[picture] = share
        return _NAME_SCORE * shares


@dataclass(frozen=True)
class PictureBackground(Background):
    """Its `weights` hold only the measured features. The named ones are the pictures."""

    names: Names = field(kw_only=True)
    is_general: Callable[[str], bool] = field(kw_only=True)

    @cached_property
    def borrowing(self) -> None:
        """`names` finds the words of like meaning."""

    def _word_frequencies(self) -> dict[str, float]:
        return super()._word_frequencies() | dict.fromkeys(self.names.words, _COMMON_FREQUENCY)

    def meaning(self, units: Iterable[str]) -> Array:
        units = list(units)
        words = [unit.removeprefix("word ") for unit in units if kind_of(unit) == "word"]
        of_pictures = np.zeros(len(self.space.names), np.float32)
        for word in words:
            of_pictures += self.names.scores(word)
        for unit in units:
            of_pictures[list(self.names.pairs.get(unit, ()))] += _PAIR_SCORE
        # By their parts, "laptop" would lie at the top and "bottle" at the bottom.
        # A direction with a context, as in "left/among", is a unit of its own.
        tells_place = any("/" in word or self.is_general(word) for word in words)
        of_places = super().meaning(units if tells_place else ())
        if np.linalg.norm(of_places) < _LEAST_PLACE:
            of_places *= 0
        return np.concatenate([of_pictures, of_places])

    def frequency(self, unit: str) -> float:
        """Players of tangrams say "rabbit" all the time, but here it is as telling as any name."""
        word = unit.removeprefix("word ")
        if word == unit or self.is_general(word):
            return super().frequency(unit)
        return RARE_FREQUENCY if self.names.scores(word).max(initial=0) >= _KNOWN_SCORE else 0.0


def picture_model(
    family: str, aliases: Mapping[str, Sequence[str]], language: str, shipped: DefaultModel | None
) -> DefaultModel:
    """Without a `shipped` model of the language, it knows the names and nothing else."""
    source = shipped or _blank_model(language)
    known = source.background
    measured = slice(len(known.space.names), None)
    of_place = known.membership[PLACE].sum(axis=0)

    classes = ("grammar.articles", "grammar.negation", "grammar.repair")
    grammar = {word for name in classes for word, *_ in known.reader.language.phrases(name)}

    @lru_cache(maxsize=10_000)
    def is_general(word: str) -> bool:
        """Whether it is grammar or tells a place, and so means here what it means on any board."""
        frequency = known.word_frequency(word)
        strength = known.membership @ known.meaning(own_units(word)) ** 2
        place = strength[PLACE].sum() ** 0.5
        look = strength[[SHAPE, COLOUR, SIZE]].sum() ** 0.5
        tells_place = frequency >= RARE_FREQUENCY and place >= max(look, _LEAST_MEANING)
        tells_no_look = frequency >= _COMMON_FREQUENCY and look < _LEAST_MEANING
        return bool(tells_place or tells_no_look or word in grammar)

    background = PictureBackground(
        known.reader,
        FeatureSpace(f"shape {family} {figure}" for figure in aliases),
        known.units,
        known.weights[:, measured] * of_place[measured],
        known.frequencies,
        known.leaving,
        known.vectors,
        names=Names(list(aliases.values()), known.vectors, is_general),
        is_general=is_general,
    )
    return DefaultModel(background, source.adapted_mix, source.plain_mix, source.blind_mix)


def _blank_model(language: str) -> DefaultModel:
    space = FeatureSpace([])
    weights = np.zeros((0, len(space.aspects)), np.float32)
    reader = CueReader(language_named(language))
    background = Background(reader, space, {}, weights, np.zeros(0), {}, vectors_for(language))
    mix = Mix(PRIOR_MIX, _LAPSE)
    return DefaultModel(background, mix, mix, mix)
