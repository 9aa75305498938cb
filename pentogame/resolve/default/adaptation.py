"""One player's layer over the background: shifted word meanings, and a memory of names."""

from collections.abc import Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.background import Background, item_units
from pentogame.resolve.default.earlier import EarlierRounds
from pentogame.resolve.default.evidence import (
    Evidence,
    SceneView,
    TargetEvidence,
    has_landmarks,
    ratios,
    weight_of,
)
from pentogame.resolve.default.features import (
    ACROSS,
    ASPECTS,
    COLOUR,
    DOWN,
    PLACE,
    POSE,
    SHAPE,
    UNIQUENESS,
)
from pentogame.resolve.default.items import Item, Items
from pentogame.resolve.default.memory import Memory, looks_of
from pentogame.resolve.default.roles import hindsight
from pentogame.resolve.default.units import kind_of
from pentogame.scene.pieces import Scene

_LEARNING_RATE = 0.08
_LOOK_ASPECTS = [SHAPE, POSE, COLOUR]
# A word that the background knows nothing of may come to mean a look, but never a place.
_OPENNESS_OF_NEW_WORDS = 0.2 * np.isin(np.arange(len(ASPECTS)), [SHAPE, COLOUR])
# The strength that is added to a word's known strength for meanings that are yet unknown.
_UNKNOWN_STRENGTH = 0.5
# A word that occurs in this share of the training rounds counts as half novel.
FAMILIAR_FREQUENCY = 0.003
_DOUBT_OF_A_BARE_ORDINAL = 0.5
_BARE_ORDINAL_MEANS_A_ROUND = 5.0


class Adaptation:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._shifts: dict[str, Array] = {}
        self.memory = Memory()

    def view(self, scene: Scene) -> SceneView:
        looks = looks_of(scene)
        features = self._background.space.of(scene)
        memory = self.memory
        history = None
        if memory.targets and self._background.reader.language.phrases("earlier.last"):
            history = EarlierRounds(scene, [keys[-1] for keys in looks.keys], tuple(memory.targets))
        named = memory.named(looks)
        known = bool((features @ self._background.membership[SHAPE]).any())
        return SceneView(scene, features, looks, named, memory.stamp, history, known)

    def evidence(self, item: Item, view: SceneView) -> Evidence:
        background = self._background
        if item.is_worked_out:
            return Evidence.of(weight_of(item) * _worked_out(item, view), None, item.share)
        units = item_units(item)
        meaning = background.meaning(units)
        word = _shifted_word(item)
        if word in self._shifts:
            meaning += self._shifts[word]
        is_judged = background.guesses_words and bool(word)
        pair = units[0]
        new_pair = is_judged and pair not in background.units and not self.memory.has_heard(pair)
        unknown = False
        if is_judged and not item.context:
            unknown = not background.word_frequency(word) and word not in self._shifts
            borrowed = background.borrowed_meaning(word)
            if borrowed is not None:
                meaning += borrowed
        by_aspect = (background.membership * meaning) @ view.features.T
        if item.count:
            by_aspect += _worked_out(item, view)
        if view.landmarks_for(item):
            return Evidence.of(by_aspect, None, 0.0)
        fits = ratios(by_aspect.sum(axis=0))
        recalled = self.memory.recall(units, background.frequency, fits, view.looks)
        weight = weight_of(item)
        if weight == 1:
            return Evidence(by_aspect, fits, recalled, 1.0, unknown, new_pair)
        if recalled is not None:
            recalled = weight * recalled
        if item.negated:  # "not the bunny" can be a name in its own right
            denied = self.memory.recall(
                _denial_units(units), background.frequency, fits, view.looks
            )
            if denied is not None:
                recalled = denied if recalled is None else recalled + denied
        if item.negated and background.guesses_words:
            # "Not the T" speaks against what is like a T, and not for what is least like one.
            looks = by_aspect[_LOOK_ASPECTS]
            by_aspect[_LOOK_ASPECTS] = np.maximum(looks, np.median(looks, axis=1, keepdims=True))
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
            units = item_units(item)
            if not item_evidence.length or not units:
                continue
            word = item.words[0]
            strength = background.membership @ background.meaning(units) ** 2
            novelty = 1 / (1 + background.word_frequency(word) / FAMILIAR_FREQUENCY)
            credit = _naming_credit(strength.tolist(), novelty, item_evidence.fit, share)
            for unit in _denial_units(units) if item.negated else units:
                credits[unit] = max(credit, credits.get(unit, ()))
            if item.negated or item.cue:
                continue
            # One step down the gradient, in the aspects that the word is about.
            rates = (np.sqrt(strength) + novelty * _OPENNESS_OF_NEW_WORDS) @ background.membership
            shift = _LEARNING_RATE * share * item.share * rates * error
            self._shifts[_shifted_word(item)] = self._shifts.get(_shifted_word(item), 0) + shift
        self.memory.remember(view.looks.keys[target], credits)


def _shifted_word(item: Item) -> str:
    """The word under which the item's meaning can shift. A cue has none."""
    if item.cue:
        return ""
    return f"{item.words[0]}/{item.context}" if item.context else item.words[0]


def _worked_out(item: Item, view: SceneView) -> Array:
    """The scores by aspect of an ordinal, or of a reference to an earlier round."""
    by_aspect = np.zeros((len(ASPECTS), len(view.scene.pieces)))
    count = item.count
    if count and view.counting:
        fits = view.counting.fits(count)
        fits /= fits.mean()
        if count.is_bare:
            # "The last one" and "the first one" may also mean a round, or nothing on this board.
            fits += _DOUBT_OF_A_BARE_ORDINAL
            if view.history and count.number in (1, -1):
                rounds = view.history.fits("first" if count.number == 1 else "last")
                fits += _BARE_ORDINAL_MEANS_A_ROUND * rounds / rounds.mean()
        horizontal = (
            count.side in ("left", "right") or "column" in count.of or count.within == "row"
        )
        by_aspect[ACROSS if horizontal and count.of != "row" else DOWN] = np.log(fits)
    elif item.earlier and view.history:
        by_aspect[UNIQUENESS] = np.log(view.history.fits(item.earlier))
    return by_aspect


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
