"""Words that training has not seen: a slip is mended, and a real word borrows a meaning."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache

import jellyfish
import numpy as np

from pentogame.locations import ASSETS
from pentogame.resolve.base import Array
from pentogame.words.vectors import WordVectors

RARE_FREQUENCY = 0.0002
"""A word in a smaller share of the training rounds has too little meaning of its own."""

_LONGEST_WORD = 24
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_VOWELS = frozenset("aeiouy")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
# What each kind of slip costs. A word that is e times as common is worth 0.1 more.
_COST_OF_SWAP = 0.6
_COST_OF_ABBREVIATION = 0.7
_WORTH_OF_FREQUENCY = 0.1
_LETTERS_FOR_ONE_SLIP = 4
_LETTERS_FOR_TWO_SLIPS = 7
_SHORTEST_JOINED_WORD = 3

_NEIGHBOURS = 8
# Likeness is the cosine of two words' vectors. Below the first bound a word lends nothing.
_LEAST_LIKENESS = 0.3
_FULL_LIKENESS = 0.7
_SHARPNESS = 10.0


class Spelling:
    def __init__(self, frequencies: Mapping[str, float], real: WordVectors | None) -> None:
        """`frequencies` has the known words. A `real` word is a slip only by a swap."""
        self._frequencies = frequencies
        self._real = real
        self._common = [word for word, share in frequencies.items() if share >= RARE_FREQUENCY]
        self._plain = [word.translate(_SPELT_OUT) for word in self._common]
        self._letters = np.array([_letter_counts(word) for word in self._plain], np.int8)
        self.mended = lru_cache(maxsize=10_000)(self._mended)

    def _mended(self, word: str) -> tuple[str, ...]:
        """The known word that was meant, or two if they ran together, or else the word itself."""
        if self._is_common(word) or not self._common:
            return (word,)
        if not word.isalpha() or not 2 <= len(word) <= _LONGEST_WORD:
            return (word,)
        plain = word.translate(_SPELT_OUT)
        differences = self._letters - np.array(_letter_counts(plain), np.int8)
        # A cheap first sieve: few letters are extra, and not too many are missing.
        near = (differences.clip(None, 0).sum(axis=1) >= -2) & (differences.sum(axis=1) <= 4)
        near &= np.abs(differences).sum(axis=1) <= 4
        is_real = self._real is not None and word in self._real
        if is_real:
            near &= ~differences.any(axis=1) & (len(word) > _LETTERS_FOR_ONE_SLIP)
        costs = {}
        for row in np.flatnonzero(near):
            cost = _cost_of_slip(plain, self._plain[row])
            if cost is not None and (cost <= _COST_OF_SWAP or not is_real):
                meant = self._common[row]
                costs[meant] = cost - _WORTH_OF_FREQUENCY * np.log(self._frequencies[meant])
        if costs:
            return (min(costs, key=costs.__getitem__),)
        if is_real:
            return (word,)
        for cut in range(_SHORTEST_JOINED_WORD, len(word) - _SHORTEST_JOINED_WORD + 1):
            if self._is_common(word[:cut]) and self._is_common(word[cut:]):
                return word[:cut], word[cut:]
        return (word,)

    def _is_common(self, word: str) -> bool:
        return self._frequencies.get(word, 0) >= RARE_FREQUENCY


def _letter_counts(word: str) -> list[int]:
    return [word[:_LONGEST_WORD].count(letter) for letter in _LETTERS]


def _cost_of_slip(typed: str, meant: str) -> float | None:
    """None if nobody would type the one for the other."""
    distance = jellyfish.damerau_levenshtein_distance(typed, meant)
    if distance <= 1 and sorted(typed) == sorted(meant):
        return _COST_OF_SWAP * distance
    if _abbreviates(typed, meant):
        return _COST_OF_ABBREVIATION + 0.1 * (distance - 1)
    allowed = (len(typed) >= _LETTERS_FOR_ONE_SLIP) + (len(typed) >= _LETTERS_FOR_TWO_SLIPS)
    return distance if distance <= allowed else None


def _abbreviates(typed: str, meant: str) -> bool:
    """Whether only vowels and doubled letters are left out, as in "btm"."""
    position = 0
    for index, letter in enumerate(meant):
        if typed[position : position + 1] == letter:
            position += 1
        elif index == 0 or not (letter in _VOWELS or letter == meant[index - 1]):
            return False
    return position == len(typed)


@cache
def everyday_colours() -> dict[str, str]:
    """The everyday word for each rarer shade: "red" for "crimson"."""
    table = tomllib.loads((ASSETS / "languages" / "shades.toml").read_text(encoding="utf-8"))
    return {shade: colour for colour, shades in table.items() for shade in shades.split()}


class Borrowing:
    """Gives a word the meanings of the known words that are most like it."""

    def __init__(self, words: list[str], meanings: Array, vectors: WordVectors) -> None:
        """`meanings` has a row of weights for each of the known `words`."""
        self._vectors = vectors
        self._known = vectors.of(words)
        self._meanings = meanings
        self.meaning = lru_cache(maxsize=2_000)(self._meaning)

    def _meaning(self, word: str) -> Array | None:
        base = self._vectors.base_form(word)
        if base is None or not len(self._known):
            return None
        likeness = self._known @ self._vectors.of([base])[0]
        count = min(_NEIGHBOURS, len(likeness))
        nearest = np.argpartition(-likeness, count - 1)[:count]
        likeness = likeness[nearest].clip(None, _FULL_LIKENESS)
        shares = np.exp(_SHARPNESS * likeness)
        trust = (likeness - _LEAST_LIKENESS).clip(0) / (_FULL_LIKENESS - _LEAST_LIKENESS)
        return np.asarray((shares * trust / shares.sum()) @ self._meanings[nearest], np.float32)
