"""The 2009 paper's ways of deciding on a belief, its random baselines, and the game's highlight.

Each takes one round's beliefs, a row after each token, and gives a decision for each row from
that row and the earlier ones alone. Of equally likely pieces, the first wins.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.highlight import steady_hypothesis

Decision = frozenset[int]
"""The columns of the chosen pieces."""
Decider = Callable[[Array], list[Decision]]

UNDECIDED: Decision = frozenset()
PAPER_THRESHOLD = 0.1
"""The only value that the paper names (section 5.2)."""


def arg_max(beliefs: Array) -> list[Decision]:
    return [frozenset({best}) for best in beliefs.argmax(axis=1).tolist()]


def adaptive_threshold(beliefs: Array, threshold: float = PAPER_THRESHOLD) -> list[Decision]:
    """Undecided at first. A peak above the threshold decides, and becomes the new threshold."""
    decisions, decision = [], UNDECIDED
    for peak, best in zip(beliefs.max(axis=1).tolist(), arg_max(beliefs), strict=True):
        if peak > threshold:
            threshold, decision = peak, best
        decisions.append(decision)
    return decisions


def n_best(beliefs: Array, threshold: float = PAPER_THRESHOLD) -> list[Decision]:
    """All pieces above the threshold, which may be none."""
    return [frozenset(np.flatnonzero(above).tolist()) for above in beliefs > threshold]


def highlight(beliefs: Array) -> list[Decision]:
    """What the player would see in the game."""
    names = [str(column) for column in range(beliefs.shape[1])]
    decisions, shown = [], None
    for belief in beliefs.tolist():
        shown = steady_hypothesis(dict(zip(names, belief, strict=True)), shown, final=True)
        decisions.append(UNDECIDED if shown is None else frozenset({int(shown)}))
    return decisions


def random_piece(beliefs: Array, chance: np.random.Generator) -> list[Decision]:
    """The baseline for single guesses: a new one after each token."""
    return arg_max(chance.random(beliefs.shape))


def random_n_best(
    beliefs: Array, chance: np.random.Generator, threshold: float = PAPER_THRESHOLD
) -> list[Decision]:
    """The baseline for lists: random ones, each as long as the real one."""
    return n_best(chance.permuted(beliefs, axis=1), threshold)


def decider_named(name: str, threshold: float = PAPER_THRESHOLD) -> Decider:
    deciders: dict[str, Decider] = {
        "max": arg_max,
        "adaptive": partial(adaptive_threshold, threshold=threshold),
        "n-best": partial(n_best, threshold=threshold),
        "highlight": highlight,
    }
    return deciders[name]
