"""The paper's linear mixed model of the reciprocal rank, with speakers as its random factor."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pentogame.evaluate.findings import Cell, Table
from pentogame.evaluate.paper2018.tables import NO_STRANGER
from pentogame.evaluate.paper2018.trials import (
    ADAPTED,
    BASELINE,
    BOTH,
    CONDITIONS,
    WEIGHTED,
    ScoredRound,
    reciprocal_ranks,
)
from pentogame.resolve.base import Array

_LEAST_SPEAKERS = 3
_NOT_CONVERGED = "The model did not converge, even with a random intercept alone."
_RANDOM_EFFECTS = {
    ("Intercept", ADAPTED, WEIGHTED): "a random intercept and random slopes for Adt and Wgt",
    ("Intercept",): "a random intercept alone, since it did not converge with random slopes "
    "(so the errors ignore that speakers gain differently)",
}


class _Data(NamedTuple):
    """A row for each round under each condition."""

    outcomes: Array
    terms: dict[str, Array]
    speakers: Array


class _Fit(NamedTuple):
    effects: Array
    errors: Array
    log_likelihood: float


def effects(trials: Sequence[ScoredRound]) -> Table:
    from scipy.stats import t as student

    title, columns = "Mixed model of the reciprocal rank", ["Effect", "B", "SE", "t", "p"]
    if reason := _why_not(trials, CONDITIONS):
        return Table(title, columns, [], reason)
    data = _data(trials, CONDITIONS)
    # statsmodels lacks the paper's Satterthwaite approximation, which gave it about this many.
    freedom = len(set(data.speakers)) - 1
    for random, described in _RANDOM_EFFECTS.items():
        if (fit := _fitted(data, list(data.terms), random)) is None:
            continue
        rows: list[list[Cell]] = [
            [name, float(b), float(se), float(b / se), float(2 * student.sf(abs(b / se), freedom))]
            for name, b, se in zip(data.terms, fit.effects, fit.errors, strict=True)
        ]
        note = (
            f"Fitted by maximum likelihood. Each speaker has {described}. Tokens and Round are "
            f"standardised, and t has {freedom} degrees of freedom."
        )
        return Table(title, columns, rows, note)
    return Table(title, columns, [], _NOT_CONVERGED)


def control_test(trials: Sequence[ScoredRound]) -> Table:
    from scipy.stats import chi2

    title, columns = "Mixed model: does RndAdt improve the fit?", ["Effect", "B", "χ²", "p"]
    if reason := _why_not(trials, (BASELINE, ADAPTED)) if trials else NO_STRANGER:
        return Table(title, columns, [], reason)
    data = _data(trials, (BASELINE, ADAPTED))
    full = _fitted(data, list(data.terms), ["Intercept"])
    reduced = _fitted(data, [name for name in data.terms if name != ADAPTED], ["Intercept"])
    if full is None or reduced is None:
        return Table(title, columns, [], _NOT_CONVERGED)
    gain = float(full.effects[list(data.terms).index(ADAPTED)])
    statistic = max(2 * (full.log_likelihood - reduced.log_likelihood), 0.0)
    return Table(
        title,
        columns,
        [["RndAdt", gain, statistic, float(chi2.sf(statistic, 1))]],
        "A likelihood-ratio test on the control's rounds, with a random intercept by speaker.",
    )


def _why_not(trials: Sequence[ScoredRound], conditions: Sequence[str]) -> str | None:
    if (count := len({trial.speaker for trial in trials})) < _LEAST_SPEAKERS:
        return f"A mixed model needs at least {_LEAST_SPEAKERS} test speakers, not {count}."
    if len({rank for name in conditions for rank in reciprocal_ranks(trials, name)}) == 1:
        return "Every round has the same reciprocal rank, so there is nothing to explain."
    return None


def _data(trials: Sequence[ScoredRound], conditions: Sequence[str]) -> _Data:
    condition = np.repeat(conditions, len(trials))
    repeated = [*trials] * len(conditions)
    number = _standardised([trial.number for trial in repeated])
    candidates = {
        "Intercept": np.ones(len(repeated)),
        ADAPTED: np.isin(condition, [ADAPTED, BOTH]).astype(float),
        WEIGHTED: np.isin(condition, [WEIGHTED, BOTH]).astype(float),
        "Tokens": _standardised([trial.tokens for trial in repeated]),
        "Round": number,
        "Round²": number**2,
    }
    terms: dict[str, Array] = {}
    for name, values in candidates.items():
        # A term that the others already give, such as Round² over two rounds, cannot be estimated.
        if np.linalg.matrix_rank(np.column_stack([*terms.values(), values])) > len(terms):
            terms[name] = values
    outcomes = np.concatenate([reciprocal_ranks(trials, name) for name in conditions])
    return _Data(outcomes, terms, np.array([trial.speaker for trial in repeated]))


def _standardised(values: Sequence[int]) -> Array:
    return np.asarray((np.array(values) - np.mean(values)) / (np.std(values) or 1))


def _fitted(data: _Data, fixed: Sequence[str], random: Sequence[str]) -> _Fit | None:
    """None unless it converges."""
    from statsmodels.regression.mixed_linear_model import MixedLM

    design, varying = (np.column_stack([data.terms[n] for n in ns]) for ns in (fixed, random))
    model = MixedLM(data.outcomes, design, data.speakers, varying)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the table's note says what became of the fit
        try:
            # The gradient methods stop short where a variance is near 0, as with few speakers.
            fit = model.fit(reml=False, method="powell")
            errors = _errors(model.exog_li, model.exog_re_li, fit.cov_re, fit.scale)
        except np.linalg.LinAlgError:
            return None
    sound = fit.converged and np.isfinite([fit.llf, *errors]).all()
    return _Fit(fit.fe_params, errors, float(fit.llf)) if sound else None


def _errors(fixed: Sequence[Array], random: Sequence[Array], spread: Array, noise: float) -> Array:
    """The standard errors of generalised least squares, from each speaker's two designs.

    statsmodels' own rest on a Hessian that is not positive definite where a variance is 0.
    """
    information = sum(
        x.T @ x
        - x.T
        @ z
        @ np.linalg.solve(noise * np.eye(len(spread)) + spread @ z.T @ z, spread @ z.T @ x)
        for x, z in zip(fixed, random, strict=True)
    )
    errors: Array = np.sqrt(noise * np.diag(np.linalg.inv(information)))
    return errors
