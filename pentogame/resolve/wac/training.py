"""A freshly trained background, which still holds its training rounds."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.examples import Example
from pentogame.resolve.wac import features
from pentogame.resolve.wac.features import NUMERIC_FEATURES
from pentogame.resolve.wac.regression import Rows, round_tallies
from pentogame.resolve.wac.summaries import pack_summaries
from pentogame.resolve.wac.words import LEAST_COUNT, Classifier, ExactWord, trained


class _RowTable:
    """Every round's rows, with each distinct piece's features kept once."""

    def __init__(self, examples: Sequence[Example], fillers: bool) -> None:
        self.shapes = features.with_shapes_of((example.scene for example in examples), {})
        self.uses: dict[str, dict[int, int]] = defaultdict(dict)
        """For each word, the number of times that it occurs in each round."""
        pieces = [np.zeros((0, NUMERIC_FEATURES + 1))]
        tallies = [np.zeros((3, 0))]
        self._sizes = np.zeros(len(examples), dtype=int)
        for number, example in enumerate(examples):
            scene = example.scene
            if len(scene.pieces) == 1:
                continue  # a lone piece teaches nothing, as there is no other to tell it from
            shapes = features.shape_numbers(scene, self.shapes)
            pieces.append(np.column_stack([features.numeric_features(scene), shapes]))
            tallies.append(round_tallies(len(shapes), scene.index(example.target)))
            self._sizes[number] = len(shapes)
            for word, count in features.word_counts(example.tokens, fillers).items():
                self.uses[word][number] = count
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._tallies = np.hstack(tallies)
        every = np.vstack(pieces)
        as_bytes = every.view(f"V{every.itemsize * (NUMERIC_FEATURES + 1)}").ravel()
        _, distinct, self._piece_of_row = np.unique(
            as_bytes, return_index=True, return_inverse=True
        )
        self._numeric = every[distinct, :-1]
        self._shape = every[distinct, -1].astype(int)

    def rows(self, uses: Mapping[int, int]) -> Rows:
        """The rows of a word that occurs in the given rounds, with identical pieces merged."""
        rounds = list(uses)
        sizes = self._sizes[rounds]
        shifts = self._firsts[rounds] - (np.cumsum(sizes) - sizes)
        chosen = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
        tallies = self._tallies[:, chosen]
        tallies[2] *= np.repeat(list(uses.values()), sizes)  # equation 2 counts every occurrence
        pieces, merged = np.unique(self._piece_of_row[chosen], return_inverse=True)
        return Rows(
            features.design_matrix(self._numeric[pieces], self._shape[pieces], len(self.shapes)),
            np.array([np.bincount(merged, tally) for tally in tallies]),
        )


class FittedBackground:
    def __init__(self, examples: Sequence[Example], fillers: bool) -> None:
        self.table = _RowTable(examples, fillers)
        self.shapes = self.table.shapes
        self._zeros = np.zeros(NUMERIC_FEATURES + len(self.shapes))
        self.classifiers: dict[str, Classifier] = {}
        for word, uses in self.table.uses.items():
            count = sum(uses.values())
            if count >= LEAST_COUNT:
                rows = self.table.rows(uses)
                self.classifiers[word] = trained(rows, rows.moments(), count, self._zeros)

    def word(self, word: str) -> ExactWord:
        return self.word_without(word, ())

    def word_without(self, word: str, rounds: Container[int]) -> ExactWord:
        """The word without the rows of `rounds`. Its weights, fitted on all rounds, are a start."""
        all_uses = self.table.uses.get(word, {})
        uses = {number: count for number, count in all_uses.items() if number not in rounds}
        if not uses:
            return ExactWord.unheard()
        rows = self.table.rows(uses)
        known = self.classifiers.get(word)
        weights = known.weights if known else self._zeros
        ability = known.ability if known else 0.0
        return ExactWord(Classifier(weights, sum(uses.values()), ability), rows.moments(), rows)

    def to_arrays(self) -> Mapping[str, Array]:
        words = sorted(self.table.uses)  # the order of first use would give sentences away
        return pack_summaries(self.shapes, words, (self.word(word).summarised() for word in words))
