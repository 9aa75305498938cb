"""One bigram language model for each class of referent, with Witten-Bell smoothing."""

from collections.abc import Iterable, Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.bayes.classes import ANY

Utterance = tuple[Iterable[tuple[str, str]], Sequence[str]]
"""Its bigrams, and the classes of its referent."""


class Bigrams:
    """`keys` are the sorted flat indices of the counts in a (last word, word, class) table."""

    def __init__(self, words: Sequence[str], classes: Sequence[str], keys: Array, counts: Array):
        self.words = {word: index for index, word in enumerate(words)}
        self.classes = {name: index for index, name in enumerate(classes)}
        self.keys, self.counts = keys, counts
        if list(classes[:1]) != [ANY] or (np.diff(keys) <= 0).any() or (counts <= 0).any():
            raise ValueError("its bigram counts are out of order")
        size = len(self.words), len(self.classes)
        last, word, kind = np.unravel_index(keys, (size[0], *size))

        def table(rows: Array, values: Array | None) -> Array:
            return np.bincount(rows * size[1] + kind, values, size[0] * size[1]).reshape(size)

        # Witten-Bell: a context keeps back one count for each different word that followed it.
        self._kept_back = np.maximum(table(last, None), 1).astype(np.float32)
        self._totals = table(last, counts).astype(np.float32) + self._kept_back
        uses = table(word, counts)
        kept_back = np.maximum(np.count_nonzero(uses, axis=0), 1)
        self._unigrams = (uses + kept_back / size[0]) / (uses.sum(axis=0) + kept_back)

    @classmethod
    def count(cls, utterances: Iterable[Utterance], start: str) -> "Bigrams":
        words, classes = {start: 0}, {ANY: 0}
        cells: list[int] = []
        for bigrams, names in utterances:
            kinds = [0, *(classes.setdefault(name, len(classes)) for name in names)]
            for last, word in bigrams:
                pair = words[last], words.setdefault(word, len(words))
                for kind in kinds:
                    cells += (*pair, kind)
        size = len(words), len(words), len(classes)
        flat = np.ravel_multi_index(tuple(np.array(cells, dtype=np.int64).reshape(-1, 3).T), size)
        return cls(list(words), list(classes), *np.unique(flat, return_counts=True))

    def likelihoods(self, last: str, word: str) -> Array | None:
        """P(word | class, last) for each class, or None for a word that training never saw."""
        if word not in self.words:
            return None
        unigram: Array = self._unigrams[self.words[word]]
        if last not in self.words:
            return unigram
        context = self.words[last]
        first = (context * len(self.words) + self.words[word]) * len(self.classes)
        seen = slice(*self.keys.searchsorted((first, first + len(self.classes))))
        smoothed: Array = self._kept_back[context] * unigram
        smoothed[self.keys[seen] - first] += self.counts[seen]
        smoothed /= self._totals[context]
        return smoothed
