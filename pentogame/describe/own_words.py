"""What this player calls a piece and its colour, in a form that can be said back to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

import jellyfish

from pentogame.describe.parsing import LONGEST_NAME, NounPhrase, Parser, plain_stretches
from pentogame.describe.repertoire import Part, Repertoire
from pentogame.words.language import Phrase

_MOST_LETTERS = 40


class OwnWords:
    def __init__(self, parser: Parser, repertoire: Repertoire) -> None:
        self._parser, self._senses, self._grammar = parser, parser.senses, parser.grammar
        names = [chunk for chunk in repertoire.chunks if chunk.role == "name"]
        self._genders = {chunk.words[-1]: chunk.gender for chunk in reversed(names)}
        self._stock = {word for chunk in repertoire.chunks for word in chunk.words}
        self._colours = {chunk.words for chunk in repertoire.chunks if chunk.role == "colour"}

    def parts(self, tokens: Sequence[str]) -> list[Part]:
        """Names, colours and details in one description, those likeliest to be meant first."""
        found: list[tuple[int, Part]] = []
        for stretch in plain_stretches(tokens, self._senses):
            for phrase in [*self._parser.noun_phrases(stretch), *self._loose_names(stretch)]:
                for part in self._parts_of(phrase):
                    # Someone who coins a word means it as the name, more than "the red cross".
                    coined = not self._stock.issuperset(part.words)
                    found.append((-2 * bool(phrase.article) - coined, part))
        found.sort(key=lambda ranked: ranked[0])
        return [part for _, part in found if max(map(len, part.words)) <= _MOST_LETTERS]

    def respelt(self, part: Part, stock: Sequence[Part]) -> Part:
        """A recogniser's "tea" is a T, if that is what the piece is."""
        if self._stock.issuperset(part.words) or not all(map(self._senses.is_known, part.words)):
            return part
        sound = [*map(jellyfish.metaphone, part.words)]
        alike = (p for p in stock if [*map(jellyfish.metaphone, p.words)] == sound)
        return replace(next(alike, part), oddness=0.0)

    def _loose_names(self, words: Phrase) -> Iterator[NounPhrase]:
        """Such as the end of "top left spaceship"."""
        for telling, run in groupby(words, self._is_telling):
            if telling and not self._grammar.prepositions.intersection(words):
                yield NounPhrase("", (), (), tuple(run), ())

    def _parts_of(self, phrase: NounPhrase) -> Iterator[Part]:
        name = tuple(dropwhile(self._is_padding, reversed(phrase.name[: LONGEST_NAME + 1])))[::-1]
        if not phrase.article:
            name = tuple(dropwhile(lambda word: not self._is_telling(word), name))
        colour = phrase.colour
        if colour and not name and self._senses.is_rare(colour[-1]):
            name, colour = colour[-1:], colour[:-1]  # "the banana"
        if colour and (inflected := self._inflected(colour)):
            yield Part("colour", inflected)
        if name and self._parser.tail_role(phrase.rest) == "detail":
            yield Part("detail", phrase.rest)
        if any(map(self._is_telling, name)):
            yield self._name(name, phrase.article)

    def _name(self, words: Phrase, article: str) -> Part:
        grammar, noun = self._grammar, words[-1]
        if grammar.bare_endings and noun not in self._genders and noun.endswith("n"):
            noun = next((n for n in (noun[:-1], noun[:-2]) if n in self._genders), noun)  # Hasen
        gender = grammar.articles.get(article) or self._genders.get(noun) or grammar.usual_article
        if not gender and len(words) > 1 and grammar.bare_endings:
            words = words[-1:]  # its adjectives cannot be given their endings
        return Part("name", (*words[:-1], noun), gender)

    def _inflected(self, colour: Phrase) -> Phrase | None:
        if not self._grammar.bare_endings:
            return colour
        forms = ((*colour[:-1], colour[-1] + ending) for ending in ("e", ""))
        return next((form for form in forms if form in self._colours), None)

    def _is_telling(self, word: str) -> bool:
        topic = self._senses.topic(word)
        coined = topic is None and self._senses.is_rare(word)
        return not self._grammar.is_closed(word) and (topic == "shape" or coined)

    def _is_padding(self, word: str) -> bool:
        """Such as "please". A noun such as "one" is part of "the sitting one"."""
        return not self._is_telling(word) and word not in self._genders
