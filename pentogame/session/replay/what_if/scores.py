"""The metrics of `pentogame evaluate`, for the beliefs that a session's rounds hold."""

from collections.abc import Sequence

import numpy as np

from pentogame.evaluate.incremental import course_of, measure, pooled
from pentogame.evaluate.results import Result, scored
from pentogame.evaluate.scores import scores_of
from pentogame.game.round import Round
from pentogame.resolve.deciders import Decider
from pentogame.resolve.examples import Example
from pentogame.words.tokens import PAUSE, without_outer_pauses

Metrics = dict[str, float | None]


def metrics_of(rounds: Sequence[Round], decider: Decider) -> Metrics:
    """Empty unless every round has beliefs, since only the same rounds can be compared."""
    if not rounds or not all(map(has_beliefs, rounds)):
        return {}
    results = [_result(played) for played in rounds]
    measures = [measure(course_of(result, decider)) for result in results]
    estimates = scores_of(results) | pooled(measures, results)
    return {name: estimate.value for name, estimate in estimates.items()}


def has_beliefs(played: Round) -> bool:
    return played.prior is not None or any(step.belief for step in played.steps)


def _result(played: Round) -> Result:
    tokens, count = without_outer_pauses(played.tokens), len(played.scene.pieces)
    even = (1 / count,) * count
    if tokens:
        first = played.tokens.index(tokens[0])
        beliefs = [step.belief or even for step in played.steps[first : first + len(tokens)]]
    else:
        # Leaving out a round in which it heard nothing would flatter a recogniser.
        tokens, beliefs = (PAUSE,), [even]
    return scored(Example(played.scene, tokens, played.target), np.array(beliefs), played.number)
