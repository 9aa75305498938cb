"""What every resolver is: a belief over a scene that follows the words, one at a time."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene

Array = NDArray[Any]
State = TypeVar("State")


def softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = weights / weights.sum(axis=-1, keepdims=True)
    return shares


class Resolver(ABC, Generic[State]):
    """Follows one speaker through their rounds.

    Callers use `begin`, `add`, `revoke`, `belief`, `learn` and `forget`. A subclass supplies
    `start`, `step` and `scores`. One state is kept for each prefix of the words, so `step` must
    not change the state that it is given: a word that is taken back then leaves no trace.
    """

    _scene: Scene
    _states: list[State]

    @abstractmethod
    def start(self, scene: Scene) -> State:
        """The state before any word."""

    @abstractmethod
    def step(self, state: State, token: str) -> State:
        """The state after one more lower-case word, or `<sil>` for 333 ms of silence."""

    @abstractmethod
    def scores(self, state: State) -> Array:
        """Each piece's log probability, up to a constant, in the order of the scene."""

    def learn(self, example: Example) -> None:
        """Adapt to a round that is over. It takes effect from the next `begin`."""

    def forget(self) -> None:
        """Drop all adaptation, as for a new speaker."""

    def begin(self, scene: Scene) -> None:
        """Start a round."""
        self._scene, self._states = scene, [self.start(scene)]

    def add(self, token: str) -> None:
        self._states.append(self.step(self._states[-1], token))

    def revoke(self) -> None:
        """Take back the last token."""
        if len(self._states) == 1:
            raise IndexError("there is no token to revoke")
        self._states.pop()

    @property
    def belief(self) -> dict[str, float]:
        """Each piece's probability of being the referent, by id, in the order of the scene."""
        shares = softmax(np.asarray(self.scores(self._states[-1]), dtype=float))
        return dict(zip(self._scene.ids, shares.tolist(), strict=True))
