"""Trains the background, and mixes it with the memory on speakers that it has not seen."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.calibration import Mix, fit_mix
from pentogame.resolve.default.background import Background, item_units
from pentogame.resolve.default.evidence import has_landmarks, ratios, weight_of
from pentogame.resolve.default.features import FeatureSpace
from pentogame.resolve.default.landmarks import LIKENESSES, Likeness
from pentogame.resolve.default.phrases import CueReader, is_hesitation
from pentogame.resolve.default.resolver import (
    BACKGROUND_CHANNELS,
    LEAST_MIX,
    PRIOR_MIX,
    DefaultResolver,
)
from pentogame.resolve.default.roles import Hindsight, hindsight, leaving, leaving_key
from pentogame.resolve.default.units import kind_of, pause_units
from pentogame.resolve.default.weights import TrainingChoice, fit_weights
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import held_out_parts, interleaved
from pentogame.words.language import language_named
from pentogame.words.vectors import vectors_for

_NEGLIGIBLE_SHARE = 0.02

_FOLDS = 3
# Fifteen weights need no more rounds than this.
_ROUNDS_FOR_MIX = 7000
_SPEAKERS_PER_BLIND_ONE = 4
_PULL_OF_PRIOR_MIX = 4.0
_MOST_LAPSE = 0.15
_TRUST_IN_USUAL_LEAVING = 5.0


class _TrainingRound:
    def __init__(
        self, example: Example, reader: CueReader, space: FeatureSpace, hesitations: bool
    ) -> None:
        self.example = example
        self.items = reader.read_all(example.tokens)
        self.roles: Hindsight | None = None
        scene = example.scene
        self.target = scene.index(example.target)
        self.landmark: int | None = None
        if example.landmark and example.landmark in scene.ids:
            self.landmark = scene.index(example.landmark)
        self._features = space.of(scene)
        self._units = [item_units(item) for item in self.items]
        runs = [len(list(run)) for pause, run in groupby(example.tokens, is_hesitation) if pause]
        longest = max(runs, default=0) if hesitations else 0
        self._pauses = [unit for number in range(longest) for unit in pause_units(number + 1)]
        word_units = [unit for units in self._units for unit in units]
        self.units = list(dict.fromkeys([*self._pauses, *word_units]))
        self._has_landmark = has_landmarks(scene) and any(
            item.is_relation
            and (item.relation not in LIKENESSES or Likeness(scene, item.relation).applies)
            for item in self.items
        )
        self.judge_roles({}, None)

    def judge_roles(self, leaving: Mapping[str, float], background: Background | None) -> None:
        """Work out which words were about the target, by the cues and, if given, their meaning."""
        if self._has_landmark:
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

    def _choices(self, about_target: list[float]) -> list[TrainingChoice]:
        of_target = defaultdict(float, dict.fromkeys(self._pauses, 1.0))
        of_landmark: dict[str, float] = defaultdict(float)
        for item, units, share in zip(self.items, self._units, about_target, strict=True):
            if item.cue.startswith("grammar"):
                continue  # "but" and "not" would learn on which boards people need them
            weight = weight_of(item)
            for unit in units:
                if share > _NEGLIGIBLE_SHARE:
                    of_target[unit] += weight * share
                if 1 - share > _NEGLIGIBLE_SHARE and not item.cue:
                    of_landmark[unit] += weight * (1 - share)
        worth = self.example.worth
        choices = [TrainingChoice(of_target, self._features, self.target, worth)]
        if of_landmark and self.landmark is not None:
            choices.append(TrainingChoice(of_landmark, self._features, self.landmark, worth))
        return choices


class Training:
    def __init__(self, examples: Sequence[Example], language: str, hesitations: bool) -> None:
        self._reader = CueReader(language_named(language))
        self._vectors = vectors_for(language)
        self._space = FeatureSpace.covering([example.scene for example in examples])
        # The rounds are shuffled, so that the mix cannot learn a corpus's schedule of targets.
        examples = interleaved(examples, seed=0)
        self._rounds = [
            _TrainingRound(example, self._reader, self._space, hesitations) for example in examples
        ]
        self._folds = held_out_parts(examples, _FOLDS)
        self._leaving: dict[str, float] = {}
        if any(played.landmark is not None for played in self._rounds):
            self._sort_out_landmarks()

    def background(self, indices: Sequence[int] | None = None) -> Background:
        """Fit a background on the rounds with these indices, or on all rounds."""
        rounds = self._rounds if indices is None else [self._rounds[index] for index in indices]
        counts = Counter(unit for played in rounds for unit in played.units)
        units = [unit for unit, count in counts.items() if count > 1 or kind_of(unit) == "word"]
        choices = [choice for played in rounds for choice in played.choices]
        return Background(
            self._reader,
            self._space,
            {unit: row for row, unit in enumerate(units)},
            fit_weights(choices, units, self._space.aspects),
            np.array([counts[unit] / len(rounds) for unit in units]),
            self._leaving,
            self._vectors,
        )

    def mixes(self) -> tuple[Mix, Mix, Mix]:
        """The weights of the channels: with adaptation, without, and for unknown figures."""
        adapted: list[_Played] = []
        alone: list[_Played] = []
        blind: list[_Played] = []
        stride = math.ceil(len(self._rounds) / _ROUNDS_FOR_MIX)
        for rest, held in self._folds:
            background = self.background(rest)
            resolver = DefaultResolver(background, Mix(PRIOR_MIX), adapt=True)
            unadapted = DefaultResolver(background, Mix(PRIOR_MIX), adapt=False)
            examples = (self._rounds[index].example for index in held)
            by_speaker = groupby(examples, lambda example: example.speaker)
            speakers = [list(own)[:_ROUNDS_FOR_MIX] for _, own in by_speaker][::stride]
            for own in speakers:
                adapted += _played(resolver, own)
                alone += _played(unadapted, own)
            for own in speakers[::_SPEAKERS_PER_BLIND_ONE]:
                blind += _played(resolver, _with_unknown_figures(own))
        # The blind rounds also show how far memory can be trusted when a stranger's words are new.
        return (
            _fitted_mix(adapted + blind, len(PRIOR_MIX)),
            _fitted_mix(alone, BACKGROUND_CHANNELS),
            _fitted_mix(blind or adapted, len(PRIOR_MIX)),
        )

    def _sort_out_landmarks(self) -> None:
        """Learn the roles by expectation maximisation, judging each fold by the others' weights."""
        backgrounds = [self.background(rest) for rest, _ in self._folds]
        for _ in range(2):
            for background, (_, held) in zip(backgrounds, self._folds, strict=True):
                for index in held:
                    self._rounds[index].judge_roles(self._leaving, background)
            with_landmark = [played for played in self._rounds if played.landmark is not None]
            self._leaving = _learnt_leaving(with_landmark)


