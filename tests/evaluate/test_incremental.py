import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.evaluate.incremental import RoundDecisions, decisions_of, measure
from pentogame.evaluate.results import scored
from pentogame.resolve.deciders import arg_max
from pentogame.resolve.examples import Example
from tests.support.scenes import SCENE

TOKENS = ("take", "<sil>", "<sil>", "<sil>", "that")


def metrics(guesses, tokens=TOKENS):
    """The target is F, and `?` is undecided."""
    decisions = [frozenset(map(ord, guess.strip("?"))) for guess in guesses.split()]
    parts = measure(RoundDecisions(decisions, ord("F"), tokens))
    return {name: part.total / part.cases if part.cases else None for name, part in parts.items()}


def test_figure_1_with_silences():
    assert metrics("X F W F F") == pytest.approx(
        {
            "first_correct_applicable": 1,
            "first_correct": 2 / 5,
            "first_final_applicable": 1,
            "first_final": 4 / 5,
            "edits_per_utterance": 2,
            "all_edits": 4,
            "edit_overhead": 3 / 4,
            "correctness": 3 / 5,
            "silence_correctness": 2 / 3,
            "adjusted_error": 2 / 5,
        }
    )


def test_figure_1_without_silences():
    found = metrics("X X X X F")
    assert (found["first_correct"], found["first_final"]) == (1, 1)
    assert (found["edits_per_utterance"], found["correctness"]) == (0, 1 / 5)


def test_undecided_costs_more_the_later_it_comes():
    assert metrics("? ? F F F")["adjusted_error"] == pytest.approx((1 / 5 + 2 / 5) / 5)
    assert metrics("? ? F F F")["edit_overhead"] == 0
    assert metrics("? ? ? ? ?")["edit_overhead"] is None


def test_a_guess_that_is_lost_again_has_no_first_final():
    found = metrics("F X X W W")
    assert (found["first_correct"], found["edits_per_utterance"]) == (1 / 5, 2)
    assert (found["first_final"], found["first_final_applicable"]) == (None, 0)


def test_a_list_is_right_if_it_holds_the_target():
    found = metrics("XW XF FW F F")
    assert (found["first_final"], found["edits_per_utterance"], found["all_edits"]) == (2 / 5, 0, 4)


@given(st.lists(st.sampled_from(["F", "X", "FX", "?"]), min_size=1, max_size=9))
def test_first_final_never_comes_before_first_correct(guesses):
    found = metrics(" ".join(guesses), ["word"] * len(guesses))
    assert found["first_final_applicable"] <= found["first_correct_applicable"]
    assert found["first_final"] is None or 0 < found["first_correct"] <= found["first_final"] <= 1
    assert found["adjusted_error"] <= 1 - found["correctness"] + 1e-9


def test_without_hesitations_the_last_decision_is_repeated():
    example = Example(SCENE, ("uh", "red", "<sil>", "cross"), "red-X")
    result = scored(example, np.eye(len(SCENE.pieces))[:4])
    assert decisions_of(result, arg_max).decisions == [{0}, {1}, {2}, {3}]
    assert decisions_of(result, arg_max, hesitations=False).decisions == [set(), {1}, {1}, {3}]


def test_a_tie_favours_no_piece_and_causes_no_edit():
    example, even = Example(SCENE, ("a", "b"), SCENE.ids[0]), np.full((2, 12), 1 / 12)
    courses = [decisions_of(scored(example, even, number), arg_max) for number in range(200)]
    assert len({course.decisions[0] for course in courses}) == 12
    assert all(len(set(course.decisions)) == 1 for course in courses)
