"""The notation of the word lists in `assets/sources`, and drawing phrases from them.

A list is one string of patterns between commas. In a pattern:

- `:3` at the end makes it three times as likely;
- `(a|b|)` is one of the alternatives, and `{name}` a phrase from the language's part of that name;
- `<` at the start marks words that precede the noun, and `>` words that follow it;
- `~` stands for a German adjective's ending, and a German noun starts with its article;
- `%` stands for a German relative pronoun, and `%%` for its dative;
- `@` stands for a pentomino's letter.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cache
from random import Random
from typing import Any

from pentogame.locations import ASSETS

_GENDERS = ("der", "die", "das")
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_PART = re.compile(r"\{(\w+)\}")
_WORD = re.compile(r"(?<![:\w])\w+")
# Speakers repeat the names that they have drawn, so this comes to about twice as many uses.
_ENOUGH_DRAWS = 5


@cache
def source(name: str) -> dict[str, Any]:
    """The contents of `assets/sources/NAME.toml`."""
    return tomllib.loads((ASSETS / "sources" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def patterns(listing: str) -> list[str]:
    """The patterns of a list, each as often as its weight says."""
    repeated = []
    for entry in listing.split(","):
        pattern, _, weight = entry.strip().partition(":")
        repeated += [pattern] * int(weight or 1)
    return repeated


def split_gender(noun: str) -> tuple[str, str]:
    """A noun's article, which is empty in English, and the rest of it."""
    article, _, rest = noun.partition(" ")
    return (article, rest) if article in _GENDERS else ("", noun)


@cache
def _words(text: str) -> list[str]:
    """The words that a pattern or list spells out. An adjective counts once for all its forms."""
    return _WORD.findall(_PART.sub("", text))


class PhraseList:
    """Draws phrases by weight, but favours a word until it is common enough to be learnt."""

    def __init__(self, parts: Mapping[str, str], random: Random) -> None:
        self._parts = parts
        self._random = random
        self._uses: Counter[str] = Counter()
        self._scarce: dict[str, list[str]] = {}

    def draw(self, listing: str) -> str:
        """Draw one phrase from a list, with its alternatives chosen and its parts filled in."""
        wanted = self._scarce_word(listing) if self._random.random() < 0.55 else None

        def choose(options: list[str]) -> str:
            fitting = [option for option in options if wanted in _words(option)] if wanted else []
            return self._random.choice(fitting or options)

        phrase = choose(patterns(listing))
        while "(" in phrase:
            phrase = _ALTERNATIVES.sub(lambda match: choose(match[1].split("|")), phrase)
        self._uses.update(_words(phrase))
        phrase = _PART.sub(lambda match: self.draw(self._parts[match[1]]), phrase)
        return " ".join(phrase.split())

    def _scarce_word(self, listing: str) -> str | None:
        """The list's least used word, or None once all have been drawn often enough."""
        candidates = self._scarce.get(listing, _words(listing))
        scarce = [word for word in candidates if self._uses[word] < _ENOUGH_DRAWS]
        self._scarce[listing] = scarce
        return min(scarce, key=lambda word: self._uses[word], default=None)
