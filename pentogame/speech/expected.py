"""Which English words the game expects next, so that a close call is settled in their favour."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

from pentogame.locations import ASSETS
from pentogame.storage import replace_file

SHIPPED_COUNTS = ASSETS / "models" / "expected-en.json"

_ANY, _START = "", "^"
_FEWEST_USES = 3
_TRUST_IN_PAIRS = 0.7
# Any word at all keeps this chance, so that a nickname which is said clearly is still heard.
_UNEXPECTED = 3e-6
# What a typical word scores. It is given back, or the search would save by leaving words out.
_TYPICAL = math.log(0.02)


class Expected:
    """A bigram model that can judge a word from its first letters."""

    def __init__(self, after: Mapping[str, Mapping[str, int]]) -> None:
        self._after = after
        self._beginnings: dict[str, Mapping[str, float]] = {}

    @classmethod
    def counted(cls, descriptions: Iterable[Sequence[str]]) -> Self:
        counts: Counter[tuple[str, str]] = Counter()
        for words in descriptions:
            counts.update([*pairwise([_START, *words]), *((_ANY, word) for word in words)])
        after: dict[str, dict[str, int]] = {}
        for (previous, word), uses in sorted(counts.items()):
            if uses >= _FEWEST_USES:
                after.setdefault(previous, {})[word] = uses
        return cls(after)

    @classmethod
    def shipped(cls) -> Self:
        return cls(json.loads(SHIPPED_COUNTS.read_bytes())["after"])

    def save(self, path: Path) -> None:
        text = json.dumps({"format": 1, "after": self._after}, separators=(",", ":"))
        replace_file(path, text.encode())

    def score(self, text: str) -> float:
        """How much likelier than typical words, as a logarithm. A space ends a word."""
        *whole, begun = text.split(" ")
        words = [f"{word} " for word in whole if word] + [begun] * bool(begun)
        total = 0.0
        for previous, word in pairwise([_START, *words]):
            paired, alone = (self._shares(p).get(word, 0.0) for p in (previous.strip(), _ANY))
            chance = _TRUST_IN_PAIRS * paired + (1 - _TRUST_IN_PAIRS) * alone
            total += math.log(chance + _UNEXPECTED) - _TYPICAL
        return total

    def _shares(self, previous: str) -> Mapping[str, float]:
        """For each beginning of a word, its share of the words after `previous`."""
        if previous not in self._after:
            return {}
        if previous not in self._beginnings:
            words, shares = self._after[previous], dict[str, float]()
            total = self._after[_ANY].get(previous) or sum(words.values())
            for word, uses in words.items():
                for length in range(1, len(word) + 2):
                    beginning = f"{word} "[:length]
                    shares[beginning] = shares.get(beginning, 0.0) + uses / total
            self._beginnings[previous] = shares
        return self._beginnings[previous]
