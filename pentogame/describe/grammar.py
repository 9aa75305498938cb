"""What it takes to put words into a phrase: articles, endings and capitals. No meanings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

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
    """Places with these are of a figure's parts, or take a moment's thought."""
    spelt_letters: frozenset[str] = frozenset()
    """How a recogniser writes letters, and the computer never does."""
    chatter: frozenset[str] = frozenset()
    """Words of a dialogue that a model of few rounds takes for part of a description."""
    directions: frozenset[str] = frozenset()
    """They end no name, though a model that never saw a place takes them for shapes."""
    bare_endings: Mapping[str, str] = field(default_factory=dict)
    """By gender, an adjective's ending where no article precedes it. After one it is "e"."""
    no_noun: str = ""
    """A pattern for words that can end a name and are not plain nouns."""
    capital_nouns: bool = False
    looks_like: Mapping[str, str] = field(default_factory=dict)
    """By gender, what leads up to a name that is offered for the first time."""

    @property
    def usual_article(self) -> str:
        """The article of any noun, in a language without genders."""
        forms = set(self.articles.values())
        return forms.pop() if len(forms) == 1 else ""

    def is_closed(self, word: str) -> bool:
        return word in self.articles or word in self.prepositions or word in self.links

    def is_noun(self, word: str) -> bool:
        """False for the end of "the guy kneeling" or "arms up", and for "der Sitzende"."""
        return not (self.no_noun and re.fullmatch(self.no_noun, word))

    def is_plain(self, article: str) -> bool:
        """Whether the noun after it has the form that we say: "der Hase", not "den Hasen"."""
        return self.articles.get(article) == (self.usual_article or article)

    def gender_of(self, article: str, adjectives: Phrase) -> str:
        """From the article or, as in "ein rotes Kreuz", from an ending. It may stay unknown."""
        endings = self.bare_endings.items()
        shown = (g for g, ending in endings for word in adjectives[-1:] if word.endswith(ending))
        return self.articles.get(article) or next(shown, "")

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

    def likeness(self, gender: str, words: Phrase) -> Phrase:
        """As in "looks like a bunny"."""
        if gender not in self.looks_like:
            return self.noun_phrase(gender, words, article=True)
        lead, name = self.looks_like[gender], self.noun_phrase(gender, words, article=False)
        if lead.endswith(" a") and _PLURAL.search(name[-1]):
            lead = lead.removesuffix(" a")
        elif lead.endswith(" a") and _VOWEL_SOUND.match(name[0]):
            lead += "n"
        return (*lead.split(), *name)

    def in_colour(self, adjectives: Phrase) -> Phrase:
        """For a noun of unknown gender, which no adjective can precede: "in Rot"."""
        *first, last = adjectives
        plain = last if last in _END_IN_E else _PLAIN_COLOURS.get(last, last.removesuffix("e"))
        return ("in", *first, plain.capitalize())

    def written(self, words: Sequence[str]) -> Phrase:
        """A phrase that follows the noun, with its capitals."""
        shown, noun_due = [], False
        for word, following in pairwise([*words, ""]):
            is_last = not following or self.is_closed(following) or following in _ADVERBS
            if self.is_closed(word):
                noun_due = self.capital_nouns and word not in _BEFORE_ADVERBS
            elif noun_due and (is_last or not word.endswith(_BEFORE_NOUNS)):
                word, noun_due = word.capitalize(), False
            shown.append(word if word in self.articles else _lettered(word))
        return tuple(shown)


def _lettered(word: str) -> str:
    return word.upper() if len(word) == 1 else word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENDINGS = ("er", "es", "en", "em")
_BEFORE_NOUNS = (*_ENDINGS, "zwei", "drei", "vier", "fünf", "extra", "alle")
_END_IN_E = _words("orange hellorange dunkelorange beige")
_PLAIN_COLOURS = {"orangene": "orange", "rosane": "rosa", "lilane": "lila"}
_PLURAL = re.compile(r"[^su']s$")
_VOWEL_SOUND = re.compile(r"[aeio]|u(?!ni|s[aeu])|[AEFHILMNORSX8]$")
_ADVERBS = _words("oben unten hinten vorne links rechts übereinander nebeneinander")
_BEFORE_ADVERBS = _words("nach von")

_GRAMMARS = {
    "en": Grammar(
        articles=dict.fromkeys(["the", "a", "an"], "the"),
        prepositions=_words(
            "with without in at on of to from for by near towards toward into off against"
        ),
        links=_words(
            "and or but so is are was has have it its it's that that's this which who like looks "
            "look looking as there there's here his her their my your me we i'm i'd call called "
            "you can could would think guess want mean need please again thanks okay maybe"
        ),
        detail_openers=_words("with"),
        place_openers=_words("in at on"),
        not_in_places=_words("with without a from o'clock north south east west")
        | _words("northeast northwest southeast southwest row column area portion"),
        spelt_letters=_words(
            "ef eff eye aye el ell elle jay en pee pea queue cue dee bee tee tea you see sea vee "
            "double em ex ax eggs why zed zee es ess"
        ),
        chatter=_words("yeah yes yep oh ah exactly just all"),
        directions=_words("left right"),
        no_noun=r"(?!.*thing|building|earring|spring|string|swing)\w{3,}ing|up|down|out|bent|shaped",
        looks_like={"the": "looks like a"},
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
            "liegt steht sich was mal dann jetzt auch noch nenne nennen heißt "
            "bitte wieder danke okay vielleicht glaube"
        ),
        detail_openers=_words("mit ohne"),
        place_openers=_words(
            "oben unten links rechts ganz in im am auf über unter oberhalb unterhalb"
        ),
        not_in_places=_words("mit ohne nach uhr norden süden osten westen")
        | _words("nordosten nordwesten südosten südwesten zeile reihe spalte"),
        spelt_letters=_words("eff el ell en pe tee te vau fau weh we ix iks ypsilon zett zet"),
        chatter=_words("ja na oh mh zwar hier genau quasi allerdings welche welches farbe")
        | _words("ungefähr etwas ziemlich direkt unmittelbar"),
        directions=_words("ganz links rechts oben unten"),
        looks_like={
            "der": "sieht aus wie ein",
            "die": "sieht aus wie eine",
            "das": "sieht aus wie ein",
        },
        bare_endings={"der": "er", "die": "e", "das": "es"},
        no_noun=r"\w{3,}ende",
        capital_nouns=True,
    ),
}


def grammar_of(language: str) -> Grammar:
    return _GRAMMARS.get(language, Grammar())
