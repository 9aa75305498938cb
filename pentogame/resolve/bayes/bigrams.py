"""One bigram language model for each class of referent, with Witten-Bell smoothing."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from pentogame.resolve.base import Array
from pentogame.scene.boards import PALETTE
from pentogame.scene.colours import oklab
from pentogame.scene.pieces import Piece, Scene

ANY = "any"
"""The class of all referents. It stands in for a class that training never saw."""

Mixture = Mapping[str, float]
"""A piece's probability for each class of one aspect. Only a camera's guess names several."""

_BASIC_COLOURS = {**PALETTE, "black": "#000000", "white": "#ffffff"}
_BASIC_LAB = oklab([Piece("", "", colour, 0, 0).rgb for colour in _BASIC_COLOURS.values()])
# Colour names follow hue far more than lightness.
_LAB_WEIGHTS = (0.25, 1.0, 1.0)
_BANDS = 3
_LEAST_SIZE_RATIO = 1.1

Utterance = tuple[Iterable[tuple[str, str]], Sequence[str]]
"""An utterance's bigrams, and the classes of its referent."""


def aspects(scene: Scene, pieces: tuple[Piece, ...], shape_only: bool) -> list[list[Mixture]]:
    """For each aspect that can tell the scene's pieces apart, the classes of `pieces`."""
    # A shape's class includes the family, since F, I and L name both a pentomino and a tangram.
    shape_aspect = f"shape {scene.family}"
    found = [[_mixture(shape_aspect, piece.shape, piece.shape_guess) for piece in pieces]]
    if shape_only:
        return found
    if any(piece.color.lower() != scene.pieces[0].color.lower() for piece in scene.pieces):
        found.append([_mixture("colour", _basic_colour(p.rgb), p.color_guess) for p in pieces])
    if scene.placed:
        found.append([{f"column {_band(piece.x)}": 1.0} for piece in pieces])
        found.append([{f"row {_band(piece.y)}": 1.0} for piece in pieces])
    sizes = [piece.size for piece in scene.pieces]
    least = math.log(min(sizes))
    span = math.log(max(sizes)) - least
    if span > math.log(_LEAST_SIZE_RATIO):
        bands = [_band((math.log(piece.size) - least) / span) for piece in pieces]
        found.append([{f"size {band}": 1.0} for band in bands])
    return found


def _mixture(aspect: str, name: str, guess: Mapping[str, float] | None) -> Mixture:
    """The camera's guess, scaled to sum to 1. Without a guess, the class `name` is certain."""
    shares = {key: share for key, share in (guess or {}).items() if 0 < share < math.inf}
    if not shares:
        return {f"{aspect} {name}": 1.0}
    total = sum(shares.values())
    return {f"{aspect} {key}": share / total for key, share in shares.items()}


@lru_cache(maxsize=4096)
def _basic_colour(rgb: tuple[float, float, float]) -> str:
    distances = (_BASIC_LAB - oklab([rgb])) ** 2 @ _LAB_WEIGHTS
    return list(_BASIC_COLOURS)[int(distances.argmin())]


def _band(share: float) -> int:
    return min(int(share * _BANDS + 1e-9), _BANDS - 1)


class ClassBigrams:
    """Bigram counts for each class of referent, held as a sparse table.

    `keys` are the sorted flat indices of the `counts` in a (last word, word, class) table.
    """

    def __init__(self, words: Sequence[str], classes: Sequence[str], keys: Array, counts: Array):
        self.words = {word: index for index, word in enumerate(words)}
        self.classes = {name: index for index, name in enumerate(classes)}
        self.keys = keys
        self.counts = counts
        if list(classes[:1]) != [ANY] or (np.diff(keys) <= 0).any() or (counts <= 0).any():
            raise ValueError("its bigram counts are out of order")
        word_count = len(self.words)
        class_count = len(self.classes)
        last, word, class_index = np.unravel_index(keys, (word_count, word_count, class_count))

        def table(rows: Array, values: Array | None) -> Array:
            sums = np.bincount(rows * class_count + class_index, values, word_count * class_count)
            return sums.reshape(word_count, class_count)

        # Witten-Bell: a context keeps back one count for each different word that followed it.
        self._kept_back = np.maximum(table(last, None), 1).astype(np.float32)
        self._totals = table(last, counts).astype(np.float32) + self._kept_back
        uses = table(word, counts)
        kept_back = np.maximum(np.count_nonzero(uses, axis=0), 1)
        self._unigrams = (uses + kept_back / word_count) / (uses.sum(axis=0) + kept_back)

    @classmethod
    def count(cls, utterances: Iterable[Utterance], start: str) -> "ClassBigrams":
        words = {start: 0}
        classes = {ANY: 0}
        cells: list[int] = []
        for bigrams, names in utterances:
            class_indices = [0, *(classes.setdefault(name, len(classes)) for name in names)]
            for last, word in bigrams:
                pair = words[last], words.setdefault(word, len(words))
                for class_index in class_indices:
                    cells += (*pair, class_index)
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
