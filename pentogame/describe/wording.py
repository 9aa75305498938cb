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
        """Whether the plan can be worded. Only a colour can go with a noun of unknown gender."""
        roles = {part.role for part in plan}
        return roles.isdisjoint(["size", "pose"]) or not any(map(self._lacks_gender, plan))

    def opening(self, plan: Plan, length: Length) -> Phrase:
        """The words of a description's first phrase."""
        grammar = self.grammar
        name = next((part for part in plan if part.role == "name"), self.blank)
        adjectives = _words(plan, "size") + _words(plan, "pose") + _words(plan, "colour")
        where = grammar.written(_words(plan, "place")) + _words(plan, "landmark")
        if name is None:
            return adjectives + where
        detail = tuple(word for part in plan for word in part.detail)
        tail = grammar.written(detail) + where
        is_blank = self.blank is not None and name.words == self.blank.words
        is_noun = not is_blank and grammar.is_noun(name.words[-1])
        if adjectives and self._lacks_gender(name):
            tail = grammar.in_colour(adjectives) + tail
            adjectives = ()
        if length == "full" and is_noun and not (adjectives or where) and detail == name.detail:
            return grammar.likeness(name.gender, name.words) + tail
        if length == "bare" and is_blank and name.detail and not (adjectives or where):
            return tail if grammar.bare_endings else tail[1:]  # "bent knees", but "mit Hut"
        can_drop_article = is_noun or (is_blank and bool(adjectives))
        article = length != "bare" or not can_drop_article
        return grammar.noun_phrase(name.gender, adjectives + name.words, article=article) + tail

    def addition(self, part: Part, said: Plan) -> Phrase:
        """The words that add one part to what has been said."""
        if part.role == "landmark":
            return part.words
        if part.role == "pose":
            name = next(other for other in said if other.role == "name")
            return self.opening((part, name), "brief")
        if part.role == "place":
            return self.grammar.written(part.words)
        return self.opening((part,), "full" if part.role == "name" else "brief")

    def _lacks_gender(self, part: Part) -> bool:
        return part.role == "name" and bool(self.grammar.bare_endings) and not part.gender


def _words(plan: Plan, role: str) -> Phrase:
    return tuple(word for part in plan if part.role == role for word in part.words)
