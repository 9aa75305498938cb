"""One player's layer over the background: shifted word meanings, and a memory of names."""

from collections.abc import Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.background import Background, item_units
from pentogame.resolve.default.evidence import (
    Evidence,
    SceneView,
    TargetEvidence,
    has_landmarks,
    ratios,
    weight_of,
)
from pentogame.resolve.default.features import ASPECTS, COLOUR, PLACE, POSE, SHAPE
from pentogame.resolve.default.memory import Memory, looks_of
from pentogame.resolve.default.phrases import Item, Items
from pentogame.resolve.default.roles import hindsight
from pentogame.resolve.default.units import kind_of
from pentogame.scene.pieces import Scene

_LEARNING_RATE = 0.08
# A word that the background knows nothing of may come to mean a look, but never a place.
_OPENNESS_OF_NEW_WORDS = 0.2 * np.isin(np.arange(len(ASPECTS)), [SHAPE, COLOUR])
# The strength that is added to a word's known strength for meanings that are yet unknown.
_UNKNOWN_STRENGTH = 0.5
# A word that occurs in this share of the training rounds counts as half novel.
_FAMILIAR_FREQUENCY = 0.003


class Adaptation:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._shifts: dict[str, Array] = {}
        self.memory = Memory()

    def view(self, scene: Scene) -> SceneView:
        looks = looks_of(scene)
        features = self._background.space.of(scene)
        return SceneView(scene, features, looks, self.memory.named(looks), self.memory.stamp)

    def evidence(self, item: Item, view: SceneView) -> Evidence:
        background = self._background
        units = item_units(item)
        meaning = background.meaning(units)
        if not item.cue and item.words[0] in self._shifts:
            meaning += self._shifts[item.words[0]]
        by_aspect = (background.membership * meaning) @ view.features.T
        if item.is_relation and has_landmarks(view.scene):
            return Evidence.of(by_aspect, None, 0.0)
        fits = ratios(by_aspect.sum(axis=0))
        recalled = self.memory.recall(units, background.frequency, fits, view.looks)
        weight = weight_of(item)
        if weight == 1:
            return Evidence(by_aspect, fits, recalled, 1.0)
        if recalled is not None:
            recalled = weight * recalled
        if item.negated:  # "not the bunny" can be a name in its own right
            denied = self.memory.recall(
                _denial_units(units), background.frequency, fits, view.looks
            )
            if denied is not None:
                recalled = denied if recalled is None else recalled + denied
        return Evidence.of(weight * by_aspect, recalled, item.share)

    def learn(
        self,
        view: SceneView,
        items: Items,
        evidence: Sequence[TargetEvidence],
        belief: Array,
        target: int,
    ) -> None:
        """Learn a finished round. `belief` is the belief from the words' meanings alone."""
        background = self._background
        fits = [item_evidence.fit for item_evidence in evidence]
        about_target = [1.0] * len(items)
        if has_landmarks(view.scene):
            about_target = hindsight(items, background.leaving, fits, about_target).about_target
        error = view.features[target] - belief @ view.features
        credits: dict[str, tuple[float, ...]] = {}
        for item, item_evidence, share in zip(items, evidence, about_target, strict=True):
            if not item_evidence.length:
                continue
            units = item_units(item)
            word = item.words[0]
            strength = background.membership @ background.meaning(units) ** 2
            novelty = 1 / (1 + background.word_frequency(word) / _FAMILIAR_FREQUENCY)
            credit = _naming_credit(strength.tolist(), novelty, item_evidence.fit, share)
            for unit in _denial_units(units) if item.negated else units:
                credits[unit] = max(credit, credits.get(unit, ()))
            if item.negated or item.cue:
                continue
            # One step down the gradient, in the aspects that the word is about.
            rates = (np.sqrt(strength) + novelty * _OPENNESS_OF_NEW_WORDS) @ background.membership
            shift = _LEARNING_RATE * share * item.share * rates * error
            self._shifts[word] = self._shifts.get(word, 0) + shift
        self.memory.remember(view.looks.keys[target], credits)


def _denial_units(units: Sequence[str]) -> list[str]:
    """The units under which the memory keeps words that were negated."""
    return [f"{unit} denied" for unit in units if kind_of(unit) == "word"]


def _naming_credit(
    strength: list[float], novelty: float, fit: float, share: float
) -> tuple[float, ...]:
    """How far a word named the target's shape, its colour and its whole look.

    "Red" names no shape, "left" no look and "this" nothing. But a rare word that did not fit the
    target, like "banana" for a red piece, was evidently meant as a name.
    """
    whole = sum(strength) + _UNKNOWN_STRENGTH
    shape = (strength[SHAPE] + strength[POSE] + novelty * _UNKNOWN_STRENGTH) / whole
    colour = (strength[COLOUR] + novelty * _UNKNOWN_STRENGTH) / whole
    unexplained = novelty * (1 - sum(strength[aspect] for aspect in PLACE) / whole) / (1 + fit**2)
    return share * shape, share * colour, share * max(shape, unexplained)