class _Played(NamedTuple):
    channels: Array
    target: int


def _played(resolver: DefaultResolver, examples: Iterable[Example]) -> Iterator[_Played]:
    """One speaker's rounds, each scored before it is learnt from."""
    resolver.forget()
    for example in examples:
        yield _Played(resolver.channels(example), example.scene.index(example.target))
        resolver.learn(example)


def _with_unknown_figures(examples: Iterable[Example]) -> Iterator[Example]:
    """The rounds as if nobody had seen their figures before. No pentomino is ever new."""
    for example in examples:
        if example.scene.family != "pentomino":
            yield replace(example, scene=replace(example.scene, family="unknown"))


def _fitted_mix(played: Sequence[_Played], used: int) -> Mix:
    """Fit a mix of the first `used` channels. The others weigh nothing."""
    channels = [each.channels[:used] for each in played]
    targets = [each.target for each in played]
    prior = PRIOR_MIX[:used]
    least = LEAST_MIX[:used]
    weights, lapse = fit_mix(channels, targets, prior, least, _PULL_OF_PRIOR_MIX, _MOST_LAPSE)
    return Mix(np.pad(weights, (0, len(PRIOR_MIX) - used)), lapse)


def _learnt_leaving(rounds: Sequence[_TrainingRound]) -> dict[str, float]:
    """For each word with enough data, the chance that it ends the description of a landmark."""
    chances: dict[str, float] = defaultdict(float)
    left: dict[str, float] = defaultdict(float)
    usual = {}
    for played in rounds:
        if played.roles is None:
            continue
        before = [1.0, *played.roles.about_target[:-1]]
        for item, was, out in zip(played.items, before, played.roles.left_landmark, strict=True):
            chance = leaving(item, {})
            if 0 < chance < 1:
                key = leaving_key(item)
                usual[key] = chance
                chances[key] += 1 - was
                left[key] += out
    trust = _TRUST_IN_USUAL_LEAVING
    return {
        key: (left[key] + trust * usual[key]) / (chances[key] + trust)
        for key in usual
        if chances[key] > 2
    }
