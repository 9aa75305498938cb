"""Counts of which word follows which, which can judge a word from its first letters."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

from pentogame.locations import ASSETS
from pentogame.storage import replace_file

SHIPPED_COUNTS = ASSETS / "models" / "expected-en.json"
START = "^"
END = "$"

_ANY = ""
_MOST_TRUST_IN_PAIRS = 0.85


class WordPairs:
    def __init__(self, after: Mapping[str, Mapping[str, float]]) -> None:
        self._after = after
        self._prefix_shares: dict[str, Mapping[str, float]] = {}
        self.words = sum(after.get(_ANY, {}).values())

    @classmethod
    def counted(cls, texts: Iterable[tuple[Sequence[str], float]], least: float = 0) -> Self:
        """Count the pairs in weighted texts. A pair that weighs less than `least` is left out."""
        counts: dict[tuple[str, str], float] = defaultdict(int)
        for words, weight in texts:
            for previous, word in pairwise([START, *words, END]):
                counts[previous, word] += weight
                counts[_ANY, word] += weight
        after: dict[str, dict[str, float]] = {}
        for (previous, word), uses in sorted(counts.items()):
            if uses >= least:
                after.setdefault(previous, {})[word] = uses
        return cls(after)

    @classmethod
    def shipped(cls) -> Self:
        return cls(json.loads(SHIPPED_COUNTS.read_bytes())["after"])

    def save(self, path: Path) -> None:
        text = json.dumps({"format": 1, "after": self._after}, separators=(",", ":"))
        replace_file(path, text.encode())

    def uses(self, word: str) -> float:
        return self._after.get(_ANY, {}).get(END if word == START else word, 0)

    def chance(self, previous: str, prefix: str, doubt: float) -> float:
        """The probability that the word after `previous` begins with `prefix`.

        A trailing space in `prefix` means the whole word. The result mixes the counts of pairs with
        those of single words. `doubt` is the number of uses of `previous` at which both weigh the
        same.
        """
        uses = self.uses(previous)
        trust = min(uses / (uses + doubt), _MOST_TRUST_IN_PAIRS)
        paired = self._shares(previous).get(prefix, 0.0)
        alone = self._shares(_ANY).get(prefix, 0.0)
        return trust * paired + (1 - trust) * alone

    def _shares(self, previous: str) -> Mapping[str, float]:
        """For each prefix, the share of the words after `previous` that begin with it."""
        if previous not in self._after:
            return {}
        if previous not in self._prefix_shares:
            total = self.uses(previous) or self.words
            shares = dict[str, float]()
            for word, uses in self._after[previous].items():
                for length in range(1, len(word) + 2):
                    prefix = f"{word} "[:length]
                    shares[prefix] = shares.get(prefix, 0.0) + uses / total
            self._prefix_shares[previous] = shares
        return self._prefix_shares[previous]
