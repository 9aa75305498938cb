"""The decider behind the game's highlight."""

import heapq
from collections.abc import Mapping

_CLEAR_LEAD = 1.6
_LEAST_BELIEF = 0.3
_STILL_CLOSE = 0.7


def steady_hypothesis(belief: Mapping[str, float], current: str | None) -> str | None:
    """Wait for a clear leader, then stay with it until another piece is plainly ahead."""
    leader, *rest = heapq.nlargest(2, belief, key=belief.__getitem__)
    top, second = belief[leader], belief[rest[0]] if rest else 0.0
    if current is not None and belief[current] >= _STILL_CLOSE * top and top >= _LEAST_BELIEF / 2:
        return current
    return leader if top >= _LEAST_BELIEF and top >= _CLEAR_LEAD * second else None
