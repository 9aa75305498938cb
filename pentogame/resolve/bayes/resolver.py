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
    """The token's number within a run of silences or of fillers, and 0 for an ordinary word."""

    @property
    def text(self) -> str:
        return f"<{self.word}-{self.place}>" if self.place else self.word


START = Observation("<s>")


def observe(last: Observation, token: str, hesitations: bool) -> Observation | None:
    """The observation that a token makes after `last`, or None if the token is ignored."""
    if token != PAUSE and token not in FILLERS:
        return Observation(token)
    if not hesitations:
        return None
    kind = "sil" if token == PAUSE else "filler"
    return Observation(kind, last.place + 1 if last.word == kind else 1)


def bigrams_of(tokens: Iterable[str], hesitations: bool) -> Iterator[tuple[str, str]]:
    last = START
    for token in tokens:
        observation = observe(last, token, hesitations)
        if observation is not None:
            yield last.text, observation.text
            last = observation


@dataclass(frozen=True, slots=True)
class Membership:
    """Each piece's classes as one flat list: aspect by aspect, and within it piece by piece."""

    classes: Array
    log_shares: Array
    mixture_starts: Array
    """The index in that list at which each piece's mixture begins."""


@dataclass(frozen=True, slots=True)
class BayesState:
    membership: Membership
    last: Observation
    log_likelihoods: Array
    """The log likelihood of all the words so far, for each class."""


class BayesResolver(Resolver[BayesState]):
    def __init__(
        self,
        bigrams: ClassBigrams,
        prior: Mapping[str, float],
        *,
        hesitations: bool,
        shape_only: bool,
    ) -> None:
        self._bigrams = bigrams
        self._shape_prior = _checked_prior(prior)
        self._hesitations = hesitations
        self._shape_only = shape_only

    def begin(self, scene: Scene, prior: Mapping[str, float] | None = None) -> None:
        """Start a round. `prior` weighs pieces by id, on top of the prior by shape.

        A piece that it does not name weighs 1, and a weight of 0 rules a piece out.
        """
        by_id = _checked_prior(prior or {})
        unknown_ids = by_id.keys() - scene.ids
        if unknown_ids:
            raise ValueError(f"the prior names {min(unknown_ids)!r}, which is not among the pieces")
        weights = [
            (self._shape_prior.get(piece.shape, 1), by_id.get(piece.id, 1))
            for piece in scene.pieces
        ]
        if not any(map(all, weights)):
            raise ValueError("the prior rules out every piece")
        with np.errstate(divide="ignore"):
            self._log_prior: Array = np.log(weights).sum(axis=1)
        super().begin(scene)

    def start(self, scene: Scene) -> BayesState:
        known = self._bigrams.classes
        mixtures = [
            mixture
            for aspect in aspects(scene, scene.pieces, self._shape_only)
            for mixture in aspect
        ]
        lengths = np.array([len(mixture) for mixture in mixtures])
        membership = Membership(
            np.array([known.get(name, 0) for mixture in mixtures for name in mixture]),
            np.log([share for mixture in mixtures for share in mixture.values()]),
            np.cumsum(lengths) - lengths,
        )
        return BayesState(membership, START, np.zeros(len(known)))

    def step(self, state: BayesState, token: str) -> BayesState:
        observation = observe(state.last, token, self._hesitations)
        if observation is None:
            return state
        likelihoods = self._bigrams.likelihoods(state.last.text, observation.text)
        gain = 0.0 if likelihoods is None else np.log(likelihoods)
        return BayesState(state.membership, observation, state.log_likelihoods + gain)

    def scores(self, state: BayesState) -> Array:
        membership = state.membership
        joint = state.log_likelihoods[membership.classes] + membership.log_shares
        by_aspect = np.logaddexp.reduceat(joint, membership.mixture_starts).reshape(
            -1, len(self._log_prior)
        )
        total: Array = self._log_prior + by_aspect.sum(axis=0)
        return total


def _checked_prior(prior: Mapping[str, float]) -> dict[str, float]:
    for name, weight in prior.items():
        if not 0 <= weight < math.inf:
            raise ValueError(f"the prior for {name!r} must be a number from 0 up, not {weight}")
    return dict(prior)
