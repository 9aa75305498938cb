"""The filter: the belief after a word is the belief before it times that word's likelihood."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pentogame.resolve.base import Array, Resolver
from pentogame.resolve.bayes.bigrams import ClassBigrams, aspects
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import FILLERS, PAUSE


class Observation(NamedTuple):
    word: str
    place: int = 0
    """Its number within a run of silences or of fillers, and 0 for an ordinary word."""

    @property
    def text(self) -> str:
        return f"<{self.word}-{self.place}>" if self.place else self.word


START = Observation("<s>")


def observe(last: Observation, token: str, hesitations: bool) -> Observation | None:
    """What a token is after the last observation, or None if it goes unobserved."""
    if token != PAUSE and token not in FILLERS:
        return Observation(token)
    if not hesitations:
        return None
    kind = "sil" if token == PAUSE else "filler"
    return Observation(kind, last.place + 1 if last.word == kind else 1)


def bigrams_of(tokens: Iterable[str], hesitations: bool) -> Iterator[tuple[str, str]]:
    last = START
    for token in tokens:
        if seen := observe(last, token, hesitations):
            yield last.text, seen.text
            last = seen


@dataclass(frozen=True, slots=True)
class Membership:
    """Each piece's classes as one flat list: aspect by aspect, and within it piece by piece."""

    classes: Array
    log_shares: Array
    firsts: Array
    """Where each piece's mixture begins."""


@dataclass(frozen=True, slots=True)
class BayesState:
    membership: Membership
    last: Observation
    log_likelihoods: Array
    """Of all the words so far, for each class."""


class BayesResolver(Resolver[BayesState]):
    def __init__(
        self,
        bigrams: ClassBigrams,
        prior: Mapping[str, float],
        *,
        hesitations: bool,
        shape_only: bool,
    ) -> None:
        self._bigrams, self._shape_prior = bigrams, _checked(prior)
        self._hesitations, self._shape_only = hesitations, shape_only

    def begin(self, scene: Scene, prior: Mapping[str, float] | None = None) -> None:
        """Start a round. `prior` weighs pieces by id, on top of the prior by shape.

        A piece that it does not name weighs 1, and a weight of 0 rules a piece out.
        """
        by_id = _checked(prior or {})
        if strangers := by_id.keys() - scene.ids:
            raise ValueError(f"the prior names {min(strangers)!r}, which is not among the pieces")
        weights = [(self._shape_prior.get(p.shape, 1), by_id.get(p.id, 1)) for p in scene.pieces]
        if not any(map(all, weights)):
            raise ValueError("the prior rules out every piece")
        with np.errstate(divide="ignore"):
            self._log_prior: Array = np.log(weights).sum(axis=1)
        super().begin(scene)

    def start(self, scene: Scene) -> BayesState:
        known = self._bigrams.classes
        mixtures = [m for aspect in aspects(scene, scene.pieces, self._shape_only) for m in aspect]
        lengths = np.array([len(mixture) for mixture in mixtures])
        membership = Membership(
            np.array([known.get(name, 0) for mixture in mixtures for name in mixture]),
            np.log([share for mixture in mixtures for share in mixture.values()]),
            np.cumsum(lengths) - lengths,
        )
        return BayesState(membership, START, np.zeros(len(known)))

    def step(self, state: BayesState, token: str) -> BayesState:
        seen = observe(state.last, token, self._hesitations)
        if seen is None:
            return state
        likelihoods = self._bigrams.likelihoods(state.last.text, seen.text)
        gain = 0.0 if likelihoods is None else np.log(likelihoods)
        return BayesState(state.membership, seen, state.log_likelihoods + gain)

    def scores(self, state: BayesState) -> Array:
        member = state.membership
        joint = state.log_likelihoods[member.classes] + member.log_shares
        by_aspect = np.logaddexp.reduceat(joint, member.firsts).reshape(-1, len(self._log_prior))
        total: Array = self._log_prior + by_aspect.sum(axis=0)
        return total


def _checked(prior: Mapping[str, float]) -> dict[str, float]:
    for name, weight in prior.items():
        if not 0 <= weight < math.inf:
            raise ValueError(f"the prior for {name!r} must be a number from 0 up, not {weight}")
    return dict(prior)
