"""Reads what an utterance does, and what each of its words is for.

Two logistic regressions do this, one for the utterance and one for each word. They see words, their
neighbours, their letters and their vectors, so a wording need not have been in the training text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from pentogame.resolve.base import Array, softmax
from pentogame.resolve.manifest import SHIPPED_MODELS
from pentogame.resolve.model import Arrays, pack_texts, unpack_texts
from pentogame.words.vectors import WordVectors, vectors_for

READER_FORMAT = 1

ACTS = ("describe", "yes", "no", "dunno", "restart", "help", "aside")
DIRECTIONS = ("left", "right", "above", "below")
RELATIONS = (
    *DIRECTIONS,
    *("near", "far", "row", "column"),
    *("shape", "colour", "noshape", "nocolour", "turned", "bigger", "smaller", "other"),
)
"""How the target can stand to the piece that the game has asked about or picked."""
ROLES = ("describes", "chat", "restart", *RELATIONS)

_LETTERS_IN_A_PART = (3, 4)
_WORTH_OF_A_PART = 0.25
_WORDS_AROUND = 4
_LONGEST_LENGTH = 8
# How much likelier a word is to have its neighbour's role than any one other.
_STICKINESS = 6.0
_WEIGHT_STEP = 1 / 128
_DRAWN_OUT = re.compile(r"(\w)\1{2,}")

Features = dict[str, float]


@dataclass(frozen=True)
class Reading:
    acts: dict[str, float]
    """The probability of each of `ACTS`."""
    roles: Array
    """A row for each word, with the probability of each of `ROLES`."""

    def chances(self, role: str) -> Array:
        return self.roles[:, ROLES.index(role)]


@dataclass(frozen=True)
class Regression:
    rows: dict[str, int]
    """Each named feature's row in `weights`. The rows for word vectors follow them."""
    weights: Array

    def scores(self, features: Features, vector: Array) -> Array:
        known = [name for name in features if name in self.rows]
        values = np.array([features[name] for name in known], np.float32)
        named = values @ self.weights[[self.rows[name] for name in known]]
        return np.asarray(named + vector @ self.weights[len(self.rows) :])

    def to_arrays(self, name: str) -> Arrays:
        steps = np.rint(self.weights / _WEIGHT_STEP).astype(np.int16)
        return {f"{name}_features": pack_texts(self.rows), f"{name}_weights": steps}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Regression":
        features = unpack_texts(arrays[f"{name}_features"])
        weights = arrays[f"{name}_weights"] * np.float32(_WEIGHT_STEP)
        return cls({feature: row for row, feature in enumerate(features)}, weights)


class Reader:
    def __init__(self, acts: Regression, roles: Regression, vectors: WordVectors) -> None:
        self._acts = acts
        self._roles = roles
        self.vectors = vectors
        self.read = lru_cache(maxsize=512)(self._read)

    def _read(self, words: tuple[str, ...]) -> Reading:
        plain = plain_words(words)
        vectors = self.vectors.of(plain)
        acts = softmax(self._acts.scores(utterance_features(plain), utterance_vector(vectors)))
        around = word_vectors(vectors)
        scores = [
            self._roles.scores(word_features(plain, index), around[index])
            for index in range(len(plain))
        ]
        roles = _smoothed(softmax(np.array(scores)))
        return Reading(dict(zip(ACTS, acts.tolist(), strict=True)), roles)

    def has_seen(self, word: str) -> bool:
        return f"word {plain_words([word])[0]}" in self._acts.rows

    def save(self, path: Path) -> None:
        arrays = {**self._acts.to_arrays("act"), **self._roles.to_arrays("role")}
        np.savez_compressed(path, allow_pickle=False, format=READER_FORMAT, **arrays)


def reader_name(language: str) -> str:
    return f"reader-{language}.npz"


@cache
def reader_for(language: str, folder: Path = SHIPPED_MODELS) -> Reader | None:
    """None for a language in which the game cannot converse."""
    vectors = vectors_for(language)
    if vectors is None:
        return None
    with np.load(folder / reader_name(language), allow_pickle=False) as arrays:
        if arrays["format"] != READER_FORMAT:
            raise ValueError(f"a reader of format {arrays['format']}, not {READER_FORMAT}")
        acts = Regression.from_arrays(arrays, "act")
        roles = Regression.from_arrays(arrays, "role")
    return Reader(acts, roles, vectors)


def plain_words(words: Sequence[str]) -> list[str]:
    """Without the differences that only typing makes: "nooo" is "no", and "that's" is "thats"."""
    return [_DRAWN_OUT.sub(r"\1", word).replace("'", "") for word in words]


def utterance_features(words: Sequence[str]) -> Features:
    padded = ["^", *words, "$"]
    features = dict.fromkeys((f"word {word}" for word in words), 1.0)
    for length in (2, 3):
        for start in range(len(padded) - length + 1):
            features[" ".join(padded[start : start + length])] = 1.0 / (length - 1)
    for word in words:
        features |= dict.fromkeys(_parts(word), _WORTH_OF_A_PART)
    # What is said last counts most: "yes, perfect, oh no".
    features |= dict.fromkeys((f"late {word}" for word in words[len(words) // 2 :]), 0.5)
    scale = len(words) ** -0.35
    features = {name: value * scale for name, value in features.items()}
    features[f"length {min(len(words), _LONGEST_LENGTH)}"] = 0.5
    features["always"] = 1.0
    return features


def utterance_vector(vectors: Array) -> Array:
    return np.asarray(vectors.sum(axis=0) / len(vectors) ** 0.7)


def word_features(words: Sequence[str], index: int) -> Features:
    def at(offset: int) -> str:
        if index + offset < 0:
            return "^"
        return words[index + offset] if index + offset < len(words) else "$"

    features = {f"{offset} {at(offset)}": 1.0 for offset in range(-2, 3)}
    for first, last in ((-2, -1), (-1, 0), (0, 1), (1, 2), (-2, 0), (-1, 1), (0, 2)):
        run = " ".join(at(offset) for offset in range(first, last + 1))
        features[f"{first}:{last} {run}"] = 0.7
    for offset in range(1, _WORDS_AROUND + 1):
        features[f"before {at(-offset)}"] = 0.6
        features[f"after {at(offset)}"] = 0.6
    features |= dict.fromkeys(_parts(words[index]), _WORTH_OF_A_PART)
    features["always"] = 1.0
    return features


def word_vectors(vectors: Array) -> Array:
    """For each word, its own vector plus a share of its neighbours'."""
    padded = np.pad(vectors, ((1, 1), (0, 0)))
    return np.asarray(vectors + 0.3 * (padded[:-2] + padded[2:]))


def _parts(word: str) -> Iterator[str]:
    marked = f"<{word[:30]}>"
    for length in _LETTERS_IN_A_PART:
        for start in range(len(marked) - length + 1):
            yield f"part {marked[start : start + length]}"


def _smoothed(chances: Array) -> Array:
    """Roles come in runs, so each word's neighbours have a say (forward-backward)."""
    forward = chances.copy()
    backward = np.ones_like(chances)
    for index in range(1, len(chances)):
        forward[index] *= 1 + _STICKINESS * forward[index - 1]
        forward[index] /= forward[index].sum()
    for index in reversed(range(len(chances) - 1)):
        later = chances[index + 1] * backward[index + 1]
        backward[index] = 1 + _STICKINESS * later / later.sum()
    joint = forward * backward
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
