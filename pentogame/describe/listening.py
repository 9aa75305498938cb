"""Tries phrases out on the resolver, as this player has shaped it, before they are said."""

from collections.abc import Sequence

import numpy as np

from pentogame.describe.parsing import TOPICS
from pentogame.describe.repertoire import Part
from pentogame.describe.senses import Senses
from pentogame.resolve.base import Array, softmax
from pentogame.resolve.default.resolver import DefaultResolver, State
from pentogame.scene.pieces import Scene
from pentogame.words.language import Phrase


class Listening:
    def __init__(
        self, resolver: DefaultResolver, senses: Senses, scene: Scene, target: str
    ) -> None:
        self._resolver, self._senses, self._scene = resolver, senses, scene
        self._target = scene.index(target)
        self._states: dict[Phrase, State] = {(): resolver.start(scene)}
        self.features = self._states[()].view.features
        piece = scene.piece(target)
        looks = [(other.shape, other.color.lower(), other.size) for other in scene.pieces]
        self.has_twin = looks.count((piece.shape, piece.color.lower(), piece.size)) > 1
        """Only a place can then single the target out."""

    def fit(self, part: Part) -> float:
        """The log odds of the target against the average piece, to anyone but this player."""
        weights = self._senses.weights(part.words + part.detail, TOPICS[part.role])
        shares = softmax(self.features @ weights) + 1e-12
        return float(np.log(shares[self._target] * len(shares)))

    def belief(self, words: Phrase) -> float:
        """In the target."""
        return float(self._shares(words)[self._target])

    def contrast(self, words: Phrase, wrong: Sequence[str]) -> float:
        """The log odds of the target against the `wrong` pieces, or else against the average."""
        shares = self._shares(words) + 1e-12
        rivals = shares[[self._scene.index(id) for id in wrong]] if wrong else shares
        return float(np.log(shares[self._target] / rivals.mean()))

    def telling(self, words: Phrase) -> Phrase:
        """Those that say something of a piece, or all if none does."""
        return tuple(word for word in words if self._senses.topics(word)) or words

    def _shares(self, words: Phrase) -> Array:
        return softmax(self._resolver.scores(self._state(tuple(map(str.lower, words)))))

    def _state(self, words: Phrase) -> State:
        if words not in self._states:
            self._states[words] = self._resolver.step(self._state(words[:-1]), words[-1])
        return self._states[words]
