"""The paper's linear mixed model of the reciprocal rank, with speakers as its random factor."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pentogame.evaluate.findings import Cell, Table
from pentogame.evaluate.paper2018.conditions import (
    ADAPTED,
    BASELINE,
    BOTH,
    CONDITIONS,
    WEIGHTED,
    ScoredRound,
    reciprocal_ranks,
)
from pentogame.evaluate.paper2018.tables import NO_STRANGER
from pentogame.resolve.base import Array

_LEAST_SPEAKERS = 3
_NOT_CONVERGED = "The model did not converge, even with a random intercept alone."
_RANDOM_EFFECTS = {
    ("Intercept", ADAPTED, WEIGHTED): "a random intercept and random slopes for Adt and Wgt",
    ("Intercept",): "a random intercept alone, since it did not converge with random slopes "
    "(so the errors ignore that speakers gain differently)",
}


class _Observations(NamedTuple):
    """The mixed model's data, with a row for each round under each condition."""

    outcomes: Array
    terms: dict[str, Array]
    speakers: Array


class _Fit(NamedTuple):
    effects: Array
    errors: Array
    log_likelihood: float


def effects(rounds: Sequence[ScoredRound]) -> Table:
    """The fixed effects, from the fullest model in `_RANDOM_EFFECTS` that converges."""
    from scipy.stats import t as student

    title = "Mixed model of the reciprocal rank"
    columns = ["Effect", "B", "SE", "t", "p"]
    if reason := _reason_not_to_fit(rounds, CONDITIONS):
        return Table(title, columns, [], reason)
    data = _observations(rounds, CONDITIONS)
    # statsmodels lacks the paper's Satterthwaite approximation, which gave it about this many.
    freedom = len(set(data.speakers)) - 1
    for random, described in _RANDOM_EFFECTS.items():
        fit = _fitted(data, list(data.terms), random)
        if fit is None:
            continue
        rows: list[list[Cell]] = []
        for name, effect, error in zip(data.terms, fit.effects, fit.errors, strict=True):
            t = effect / error
            p = 2 * student.sf(abs(t), freedom)
            rows.append([name, float(effect), float(error), float(t), float(p)])
        note = (
            f"Fitted by maximum likelihood. Each speaker has {described}. Tokens and Round are "
            f"standardised, and t has {freedom} degrees of freedom."
        )
        return Table(title, columns, rows, note)
    return Table(title, columns, [], _NOT_CONVERGED)


def control_test(rounds: Sequence[ScoredRound]) -> Table:
    """Test whether adapting on another speaker's rounds improves the model's fit."""
    from scipy.stats import chi2

    title = "Mixed model: does RndAdt improve the fit?"
    columns = ["Effect", "B", "χ²", "p"]
    if not rounds:
        return Table(title, columns, [], NO_STRANGER)
    if reason := _reason_not_to_fit(rounds, (BASELINE, ADAPTED)):
        return Table(title, columns, [], reason)
    data = _observations(rounds, (BASELINE, ADAPTED))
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


def _reason_not_to_fit(rounds: Sequence[ScoredRound], conditions: Sequence[str]) -> str | None:
    count = len({scored_round.speaker for scored_round in rounds})
    if count < _LEAST_SPEAKERS:
        return f"A mixed model needs at least {_LEAST_SPEAKERS} test speakers, not {count}."
    if len({rank for name in conditions for rank in reciprocal_ranks(rounds, name)}) == 1:
        return "Every round has the same reciprocal rank, so there is nothing to explain."
    return None


def _observations(rounds: Sequence[ScoredRound], conditions: Sequence[str]) -> _Observations:
    condition = np.repeat(conditions, len(rounds))
    repeated = [*rounds] * len(conditions)
    number = _standardised([scored_round.number for scored_round in repeated])
    candidates = {
        "Intercept": np.ones(len(repeated)),
        ADAPTED: np.isin(condition, [ADAPTED, BOTH]).astype(float),
        WEIGHTED: np.isin(condition, [WEIGHTED, BOTH]).astype(float),
        "Tokens": _standardised([scored_round.tokens for scored_round in repeated]),
        "Round": number,
        "Round²": number**2,
    }
    terms: dict[str, Array] = {}
    for name, values in candidates.items():
        # A term that the others already give, such as Round² over two rounds, cannot be estimated.
        if np.linalg.matrix_rank(np.column_stack([*terms.values(), values])) > len(terms):
            terms[name] = values
    outcomes = np.concatenate([reciprocal_ranks(rounds, name) for name in conditions])
    return _Observations(
        outcomes, terms, np.array([scored_round.speaker for scored_round in repeated])
    )


def _standardised(values: Sequence[int]) -> Array:
    return np.asarray((np.array(values) - np.mean(values)) / (np.std(values) or 1))


def _fitted(data: _Observations, fixed: Sequence[str], random: Sequence[str]) -> _Fit | None:
    """Fit the model with these fixed and random terms. Returns None if it does not converge."""
    from statsmodels.regression.mixed_linear_model import MixedLM

    fixed_design = np.column_stack([data.terms[name] for name in fixed])
    random_design = np.column_stack([data.terms[name] for name in random])
    model = MixedLM(data.outcomes, fixed_design, data.speakers, random_design)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the table's note says what became of the fit
        try:
            # The gradient methods stop short where a variance is near 0, as with few speakers.
            fit = model.fit(reml=False, method="powell")
            errors = _standard_errors(model.exog_li, model.exog_re_li, fit.cov_re, fit.scale)
        except np.linalg.LinAlgError:
            return None
    sound = fit.converged and np.isfinite([fit.llf, *errors]).all()
    return _Fit(fit.fe_params, errors, float(fit.llf)) if sound else None


def _standard_errors(
    fixed: Sequence[Array], random: Sequence[Array], spread: Array, noise: float
) -> Array:
    """The standard errors of generalised least squares, from each speaker's two designs.

    statsmodels' own errors rest on a Hessian that is not positive definite where a variance is 0.
    """
    information = np.zeros((fixed[0].shape[1], fixed[0].shape[1]))
    for x, z in zip(fixed, random, strict=True):
        # This is x' V⁻¹ x times the noise, by the Woodbury identity.
        inner = noise * np.eye(len(spread)) + spread @ z.T @ z
        information += x.T @ x - x.T @ z @ np.linalg.solve(inner, spread @ z.T @ x)
    errors: Array = np.sqrt(noise * np.diag(np.linalg.inv(information)))
    return errors
