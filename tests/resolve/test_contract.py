"""What every resolver promises, whether freshly trained or loaded from a folder."""

import tracemalloc
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.resolve import base
from pentogame.resolve.default import resolver as default
from pentogame.resolve.examples import Example
from pentogame.resolve.manifest import Manifest
from pentogame.resolve.registry import RESOLVER_NAMES, model_class
from pentogame.resolve.stored import load_model, save_models
from pentogame.resolve.wac import regression
from pentogame.scene.pieces import Piece, Scene
from tests.support.made_up import made_up_rounds, made_up_scene
from tests.support.scenes import SCENE

TRAINING = made_up_rounds(3, 40)
LESSONS = [Example(SCENE, ["the", "red", "banana"], "cyan-F")] * 4 + made_up_rounds(1, 4, seed=1)
SAID = ("the", "red", "<sil>", "uh", "banana", "cross", "on", "the", "left")
# Besides plain words: hesitations, unknown and broken-off words, and the cues of `default`.
WORDS = "the red blue cross hammer banana zzz cro- <sil> uh not no sorry left of below and it one"
TOKENS = st.sampled_from(WORDS.split())
SCENES = st.builds(made_up_scene, st.builds(Random, st.integers(0, 99)), st.integers(1, 20))
REVOKE = None


@cache
def fitted(name):
    return model_class(name).fit(TRAINING, "en")


def reloaded(name, model, folder):
    save_models(folder, Manifest.describing(TRAINING, "en", []), {name: model})
    return load_model(name, "pentomino", "en", folder).model


@pytest.fixture(scope="module", params=RESOLVER_NAMES)
def name(request):
    return request.param


