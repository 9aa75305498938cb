"""Puts the chosen parts of a description into words."""

from dataclasses import dataclass
from typing import Literal

from pentogame.describe.grammar import Grammar
from pentogame.describe.repertoire import Part
from pentogame.words.language import Phrase

Length = Literal["full", "brief", "bare"]
"""A first mention is full, a second is brief, and a later one is bare: it drops the article."""
Plan = tuple[Part, ...]


@dataclass(frozen=True)
class Wording:
    grammar: Grammar
    blank: Part | None
    """A noun that fits any piece, such as "one"."""

    def can_say(self, plan: Plan) -> bool:
        """Whether the plan can be worded. A size cannot go with a noun of unknown gender."""
        return not (_words(plan, "size") and any(map(self._lacks_gender, plan)))

    def opening(self, plan: Plan, length: Length) -> Phrase:
        """The words of a description's first phrase."""
        grammar = self.grammar
        name = next((part for part in plan if part.role == "name"), self.blank)
        adjectives = _words(plan, "size") + _words(plan, "colour")
        tail = grammar.written(_words(plan, "place"))
        if name is None:
            return adjectives + tail
        tail = grammar.written(name.detail) + tail
        is_blank = self.blank is not None and name.words == self.blank.words
        is_noun = not is_blank and grammar.is_noun(name.words[-1])
        if adjectives and self._lacks_gender(name):
            tail = grammar.in_colour(adjectives) + tail
            adjectives = ()
        if length == "full" and is_noun and not (adjectives or tail):
            return grammar.likeness(name.gender, name.words)
        if length == "bare" and is_blank and name.detail and not adjectives:
            return tail if grammar.bare_endings else tail[1:]  # "bent knees", but "mit Hut"
        can_drop_article = is_noun or (is_blank and bool(adjectives))
        article = length != "bare" or not can_drop_article
        return grammar.noun_phrase(name.gender, adjectives + name.words, article=article) + tail

    def addition(self, part: Part) -> Phrase:
        """The words that add one part to a description already begun."""
        if part.role == "place":
            return self.grammar.written(part.words)
        return self.opening((part,), "full" if part.role == "name" else "brief")

    def _lacks_gender(self, part: Part) -> bool:
        return part.role == "name" and bool(self.grammar.bare_endings) and not part.gender


def _words(plan: Plan, role: str) -> Phrase:
    return tuple(word for part in plan if part.role == role for word in part.words)
