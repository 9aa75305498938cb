import json
import shutil
from pathlib import Path
from random import Random

import pytest

from pentogame.resolve.examples import Example
from pentogame.scene.boards import BOARDS
from tests.support.command import pentogame, refusal
from tests.support.made_up import write_sessions
from tests.support.played import session
from tests.support.scenes import plain_description

SAMPLE_MODEL = Path(__file__).parents[1] / "samples" / "model-1"
PIECES = [
    {"id": "p1", "shape": "X", "color": "#e02424", "x": 0.25, "y": 0.125},
    {"id": "p2", "shape": "T", "color": "#1f4fe0", "x": 0.75, "y": 0.6},
]


@pytest.fixture
def rounds(tmp_path):
    def write(*changes):
        usual = {"board": "pentomino", "pieces": PIECES, "target": "p1"}
        lines = (
            json.dumps({"id": f"r{n}", **usual, **change}) for n, change in enumerate(changes, 1)
        )
        (tmp_path / "rounds.jsonl").write_text("\n".join(lines))
        return tmp_path / "rounds.jsonl"

    return write


def texts(*arguments):
    result = pentogame("describe", *arguments)
    assert result.status == 0, result.err
    return [json.loads(line)["text"] for line in result.out.splitlines()]


def test_it_prints_one_object_for_each_round(rounds):
    result = pentogame("describe", rounds({}, {"target": "p2"}, {}))
    assert [json.loads(line) for line in result.out.splitlines()] == [
        {"id": "r1", "text": "the red cross"},
        {"id": "r2", "text": "the blue T"},
        {"id": "r3", "text": "the red cross"},
    ]
    assert texts(rounds({}), "--language", "DE") == ["das rote Kreuz"]


def test_a_speakers_words_count_only_for_their_later_rounds(rounds):
    path = rounds({"speaker": "a", "text": "the spaceship"}, {"speaker": "b"}, {"speaker": "a"})
    first, other, later = texts(path)
    assert first == other == "the red cross"
    assert later == "the spaceship"


def test_a_lone_piece_is_described_too(rounds):
    assert "cross" in texts(rounds({"pieces": PIECES[:1]}))[0]


def test_a_round_without_a_target_is_refused_before_any_answer(rounds):
    assert "line 2: it has no target" in refusal("describe", rounds({}, {"target": None}))
    assert "no board 'chess'" in refusal("describe", rounds({"board": "chess"}))


def test_the_sample_model_speaks_with_its_own_words(rounds):
    assert texts(rounds({"target": "p2"}), "--model", SAMPLE_MODEL) == ["the blue hammer"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 2, "chunks": []}', "Update pentogame"),
        ('{"format": 1, "chunks": []}', "no phrase"),
        ('{"format": 1, "chunks": [{"role": "name", "words": []}]}', "damaged"),
    ],
)
def test_a_phrasing_file_that_cannot_be_used_is_refused(rounds, tmp_path, content, cause):
    model = shutil.copytree(SAMPLE_MODEL, tmp_path / "model")
    (model / "phrasing.json").write_text(content)
    assert cause in refusal("describe", rounds({}), "--model", model)


def test_a_model_of_one_round_in_another_language_has_something_to_say(rounds, tmp_path):
    played = session(tmp_path / "played", ("korset", "found"), language="sv")
    assert pentogame("train", played, "--out", tmp_path / "model").status == 0
    assert texts(rounds({}), "--model", tmp_path / "model") == ["korset"]


def test_a_pilots_model_has_something_to_say_though_its_weights_are_small(rounds, tmp_path):
    scene, examples = BOARDS["pentomino"].deal(Random(0)), []
    for piece in scene.pieces:
        words = f"{plain_description(piece)} at the {'top' if piece.y < 0.5 else 'bottom'}"
        examples.append(Example(scene, words.lower().split(), piece.id, speaker="P001"))
    sessions = write_sessions(tmp_path / "sessions", examples)
    assert pentogame("train", sessions, "--out", tmp_path / "model").status == 0
    assert "bottom" not in texts(rounds({}), "--model", tmp_path / "model")[0]
