"""The 2009 paper's ways of deciding on a belief, its random baselines, and the game's highlight.

A decider takes one round's beliefs, a row after each token, and gives a decision for each row from
that row and the earlier ones alone. Of equally likely pieces, the first wins.
"""

import heapq
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from pentogame.resolve.base import Array

# The leader is clear when its belief is this many times that of the runner-up.
_CLEAR_LEAD = 1.8
# The belief that a leader needs before the highlight goes to it.
_LEAST_TO_SHOW = 0.35
_LEAST_TO_SHOW_WHEN_FINAL = 0.3
_LEAST_TO_SWITCH = 0.4
# The highlighted piece keeps its place while it has this share of the leader's belief.
_HOLDS = 0.1
_HOLDS_WHEN_FINAL = 0.8

Decision = frozenset[int]
"""The columns of the chosen pieces."""
Decider = Callable[[Array], list[Decision]]

UNDECIDED: Decision = frozenset()
PAPER_THRESHOLD = 0.1
"""The only threshold that the paper names (section 5.2)."""


def steady_hypothesis(
    belief: Mapping[str, float], current: str | None, *, final: bool
) -> str | None:
    """The piece to highlight: wait for a clear leader, and keep it until it is plainly overtaken.

    Until the words are `final`, the last word is often half heard, so it takes more to move.
    """
    leader, *rest = heapq.nlargest(2, belief, key=belief.__getitem__)
    top = belief[leader]
    second = belief[rest[0]] if rest else 0.0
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
    """Start undecided. A peak above the threshold decides, and becomes the new threshold."""
    decisions = []
    decision = UNDECIDED
    for peak, best in zip(beliefs.max(axis=1).tolist(), arg_max(beliefs), strict=True):
        if peak > threshold:
            threshold = peak
            decision = best
        decisions.append(decision)
    return decisions


def n_best(beliefs: Array, threshold: float = PAPER_THRESHOLD) -> list[Decision]:
    """Choose all pieces above the threshold, which may be none."""
    return [frozenset(np.flatnonzero(above).tolist()) for above in beliefs > threshold]


def highlight(beliefs: Array) -> list[Decision]:
    """Choose the piece that the game would highlight."""
    names = [str(column) for column in range(beliefs.shape[1])]
    decisions = []
    shown = None
    for belief in beliefs.tolist():
        shown = steady_hypothesis(dict(zip(names, belief, strict=True)), shown, final=True)
        decisions.append(UNDECIDED if shown is None else frozenset({int(shown)}))
    return decisions


def random_piece(beliefs: Array, chance: np.random.Generator) -> list[Decision]:
    """The baseline for single guesses, which picks a random piece after each token."""
    return arg_max(chance.random(beliefs.shape))


def random_n_best(
    beliefs: Array, chance: np.random.Generator, threshold: float = PAPER_THRESHOLD
) -> list[Decision]:
    """The baseline for n-best lists, which draws random lists as long as the real ones."""
    return n_best(chance.permuted(beliefs, axis=1), threshold)


def decider_named(name: str, threshold: float = PAPER_THRESHOLD) -> Decider:
    deciders: dict[str, Decider] = {
        "max": arg_max,
        "adaptive": partial(adaptive_threshold, threshold=threshold),
        "n-best": partial(n_best, threshold=threshold),
        "highlight": highlight,
    }
    return deciders[name]
