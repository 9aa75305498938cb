"""Carries a corpus into the other language, word by word."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from pentogame.resolve.examples import Example
from pentogame.training_data.phrases import PhraseList, source
from pentogame.words.tokens import PAUSE, split_words, spoken

_ENDINGS = ("", "e", "er", "es", "en", "em")
# With more of its words missing, a round has probably lost what it said.
_LEAST_COVERED = 0.7


class Glossary:
    def __init__(self, source_language: str, language: str, random: Random) -> None:
        self._random = random
        self._phrases = PhraseList({}, random)
        self._renderings: dict[str, str] = {}
        for entry in source(f"glossary-{source_language}-{language}")["entries"].split(";")[:-1]:
            keys, renderings = entry.split("=")
            for key in keys.strip().split("|"):
                for ending in _ENDINGS:
                    # The first entry wins: "links" is an adverb before it is a form of "link~".
                    self._renderings.setdefault(key.replace("~", ending), renderings)

    def translated(self, examples: Iterable[Example]) -> list[Example]:
        """The rounds that the glossary covers well enough, without the words that it lacks."""
        rendered = ((example, self.render(example.tokens)) for example in examples)
        return [replace(example, tokens=tuple(tokens)) for example, tokens in rendered if tokens]

    def render(self, tokens: Sequence[str]) -> list[str]:
        rendered: list[str] = []
        place = missing = 0
        while place < len(tokens):
            pair = " ".join(tokens[place : place + 2])
            key = pair if pair in self._renderings else tokens[place]
            place += len(key.split())
            if key in self._renderings:
                ending = self._random.choice(["e", "e", "er", "es", "en"])
                words = self._phrases.draw(self._renderings[key]).replace("~", ending)
                rendered += split_words(words)
            elif key != PAUSE:
                missing += 1
            elif rendered:
                rendered.append(PAUSE)
        return rendered if missing <= (1 - _LEAST_COVERED) * len(spoken(tokens)) else []
