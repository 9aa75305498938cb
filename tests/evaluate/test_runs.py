from dataclasses import replace

import numpy as np
import pytest

from pentogame.errors import InputError
from pentogame.evaluate.runs import folds_of, play_speakers, run_folds
from pentogame.evaluate.settings import Settings
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from tests.support.scenes import SCENE
from tests.support.talk import rounds_of


class Parrot(Resolver):
    """Picks the last target that it was told of."""

    def forget(self):
        self.last = None

    def learn(self, example):
        self.last = example.target

    def start(self, scene):
        return np.array([9.0 * (piece == self.last) for piece in scene.ids])

    def step(self, state, token):
        return state

    def scores(self, state):
        return state


def speakers(count):
    return [example for number in range(count) for example in rounds_of(f"s{number}", 5)]


@pytest.mark.parametrize(("count", "folds"), [(2, 2), (10, 10), (23, 10)])
def test_each_round_is_tested_once_by_a_model_that_never_heard_its_speaker(count, folds):
    examples = speakers(count)
    found = folds_of(examples)
    assert len(found) == folds
    assert sorted(id(e) for fold in found for e in fold.test) == sorted(map(id, examples))
    for training, test in found:
        assert len(training) + len(test) == len(examples)
        assert not {e.speaker for e in training} & {e.speaker for e in test}


def test_a_round_is_scored_before_it_is_learnt_and_nothing_passes_between_speakers():
    rounds = [("a", "red-X"), ("b", "red-X"), ("a", "red-X"), ("a", "red-T")]
    examples = [Example(SCENE, ("it",), target, speaker=who) for who, target in rounds]
    assert [
        (r.speaker, r.number, r.mention, r.correct) for r in play_speakers(Parrot(), examples)
    ] == [
        ("a", 1, 1, 1 / 12),
        ("a", 2, 2, 1),
        ("a", 3, 1, 0),
        ("b", 1, 1, 1 / 12),
    ]


def test_one_fit_serves_all_conditions_and_progress_is_told():
    fits, told = [], []
    conditions = [lambda model: Parrot()] * 2
    results = run_folds(
        folds_of(speakers(3)), fits.append, conditions, jobs=1, progress=lambda *at: told.append(at)
    )
    assert (len(fits), [len(part) for part in results]) == (3, [15, 15])
    assert [at[1:] for at in told] == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_parallel_folds_give_the_same_beliefs():
    folds, settings = folds_of(speakers(3)), Settings("bayes", "en")
    for alone, beside in zip(settings.run(folds, jobs=1), settings.run(folds, jobs=2), strict=True):
        assert alone.example == beside.example
        assert np.array_equal(alone.beliefs, beside.beliefs)


def test_an_empty_round_is_named():
    with pytest.raises(InputError, match="'ann' is empty"):
        play_speakers(Parrot(), [replace(rounds_of("ann")[0], tokens=())])
