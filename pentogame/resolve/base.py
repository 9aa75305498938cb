"""The base class of all resolvers, which update a belief over a scene word by word."""

from abc import ABC, abstractmethod
from collections import deque
from typing import Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene

Array = NDArray[Any]
State = TypeVar("State")

# Recognisers seldom take back more words, and with thousands of pieces a state takes a megabyte.
STATES_KEPT = 32


def softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = weights / weights.sum(axis=-1, keepdims=True)
    return shares


class Resolver(ABC, Generic[State]):
    """Follows one speaker through their rounds.

    Callers use `begin`, `add`, `revoke`, `belief`, `learn` and `forget`. A subclass supplies
    `start`, `step` and `scores`. The states after the latest words are kept, and earlier ones are
    worked out again from the first. So `step` must not change the state that it is given: a word
    that is taken back then leaves no trace.
    """

    typed = False
    """Set before `begin` if the words are typed, so that none is a mishearing of a letter."""
    _scene: Scene
    _first_state: State
    _tokens: list[str]
    _states: deque[State]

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

    def as_meant(self, word: str) -> tuple[str, ...]:
        """The words that it takes this one for: others if it looks like a slip."""
        return (word,)

    def source_of(self, word: str) -> Literal["speaker", "training", "nobody"]:
        """Who has taught it the word, as far as it can tell."""
        return "training"

    def begin(self, scene: Scene) -> None:
        """Start a round."""
        self._scene = scene
        self._first_state = self.start(scene)
        self._tokens = []
        self._states = deque([self._first_state], maxlen=STATES_KEPT)

    def add(self, token: str) -> None:
        self._states.append(self.step(self._state(), token))
        self._tokens.append(token)

    def revoke(self) -> None:
        """Take back the last token."""
        if not self._tokens:
            raise IndexError("there is no token to revoke")
        self._tokens.pop()
        if self._states:
            self._states.pop()

    @property
    def belief(self) -> dict[str, float]:
        """Each piece's probability of being the referent, by id, in the order of the scene."""
        shares = softmax(np.asarray(self.scores(self._state()), dtype=float))
        return dict(zip(self._scene.ids, shares.tolist(), strict=True))

    def _state(self) -> State:
        """The state after all the tokens."""
        if not self._states:
            self._states.append(self._first_state)
            for token in self._tokens:
                self._states.append(self.step(self._states[-1], token))
        return self._states[-1]
