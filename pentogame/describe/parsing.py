"""Cuts a description into the phrases that can be said again: names, adjectives and tails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Literal

from pentogame.describe.grammar import Grammar
from pentogame.describe.senses import Senses, Topic
from pentogame.words.language import Phrase

Role = Literal["size", "colour", "name", "place"]
"""In "the small red bunny at the top". A name may have a detail: "bunny with long ears"."""
TOPICS: dict[Role, Topic] = {"size": "size", "colour": "colour", "name": "shape", "place": "place"}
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
    """All that follows it."""


class Parser:
    def __init__(self, senses: Senses, grammar: Grammar) -> None:
        self.senses, self.grammar = senses, grammar

    def noun_phrases(self, words: Phrase) -> Iterator[NounPhrase]:
        """Those that may be the piece itself, unlike "with a bump" or "the man holding a book"."""
        grammar, may_be_the_piece = self.grammar, True
        for index, word in enumerate(words):
            before = words[index - 1] if index else ""
            if not before or before in grammar.links:
                may_be_the_piece = True
            if word in grammar.articles:
                if may_be_the_piece and before not in grammar.prepositions:
                    yield self._noun_phrase(word, words[index + 1 :])
            elif not grammar.is_closed(word):
                if not before or before in grammar.links:
                    yield self._noun_phrase("", words[index:])
                may_be_the_piece &= self.senses.topic(word) != "shape"

    def tail_role(self, words: Phrase) -> Literal["place", "detail"] | None:
        """Whether these words, as a whole, give a place or a detail of the shape."""
        grammar = self.grammar
        if not words or len(words) > _LONGEST_TAIL or grammar.is_closed(words[-1]):
            return None
        if any(word in grammar.links for word in words):
            return None
        topics = [self.senses.topics(word) for word in words if not grammar.is_closed(word)]
        if any(t[:1] in (("colour",), ("size",)) for t in topics):
            return None
        if any(topics) and all("place" in t for t in topics if t):
            return None if grammar.not_in_places.intersection(words) else "place"
        return "detail" if words[0] in grammar.prepositions and any(topics) else None

    def final_place(self, words: Phrase) -> Phrase:
        """The place that the words end with, if it could follow a name."""
        openers = self.grammar.place_openers
        for start in range(max(len(words) - _LONGEST_TAIL, 0), len(words)):
            first, tail = words[start], words[start:]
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
        tidy = self.grammar.after_article
        return NounPhrase(
            article,
            self.grammar.gender_of(article, adjectives),
            tuple(map(tidy, size)),
            tuple(map(tidy, colour)),
            (*map(tidy, name[:-1]), *name[-1:]),
            noun[len(name) :],
        )

    def _leading(self, words: Phrase, topic: Topic) -> Phrase:
        return tuple(takewhile(lambda word: self.senses.topic(word) == topic, words))

    def _may_name(self, pair: tuple[str, str]) -> bool:
        word, following = pair
        if word == "i" and following in self.grammar.links:
            return False  # "I think" is no letter
        return not self.grammar.is_closed(word) and self.senses.topic(word) in ("shape", None)


def plain_stretches(tokens: Sequence[str], senses: Senses) -> list[Phrase]:
    """The stretches that surely describe the target: not denied, taken back or of a landmark."""
    items = senses.background.reader.read_all(tokens)
    stretches: list[Phrase] = []
    for (cue, last_cue), run in groupby(items, lambda item: (item.cue, item.last_cue)):
        if cue == "grammar.repair":
            del stretches[-1:]
        elif not cue and last_cue in ("", "grammar.repair", "grammar.resume"):
            stretches.append(tuple(word for item in run if item.share for word in item.words))
    return stretches
