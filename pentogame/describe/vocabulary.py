"""The model, phrases and grammar that all describers of one model share."""

import re

from pentogame.describe.grammar import Grammar, grammar_of
from pentogame.describe.own_words import OwnWords
from pentogame.describe.parsing import Parser
from pentogame.describe.phrasing import Chunk, Phrasing
from pentogame.describe.repertoire import Repertoire
from pentogame.describe.senses import Senses
from pentogame.describe.wording import Wording
from pentogame.resolve.default.model import DefaultModel


class Vocabulary:
    def __init__(self, model: DefaultModel, phrasing: Phrasing, language: str) -> None:
        grammar = grammar_of(language)
        self.model = model
        self.senses = Senses(model.background)
        tidy = [chunk for chunk in phrasing.chunks if _is_tidy(chunk, grammar)]
        self.repertoire = Repertoire(tidy or phrasing.chunks, self.senses)
        self.wording = Wording(grammar, self.repertoire.blank)
        self.own_words = OwnWords(Parser(self.senses, grammar), self.repertoire)


def _is_tidy(chunk: Chunk, grammar: Grammar) -> bool:
    """Whether a phrase is fit to say.

    Speakers also say "the hat m-", "in the corner top left" and "links oben das untere".
    """
    if any(word in grammar.chatter or word.endswith("-") for word in chunk.words + chunk.detail):
        return False
    if chunk.role == "place":
        return bool(re.fullmatch(grammar.place_forms, " ".join(chunk.words)))
    if chunk.role != "name":
        return True
    # How a letter lies is worked out from its cells, which a stored "normal L" may belie.
    is_posed_letter = grammar.poses and len(chunk.words) > 1 and len(chunk.words[-1]) == 1
    return grammar.is_name(chunk.words) and not is_posed_letter
