"""What one player has said of each piece, and which of it the computer takes up."""

from collections import Counter, defaultdict
from dataclasses import replace

from pentogame.describe.listening import Listening
from pentogame.describe.parsing import Role
from pentogame.describe.repertoire import Part
from pentogame.describe.vocabulary import Vocabulary
from pentogame.resolve.default.memory import looks_of
from pentogame.resolve.examples import Example

_PARTS_RECALLED = 12
# As logarithms: how much likelier a word must make the target, to this player and to anyone.
_UNDERSTOOD, _PLAINLY_TRUE = 0.5, 1.0
_COMMON = 0.015


class CommonGround:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._heard: dict[str, list[Part]] = {}
        """By the resolver's key for a shape, a colour or a whole look. The latest come first."""
        self._shapes_of: dict[str, Counter[str]] = defaultdict(Counter)

    def hear(self, example: Example) -> None:
        keys = shape, _, _ = looks_of(example.scene).keys[example.scene.index(example.target)]
        parts = self._vocabulary.own_words.parts(example.tokens)
        for key in keys:
            self._heard[key] = [*parts, *self._heard.get(key, [])][:_PARTS_RECALLED]
        for word in set(example.tokens):
            self._shapes_of[word][shape] += 1

    def has_heard_of(self, look: str) -> bool:
        return look in self._heard

    def colour(self, look: str, colour: str, listening: Listening) -> Part | None:
        said = self._said("colour", look, colour)
        return next((part for part in said if listening.fit(part) > 0), None)

    def name(self, look: str, shape: str, stock: list[Part], listening: Listening) -> Part | None:
        said = self._said("name", look, shape)
        own = self._said("name", look)
        name = next((p for p in said if self._is_name(p, shape, listening, p in own)), None)
        return name and self._respelt(name, stock, listening)

    def _said(self, role: Role, *keys: str) -> list[Part]:
        return [part for key in keys for part in self._heard.get(key, []) if part.role == role]

    def _is_name(self, part: Part, shape: str, listening: Listening, of_this_piece: bool) -> bool:
        frequency = self._vocabulary.senses.frequency
        rarest = min(part.words + part.detail, key=frequency)
        uses = self._shapes_of.get(rarest, Counter())
        if frequency(rarest) < _COMMON:
            if of_this_piece and uses.keys() == {shape}:
                return True
        elif listening.fit(part) < 0 and uses[shape] < 2:
            return False  # who once says "the cross" of an L was looking at another piece
        return listening.contrast(part.words + part.detail, ()) >= _UNDERSTOOD

    def _respelt(self, name: Part, stock: list[Part], listening: Listening) -> Part:
        """A recogniser's "tea" is a T, if that is what the piece is."""
        word = " ".join(name.words)
        letter = next((part for part in stock if len(" ".join(part.words)) == 1), None)
        is_spelt = word in self._vocabulary.wording.grammar.spelt_letters
        if letter and is_spelt and listening.fit(name) >= _PLAINLY_TRUE:
            return replace(letter, detail=name.detail)
        return name