@pytest.fixture(scope="module", params=["fitted", "stored"])
def model(name, request, tmp_path_factory):
    if request.param == "fitted":
        return fitted(name)
    return reloaded(name, fitted(name), tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def adapted_pair(model):
    return taught(model.resolver()), taught(model.resolver())


def taught(resolver, lessons=LESSONS):
    for example in lessons:
        resolver.learn(example)
    return resolver


def belief(resolver, tokens=SAID, scene=SCENE):
    resolver.begin(scene)
    for token in tokens:
        resolver.add(token)
    return resolver.belief


def assert_distribution(shares, scene):
    assert list(shares) == scene.ids
    assert min(shares.values()) >= 0
    assert sum(shares.values()) == pytest.approx(1)


def test_it_finds_a_plainly_described_piece(model):
    shares = belief(model.resolver(), ["the", "blue", "cross"])
    assert max(shares, key=shares.get) == "blue-X"


@settings(max_examples=25)
@given(SCENES, st.lists(TOKENS | st.just(REVOKE), min_size=5, max_size=20))
def test_any_edits_give_the_distribution_of_a_fresh_start(adapted_pair, scene, edits):
    edited, fresh = adapted_pair
    edited.begin(scene)
    standing = []
    for edit in edits:
        if edit is not REVOKE:
            edited.add(edit)
            standing.append(edit)
        elif standing:
            edited.revoke()
            standing.pop()
        assert_distribution(edited.belief, scene)
    assert edited.belief == belief(fresh, standing, scene)


def test_there_is_nothing_to_revoke_in_a_new_round(model):
    resolver = model.resolver()
    belief(resolver)
    resolver.begin(SCENE)
    with pytest.raises(IndexError):
        resolver.revoke()


@settings(max_examples=15)
@given(SCENES, st.lists(TOKENS, max_size=10), st.integers(0, 99))
def test_the_order_and_ids_of_pieces_do_not_matter(adapted_pair, scene, tokens, seed):
    resolver, order = adapted_pair[0], Random(seed).sample(scene.pieces, len(scene.pieces))
    renamed = tuple(replace(piece, id=id) for piece, id in zip(order, scene.ids, strict=True))
    before = belief(resolver, tokens, scene)
    after = belief(resolver, tokens, replace(scene, pieces=renamed))
    assert list(after.values()) == pytest.approx([before[piece.id] for piece in order], abs=1e-5)


def test_learning_touches_neither_the_background_nor_another_resolver(model):
    arrays = {key: array.copy() for key, array in model.to_arrays().items()}
    bystander = model.resolver()
    before = belief(bystander)
    taught(model.resolver())
    assert belief(bystander) == belief(model.resolver()) == before
    np.testing.assert_equal(dict(model.to_arrays()), arrays)


def test_learning_favours_the_piece_that_was_meant_except_in_the_2009_filter(name, model):
    before, after = belief(model.resolver()), belief(taught(model.resolver()))
    assert after == before if name == "bayes" else after["cyan-F"] > 2 * before["cyan-F"]


def test_what_was_heard_before_learning_does_not_change_what_is_learnt(model):
    listener = model.resolver()
    for example in LESSONS:
        belief(listener, example.tokens, example.scene)
        listener.learn(example)
    assert belief(listener) == pytest.approx(belief(taught(model.resolver())))


def test_without_adaptation_nothing_is_learnt(model):
    assert belief(taught(model.resolver(adapt=False))) == belief(model.resolver(adapt=False))


def test_forgetting_leaves_a_new_resolver(model):
    resolver = taught(model.resolver())
    resolver.forget()
    assert belief(resolver) == belief(model.resolver())
    assert belief(taught(resolver)) == belief(taught(model.resolver()))


def test_an_unknown_word_favours_no_piece(model):
    shares = belief(model.resolver(), ["qqqq"])
    assert list(shares.values()) == pytest.approx([1 / len(shares)] * len(shares), abs=0.01)


def test_unknown_shapes_are_told_apart_by_colour_and_can_be_learnt_from(model):
    pieces = Piece("a", "blob", "#e02424", 0.5, 0.5), Piece("b", "star", "#1f4fe0", 0.5, 0.5)
    scene, resolver = Scene("pentomino", pieces), model.resolver()
    assert belief(resolver, ["red"], scene)["a"] > 0.6
    taught(resolver, [Example(scene, ["red", "cross"], "a")])
    assert belief(resolver, ["red"], scene)["a"] > 0.6
    assert_distribution(belief(resolver), SCENE)


def test_a_lone_piece_is_certain(model):
    scene = replace(SCENE, pieces=SCENE.pieces[:1])
    resolver = taught(model.resolver(), [Example(scene, SAID, "red-X")])
    assert belief(resolver, SAID, scene) == {"red-X": 1}
    assert_distribution(belief(resolver), SCENE)


def test_a_very_long_description_still_gives_a_distribution(model):
    assert_distribution(belief(model.resolver(), ["red", "cross"] * 400), SCENE)


@pytest.mark.parametrize("tokens", [["cross"], ["uh"], ["<sil>"]])
def test_one_round_is_enough_to_train_on(name, tokens, tmp_path):
    model = model_class(name).fit([Example(SCENE, tokens, "red-X")], "en", hesitations=False)
    assert_distribution(belief(taught(reloaded(name, model, tmp_path).resolver())), SCENE)


def test_saving_and_loading_keeps_the_beliefs(name, tmp_path):
    stored = reloaded(name, fitted(name), tmp_path / "once")
    again = reloaded(name, stored, tmp_path / "twice")
    for example in made_up_rounds(1, 10, seed=2):
        fresh, once, twice = (
            belief(model.resolver(), example.tokens, example.scene)
            for model in (fitted(name), stored, again)
        )
        assert once == pytest.approx(fresh, abs=0.02)  # weights are stored rounded
        assert twice == once


def long_round(seed, words, pieces):
    random = Random(seed)
    phrases = [*WORDS.split(), "left of the centre", "with a red cross below it", "no the blue"]
    tokens = " ".join(random.choices(phrases, k=words)).split()[:words]
    scene = made_up_scene(random, pieces)
    return Example(scene, tuple(tokens), scene.ids[0])


@pytest.mark.parametrize("seed", range(3))
def test_saving_memory_changes_no_belief(name, seed, monkeypatch):
    example = long_round(seed, 200, 12)

    def beliefs():
        resolver = fitted(name).resolver()
        found = [belief(resolver, example.tokens, example.scene)]
        for _ in range(90):
            resolver.revoke()
        found.append(resolver.belief)
        resolver.learn(example)
        return [*found, belief(resolver, example.tokens[:9], example.scene)]

    monkeypatch.setattr(regression, "_MOST_LOGITS", 40)
    thrifty = beliefs()
    monkeypatch.setattr(regression, "_MOST_LOGITS", 10**9)
    monkeypatch.setattr(base, "STATES_KEPT", 1000)
    monkeypatch.setattr(default, "OPEN_ITEMS", 1000)
    assert thrifty == [pytest.approx(shares, rel=1e-9) for shares in beliefs()]


def test_memory_does_not_grow_as_words_times_pieces(name, tmp_path):
    model = reloaded(name, fitted(name), tmp_path)

    def peak(words):
        example = long_round(0, words, 1500)
        tokens = [word for n, token in enumerate(example.tokens) for word in (token, f"word{n}")]
        resolver = model.resolver()
        tracemalloc.start()
        try:
            belief(resolver, tokens, example.scene)
            resolver.learn(replace(example, tokens=tuple(tokens)))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(240) < 1.6 * peak(80)
