"""A training round, read into phrases and then into the choices that the weights are fitted to."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

import numpy as np

from pentogame.resolve.default.background import Background, item_units
from pentogame.resolve.default.evidence import has_landmarks, ratios, weight_of
from pentogame.resolve.default.features import FeatureSpace
from pentogame.resolve.default.phrases import Reader, is_hesitation
from pentogame.resolve.default.roles import Hindsight, hindsight
from pentogame.resolve.default.units import pause_units
from pentogame.resolve.default.weights import Choice
from pentogame.resolve.examples import Example

_NEGLIGIBLE = 0.02


class TrainingRound:
    def __init__(
        self, example: Example, reader: Reader, space: FeatureSpace, hesitations: bool
    ) -> None:
        self.example = example
        self.items = reader.read_all(example.tokens)
        self.roles: Hindsight | None = None
        scene = example.scene
        self.target = scene.index(example.target)
        self.landmark = (
            scene.index(example.landmark)
            if example.landmark in scene.ids and example.landmark
            else None
        )
        self._features = space.of(scene)
        self._units = [item_units(item) for item in self.items]
        runs = [len(list(run)) for pause, run in groupby(example.tokens, is_hesitation) if pause]
        longest = max(runs, default=0) if hesitations else 0
        self._pauses = [unit for number in range(longest) for unit in pause_units(number + 1)]
        self.units = list(dict.fromkeys([*self._pauses, *(u for us in self._units for u in us)]))
        self.judge_roles({}, None)

    def judge_roles(self, leaving: Mapping[str, float], background: Background | None) -> None:
        """Work out which words were about the target, by the cues and, if given, their meaning."""
        if has_landmarks(self.example.scene) and any(item.is_relation for item in self.items):
            fits = [
                ratios(weight_of(item) * self._features @ background.meaning(units))
                if background
                else np.ones(len(self._features))
                for item, units in zip(self.items, self._units, strict=True)
            ]
            other = [1.0 if self.landmark is None else float(fit[self.landmark]) for fit in fits]
            target = [float(fit[self.target]) for fit in fits]
            self.roles = hindsight(self.items, leaving, target, other)
            self.choices = self._choices(self.roles.about_target)
        elif background is None:
            self.choices = self._choices([1.0] * len(self.items))

    def _choices(self, about_target: list[float]) -> list[Choice]:
        of_target = defaultdict(float, dict.fromkeys(self._pauses, 1.0))
        of_landmark: dict[str, float] = defaultdict(float)
        for item, units, share in zip(self.items, self._units, about_target, strict=True):
            weight = weight_of(item)
            for unit in units:
                if share > _NEGLIGIBLE:
                    of_target[unit] += weight * share
                if 1 - share > _NEGLIGIBLE and not item.cue:
                    of_landmark[unit] += weight * (1 - share)
        choices = [Choice(of_target, self._features, self.target)]
        if of_landmark and self.landmark is not None:
            choices.append(Choice(of_landmark, self._features, self.landmark))
        return choices
