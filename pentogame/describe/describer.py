"""Describes pieces to one player, in words that the two of them come to share."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pentogame.describe.description import Description, Length
from pentogame.describe.grammar import grammar_of
from pentogame.describe.listening import Listening
from pentogame.describe.own_words import OwnWords
from pentogame.describe.parsing import Parser, Role
from pentogame.describe.phrasing import Phrasing
from pentogame.describe.repertoire import Part, Repertoire
from pentogame.describe.senses import Senses
from pentogame.resolve.default.memory import looks_of
from pentogame.resolve.default.model import DefaultModel
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene

__all__ = ["Describer", "Description", "Vocabulary"]

_ROUNDS_RECALLED = 4
# A player's word is taken up if it makes the target this much likelier, as a logarithm.
_UNDERSTOOD = 0.5


class Vocabulary:
    """What all describers with one model share."""

    def __init__(self, model: DefaultModel, phrasing: Phrasing, language: str) -> None:
        self.model = model
        self.senses, self.grammar = Senses(model.background), grammar_of(language)
        self.repertoire = Repertoire(phrasing.chunks, self.senses)
        self.own_words = OwnWords(Parser(self.senses, self.grammar), self.repertoire)


class Describer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.forget()

    def forget(self) -> None:
        self._resolver = self._vocabulary.model.resolver()
        self._heard: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        """The player's descriptions of each shape, colour and whole look."""
        self._mentions: Counter[str] = Counter()
        self._names: dict[str, Part] = {}

    def learn(self, example: Example) -> None:
        """From a round that the player described."""
        self._resolver.learn(example)
        for key in looks_of(example.scene).keys[example.scene.index(example.target)]:
            self._heard[key] = [example.tokens, *self._heard[key]][:_ROUNDS_RECALLED]

    def describe(self, scene: Scene, target: str) -> Description:
        """It counts as a mention, so the next description of this piece is shorter."""
        vocabulary, index = self._vocabulary, scene.index(target)
        shape, colour, look = looks_of(scene).keys[index]
        listening = Listening(self._resolver, vocabulary.senses, scene, target)
        parts = vocabulary.repertoire.about(vocabulary.model.background.space.of(scene)[index])
        for role in ("size", "colour"):
            parts[role] = [p for p in parts[role] if listening.contrast(p.words, ()) > 0.1]

        own: dict[Role, tuple[str, ...]] = {
            "colour": (look, colour),
            "name": (look, shape),
            "detail": (look, shape),
        }
        taken_up = {}
        for role, keys in own.items():
            if part := next(self._taken_up(role, keys, parts[role], listening), None):
                taken_up[role] = part
                others = [p for p in parts[role] if p.words != part.words]
                parts[role] = [part] if role == "colour" else [part, *others]
        kept = self._names.get(shape)
        name = taken_up.get("name") or next(
            (p for p in parts["name"] if kept and p.words == kept.words), None
        )

        length: Length = "brief" if self._heard[look] else "full"
        if self._mentions[look]:
            length = "brief" if length == "full" and self._mentions[look] == 1 else "bare"
        blank = next(iter(vocabulary.repertoire.blanks), None)
        names = [name] if name else parts["name"]
        description = Description(parts, names, blank, listening, vocabulary.grammar, length)
        self._mentions[look] += 1
        self._names |= {shape: part for part in description.said if part.role == "name"}
        return description

    def _taken_up(
        self, role: Role, keys: tuple[str, ...], stock: list[Part], listening: Listening
    ) -> Iterator[Part]:
        """The player's words for this very piece first, and the latest first."""
        own_words = self._vocabulary.own_words
        for tokens in (tokens for key in keys for tokens in self._heard[key]):
            for part in own_words.parts(tokens):
                if part.role == role and listening.contrast(part.words, ()) >= _UNDERSTOOD:
                    yield own_words.respelt(part, stock)
