import json

import pytest

from pentogame.resolve.registry import RESOLVER_NAMES
from tests.support.command import pentogame, refusal
from tests.support.made_up import made_up_rounds, write_sessions
from tests.support.played import session


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    write_sessions(folder / "sessions", made_up_rounds(3, 40))
    session(folder / "sessions" / "silent", ("", "skipped"))
    return folder / "model", pentogame("train", folder / "sessions", "--out", folder / "model")


def rounds_file(folder, text, board="pentomino"):
    pieces = [{"id": shape, "shape": shape, "color": "red", "x": 0.5, "y": 0.5} for shape in "IF"]
    path = folder / "rounds.jsonl"
    path.write_text(json.dumps({"id": "r1", "board": board, "text": text, "pieces": pieces}))
    return path


def test_it_says_what_it_trained_on(trained):
    model, result = trained
    assert result.status == 0, result.err
    assert "for pentomino pieces in en, from 120 rounds" in result.out
    assert "1 empty round" in result.err
    manifest = json.loads((model / "model.json").read_text())
    assert (manifest["format"], manifest["speakers"]) == (2, ["s0", "s1", "s2"])


@pytest.mark.parametrize("resolver", RESOLVER_NAMES)
def test_resolve_then_knows_a_word_of_those_sessions(trained, tmp_path, resolver):
    rounds = rounds_file(tmp_path, "the gizmo")
    result = pentogame("resolve", rounds, "--model", trained[0], "--resolver", resolver)
    assert result.status == 0, result.err
    assert json.loads(result.out)["ranking"][0] == "F"


def test_resolve_refuses_the_model_for_another_language_or_board(trained, tmp_path):
    model = ("--model", trained[0])
    assert "not 'de'" in refusal(
        "resolve", rounds_file(tmp_path, "rot"), *model, "--language", "de"
    )
    assert "not for a tangram" in refusal("resolve", rounds_file(tmp_path, "a", "tangram"), *model)


def test_one_short_session_is_enough_and_a_model_can_be_trained_over(tmp_path):
    played, model = session(tmp_path / "one", ("the cross", "found")), tmp_path / "model"
    assert pentogame("train", played, "--out", model).status == 0
    more = session(tmp_path / "two", ("the red one", "found"))
    assert pentogame("train", played, more, "--out", model).status == 0
    assert json.loads((model / "model.json").read_text())["rounds"] == 2


def test_sessions_that_cannot_make_a_model_are_refused(tmp_path):
    model = tmp_path / "model"
    silent = session(tmp_path / "silent", ("", "skipped"))
    assert "no finished round with words" in refusal("train", silent, "--out", model)
    english = session(tmp_path / "english", ("the cross", "found"))
    german = session(tmp_path / "german", ("das kreuz", "found"), language="de")
    assert "de and en" in refusal("train", english, german, "--out", model)
    assert "nowhere" in refusal("train", tmp_path / "nowhere", "--out", model)
    assert not model.exists()


def test_it_overwrites_nothing_that_is_not_a_model(tmp_path):
    played, own = session(tmp_path / "one", ("the cross", "found")), tmp_path / "wac.npz"
    own.write_text("mine")
    assert "is a file" in refusal("train", played, "--out", own)
    assert "not a model's" in refusal("train", played, "--out", tmp_path)
    assert "cannot write" in refusal("train", played, "--out", own / "below")
    assert own.read_text() == "mine"
