"""Cuts a description into the phrases that can be said again: names, adjectives and tails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Literal

from pentogame.describe.grammar import Grammar
from pentogame.describe.senses import Senses, Topic
from pentogame.words.language import Phrase

Role = Literal["size", "colour", "name", "place"]
"""The four parts of "the small red bunny at the top". A name may have a detail: "with ears"."""
PartRole = Role | Literal["pose", "landmark"]
"""A pose and a landmark come from the scene and the grammar, not from stored phrases."""
TOPICS: dict[PartRole, Topic] = {
    "size": "size",
    "colour": "colour",
    "name": "shape",
    "place": "place",
}
LONGEST_NAME = 3
_LONGEST_TAIL = 6


@dataclass(frozen=True)
class NounPhrase:
    article: str = ""
    gender: str = ""
    size: Phrase = ()
    colour: Phrase = ()
    name: Phrase = ()
    rest: Phrase = ()
    """All the words that follow the name."""


class Parser:
    def __init__(self, senses: Senses, grammar: Grammar) -> None:
        self.senses = senses
        self.grammar = grammar

    def noun_phrases(self, words: Phrase) -> Iterator[NounPhrase]:
        """The noun phrases that may name the piece itself.

        "A bump" in "with a bump" does not, nor does "a book" in "the man holding a book".
        """
        grammar = self.grammar
        may_be_the_piece = True
        for index, word in enumerate(words):
            before = words[index - 1] if index else ""
            if not before or before in grammar.links:
                may_be_the_piece = True
            if word in grammar.articles:
                if may_be_the_piece and before not in grammar.prepositions:
                    yield self._noun_phrase(word, words[index + 1 :])
            elif not grammar.is_function_word(word):
                if not before or before in grammar.links:
                    yield self._noun_phrase("", words[index:])
                if self.senses.topic(word) == "shape":
                    may_be_the_piece = False

    def tail_role(self, words: Phrase) -> Literal["place", "detail"] | None:
        """Whether these words, as a whole, give a place or a detail of the shape."""
        grammar = self.grammar
        if not words or len(words) > _LONGEST_TAIL or grammar.is_function_word(words[-1]):
            return None
        if any(word in grammar.links for word in words):
            return None
        topics = [self.senses.topics(word) for word in words if not grammar.is_function_word(word)]
        if any(word_topics[:1] in (("colour",), ("size",)) for word_topics in topics):
            return None
        if any(topics) and all("place" in word_topics for word_topics in topics if word_topics):
            return None if grammar.not_in_places.intersection(words) else "place"
        return "detail" if words[0] in grammar.prepositions and any(topics) else None

    def final_place(self, words: Phrase) -> Phrase:
        """The place that the words end with, if it could follow a name."""
        openers = self.grammar.place_openers
        for start in range(max(len(words) - _LONGEST_TAIL, 0), len(words)):
            first = words[start]
            tail = words[start:]
            opens = first in openers if openers else self._may_open_place(first)
            if opens and self.tail_role(tail) == "place":
                return () if words[start - 1] in self.grammar.prepositions else tail
        return ()

    def _may_open_place(self, word: str) -> bool:
        return word in self.grammar.prepositions or self.senses.topic(word) == "place"

    def _noun_phrase(self, article: str, words: Phrase) -> NounPhrase:
        size = self._leading(words, "size")
        colour = self._leading(words[len(size) :], "colour")
        noun = words[len(size) + len(colour) :]
        name = tuple(word for word, _ in takewhile(self._may_name, pairwise([*noun, ""])))
        adjectives = (*size, *colour, *name[:-1])
        after_article = self.grammar.after_article
        return NounPhrase(
            article,
            self.grammar.gender_of(article, adjectives),
            tuple(map(after_article, size)),
            tuple(map(after_article, colour)),
            (*map(after_article, name[:-1]), *name[-1:]),
            noun[len(name) :],
        )

    def _leading(self, words: Phrase, topic: Topic) -> Phrase:
        return tuple(takewhile(lambda word: self.senses.topic(word) == topic, words))

    def _may_name(self, pair: tuple[str, str]) -> bool:
        word, following = pair
        if word == "i" and following in self.grammar.links:
            return False  # "I think" is no letter
        if self.grammar.is_function_word(word):
            return False
        return self.senses.topic(word) in ("shape", None)


def plain_stretches(tokens: Sequence[str], senses: Senses) -> list[Phrase]:
    """The runs of words that surely describe the target: not denied, repaired or of a landmark."""
    items = senses.background.reader.read_all(tokens)
    stretches: list[Phrase] = []
    for (cue, last_cue), run in groupby(items, lambda item: (item.cue, item.last_cue)):
        if cue == "grammar.repair":
            del stretches[-1:]
        elif not cue and last_cue in ("", "grammar.repair", "grammar.resume"):
            stretches.append(tuple(word for item in run if item.share for word in item.words))
    return stretches
