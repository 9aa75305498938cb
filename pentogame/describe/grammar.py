"""The grammar needed to form a phrase: articles, endings and capitals. It holds no meanings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pentogame.describe.layout import Pose, Side
from pentogame.words.language import Phrase


@dataclass(frozen=True)
class Grammar:
    """One language's grammar. The defaults, for an unknown language, leave words as they are."""

    articles: Mapping[str, str] = field(default_factory=dict)
    """Each article's plain definite form, or "" where it does not tell the gender."""
    prepositions: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    """Other words that are never part of a name."""
    detail_openers: frozenset[str] = frozenset()
    place_openers: frozenset[str] = frozenset()
    """Words that a place must start with to follow a name. If empty, any place may follow."""
    not_in_places: frozenset[str] = frozenset()
    """Words that rule a place out, as it is then of a figure's part or is hard to follow."""
    spelt_letters: frozenset[str] = frozenset()
    """A recogniser's spellings of letters, such as "tea". The computer writes the letter."""
    chatter: frozenset[str] = frozenset()
    """Words of a dialogue that a model of few rounds takes for part of a description."""
    not_in_names: frozenset[str] = frozenset()
    """Adverbs, numbers and the like, which a model may take for shapes."""
    figure_parts: frozenset[str] = frozenset()
    """Nouns for a part of a figure. "The arm" is no name for the whole."""
    place_forms: str = ".*"
    """A pattern for the places that are well formed."""
    sides: Mapping[str, str] = field(default_factory=dict)
    """For each side of the board, a pattern for the words that name it."""
    poses: Mapping[Pose, str] = field(default_factory=dict)
    """Each pose's words, with `@` for the noun."""
    relations: Mapping[Side, str] = field(default_factory=dict)
    """The words that lead up to a landmark."""
    datives: Mapping[str, str] = field(default_factory=dict)
    """By gender, the article after a preposition, if the language has cases."""
    plural: str = ""
    """A pattern for an article and a noun in the plural."""
    bare_endings: Mapping[str, str] = field(default_factory=dict)
    """By gender, an adjective's ending without an article. After an article it is "e"."""
    no_noun: str = ""
    """A pattern for words that can end a name and are not plain nouns."""
    capital_nouns: bool = False
    looks_like: Mapping[str, str] = field(default_factory=dict)
    """By gender, the words that lead up to a name that is offered for the first time."""

    @property
    def usual_article(self) -> str:
        """The article of any noun, in a language without genders."""
        forms = set(self.articles.values())
        return forms.pop() if len(forms) == 1 else ""

    def is_function_word(self, word: str) -> bool:
        return word in self.articles or word in self.prepositions or word in self.links

    def is_noun(self, word: str) -> bool:
        """False for the end of "the guy kneeling" or "arms up", and for "der Sitzende"."""
        return not (self.no_noun and re.fullmatch(self.no_noun, word))

    def is_name(self, words: Phrase) -> bool:
        """Whether the words are a noun for a whole figure, after nothing but its modifiers."""
        if not (self.not_in_names | self.figure_parts).isdisjoint(words):
            return False
        if any(word.isdigit() for word in words):  # "a 7" would repeat "a seven"
            return False
        # German would join a noun to the next, and its adjectives end in "e" after an article.
        return not self.bare_endings or all(word.endswith("e") for word in words[:-1])

    def is_plural(self, gender: str, noun: str) -> bool:
        return bool(self.plural and re.fullmatch(self.plural, f"{gender} {noun}"))

    def sides_in(self, words: Phrase) -> set[str]:
        text = " ".join(words)
        return {side for side, pattern in self.sides.items() if re.search(pattern, text)}

    def is_plain(self, article: str) -> bool:
        """Whether the noun after it has the form that we say: "der Hase", not "den Hasen"."""
        return self.articles.get(article) == (self.usual_article or article)

    def gender_of(self, article: str, adjectives: Phrase) -> str:
        """The gender shown by the article or by an ending ("ein rotes Kreuz"), or else ""."""
        gender = self.articles.get(article)
        if gender:
            return gender
        for gender, ending in self.bare_endings.items():
            if adjectives and adjectives[-1].endswith(ending):
                return gender
        return ""

    def after_article(self, adjective: str) -> str:
        """The form that an adjective takes after a definite article: "rotes" becomes "rote"."""
        inflected = self.bare_endings and adjective.endswith(_ENDINGS) and len(adjective) > 4
        return adjective[:-1] if inflected else adjective

    def noun_phrase(self, gender: str, words: Phrase, *, article: bool) -> Phrase:
        """Build a noun phrase from adjectives and a noun, given in their form after an article."""
        *adjectives, noun = map(_capital_if_letter, words)
        ending = self.bare_endings.get(gender)
        if ending and not article:
            adjectives = [word[:-1] + ending if word.endswith("e") else word for word in adjectives]
        if self.capital_nouns:
            noun = noun.capitalize()
        if article and gender:
            return (gender, *adjectives, noun)
        return (*adjectives, noun)

    def likeness(self, gender: str, words: Phrase) -> Phrase:
        """Offer a name as a likeness, as in "looks like a bunny"."""
        if gender not in self.looks_like:
            return self.noun_phrase(gender, words, article=True)
        lead = self.looks_like[gender]
        name = self.noun_phrase(gender, words, article=False)
        if self.is_plural(gender, words[-1]):
            lead = lead.rpartition(" ")[0]
        elif lead.endswith(" a") and _VOWEL_SOUND.match(name[0]):
            lead += "n"
        return (*lead.split(), *name)

    def beside(self, side: Side, gender: str, words: Phrase) -> Phrase:
        """Relate a piece to a landmark: "left of the cross", "links vom roten Kreuz"."""
        article, *adjectives, noun = self.noun_phrase(gender, words, article=True)
        if self.datives:
            article = "den" if self.is_plural(gender, words[-1]) else self.datives[gender]
            adjectives = [word + "n" if word.endswith("e") else word for word in adjectives]
            if gender == "der" and _WEAK_NOUN.search(words[-1]):
                noun += "n" if noun.endswith("e") else "en"
        lead = f"{self.relations[side]} {article}".replace("von dem", "vom")
        return (*lead.split(), *adjectives, noun)

    def in_colour(self, adjectives: Phrase) -> Phrase:
        """Put a colour after the noun, as in "in Rot", for a noun whose gender is unknown."""
        *first, last = adjectives
        plain = last if last in _END_IN_E else _PLAIN_COLOURS.get(last, last.removesuffix("e"))
        return ("in", *first, plain.capitalize())

    def written(self, words: Sequence[str]) -> Phrase:
        """Add the capitals to a phrase that follows the noun."""
        shown = []
        noun_due = False
        for word, following in pairwise([*words, ""]):
            is_last = not following or self.is_function_word(following) or following in _ADVERBS
            if self.is_function_word(word):
                noun_due = self.capital_nouns and word not in _BEFORE_ADVERBS
            elif noun_due and (is_last or not word.endswith(_BEFORE_NOUNS)):
                word = word.capitalize()
                noun_due = False
            shown.append(word if word in self.articles else _capital_if_letter(word))
        return tuple(shown)


