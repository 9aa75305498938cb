"""What a player calls a piece and its colour, in a form that can be said back to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, pairwise, takewhile

from pentogame.describe.parsing import LONGEST_NAME, NounPhrase, Parser, plain_stretches
from pentogame.describe.repertoire import Part, Repertoire
from pentogame.resolve.default.unknown_words import everyday_colours
from pentogame.words.language import Phrase

_MOST_LETTERS = 40
_LONGEST_DETAIL = 4


class OwnWords:
    def __init__(self, parser: Parser, repertoire: Repertoire) -> None:
        self._parser = parser
        self._senses = parser.senses
        self._grammar = parser.grammar
        names = [chunk for chunk in repertoire.chunks if chunk.role == "name"]
        self._genders = {chunk.words[-1]: chunk.gender for chunk in reversed(names)}
        self._modifiers = {word for chunk in names for word in chunk.words[:-1]}
        self._blank = repertoire.blank
        self._stock = {word for chunk in repertoire.chunks for word in chunk.words}
        self._colours = {chunk.words for chunk in repertoire.chunks if chunk.role == "colour"}
        if not self._grammar.bare_endings:  # the shades are English, and take no ending
            self._colours |= {(shade,) for shade in everyday_colours()}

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
        return [part for _, part in found if all(map(_is_whole_word, part.words + part.detail))]

    def _is_coined(self, part: Part) -> bool:
        """Whether the part has a word that none of the model's phrases has."""
        return not self._stock.issuperset(part.words)

    def _last_words(self, words: Phrase) -> Iterator[NounPhrase]:
        """Find a name at the very end of the words, as in "top left spaceship"."""
        if self._grammar.prepositions.isdisjoint(words):
            backwards = tuple(takewhile(self._is_telling, reversed(words)))
            # After an article it has been found already, or is an object: "holding a bowl".
            if not self._grammar.articles.keys() & words[-len(backwards) - 1 :]:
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
        detail = self._detail(phrase.rest) if name == phrase.name else ()
        if name and (phrase.colour[-1:] == name or any(map(self._is_telling, name + detail))):
            yield from self._names(name, phrase, detail)

    def _detail(self, rest: Phrase) -> Phrase:
        """The words after a name, if they are short enough to be one phrase: "with long ears"."""
        grammar = self._grammar
        if self._parser.tail_role(rest) != "detail" or len(rest) > _LONGEST_DETAIL:
            return ()
        # Any other preposition takes only a noun: "in a dress", but not "on top straight line".
        is_plain = sum(not grammar.is_function_word(word) for word in rest) == 1
        return rest if rest[0] in grammar.detail_openers or is_plain else ()

    def _names(self, words: Phrase, phrase: NounPhrase, detail: Phrase) -> Iterator[Part]:
        """The words as a well-formed name, if they can be made one."""
        grammar = self._grammar
        noun, *after = self._from_noun(words) or ("",)
        has_object = any(word in grammar.articles for word in phrase.rest[:1])
        if after:
            # "Sunbather sitting" is the sitting sunbather, but "man holding a cup" no holding man.
            moves = len(after) == 1 and after[0].endswith("ing") and not has_object
            words = (*words[: -len(after) - 1], *(after if moves else ()), noun)
            detail = ()
            if not any(map(self._is_telling, words)):
                return
        elif not noun and has_object:
            return  # "holding a bowl"
        if grammar.is_name(words) and len(words) <= LONGEST_NAME:
            name = self._name(words, phrase.gender)
            keeps_detail = noun or not detail or detail[0] in grammar.detail_openers
            yield replace(name, detail=detail if keeps_detail else ())
        elif self._blank and not (grammar.datives or after) and self._is_named_part(words):
            yield replace(self._blank, detail=("with", "the", *words))

    def _from_noun(self, words: Phrase) -> Phrase:
        """The noun and the words that trail it: "guy leaning back". None in "ice skating"."""
        grammar = self._grammar
        for index, (word, following) in enumerate(pairwise(words)):
            is_modifier = word in self._modifiers and word not in self._genders
            trails = not grammar.is_noun(following) or following in grammar.not_in_names
            is_before_noun = index + 2 < len(words) and words[-1] in self._genders
            if grammar.is_noun(word) and trails and not (is_modifier or is_before_noun):
                return words[index:]
        return words[-1:] if grammar.is_noun(words[-1]) else ()

    def _is_named_part(self, words: Phrase) -> bool:
        """Whether the words are like "funny hat", which can follow "the one with the"."""
        first, *rest = words
        is_part = len(rest) == 1 and rest[0] in self._grammar.figure_parts
        return is_part and self._grammar.is_noun(first) and first not in self._grammar.not_in_names

    def _name(self, words: Phrase, gender: str) -> Part:
        grammar = self._grammar
        noun = words[-1]
        if grammar.bare_endings and noun not in self._genders and noun.endswith("n"):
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


def _is_whole_word(word: str) -> bool:
    return len(word) <= _MOST_LETTERS and not word.endswith("-")
