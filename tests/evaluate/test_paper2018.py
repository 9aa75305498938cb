import math
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

import numpy as np
import pytest
from statsmodels.regression.mixed_linear_model import MixedLM

from pentogame.errors import InputError
from pentogame.evaluate.findings import Table
from pentogame.evaluate.paper2018 import analysis, mixed
from pentogame.evaluate.paper2018.analysis import analyse
from pentogame.evaluate.paper2018.conditions import CONDITIONS, Score, ScoredRound, score_fold
from pentogame.evaluate.runs import Fold, folds_of, run_folds
from pentogame.resolve.examples import Example
from pentogame.resolve.wac.model import WacModel
from tests.support.made_up import made_up_rounds
from tests.support.scenes import SCENE

EXAMPLES = made_up_rounds(4, 24)


@pytest.fixture(scope="module")
def findings():
    return analyse(EXAMPLES, "en", None, jobs=1)


def titled(findings, start):
    (found,) = (finding for finding in findings if finding.title.startswith(start))
    return found


def test_table_3_is_what_evaluating_each_condition_gives(findings):
    conditions = [
        partial(WacModel.resolver, adapt=adapt, weight=weight)
        for weight in (False, True)
        for adapt in (False, True)
    ]
    runs = run_folds(folds_of(EXAMPLES), lambda some: WacModel.fit(some, "en"), conditions, jobs=1)
    for row, name, results in zip(titled(findings, "Table 3").rows, CONDITIONS, runs, strict=True):
        expected = []
        for values in ([r.rank for r in results], [r.reciprocal_rank for r in results]):
            expected += [fmean(values), stdev(values), stdev(values) / math.sqrt(len(values))]
        assert row == pytest.approx([name, *expected, fmean(r.correct for r in results)])


def test_table_2_runs_from_names_to_articles(findings):
    words, abilities, counts = zip(*titled(findings, "Table 2").rows, strict=True)
    assert list(abilities) == sorted(abilities, reverse=True)
    assert words[0] in ("cross", "hammer", "bar", "cup", "stairs", "red", "green", "blue", "yellow")
    assert counts[words.index("the")] == sum(e.tokens.count("the") for e in EXAMPLES)


def test_more_background_helps_and_all_of_it_gives_table_3(findings):
    rows = titled(findings, "Table 3").rows
    for series, row in zip(titled(findings, "Figure 7").series, rows, strict=True):
        assert (series.label, series.x, series.y[-1]) == (row[0], [1, 2, 3], row[4])
        assert series.y[0] < series.y[-1]


def test_the_token_count_leaves_silences_out(findings):
    (series,) = titled(findings, "Figure 6").series
    words = [len(example.tokens) - example.tokens.count("<sil>") for example in EXAMPLES]
    assert fmean(series.y) == pytest.approx(fmean(words))


def test_only_a_speakers_own_rounds_teach_their_nicknames():
    rounds = [
        Example(SCENE, [f"name{speaker}"], piece.id, speaker=str(speaker))
        for speaker, piece in enumerate(SCENE.pieces[:3])
        for _ in range(12)
    ]
    own, stranger = titled(analyse(rounds, "en", None, jobs=1), "Control").rows
    assert own[1] == stranger[1] == stranger[2]
    assert own[2] > 0.7


def test_a_stranger_is_learnt_from_only_after_each_round():
    played = [Example(SCENE, ["banana"], "cyan-F", speaker="new")] * 6
    trials = score_fold(Fold(EXAMPLES, played), "en", [replace(played[0], speaker="other")] * 4)
    assert [trial.scores["Adt"].rank == 1 for trial in trials] == [False] * 3 + [True] * 3


def simulated_scores(gains, rounds=40):
    """Adaptation gives each speaker their gain, and weighting gives everyone 0.1."""
    random, trials = np.random.default_rng(0), []
    for speaker, gain in enumerate(gains):
        level = random.normal(0.5, 0.1)
        for number in range(1, rounds + 1):
            means = level + np.array([0, gain, 0.1, gain + 0.1])
            scores = [Score(1, value, 1) for value in random.normal(means, 0.02)]
            by_condition = dict(zip(CONDITIONS, scores, strict=True))
            trials.append(
                ScoredRound(str(speaker), number, random.integers(1, 9), 0.2, by_condition)
            )
    return trials


GAINS = np.linspace(0, 0.1, 10)


def test_the_mixed_model_finds_the_effects_with_errors_by_speaker():
    table = mixed.effects(simulated_scores(GAINS))
    rows = {name: values for name, *values in table.rows}
    assert "random slopes for Adt and Wgt" in table.note
    assert (rows["Adt"][0], rows["Wgt"][0]) == pytest.approx((0.05, 0.1), abs=0.003)
    assert rows["Adt"][1] == pytest.approx(GAINS.std() / math.sqrt(len(GAINS)), rel=0.1)
    assert rows["Adt"][3] < 0.01 < rows["Tokens"][3]


@pytest.mark.parametrize(("gain", "significant"), [(0.0, False), (0.01, True)])
def test_the_control_is_tested_by_likelihood_ratio(gain, significant):
    ((_, found, _, p),) = mixed.control_test(simulated_scores([gain] * 6)).rows
    assert found == pytest.approx(gain, abs=0.004)
    assert (p < 0.01) == significant


@pytest.mark.parametrize(
    ("most_random_terms", "rows", "note"),
    [(1, 6, "did not converge with random slopes"), (0, 0, "did not converge, even")],
)
def test_a_model_that_does_not_converge_says_so(monkeypatch, most_random_terms, rows, note):
    real = MixedLM.fit

    def cut_short(model, **options):
        return real(model, **options, maxiter=100 if model.k_re <= most_random_terms else 1)

    monkeypatch.setattr(MixedLM, "fit", cut_short)
    table = mixed.effects(simulated_scores(GAINS[:4], 10))
    assert len(table.rows) == rows
    assert note in table.note


def test_the_curves_end_where_most_speakers_have_stopped():
    trials = simulated_scores([0, 0], 6) + [
        replace(trial, speaker="long") for trial in simulated_scores([0], 50)
    ]
    assert all(s.x == [1, 2, 3, 4, 5, 6] for plot in analysis.by_round(trials) for s in plot.series)


def test_one_round_to_train_on_and_one_to_test_leave_reasons_for_the_gaps():
    findings = analyse(EXAMPLES[:1], "en", EXAMPLES[-1:], jobs=1)
    notes = [f.note for f in findings if isinstance(f, Table) and not f.rows]
    assert len(notes) == 4
    assert all("needs" in note for note in notes)
    assert len(titled(findings, "Table 3").rows) == 4


def test_a_lone_speaker_needs_a_test_set():
    with pytest.raises(InputError, match="too few speakers"):
        analyse(EXAMPLES[:24], "en", None, jobs=1)
