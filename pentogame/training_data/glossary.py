"""Translates a corpus into the other language, word by word."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from pentogame.resolve.examples import Example
from pentogame.training_data.phrases import PhraseList, source
from pentogame.words.tokens import PAUSE, split_words, spoken

_ENDINGS = ("", "e", "er", "es", "en", "em")
# A round with a smaller share of its words in the glossary has probably lost its meaning.
_LEAST_COVERED = 0.7


class Glossary:
    def __init__(self, source_language: str, language: str, random: Random) -> None:
        self._random = random
        self._phrases = PhraseList({}, random)
        self._translations: dict[str, str] = {}
        entries = source(f"glossary-{source_language}-{language}")["entries"]
        for entry in entries.split(";")[:-1]:
            keys, translations = entry.split("=")
            for key in keys.strip().split("|"):
                for ending in _ENDINGS:
                    # The first entry wins: "links" is an adverb before it is a form of "link~".
                    self._translations.setdefault(key.replace("~", ending), translations)

    def translated(self, examples: Iterable[Example]) -> list[Example]:
        """The rounds that the glossary covers well enough, without the words that it lacks."""
        translated = []
        for example in examples:
            tokens = self.render(example.tokens)
            if tokens:
                translated.append(replace(example, tokens=tuple(tokens)))
        return translated

    def render(self, tokens: Sequence[str]) -> list[str]:
        """Translate one description. The result is empty if too many words are unknown."""
        rendered: list[str] = []
        position = 0
        missing = 0
        while position < len(tokens):
            pair = " ".join(tokens[position : position + 2])
            key = pair if pair in self._translations else tokens[position]
            position += len(key.split())
            if key in self._translations:
                ending = self._random.choice(["e", "e", "er", "es", "en"])
                words = self._phrases.draw(self._translations[key]).replace("~", ending)
                rendered += split_words(words)
            elif key != PAUSE:
                missing += 1
            elif rendered:
                rendered.append(PAUSE)
        most_missing = (1 - _LEAST_COVERED) * len(spoken(tokens))
        return rendered if missing <= most_missing else []
