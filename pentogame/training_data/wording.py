"""Puts what a speaker has chosen to say into a sentence."""

import re
from dataclasses import dataclass, field
from random import Random

from pentogame.training_data.phrases import PhraseList, source
from pentogame.words.tokens import PAUSE, split_words

_GENDERS = ("der", "die", "das")


@dataclass
class Content:
    """The phrases of one description, in the notation of the word lists."""

    name: str = ""
    colour: str = ""
    qualities: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    definite: bool = False
    """Set by "only" and by comparisons, which go with "the"."""


class SentenceBuilder:
    def __init__(self, language: str, phrases: PhraseList, random: Random) -> None:
        self._words = source(f"speech-{language}")
        self._phrases = phrases
        self._random = random

    def draw(self, list_name: str) -> str:
        return self._phrases.draw(self._words[list_name])

    def sentence(self, content: Content, chattiness: float) -> list[str]:
        """`chattiness`, from 0 to 1, is the taste for words that say nothing."""
        name, marked = content.name, [*content.qualities, *content.places]
        before = [phrase[1:] for phrase in marked if phrase[0] == "<"]
        after = [phrase[1:] for phrase in content.qualities if phrase[0] == ">"]
        places = [phrase.lstrip(">") for phrase in content.places if phrase[0] != "<"]
        if name.startswith(">"):
            name, after = "", [name[1:], *after]
        elif name and self._chance(0.25 * chattiness):
            name, after = "", [self.aside(name)[1:], *after]
        if content.colour and (name or after or before) and self._chance(0.12):
            after.append(self.colour_afterthought(content.colour))
        elif content.colour:
            before.append(content.colour)

        case = self._random.choice([*self._words["carriers"], "subject"])
        carrier = self._phrases.draw(self._words["carriers"][case])
        if not self._chance(0.2 + chattiness):
            case, carrier = "subject", ""
        if content.definite and case == "subject":
            case = "definite"
        chunks = [carrier, self._noun_phrase(case, before, name or self.draw("generic")), *after]
        if places and self._chance(0.17):
            chunks = [*places, *chunks]
        elif places:
            chunks += [self.draw("before_place") if self._chance(chattiness) else "", *places]
        elif not name and not after and len(before) == 1 and self._chance(0.3):
            chunks = [uninflected(before[0])]
        if self._chance(0.45 * chattiness):
            chunks.insert(0, self.draw("openers"))
        if self._chance(0.25 * chattiness):
            chunks.append(self.draw("closers"))
        return self._hesitant(chunks, chattiness)

    def aside(self, name: str) -> str:
        """A name as words that follow the noun: "that looks like a cross"."""
        if name.startswith(">"):
            return name
        return f">{self.draw('likeness')} {self._noun_phrase('likeness', [], name)}"

    def colour_afterthought(self, colour: str) -> str:
        return self.draw("colour_after").replace("{}", uninflected(colour))

    def _noun_phrase(self, case: str, adjectives: list[str], noun: str) -> str:
        gender, _, rest = noun.partition(" ")
        gender, noun = (gender, rest) if gender in _GENDERS else ("it", noun)
        article, ending = self._phrases.draw(self._words["articles"][case][gender]).split("/")
        phrase = " ".join([article, *adjectives, noun]).replace("~", ending)
        for wrong, right in self._words["tidy"]:
            phrase = re.sub(wrong, right, phrase)
        return phrase

    def _hesitant(self, chunks: list[str], chattiness: float) -> list[str]:
        """Fillers and pauses fall between phrases, and after an article as the noun is sought."""
        tokens: list[str] = []
        for chunk in chunks:
            for number, word in enumerate(split_words(chunk)):
                if number < 2 and self._chance(0.05 * chattiness):
                    tokens += self.draw("fillers").split()
                if number < 2 and tokens and self._chance(0.05 * chattiness):
                    tokens += [PAUSE] * self._random.choice([1, 1, 2, 3])
                tokens.append(word)
        return tokens

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def uninflected(adjective: str) -> str:
    return adjective.replace("orangen~", "orange").replace("an~", "a").replace("~", "")
