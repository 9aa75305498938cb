from functools import cache
from statistics import mean

import pytest

from pentogame.records.corpora.catalogue import read_corpus
from pentogame.records.examples import gather_examples

FOLDERS = {"take": "pentoref/TAKE_PENTOREF", "takecv": "pentoref/TAKECV_PENTOREF"}


@pytest.fixture(scope="module")
def logs(corpora):
    return cache(lambda name: read_corpus(name, corpora / FOLDERS.get(name, name)).logs)


@pytest.mark.parametrize(
    ("name", "rounds", "speakers"),
    [
        ("take", 677, 5),
        ("takecv", 811, 7),
        ("hawkins", 4424, 62),
        ("kth", 37, 1),
        ("kilogram", 3971, 104),
    ],
)
def test_every_usable_round_arrives_without_markup(logs, name, rounds, speakers):
    examples = gather_examples(logs(name)).examples
    assert (len(examples), len({example.speaker for example in examples})) == (rounds, speakers)
    words = {token for example in examples for token in example.tokens} - {"<sil>"}
    assert not words & {"rel", "lm", "relm", "sil", "laughter", "nonverbal"}
    assert not any(set(word) & set('<>{}$:="') for word in words)


@pytest.mark.parametrize(
    ("name", "left", "bottom"),
    [("take", "links", "unten"), ("takecv", "links", "unten"), ("kth", "left", "bottom")],
)
def test_places_agree_with_what_people_say(logs, name, left, bottom):
    examples = gather_examples(logs(name)).examples
    assert mean(e.scene.piece(e.target).x for e in examples if left in e.tokens) < 0.4
    assert mean(e.scene.piece(e.target).y for e in examples if bottom in e.tokens) > 0.6


def test_hawkins_listeners_are_right_nine_times_in_ten(logs):
    rounds = [played for log in logs("hawkins") for played in log.state.rounds]
    assert mean(played.first_try for played in rounds) == pytest.approx(0.90, abs=0.01)
