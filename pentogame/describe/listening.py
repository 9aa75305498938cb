"""Tries phrases out on the resolver, as this player has shaped it, before they are said."""

from collections.abc import Collection, Sequence

import numpy as np

from pentogame.describe.repertoire import Part
from pentogame.describe.senses import Senses
from pentogame.resolve.base import Array, softmax
from pentogame.resolve.default.resolver import DefaultResolver, State
from pentogame.scene.pieces import Scene
from pentogame.words.language import Phrase

_MOST_CONTRAST = 4.0


class Listening:
    def __init__(
        self, resolver: DefaultResolver, senses: Senses, scene: Scene, target: str
    ) -> None:
        self._resolver, self._senses, self._scene = resolver, senses, scene
        self._target = scene.index(target)
        self._states: dict[Phrase, State] = {(): resolver.start(scene)}

    def belief(self, words: Phrase) -> float:
        """In the target."""
        return float(self._shares(words)[self._target])

    def contrast(self, words: Phrase, wrong: Sequence[str]) -> float:
        """The log odds of the target against the `wrong` pieces, or else against the average."""
        shares = self._shares(words) + 1e-12
        rivals = shares[[self._scene.index(id) for id in wrong]] if wrong else shares
        return min(float(np.log(shares[self._target] / rivals.mean())), _MOST_CONTRAST)

    def adds_to(self, said: Collection[str], part: Part) -> bool:
        """Whether it has a telling word that is new: "with ears" adds nothing to "bunny ears"."""
        telling = [word for word in part.words if len(word) == 1 or self._senses.topics(word)]
        return not set(said).issuperset(telling or part.words)

    def _shares(self, words: Phrase) -> Array:
        return softmax(self._resolver.scores(self._state(tuple(map(str.lower, words)))))

    def _state(self, words: Phrase) -> State:
        if words not in self._states:
            self._states[words] = self._resolver.step(self._state(words[:-1]), words[-1])
        return self._states[words]
