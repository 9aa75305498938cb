"""The decider behind the game's highlight."""

import heapq
from collections.abc import Mapping

_CLEAR_LEAD = 1.8
_LEAST_TO_SHOW, _LEAST_TO_SHOW_WHEN_FINAL, _LEAST_TO_SWITCH = 0.35, 0.3, 0.4
# The share of the leader's belief at which the highlighted piece keeps its place.
_HOLDS, _HOLDS_WHEN_FINAL = 0.1, 0.8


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
