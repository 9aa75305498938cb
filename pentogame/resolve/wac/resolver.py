"""Ranks the pieces by the mean of their words' classifiers, and adapts those to a speaker."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pentogame.resolve.base import Array, Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.wac import features
from pentogame.resolve.wac.features import NUMERIC_FEATURES
from pentogame.resolve.wac.regression import Rows, round_tallies, sigmoid
from pentogame.resolve.wac.words import LEAST_COUNT, Classifier, WacBackground, Word, after_round
from pentogame.scene.pieces import Scene

ADAPTATION_WEIGHT = 3.0


@dataclass(frozen=True, slots=True)
class SceneFeatures:
    """What stays the same throughout a round."""

    numeric: Array
    shape_columns: Array
    adapted: Mapping[str, Word]


@dataclass(frozen=True, slots=True)
class WacState:
    view: SceneFeatures
    sums: Array
    """Each piece's summed classifier scores: row 0 plain, row 1 weighted by referring ability."""
    length: int = 0
    """The number of words so far that have a classifier."""

    def channels(self, weight: bool) -> Array:
        """The score of equation 1, and that times the length. Any positive mix ranks alike."""
        return np.outer([1 / max(self.length, 1), 1], self.sums[int(weight)])


class WacResolver(Resolver[WacState]):
    def __init__(
        self, background: WacBackground, mix: Array, *, adapt: bool, weight: bool, fillers: bool
    ) -> None:
        self._background = background
        self._mix = mix
        self._adapt = adapt
        self._weight = weight
        self._fillers = fillers
        self.forget()

    def forget(self) -> None:
        self._shapes = self._background.shapes
        self._adapted: dict[str, Word] = {}

    def referring_ability(self, word: str) -> float:
        """The word's referring ability as adapted so far, or 0 if it is outside the vocabulary."""
        classifier = self._classifier(word, self._adapted)
        return classifier.ability if classifier else 0.0

    def start(self, scene: Scene) -> WacState:
        shapes = features.shape_numbers(scene, self._shapes)
        columns = np.where(shapes < 0, len(self._shapes), shapes) + NUMERIC_FEATURES
        view = SceneFeatures(features.numeric_features(scene), columns, self._adapted)
        return WacState(view, np.zeros((2, len(scene.pieces))))

    def step(self, state: WacState, token: str) -> WacState:
        view = state.view
        classifier = self._classifier(token, view.adapted)
        if classifier is None:
            return state
        # A shape that this word has never met falls on the added 0.
        by_shape = np.append(classifier.weights, 0.0).take(view.shape_columns, mode="clip")
        # A matrix product could round the scores of identical pieces differently.
        fits = sigmoid(
            (view.numeric * classifier.weights[:NUMERIC_FEATURES]).sum(axis=1) + by_shape
        )
        return WacState(
            view, state.sums + np.outer([1, classifier.ability], fits), state.length + 1
        )

    def scores(self, state: WacState) -> Array:
        sharpness = self._mix[0] / max(state.length, 1) + self._mix[1]
        sharpened: Array = sharpness * state.sums[int(self._weight)]
        return sharpened

    def learn(self, example: Example) -> None:
        scene = example.scene
        if not self._adapt or len(scene.pieces) == 1:
            return
        self._shapes = features.with_shapes_of([scene], self._shapes)
        design = features.design_matrix(
            features.numeric_features(scene),
            features.shape_numbers(scene, self._shapes),
            len(self._shapes),
        )
        tallies = round_tallies(len(design), scene.index(example.target))
        rows = Rows(design, tallies * [[ADAPTATION_WEIGHT], [ADAPTATION_WEIGHT], [1]])
        counts = features.word_counts(example.tokens, self._fillers)
        words = [self._adapted.get(word) or self._background.word(word) for word in counts]
        learnt = after_round(words, rows, list(counts.values()))
        # Make a new dict, so that a round under way keeps the words that it began with.
        self._adapted = self._adapted | dict(zip(counts, learnt, strict=True))

    def _classifier(self, word: str, adapted: Mapping[str, Word]) -> Classifier | None:
        if word not in adapted:
            return self._background.classifiers.get(word)
        classifier = adapted[word].classifier
        return classifier if classifier.count >= LEAST_COUNT else None
