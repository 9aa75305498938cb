from itertools import islice, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.game.replies import SpokenReply, read_reply
from pentogame.game.targets import target_order
from pentogame.words.language import language_named


@given(st.integers(0, 10**6))
def test_targets_are_four_new_ones_and_then_seen_and_new_in_turn(seed):
    ids = [f"p{number}" for number in range(20)]
    order = list(islice(target_order(ids, Random(seed)), 60))
    is_new = [target not in order[:index] for index, target in enumerate(order)]
    assert is_new[:36] == [True] * 4 + [False, True] * 16
    assert set(order[:40]) == set(ids)
    assert all(first != second for first, second in pairwise(order))


@pytest.mark.parametrize(
    ("language", "said", "asked", "reply"),
    [
        ("en", "yes", True, SpokenReply("yes", 1)),
        ("en", "um yeah that's it", True, SpokenReply("yes", 4)),
        ("en", "no", True, SpokenReply("no", 1)),
        ("en", "no no the blue one", True, SpokenReply("no", 2)),
        ("en", "no", False, None),
        ("en", "right", True, SpokenReply("yes", 1)),
        ("en", "right corner", True, None),
        ("en", "yeah no the other one", True, None),
        ("en", "skip", False, SpokenReply("skip", 1)),
        ("en", "the pause sign", False, None),
        ("de", "nein das blaue", True, SpokenReply("no", 1)),
        ("de", "weiter", False, SpokenReply("resume", 1)),
        ("sv", "yes", True, None),
    ],
)
def test_replies(language, said, asked, reply):
    assert read_reply(said.split(), language_named(language), asked=asked) == reply