def _capital_if_letter(word: str) -> str:
    return word.upper() if len(word) == 1 else word


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENDINGS = ("er", "es", "en", "em")
_BEFORE_NOUNS = (*_ENDINGS, "zwei", "drei", "vier", "fünf", "extra", "alle")
_END_IN_E = _word_set("orange hellorange dunkelorange beige")
_PLAIN_COLOURS = {"orangene": "orange", "rosane": "rosa", "lilane": "lila"}
_WEAK_NOUN = re.compile(r"(e|mensch|bär|held|prinz|soldat|pirat|akrobat|naut|fant|dent|[^e]ist)$")
_VOWEL_SOUND = re.compile(r"[aeio]|u(?!ni|s[aeu])|[AEFHILMNORSX8]$")
_ADVERBS = _word_set("oben unten hinten vorne links rechts übereinander nebeneinander")
_BEFORE_ADVERBS = _word_set("nach von")

_ENGLISH_PLACES = """
    at the (very )?(top|bottom) | on the (far )?(left|right)
    | on the (left|right) (side|edge|hand side) | in the (very )?(middle|center|centre)
    | (at|in) the (top|bottom|upper|lower) (left|right)
    | in the (top|bottom|upper|lower) (left|right) corner
    | in the (top|bottom|upper|lower|left|right) half
    | (at|in) the (top|bottom) (middle|center|centre) | in the (upper|lower) middle
    | at the (top|bottom) in the (middle|center|centre)
    | ((left|right) of|above|below) the (middle|center|centre)
    | on the (left|right) (near the (top|bottom)|halfway (up|down))
"""
_GERMAN_PLACES = """
    (ganz )?(oben|unten|links|rechts)( in der mitte)? | (ganz )?in der mitte | im zentrum
    | (ganz )?((oben|unten) (links|rechts)|(links|rechts) (oben|unten))( in der ecke)?
    | auf der (linken|rechten) seite | am (linken|rechten|oberen|unteren) rand
    | in der (linken|rechten|oberen|unteren) hälfte
    | in der ((linken|rechten) (oberen|unteren)|(oberen|unteren) (linken|rechten)) ecke
    | ((links|rechts) von|(links |rechts )?(oberhalb|unterhalb)) der mitte
"""


