import numpy as np
import pytest
from scipy import stats

from pentogame.evaluate.paper2009.silences import belief_changes, silence_rates
from pentogame.evaluate.results import scored
from pentogame.resolve.examples import Example
from tests.support.scenes import SCENE


def result(target, silences, beliefs=None):
    tokens = ("the", *["<sil>"] * silences, "one")
    even = np.full((len(tokens), 12), 1 / 12)
    return scored(Example(SCENE, tokens, target), even if beliefs is None else beliefs)


def test_rates_and_tests_agree_with_a_plain_t_test():
    hard, easy = [4, 6, 5, 9], [0, 1, 2]
    results = [result("red-T", n) for n in hard] + [result("red-X", n) for n in easy]
    rates, _, anova, pairs = silence_rates(results)
    plain = stats.ttest_ind(hard, easy)
    assert [row[:3] for row in rates.rows] == [["T", 4, 3.0], ["X", 3, 0.5]]
    assert anova.rows[0] == pytest.approx([plain.statistic**2, 1, 5, plain.pvalue])
    assert pairs.rows == [
        ["T", "X", 2.5, pytest.approx(plain.statistic), pytest.approx(plain.pvalue)]
    ]


def test_the_clearest_pair_is_corrected_for_all_three():
    counts = {"red-T": [8, 9, 10], "red-X": [0, 1, 2], "grey-W": [1, 2, 3]}
    pairs = silence_rates([result(piece, n) for piece in counts for n in counts[piece]])[-1]
    *shapes, _, t, p = pairs.rows[0]
    assert (shapes, p) == (["T", "X"], pytest.approx(3 * 2 * stats.t.sf(t, 6)))
    assert "2 of 3 pairs" in pairs.note


def test_rates_that_never_vary_are_not_tested():
    anova = silence_rates([result(piece, 0) for piece in ("red-T", "red-X") * 2])[-1]
    assert (anova.rows, "rates that vary" in anova.note) == ([], True)


def test_the_change_runs_from_the_last_word_to_the_fourth_silence():
    beliefs = np.zeros((7, 12))
    beliefs[:, SCENE.index("red-T")] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.9, 1]
    beliefs[:, SCENE.index("red-X")] = 1 - beliefs[:, SCENE.index("red-T")]
    table, _ = belief_changes([result("red-T", 5, beliefs), result("red-T", 3)])
    changed = {shape: change for shape, _, change, _ in table.rows if change}
    assert changed == pytest.approx({"T": 0.4, "X": -0.4, "The target": 0.4})
