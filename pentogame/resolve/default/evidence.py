"""What one word says of each piece, by the background and by this player's habits."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.counting import MOST_COUNTED_PIECES, Counting
from pentogame.resolve.default.earlier import EarlierRounds
from pentogame.resolve.default.items import Item
from pentogame.resolve.default.landmarks import (
    LIKENESSES,
    Flanks,
    Landmarks,
    Likeness,
    Neighbourhood,
)
from pentogame.resolve.default.memory import Looks
from pentogame.scene.pieces import Scene

# "The red T, not the red cross" must still be red, so a denial weighs less than an assertion.
_DENIAL = -0.6
_MOST_EVIDENCE = 12.0


@dataclass(frozen=True)
class SceneView:
    """A scene, with the values that are worked out for it once in each round."""

    scene: Scene
    features: Array
    looks: Looks
    named: Array
    """Which pieces' looks have been a target before; see `Memory.named`."""
    memory_stamp: object
    history: EarlierRounds | None
    """None before the first round, and for a model that knows no words for earlier rounds."""
    has_known_shapes: bool
    _likenesses: dict[str, Likeness] = field(default_factory=dict)

    @cached_property
    def near(self) -> Neighbourhood:
        return Neighbourhood(self.scene)

    @cached_property
    def flanks(self) -> Flanks:
        return Flanks(self.near)

    @cached_property
    def counting(self) -> Counting | None:
        countable = self.scene.placed and len(self.scene.pieces) <= MOST_COUNTED_PIECES
        return Counting(self.scene) if countable else None

    def landmarks_for(self, item: Item) -> Landmarks | None:
        """The pieces that this item could relate. None if it is no relation on this board."""
        if not item.is_relation or not has_landmarks(self.scene):
            return None
        if item.relation == "between_two":
            return self.flanks
        if item.relation not in LIKENESSES:
            return self.near
        if item.relation not in self._likenesses:
            self._likenesses[item.relation] = Likeness(self.scene, item.relation)
        likeness = self._likenesses[item.relation]
        return likeness if likeness.applies else None


class TargetEvidence(NamedTuple):
    """All that learning needs of an item's evidence."""

    fit: float
    length: float


@dataclass(frozen=True, slots=True)
class Evidence:
    by_aspect: Array
    """Log scores, with a row for each aspect and a column for each piece."""
    fits: Array
    """The sum of the aspects' scores, as a likelihood ratio for each piece."""
    recalled: Array | None
    """Scores from the player's memory, with a row for each way of looking alike."""
    length: float
    """How much the item adds to the length of the description, in words."""
    unknown: bool = False
    """Neither training nor this player has shown what the word means."""
    new_pair: bool = False
    """Neither has put it after the word before."""

    @classmethod
    def of(cls, by_aspect: Array, recalled: Array | None, length: float) -> "Evidence":
        return cls(by_aspect, ratios(by_aspect.sum(axis=0)), recalled, length)

    def of_target(self, target: int) -> TargetEvidence:
        return TargetEvidence(float(self.fits[target]), self.length)


def ratios(scores: Array) -> Array:
    """Log scores as likelihood ratios that average 1."""
    fits: Array = np.exp(np.maximum(scores - scores.max(), -_MOST_EVIDENCE), dtype=float)
    fits *= len(fits) / fits.sum()
    return fits


def weight_of(item: Item) -> float:
    """The factor on an item's scores: less for a repeated word, and negative for a denied one."""
    if item.cue:
        return 1.0
    return item.share * (_DENIAL if item.negated else 1.0)


def has_landmarks(scene: Scene) -> bool:
    return scene.placed and len(scene.pieces) > 1
