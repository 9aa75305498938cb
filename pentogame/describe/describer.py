"""Describes pieces to one player, in words that the two of them come to share."""

from collections import Counter, defaultdict
from dataclasses import replace

from pentogame.describe.description import Description, PhraseTester
from pentogame.describe.parsing import Role
from pentogame.describe.repertoire import Part
from pentogame.describe.vocabulary import Vocabulary
from pentogame.describe.wording import Length
from pentogame.resolve.default.memory import looks_of
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene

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

    def colour(self, look: str, colour: str, listening: PhraseTester) -> Part | None:
        said = self._said("colour", look, colour)
        return next((part for part in said if listening.fit(part) > 0), None)

    def name(
        self, look: str, shape: str, stock: list[Part], listening: PhraseTester
    ) -> Part | None:
        said = self._said("name", look, shape)
        own = self._said("name", look)
        name = next((p for p in said if self._is_name(p, shape, listening, p in own)), None)
        return name and self._respelt(name, stock, listening)

    def _said(self, role: Role, *keys: str) -> list[Part]:
        return [part for key in keys for part in self._heard.get(key, []) if part.role == role]

    def _is_name(
        self, part: Part, shape: str, listening: PhraseTester, of_this_piece: bool
    ) -> bool:
        frequency = self._vocabulary.senses.frequency
        rarest = min(part.words + part.detail, key=frequency)
        uses = self._shapes_of.get(rarest, Counter())
        if frequency(rarest) < _COMMON:
            if of_this_piece and uses.keys() == {shape}:
                return True
        elif listening.fit(part) < 0 and uses[shape] < 2:
            return False  # who once says "the cross" of an L was looking at another piece
        return listening.contrast(part.words + part.detail, ()) >= _UNDERSTOOD

    def _respelt(self, name: Part, stock: list[Part], listening: PhraseTester) -> Part:
        """A recogniser's "tea" is a T, if that is what the piece is."""
        word = " ".join(name.words)
        letter = next((part for part in stock if len(" ".join(part.words)) == 1), None)
        is_spelt = word in self._vocabulary.wording.grammar.spelt_letters
        if letter and is_spelt and listening.fit(name) >= _PLAINLY_TRUE:
            return replace(letter, detail=name.detail)
        return name


class Describer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.forget()

    def forget(self) -> None:
        self._resolver = self._vocabulary.model.resolver()
        self._ground = CommonGround(self._vocabulary)
        self._mentions: Counter[str] = Counter()
        self._words_used: dict[str, int] = {}
        self._names: dict[str, Part] = {}
        """What the computer last called each look."""

    def learn(self, example: Example) -> None:
        """From a round that the player described."""
        self._resolver.learn(example)
        self._ground.hear(example)

    def describe(self, scene: Scene, target: str) -> Description:
        """It counts as a mention, so the next description of this piece is shorter."""
        vocabulary, index = self._vocabulary, scene.index(target)
        shape, colour, look = looks_of(scene).keys[index]
        listening = PhraseTester(self._resolver, vocabulary.senses, scene, target)
        parts = vocabulary.repertoire.about(listening.features, index, has_twin=listening.has_twin)
        if parts["colour"] and (own_colour := self._ground.colour(look, colour, listening)):
            parts["colour"] = [own_colour]
        name = self._ground.name(look, shape, parts["name"], listening) or self._names.get(look)
        names = [replace(name, oddness=0.0)] if name else parts["name"]
        length, last_time = self._length(look), self._words_used.get(look, 0)
        if name and look in self._names and name.words != self._names[look].words:
            length, last_time = "brief", 0  # a name that it has just taken up gets its article
        description = Description(parts, names, listening, vocabulary.wording, length, last_time)
        self._mentions[look] += 1
        self._words_used[look] = len(description.first)
        if name := next((part for part in description.said if part.role == "name"), None):
            self._names[look] = name
        return description

    def _length(self, look: str) -> Length:
        mentions = self._mentions[look] + self._ground.has_heard_of(look)
        return "full" if mentions == 0 else "brief" if mentions == 1 else "bare"
