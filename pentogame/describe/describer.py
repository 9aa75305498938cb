"""Describes pieces to one player, in words that the two of them come to share."""

from collections import Counter
from dataclasses import replace

from pentogame.describe.common_ground import CommonGround
from pentogame.describe.description import Description
from pentogame.describe.listening import Listening
from pentogame.describe.repertoire import Part
from pentogame.describe.vocabulary import Vocabulary
from pentogame.describe.wording import Length
from pentogame.resolve.default.memory import looks_of
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene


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
        listening = Listening(self._resolver, vocabulary.senses, scene, target)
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
