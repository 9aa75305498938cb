"""Words as classifiers, held against plain scikit-learn and the paper's equations."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from pentogame.evaluate.runs import folds_of, play_speakers
from pentogame.records.corpora.catalogue import corpus_examples
from pentogame.resolve.examples import Example
from pentogame.resolve.wac.model import WacModel
from tests.support.made_up import made_up_rounds, made_up_scene
from tests.support.plain_wac import PlainWac
from tests.support.scenes import SCENE, belief_after, best_after

TRAINING = made_up_rounds(3, 30)
PLAYED = [example for example in made_up_rounds(4, 20, seed=1) if example.speaker == "s3"]
WORDS = ["the", "red", "cross", "left", "gizmo", "uh"]


@pytest.fixture(scope="module")
def model():
    return WacModel.fit(TRAINING, "en")


def word_sums(resolver, scene, tokens, weight):
    state = resolver.start(scene)
    for token in tokens:
        state = resolver.step(state, token)
    return state[1] if isinstance(resolver, PlainWac) else state.sums[int(weight)]


@pytest.mark.parametrize("weight", [False, True])
@pytest.mark.parametrize("adapt", [False, True])
def test_every_round_is_scored_as_scikit_learn_scores_it(model, adapt, weight):
    ours = model.resolver(adapt=adapt, weight=weight)
    plain = PlainWac(TRAINING, adapt=adapt, weight=weight, tol=1e-8)
    assert sum(example.tokens.count("gadget") for example in PLAYED) > 3, "a word must be learnt"
    for example in PLAYED:
        found, expected = (
            word_sums(resolver, example.scene, example.tokens, weight) for resolver in (ours, plain)
        )
        assert found == pytest.approx(expected, abs=1e-4)
        ours.learn(example)
        plain.learn(example)


@pytest.mark.parametrize("weight", [False, True])
def test_the_belief_ranks_as_the_sum_of_the_classifiers(model, weight):
    resolver = model.resolver(weight=weight)
    for example in PLAYED:
        sums = word_sums(resolver, example.scene, example.tokens, weight)
        resolver.begin(example.scene)
        for token in example.tokens:
            resolver.add(token)
        assert list(np.argsort(list(resolver.belief.values()))) == list(np.argsort(sums))


@pytest.mark.parametrize("word", WORDS)
def test_referring_ability_is_equation_2(model, word):
    resolver, margins = model.resolver(), []
    for example in TRAINING:
        fits = word_sums(resolver, example.scene, [word], False)
        target = example.scene.index(example.target)
        margins += [fits[target] - np.delete(fits, target).mean()] * example.tokens.count(word)
    assert model.referring_ability(word) == pytest.approx(np.mean(margins))


def test_a_name_refers_better_than_an_article(model):
    assert model.referring_ability("cross") > 5 * model.referring_ability("the") > 0


def test_the_vocabulary_needs_three_occurrences_and_has_no_silences_or_broken_words():
    said = ["twice thrice thrice rhom- <sil> uh", "twice thrice rhom- rhom- <sil> <sil> uh uh"]
    examples = [Example(SCENE, text.split(), "red-X") for text in said]
    assert WacModel.fit(examples, "en").vocabulary == {"thrice": 3, "uh": 3}
    assert WacModel.fit(examples, "en", hesitations=False).vocabulary == {"thrice": 3}


@pytest.mark.parametrize("stored", [False, True])
def test_a_new_word_counts_from_its_third_use(model, stored):
    resolver = (WacModel.from_arrays(model.to_arrays(), "en") if stored else model).resolver()
    for _ in range(3):
        assert len(set(belief_after(resolver, "banana").values())) == 1
        resolver.learn(Example(SCENE, ["banana"], "purple-Z"))
    assert best_after(resolver, "banana") == "purple-Z"


def test_a_tangram_is_not_the_pentomino_of_the_same_letter():
    random = Random(0)
    tangrams = [
        Example(scene, ["dancer"], piece.id)
        for scene in (made_up_scene(random, family="tangram") for _ in range(20))
        for piece in scene.pieces
        if piece.shape == "F"
    ]
    resolver = WacModel.fit(TRAINING + tangrams, "en").resolver()
    assert belief_after(resolver, "dancer", replace(SCENE, family="tangram"))["cyan-F"] > 0.5
    assert belief_after(resolver, "dancer")["cyan-F"] < 0.15


@pytest.mark.parametrize(
    ("corpus", "source"), [("take", "pentoref/TAKE_PENTOREF"), ("hawkins", "hawkins")]
)
def test_a_stored_model_adapts_almost_as_a_full_refit_does(corpora, corpus, source):
    training, test = folds_of(corpus_examples(corpus, corpora / source).examples)[-1]
    fitted = WacModel.fit(training, "en", calibrate=False)
    stored = WacModel.from_arrays(fitted.to_arrays(), "en")
    unadapted, refitted, summarised = (
        np.mean([result.reciprocal_rank for result in play_speakers(resolver, test[:144])])
        for resolver in (fitted.resolver(adapt=False), fitted.resolver(), stored.resolver())
    )
    assert refitted > unadapted + 0.02
    assert summarised == pytest.approx(refitted, abs=0.01)
