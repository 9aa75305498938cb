"""The model, phrases and grammar that all describers of one model share."""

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

    A small corpus has too few rounds to outvote "the hat m-" or "links oben das untere".
    """
    if any(word in grammar.chatter or word.endswith("-") for word in chunk.words + chunk.detail):
        return False
    if chunk.role == "place":
        return "das" not in chunk.words
    return chunk.role != "name" or chunk.words[-1] not in grammar.directions
