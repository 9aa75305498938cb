"""The few closed word classes of a language, read from `assets/languages`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from pentogame.locations import ASSETS

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Language:
    """Phrases by class, such as `dialogue.yes`. A language that we do not know has none."""

    classes: Mapping[str, frozenset[Phrase]] = field(default_factory=dict)

    def phrases(self, name: str) -> frozenset[Phrase]:
        return self.classes.get(name, frozenset())

    def has(self, name: str, words: Sequence[str]) -> bool:
        return tuple(words) in self.phrases(name)

    def leading(self, name: str, words: Sequence[str]) -> int:
        """The length of the longest phrase of this class that `words` begin with, or 0."""
        fitting = (p for p in self.phrases(name) if tuple(words[: len(p)]) == p)
        return max(map(len, fitting), default=0)


@cache
def language_named(code: str) -> Language:
    known = {path.stem: path for path in (ASSETS / "languages").glob("*.toml")}
    if code not in known:
        return Language()
    tables = tomllib.loads(known[code].read_text(encoding="utf-8"))
    return Language(
        {
            f"{table}.{name}": frozenset(
                phrase
                for pattern in patterns
                for phrase in product(*(word.split("|") for word in pattern.split()))
            )
            for table, lists in tables.items()
            if table != "format"
            for name, patterns in lists.items()
        }
    )
