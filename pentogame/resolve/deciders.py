"""The 2009 paper's ways of deciding on a belief, its random baselines, and the game's highlight.

Each takes one round's beliefs, a row after each token, and gives a decision for each row from
that row and the earlier ones alone. Of equally likely pieces, the first wins.
"""

import heapq
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from pentogame.resolve.base import Array

_CLEAR_LEAD = 1.8
_LEAST_TO_SHOW, _LEAST_TO_SHOW_WHEN_FINAL, _LEAST_TO_SWITCH = 0.35, 0.3, 0.4
# The share of the leader's belief at which the highlighted piece keeps its place.
_HOLDS, _HOLDS_WHEN_FINAL = 0.1, 0.8

Decision = frozenset[int]
"""The columns of the chosen pieces."""
Decider = Callable[[Array], list[Decision]]

UNDECIDED: Decision = frozenset()
PAPER_THRESHOLD = 0.1
"""The only value that the paper names (section 5.2)."""


def steady_hypothesis(
    belief: Mapping[str, float], current: str | None, *, final: bool
) -> str | None:
    """Wait for a clear leader, and stay with it until another is plainly ahead.

    Until the words are `final` the last of them is often half heard, so it takes more to move.
    """
    leader, *rest = heapq.nlargest(2, belief, key=belief.__getitem__)
    top, second = belief[leader], belief[rest[0]] if rest else 0.0
    clear = top >= _CLEAR_LEAD * second
    if current is None:
        enough = top >= (_LEAST_TO_SHOW_WHEN_FINAL if final else _LEAST_TO_SHOW)
        return leader if enough and clear else None
    if final:
        return leader if belief[current] < _HOLDS_WHEN_FINAL * top else current
    overtaken = clear and top >= _LEAST_TO_SWITCH and belief[current] < _HOLDS * top
    return leader if overtaken else current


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
