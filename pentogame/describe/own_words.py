"""What a player calls a piece and its colour, in a form that can be said back to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from pentogame.describe.parsing import LONGEST_NAME, NounPhrase, Parser, plain_stretches
from pentogame.describe.repertoire import Part, Repertoire
from pentogame.words.language import Phrase

_MOST_LETTERS = 40


class OwnWords:
    def __init__(self, parser: Parser, repertoire: Repertoire) -> None:
        self._parser = parser
        self._senses = parser.senses
        self._grammar = parser.grammar
        names = [chunk for chunk in repertoire.chunks if chunk.role == "name"]
        self._genders = {chunk.words[-1]: chunk.gender for chunk in reversed(names)}
        self._blank = repertoire.blank
        self._stock = {word for chunk in repertoire.chunks for word in chunk.words}
        self._colours = {chunk.words for chunk in repertoire.chunks if chunk.role == "colour"}

    def parts(self, tokens: Sequence[str]) -> list[Part]:
        """The names and colours in one description, those likeliest to be meant first."""
        found: list[tuple[int, Part]] = []
        for stretch in plain_stretches(tokens, self._senses):
            words = tuple(word for word, _ in groupby(stretch))  # a repeated word counts once
            for phrase in [*self._parser.noun_phrases(words), *self._last_words(words)]:
                for part in self._parts_of(phrase):
                    rank = 0
                    if phrase.article:
                        rank -= 2
                    # Someone who coins a word means it as the name, more than "the red cross".
                    if self._is_coined(part):
                        rank -= 1
                    found.append((rank, part))
        found.sort(key=lambda ranked: ranked[0])
        return [
            part for _, part in found if max(map(len, part.words + part.detail)) <= _MOST_LETTERS
        ]

    def _is_coined(self, part: Part) -> bool:
        """Whether the part has a word that none of the model's phrases has."""
        return not self._stock.issuperset(part.words)

    def _last_words(self, words: Phrase) -> Iterator[NounPhrase]:
        """Find a name at the very end of the words, as in "top left spaceship"."""
        if self._grammar.prepositions.isdisjoint(words):
            backwards = tuple(takewhile(self._is_telling, reversed(words)))
            yield NounPhrase(name=backwards[::-1])

    def _parts_of(self, phrase: NounPhrase) -> Iterator[Part]:
        name = phrase.name[: LONGEST_NAME + 1]
        while name and self._is_padding(name[-1]):
            name = name[:-1]
        if not phrase.article:
            name = tuple(dropwhile(lambda word: not self._is_telling(word), name))
        colour = self._stock_colour(phrase.colour)
        if colour:
            yield Part("colour", colour)
        elif phrase.colour and not name:
            name = phrase.colour[-1:]  # "the banana"
        if len(phrase.rest) > 1 and self._senses.topic(phrase.rest[0]) in ("colour", "size"):
            return  # "the weird red one" has its noun still to come
        detail = phrase.rest if self._parser.tail_role(phrase.rest) == "detail" else ()
        if name and (phrase.colour[-1:] == name or any(map(self._is_telling, name + detail))):
            yield replace(self._name(name, phrase.gender), detail=detail)

    def _name(self, words: Phrase, gender: str) -> Part:
        grammar = self._grammar
        noun = words[-1]
        if grammar.bare_endings and noun not in self._genders and noun.endswith("form"):
            # "Hasen" becomes "Hase", if that is a known noun.
            noun = next((form for form in (noun[:-1], noun[:-2]) if form in self._genders), noun)
        # "Kneeling" becomes "the kneeling one".
        if self._blank and not grammar.is_noun(noun) and self._genders.keys().isdisjoint(words):
            return replace(self._blank, words=words + self._blank.words)
        gender = gender or self._genders.get(noun) or grammar.usual_article
        return Part("name", (*words[:-1], noun), gender)

    def _stock_colour(self, colour: Phrase) -> Phrase | None:
        """The repertoire's form of this colour. Any other colour is mostly misheard or a slip."""
        endings = ("e", "") if self._grammar.bare_endings else ("",)
        forms = ((*colour[:-1], last + ending) for last in colour[-1:] for ending in endings)
        return next((form for form in forms if form in self._colours), None)

    def _is_telling(self, word: str) -> bool:
        topic = self._senses.topic(word)
        coined = topic is None and self._senses.is_rare(word)
        return not self._grammar.is_function_word(word) and (topic == "shape" or coined)

    def _is_padding(self, word: str) -> bool:
        """Whether the word is no part of a name, like "then". The noun in "the sitting one" is."""
        return not self._is_telling(word) and word not in self._genders
