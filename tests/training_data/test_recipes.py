from random import Random

import pytest

from pentogame.errors import InputError
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data import recipes
from pentogame.training_data.games import SIMULATED
from pentogame.training_data.looks import with_looks
from pentogame.training_data.speakers import SpeakerLanguage


@pytest.fixture
def few_simulated(monkeypatch):
    monkeypatch.setattr(recipes, "_SIMULATED_ROUNDS", {"pentomino": 30, "tangram": 30})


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


def test_german_tangrams_rest_on_three_corpora(corpora, few_simulated):
    examples = recipes.training_examples("de", "tangram", corpora)
    assert {e.speaker.partition(":")[0] for e in examples} >= {"take", "hawkins", "kilogram"}
    hares = [e.target for e in examples if e.speaker.startswith("hawkins") and "hase" in e.tokens]
    assert hares.count("E") > 0.9 * len(hares)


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
