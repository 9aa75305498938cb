"""What all describers with one model share."""

from pentogame.describe.grammar import grammar_of
from pentogame.describe.own_words import OwnWords
from pentogame.describe.parsing import Parser
from pentogame.describe.phrasing import Phrasing
from pentogame.describe.repertoire import Repertoire
from pentogame.describe.senses import Senses
from pentogame.describe.wording import Wording
from pentogame.resolve.default.model import DefaultModel


class Vocabulary:
    def __init__(self, model: DefaultModel, phrasing: Phrasing, language: str) -> None:
        grammar = grammar_of(language)
        self.model = model
        self.senses = Senses(model.background)
        self.repertoire = Repertoire(phrasing.chunks, self.senses)
        self.wording = Wording(grammar, self.repertoire.blank)
        self.own_words = OwnWords(Parser(self.senses, grammar), self.repertoire)
