"""The 2009 resolver's trained model: bigram counts for each class of referent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pentogame.resolve.bayes.bigrams import ClassBigrams, aspects
from pentogame.resolve.bayes.resolver import START, BayesResolver, bigrams_of
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Arrays, Model, pack_texts, unpack_texts


@dataclass(frozen=True)
class BayesModel(Model):
    bigrams: ClassBigrams
    hesitations: bool
    shape_only: bool

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        language: str,
        *,
        hesitations: bool = True,
        shape_only: bool = False,
    ) -> Self:
        """Count the bigrams. `shape_only` gives the paper's model, where a referent is a shape."""
        utterances = (
            (bigrams_of(example.tokens, hesitations), _target_classes(example, shape_only))
            for example in examples
        )
        return cls(ClassBigrams.count(utterances, START.text), hesitations, shape_only)

    def resolver(
        self, *, adapt: bool = True, weight: bool = True, prior: Mapping[str, float] | None = None
    ) -> BayesResolver:
        """`prior` weighs pieces by shape; a shape that it does not name weighs 1.

        `adapt` and `weight` change nothing, since the published filter does neither.
        """
        return BayesResolver(
            self.bigrams, prior or {}, hesitations=self.hesitations, shape_only=self.shape_only
        )

    def to_arrays(self) -> Arrays:
        return {
            "words": pack_texts(self.bigrams.words),
            "classes": pack_texts(self.bigrams.classes),
            "key_gaps": np.diff(self.bigrams.keys, prepend=0),  # gaps compress far better
            "counts": self.bigrams.counts.astype(np.int32),
            "options": np.array([self.hesitations, self.shape_only]),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Self:
        keys = np.cumsum(arrays["key_gaps"])
        bigrams = ClassBigrams(
            unpack_texts(arrays["words"]),
            unpack_texts(arrays["classes"]),
            keys,
            arrays["counts"].reshape(len(keys)),
        )
        hesitations, shape_only = arrays["options"].reshape(2)
        return cls(bigrams, bool(hesitations), bool(shape_only))


def _target_classes(example: Example, shape_only: bool) -> list[str]:
    """The target's class in each aspect. Of a camera's guesses, the likeliest is taken."""
    found = aspects(example.scene, (example.scene.piece(example.target),), shape_only)
    return [max(mixture, key=mixture.__getitem__) for (mixture,) in found]
