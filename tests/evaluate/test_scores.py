import numpy as np
import pytest

from pentogame.evaluate.results import scored
from pentogame.evaluate.scores import Contribution, calibration_error, estimate, mean_of
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene
from tests.support.scenes import SCENE

FOUR = Scene("pentomino", SCENE.pieces[:4])


def result(*belief):
    """The first piece is the target."""
    return scored(Example(FOUR, ("it",), FOUR.ids[0]), np.array([belief]))


@pytest.mark.parametrize(
    ("belief", "rank", "reciprocal", "correct"),
    [
        ((0.7, 0.1, 0.1, 0.1), 1, 1, 1),
        ((0.4, 0.4 + 1e-15, 0.1, 0.1), 1.5, 3 / 4, 1 / 2),
        ((0.2, 0.5, 0.2, 0.1), 2.5, 5 / 12, 0),
        ((0, 1, 0, 0), 3, 13 / 36, 0),
    ],
)
def test_a_tie_counts_as_its_expected_value(belief, rank, reciprocal, correct):
    found = result(*belief)
    assert (found.rank, found.correct) == (rank, correct)
    assert found.reciprocal_rank == pytest.approx(reciprocal)
    assert (found.probability, found.confidence) == (belief[0], max(belief))


def test_calibration_error_does_not_let_bins_cancel_out():
    honest = [result(0.75, 0.25, 0, 0)] * 3 + [result(0.25, 0.75, 0, 0)]
    assert calibration_error(honest) == pytest.approx(0)
    bold_and_timid = [result(0, 1, 0, 0), result(0.4, 0.2, 0.2, 0.2)]
    assert calibration_error(bold_and_timid) == pytest.approx((1 + 0.6) / 2)


def test_more_rounds_by_the_same_speakers_do_not_narrow_the_interval():
    values, speakers = [0, 1] * 10, list("abcdefghijklmnopqrst")
    few, many = mean_of(values, speakers), mean_of(values * 50, speakers * 50)
    assert few == many
    assert few.interval == pytest.approx((0.3, 0.7), abs=0.051)


def test_an_estimate_counts_only_the_cases_to_which_it_applies():
    assert estimate([Contribution(1, 4), Contribution(2, 2), Contribution()], "aab") == (0.5, None)
    assert estimate([Contribution()], "a") == (None, None)
