"""Puts what a speaker has chosen to say into a sentence."""

import re
from dataclasses import dataclass, field
from random import Random

from pentogame.training_data.phrases import PhraseList, source, split_gender
from pentogame.words.tokens import PAUSE, split_words

_DATIVES = {"der": "dem", "die": "der", "das": "dem"}


@dataclass
class Content:
    """The phrases of one description, in the notation of the word lists."""

    name: str = ""
    colour: str = ""
    qualities: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    definite: bool = False
    """Whether the article must be "the", as with "only" and with comparisons."""
    statement: str = ""
    """Words that need no noun, such as "the stem points left"."""


class SentenceBuilder:
    def __init__(self, language: str, phrases: PhraseList, random: Random) -> None:
        self._words = source(f"speech-{language}")
        self._phrases = phrases
        self._random = random

    def draw(self, list_name: str) -> str:
        return self._phrases.draw(self._words[list_name])

    def build(self, content: Content, chattiness: float) -> list[str]:
        """The tokens of a sentence. `chattiness`, from 0 to 1, is the taste for empty words."""
        name = content.name
        marked = [*content.qualities, *content.places]
        before = [phrase[1:] for phrase in marked if phrase[0] == "<"]
        after = [phrase[1:] for phrase in content.qualities if phrase[0] == ">"]
        places = [phrase.lstrip(">") for phrase in content.places if phrase[0] != "<"]
        if name.startswith(">"):
            after.insert(0, name[1:])
            name = ""
        elif name and self._chance(0.25 * chattiness):
            after.insert(0, self.aside(name)[1:])
            name = ""
        has_noun_phrase = bool(name or after or before)
        stands_alone = bool(content.statement) and not has_noun_phrase
        if content.colour and stands_alone:
            stands_alone = self._chance(0.5)
        if content.colour and (stands_alone or (has_noun_phrase and self._chance(0.12))):
            after.append(self._colour_afterthought(content.colour))
        elif content.colour:
            before.append(content.colour)

        # A carrier is a lead-in such as "take". It decides the noun phrase's grammatical case.
        case = self._random.choice([*self._words["carriers"], "subject"])
        carrier = self._phrases.draw(self._words["carriers"][case])
        if not self._chance(0.2 + chattiness):
            case = "subject"
            carrier = ""
        if content.definite and case == "subject":
            case = "definite"
        noun = name or self.draw("generic")
        after = [_with_pronouns(phrase, noun) for phrase in after]
        statement = self._tidied(content.statement)
        if stands_alone:
            chunks = [statement, *after]
        else:
            chunks = [carrier, self._noun_phrase(case, before, noun), *after, statement]
        if places and self._chance(0.17):
            chunks = [*places, *chunks]
        elif places:
            if self._chance(chattiness):
                chunks.append(self.draw("before_place"))
            chunks += places
        elif not (name or after or statement) and len(before) == 1 and self._chance(0.3):
            chunks = [_uninflected(before[0])]
        if self._chance(0.45 * chattiness):
            chunks.insert(0, self.draw("openers"))
        if self._chance(0.25 * chattiness):
            chunks.append(self.draw("closers"))
        return self._with_hesitations(chunks, chattiness)

    def aside(self, name: str) -> str:
        """Turn a name into words that follow the noun: "that looks like a cross"."""
        if name.startswith(">"):
            return name
        return f">{self.draw('likeness')} {self._noun_phrase('likeness', [], name)}"

    def simile(self, name: str) -> str:
        """Turn a name into a statement: "reminds me of a cross"."""
        case = self._random.choice(["likeness"] * 5 + ["reminder"])
        lead_in = self._phrases.draw(self._words["similes"][case])
        return f"{lead_in} {self._noun_phrase(case, [], name)}"

    def _colour_afterthought(self, colour: str) -> str:
        return self.draw("colour_after").replace("{}", _uninflected(colour))

    def _noun_phrase(self, case: str, adjectives: list[str], noun: str) -> str:
        gender, noun = split_gender(noun)
        articles = self._words["articles"][case][gender or "it"]
        article, ending = self._phrases.draw(articles).split("/")
        return self._tidied(" ".join([article, *adjectives, noun]).replace("~", ending))

    def _tidied(self, phrase: str) -> str:
        for wrong, right in self._words["tidy"]:
            phrase = re.sub(wrong, right, phrase)
        return phrase

    def _with_hesitations(self, chunks: list[str], chattiness: float) -> list[str]:
        """Split into words, with fillers and pauses before a phrase or after its first word.

        That word is often an article, after which a speaker searches for the noun.
        """
        tokens: list[str] = []
        for chunk in chunks:
            for number, word in enumerate(split_words(chunk)):
                if number < 2 and self._chance(0.05 * chattiness):
                    tokens += self.draw("fillers").split()
                if number < 2 and tokens and self._chance(0.05 * chattiness):
                    pause_count = self._random.choice([1, 1, 2, 3])
                    tokens += [PAUSE] * pause_count
                tokens.append(word)
        return tokens

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _with_pronouns(phrase: str, noun: str) -> str:
    gender, _ = split_gender(noun)
    return phrase.replace("%%", _DATIVES.get(gender, "")).replace("%", gender)


def _uninflected(adjective: str) -> str:
    return adjective.replace("orangen~", "orange").replace("an~", "a").replace("~", "")
