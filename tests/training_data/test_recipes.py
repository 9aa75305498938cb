from functools import cache
from random import Random

import pytest

from pentogame.errors import InputError
from pentogame.records.corpora.catalogue import read_corpus
from pentogame.records.corpora.rounds import figure_scene
from pentogame.records.examples import gather_examples
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data import recipes
from pentogame.training_data.games import SIMULATED
from pentogame.training_data.looks import with_looks
from pentogame.training_data.speakers import SpeakerLanguage


@pytest.fixture
def few_simulated(monkeypatch):
    monkeypatch.setattr(recipes, "_SIMULATED_ROUNDS", {"pentomino": 30, "tangram": 30})


@cache
def some_examples(name, source):
    step = 1 if name == "kilogram" else 20  # few of its batches name a classic figure
    logs = read_corpus(name, source, lambda sessions: sessions[::step]).logs
    return gather_examples(logs).examples


@pytest.fixture
def few_sessions(monkeypatch):
    monkeypatch.setattr(recipes, "_read_once", some_examples)


def test_english_pentominoes_rest_on_take_in_english_without_the_speakers_left_out(
    corpora, few_simulated
):
    examples = recipes.training_examples("en", "pentomino", corpora, without_speakers={"take:r1"})
    speakers = {example.speaker for example in examples}
    assert {"take:r2", "kth:session-1", f"{SIMULATED}0"} <= speakers
    assert "take:r1" not in speakers
    words = {word for e in examples if e.speaker.startswith("take") for word in e.tokens}
    assert "cross" in words
    assert "kreuz" not in words


def test_german_tangrams_rest_on_four_corpora(corpora, few_simulated, few_sessions):
    examples = recipes.training_examples("de", "tangram", corpora)
    names = {e.speaker.partition(":")[0] for e in examples}
    assert names >= {"take", "hawkins", "kilogram", "refbank"}
    hares = [e.target for e in examples if e.speaker.startswith("refbank") and "hase" in e.tokens]
    assert hares.count("E") > 0.8 * len(hares)


def test_english_tangrams_rest_on_refbank_without_the_pairs_left_out(
    corpora, few_simulated, few_sessions
):
    pairs = recipes.boyce_pairs(corpora)
    everyone = {e.speaker for e in recipes.training_examples("en", "tangram", corpora)}
    assert len(pairs) == 58
    assert pairs & everyone
    examples = recipes.training_examples("en", "tangram", corpora, without_speakers=pairs)
    assert {e.speaker for e in examples} == everyone - pairs
    studies = {speaker.partition("_")[0] for speaker in everyone if speaker.startswith("refbank")}
    assert studies == {"refbank:boyce2024", "refbank:hawkins2021", "refbank:hawkins2023"}
    assert all(e.scene.placed for e in examples if e.speaker.startswith("refbank"))


def test_looks_follow_a_speakers_changing_options_and_place_every_round():
    plain = [
        Example(figure_scene(options), ("zeppelin",), options[0], speaker=str(speaker))
        for speaker in range(30)
        for options in ("ABCD", "EFGH")
    ]
    examples = list(with_looks(plain, SpeakerLanguage("en", "tangram", Random(0))))
    assert [e.scene.ids for e in examples] == [e.scene.ids for e in plain]
    assert all(example.scene.placed for example in examples)
    black = [e for e in examples if {p.color for p in e.scene.pieces} == {"#000000"}]
    assert {e.scene.piece(e.target).x for e in black} == {0.125, 0.375, 0.625, 0.875}


def test_an_unknown_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="no recipe for fr-tangram"):
        recipes.training_examples("fr", "tangram", tmp_path)


def test_adding_looks_keeps_words_order_and_each_speakers_colours():
    pieces = tuple(Piece(shape, shape, "#000000", 0.5, 0.5) for shape in "ABC")
    scene = Scene("tangram", pieces, placed=False)
    plain = [
        Example(scene, ("zeppelin",), target, speaker=speaker)
        for speaker in "vwxyz"
        for target in "ABCABC"
    ]
    examples = list(with_looks(plain, SpeakerLanguage("en", "tangram", Random(0))))
    assert [(e.speaker, e.target) for e in examples] == [(e.speaker, e.target) for e in plain]
    assert all("zeppelin" in example.tokens for example in examples)
    assert any(example.scene.placed and len(example.tokens) > 1 for example in examples)
    looks = {(e.speaker, p.id, p.color, p.size) for e in examples for p in e.scene.pieces}
    assert len(looks) == 5 * 3