def _alternatives(listing: str) -> str:
    """A pattern in which a bar with spaces around it separates whole phrases."""
    return re.sub(r"\s+\| ", "|", listing.strip())


_GRAMMARS = {
    "en": Grammar(
        articles=dict.fromkeys(["the", "a", "an"], "the"),
        prepositions=_word_set(
            "with without in at on of to from for by near towards toward into off against"
        ),
        links=_word_set(
            "and or but so is are was has have it its it's that that's this which who like looks "
            "look looking as there there's here his her their my your me we i'm i'd call called "
            "you can could would think guess want mean need please again thanks okay maybe "
            "he he's she they where when while someone somebody something doesn't don't can't"
        ),
        detail_openers=_word_set("with"),
        place_openers=_word_set("in at on left right above below"),
        not_in_places=_word_set("with without a from o'clock north south east west")
        | _word_set("northeast northwest southeast southwest row column area portion"),
        spelt_letters=_word_set(
            "ef eff eye aye el ell elle jay en pee pea queue cue dee bee tee tea you see sea vee "
            "double em ex ax eggs why zed zee es ess"
        ),
        chatter=_word_set("yeah yes yep oh ah exactly just all only nearly almost"),
        not_in_names=_word_set(
            "left right up down out back front behind forward forwards backward backwards sideways "
            "upside over through under above below around away together apart no not kinda "
            "two three four five both other same last almost nearly barely slightly"
        ),
        figure_parts=_word_set(
            "head heads face arm arms hand hands leg legs foot feet knee knees ear ears shoulder "
            "shoulders body beak tail hat base side view diamond diamonds triangle triangles "
            "square squares trapezoid neck nose"
        ),
        place_forms=_alternatives(_ENGLISH_PLACES),
        sides={"left": "left", "right": "right", "above": "top|upper", "below": "bottom|lower"},
        poses={
            "upright": "upright @",
            "upside_down": "upside-down @",
            "sideways": "@ lying on its side",
            "backwards": "backwards @",
            "vertical": "vertical @",
            "horizontal": "horizontal @",
        },
        relations={"left": "left of", "right": "right of", "above": "above", "below": "below"},
        plural=r"the .*[^su']s",
        no_noun=r"(?!.*thing|building|earring|spring|string|swing)\w{2,}ing|\w{3,}ed|up|down|out|bent",
        looks_like={"the": "looks like a"},
    ),
    "de": Grammar(
        articles={
            **dict.fromkeys(["der", "den", "einen"], "der"),
            **dict.fromkeys(["die", "eine", "ne"], "die"),
            "das": "das",
            **dict.fromkeys(["ein", "dem", "einem", "einer", "des", "eines"], ""),
        },
        prepositions=_word_set("mit ohne in im an am auf aus von vom nach zu zum zur für bei"),
        links=_word_set(
            "und oder aber so also ist sind hat es er sie ich du wir man wie als da sieht aussieht "
            "liegt steht sich was mal dann jetzt auch noch nenne nennen heißt "
            "bitte wieder danke okay vielleicht glaube"
        ),
        detail_openers=_word_set("mit ohne"),
        place_openers=_word_set(
            "oben unten links rechts ganz in im am auf über unter oberhalb unterhalb"
        ),
        not_in_places=_word_set("mit ohne nach uhr norden süden osten westen")
        | _word_set("nordosten nordwesten südosten südwesten zeile reihe spalte"),
        spelt_letters=_word_set("eff el ell en pe tee te vau fau weh we ix iks ypsilon zett zet"),
        chatter=_word_set("ja na oh mh zwar hier genau quasi allerdings welche welches farbe")
        | _word_set("ungefähr etwas ziemlich direkt unmittelbar fast einzige"),
        not_in_names=_word_set("ganz links rechts oben unten hoch rauf runter aufwärts abwärts"),
        figure_parts=_word_set(
            "kopf arm arme hand hände bein beine fuß füße knie ohren raute dreieck quadrat"
        ),
        place_forms=_alternatives(_GERMAN_PLACES),
        sides={"left": "link", "right": "recht", "above": "obe", "below": "unte"},
        poses={
            "upright": "aufrechte @",
            "upside_down": "umgedrehte @",
            "sideways": "liegende @",
            "backwards": "gespiegelte @",
            "vertical": "senkrechte @",
            "horizontal": "waagerechte @",
        },
        relations={"left": "links von", "right": "rechts von", "above": "über", "below": "unter"},
        datives={"der": "dem", "die": "der", "das": "dem"},
        plural=r"die (?!sieben).*en",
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
