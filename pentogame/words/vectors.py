"""Word vectors, read from `assets/vectors`: words that mean the like point the same way."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pentogame.locations import ASSETS

FORMAT = 1

# Nearly any string ends in some word of one or two letters.
_SHORTEST_PART = 3
_LONGEST_WORD = 60


@dataclass(frozen=True)
class _WordFormation:
    """How a language builds words that no list can hold."""

    endings: tuple[str, ...] = ()
    """Inflections, shortest first."""
    likenesses: tuple[str, ...] = ()
    """Suffixes that say "looks like", so that the meaning lies before them."""
    joints: tuple[str, ...] = ()
    """What a compound may put after its first part."""
    lost_endings: tuple[str, ...] = ()
    """What a compound's first part may lose: "Gehstock" is from "gehen"."""


_FORMATION = {
    "en": _WordFormation(endings=("s", "'s"), likenesses=("shaped", "like", "ish")),
    "de": _WordFormation(
        endings=("e", "n", "s", "em", "en", "er", "es"),
        likenesses=("form", "förmig", "artig", "ähnlich", "chen", "lein"),
        joints=("", "s", "n", "e", "en", "er", "es"),
        lost_endings=("e", "en", "n"),
    ),
}


class WordVectors:
    """The real words of a language, in lower case, and a vector for each.

    The words stay in one sorted block of bytes, which loads far faster than a dictionary of them.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]], language: str) -> None:
        if arrays["format"] != FORMAT:
            raise ValueError(f"word vectors of format {arrays['format']}, not {FORMAT}")
        lines = arrays["words"]
        line_ends = np.flatnonzero(lines == ord("\n")) + 1
        self._lines = lines.tobytes()
        self._starts = np.concatenate([[0], line_ends]).astype(np.uint32).data
        self._rows = arrays["rows"]
        self._table = arrays["vectors"]
        self._formation = _FORMATION.get(language, _WordFormation())

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, word: str) -> bool:
        """Whether this is a real word or an inflected form of one, and so no misspelling."""
        return self._index(word) is not None

    def of(self, words: Sequence[str]) -> NDArray[np.float32]:
        """One row for each word: of unit length, or all zeros for an unknown word."""
        vectors = np.zeros((len(words), self._table.shape[1]), dtype=np.float32)
        for vector, word in zip(vectors, words, strict=True):
            index = self._index(word)
            if index is not None:
                vector[:] = self._table[self._rows[index]]
                vector /= np.sqrt(vector @ vector)
        return vectors

    def base_form(self, word: str) -> str | None:
        """The known word that carries the meaning: itself, its stem or a compound's last part."""
        if word in self:
            return word
        if len(word) > _LONGEST_WORD:
            return None
        stems = [word, *_without(word, self._formation.endings)]
        likened = [thing for stem in stems for thing in _without(stem, self._formation.likenesses)]
        for stem in stems:
            if stem in self:
                return stem
        for thing in likened:
            if known := self._as_first_part(thing):
                return known
        for stem in [*likened, *stems]:
            if known := self._last_part(stem):
                return known
        return None

    def _last_part(self, compound: str) -> str | None:
        """The first part must be a word too, or most misspellings would pass for compounds."""
        if not self._formation.joints:
            return None
        for cut in range(_SHORTEST_PART, len(compound) - _SHORTEST_PART + 1):
            if compound[cut:] in self and self._as_first_part(compound[:cut]):
                return compound[cut:]
        return None

    def _as_first_part(self, part: str) -> str | None:
        """The known word that takes this form at the start of a longer one."""
        restored = (part + ending for ending in self._formation.lost_endings)
        candidates = (part, *_without(part, self._formation.joints), *restored)
        return next((word for word in candidates if word in self), None)

    def _index(self, word: str) -> int | None:
        line = word.encode(errors="replace") + b"\n"
        index = bisect_left(range(len(self)), line, key=self._line)
        return index if index < len(self) and self._line(index) == line else None

    def _line(self, index: int) -> bytes:
        return self._lines[self._starts[index] : self._starts[index + 1]]


def _without(word: str, suffixes: Sequence[str]) -> Iterator[str]:
    """What is left of the word without each suffix that it has."""
    for suffix in suffixes:
        if word.endswith(suffix) and len(word) - len(suffix) >= _SHORTEST_PART:
            yield word.removesuffix(suffix)


@cache
def vectors_for(language: str) -> WordVectors | None:
    """The table that comes with the program, or None for a language that has none."""
    known = {path.stem: path for path in (ASSETS / "vectors").glob("*.npz")}
    if language not in known:
        return None
    with np.load(known[language]) as arrays:
        return WordVectors(arrays, language)
