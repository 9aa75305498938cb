"""What it takes to put words into a phrase: articles, endings and capitals. No meanings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pentogame.words.language import Phrase


@dataclass(frozen=True)
class Grammar:
    """With the defaults, for a language that we do not know, words stay as they were said."""

    articles: Mapping[str, str] = field(default_factory=dict)
    """Each article's plain definite form, or "" where it does not tell the gender."""
    prepositions: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    """Other words that are never part of a name."""
    detail_openers: frozenset[str] = frozenset()
    place_openers: frozenset[str] = frozenset()
    """If there are any, a place reads well after a name only when it starts with one."""
    not_in_places: frozenset[str] = frozenset()
    bare_endings: Mapping[str, str] = field(default_factory=dict)
    """By gender, an adjective's ending where no article precedes it. After one it is "e"."""
    capital_nouns: bool = False

    @property
    def usual_article(self) -> str:
        """The article of any noun, in a language without genders."""
        forms = set(self.articles.values())
        return forms.pop() if len(forms) == 1 else ""

    def is_closed(self, word: str) -> bool:
        return word in self.articles or word in self.prepositions or word in self.links

    def is_plain(self, article: str) -> bool:
        """Whether the noun after it has the form that we say: "der Hase", not "den Hasen"."""
        return self.articles.get(article) == (self.usual_article or article)

    def after_article(self, adjective: str) -> str:
        inflected = self.bare_endings and adjective.endswith(_ENDINGS) and len(adjective) > 4
        return adjective[:-1] if inflected else adjective

    def noun_phrase(self, gender: str, words: Phrase, *, article: bool) -> Phrase:
        """From adjectives and a noun, as they follow the article."""
        *adjectives, noun = map(_lettered, words)
        if not article and (ending := self.bare_endings.get(gender)):
            adjectives = [a[:-1] + ending if a.endswith("e") else a for a in adjectives]
        noun = noun.capitalize() if self.capital_nouns else noun
        return (*([gender] if article and gender else []), *adjectives, noun)

    def in_colour(self, adjectives: Phrase) -> Phrase:
        """For a noun of unknown gender, which no adjective can precede: "in Rot"."""
        *first, last = adjectives
        return ("in", *first, (last if last in _END_IN_E else last.removesuffix("e")).capitalize())

    def written(self, words: Sequence[str]) -> Phrase:
        """A phrase that follows the noun, with its capitals."""
        shown, noun_due = [], False
        for word, following in zip(words, [*words[1:], ""], strict=True):
            goes_on = following and not self.is_closed(following) and word.endswith(_BEFORE_NOUNS)
            if self.is_closed(word):
                noun_due = self.capital_nouns and word not in _BEFORE_ADVERBS
            elif noun_due and not goes_on:
                word, noun_due = word.capitalize(), False
            shown.append(word if word in self.articles else _lettered(word))
        return tuple(shown)


def _lettered(word: str) -> str:
    return word.upper() if len(word) == 1 else word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENDINGS = ("er", "es", "en", "em")
_BEFORE_NOUNS = (*_ENDINGS, "zwei", "drei", "vier", "fünf", "zehn", "elf", "acht", "extra")
_END_IN_E = _words("orange hellorange dunkelorange beige")
_BEFORE_ADVERBS = _words("nach von")

_GRAMMARS = {
    "en": Grammar(
        articles=dict.fromkeys(["the", "a", "an"], "the"),
        prepositions=_words(
            "with without in at on of to from for by near towards toward into off against"
        ),
        links=_words(
            "and or but so is are was has have it its it's that that's this which who like looks "
            "look looking as there there's here his her their my your me we i'm i'd call called"
        ),
        detail_openers=_words("with"),
        place_openers=_words("in at on"),
        not_in_places=_words("with without a"),
    ),
    "de": Grammar(
        articles={
            **dict.fromkeys(["der", "den", "einen"], "der"),
            **dict.fromkeys(["die", "eine", "ne"], "die"),
            "das": "das",
            **dict.fromkeys(["ein", "dem", "einem", "einer", "des", "eines"], ""),
        },
        prepositions=_words("mit ohne in im an am auf aus von vom nach zu zum zur für bei"),
        links=_words(
            "und oder aber so also ist sind hat es er sie ich du wir man wie als da sieht aussieht "
            "liegt steht sich was mal dann jetzt auch noch nenne nennen heißt"
        ),
        detail_openers=_words("mit ohne"),
        not_in_places=_words("mit ohne nach"),
        bare_endings={"der": "er", "die": "e", "das": "es"},
        capital_nouns=True,
    ),
}


def grammar_of(language: str) -> Grammar:
    return _GRAMMARS.get(language, Grammar())
