import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.resolve import deciders
from pentogame.resolve.deciders import steady_hypothesis

BELIEFS = np.array([[0.34, 0.33, 0.33], [0.1, 0.7, 0.2], [0.6, 0.35, 0.05], [0.05, 0.05, 0.9]])


def test_arg_max_follows_every_peak():
    assert deciders.arg_max(BELIEFS) == [{0}, {1}, {0}, {2}]


def test_the_adaptive_threshold_waits_and_then_yields_only_to_a_higher_peak():
    assert deciders.adaptive_threshold(BELIEFS, 0.4) == [set(), {1}, {1}, {2}]


def test_n_best_takes_all_above_the_threshold():
    assert deciders.n_best(BELIEFS, 0.34) == [set(), {1}, {0, 1}, {2}]


def test_the_highlight_waits_for_a_lead_and_outlasts_a_close_rival():
    beliefs = np.array([[0.5, 0.5], [0.8, 0.2], [0.45, 0.55], [0.1, 0.9]])
    assert deciders.highlight(beliefs) == [set(), {0}, {0}, {1}]


def test_the_baselines_ignore_the_belief_but_keep_its_list_sizes():
    chance, beliefs = np.random.default_rng(0), np.tile([0.6, 0.3, 0.05, 0.05], (2000, 1))
    singles = deciders.random_piece(beliefs, chance)
    lists = deciders.random_n_best(beliefs, chance)
    assert {len(made) for made in singles} == {1}
    assert {len(made) for made in lists} == {2}
    assert np.mean([0 in made for made in singles]) == pytest.approx(1 / 4, abs=0.04)
    assert np.mean([0 in made for made in lists]) == pytest.approx(2 / 4, abs=0.04)


@given(st.sampled_from(["max", "adaptive", "n-best", "highlight"]), st.integers(0, 999))
def test_no_decider_looks_ahead(name, seed):
    beliefs = np.random.default_rng(seed).dirichlet([0.5] * 5, 8)
    decide = deciders.decider_named(name)
    assert decide(beliefs[: seed % 8]) == decide(beliefs)[: seed % 8]


def test_words_that_may_still_change_must_be_far_surer_to_move_the_highlight():
    doubtful, sure = {"a": 0.2, "b": 0.8}, {"a": 0.02, "b": 0.98}
    assert steady_hypothesis(doubtful, "a", final=False) == "a"
    assert steady_hypothesis(doubtful, "a", final=True) == "b"
    assert steady_hypothesis(sure, "a", final=False) == "b"
