"""The few closed word classes of a language, read from `assets/languages`."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path

from pentogame.locations import ASSETS

LANGUAGES = ASSETS / "languages"
FORMAT_1_LANGUAGES = LANGUAGES / "format-1"

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Language:
    """Phrases by class, such as `dialogue.yes`. A language that we do not know has none."""

    classes: Mapping[str, frozenset[Phrase]] = field(default_factory=dict)

    @classmethod
    def of_entries(cls, entries: Iterable[str]) -> "Language":
        classes: dict[str, set[Phrase]] = {}
        for entry in entries:
            name, *words = entry.split()
            classes.setdefault(name, set()).add(tuple(words))
        return cls({name: frozenset(phrases) for name, phrases in classes.items()})

    def entries(self) -> list[str]:
        """Each phrase as one text, after the name of its class, for storing."""
        return [
            " ".join((name, *phrase))
            for name, phrases in self.classes.items()
            for phrase in sorted(phrases)
        ]

    def table(self, table: str) -> dict[Phrase, str]:
        """For each phrase in one table of the language's file, the name of its list."""
        return {
            phrase: name.partition(".")[2]
            for name, phrases in self.classes.items()
            if name.startswith(f"{table}.")
            for phrase in phrases
        }

    def phrases(self, name: str) -> frozenset[Phrase]:
        return self.classes.get(name, frozenset())

    def has(self, name: str, words: Sequence[str]) -> bool:
        return tuple(words) in self.phrases(name)

    def leading(self, name: str, words: Sequence[str]) -> int:
        """The length of the longest phrase of this class that `words` begin with, or 0."""
        fitting = (p for p in self.phrases(name) if tuple(words[: len(p)]) == p)
        return max(map(len, fitting), default=0)


@cache
def language_named(code: str, folder: Path = LANGUAGES) -> Language:
    known = {path.stem: path for path in folder.glob("*.toml")}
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
