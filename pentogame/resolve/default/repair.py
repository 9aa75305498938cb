"""Self-repair: what follows "no" or "sorry" replaces what was last said of the same aspect.

So "the red cross, no, the blue one" keeps the cross, and a filler misheard as "no" costs little.
"""

from collections.abc import Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.evidence import Evidence
from pentogame.resolve.default.features import SHAPE
from pentogame.resolve.default.items import Items

REACH = 12
"""How many items back a repair can go."""
# A repair has at most this many items after its cue.
_LONGEST_REPAIR = 6
# An item is about an aspect if its scores in that aspect spread at least this far.
_TELLING_SPREAD = 1.5
# The factors on the scores of all items before a repair, and of those that it corrects.
_DOUBTED = 0.7
_TAKEN_BACK = -0.2


def repair_cue(items: Items) -> int | None:
    """The index of the cue, if the last item may be part of a repair."""
    last = items[-1]
    if last.last_cue == "grammar.repair" and 0 < last.since_cue <= _LONGEST_REPAIR:
        return len(items) - 1 - last.since_cue
    return None


def repaired(evidence: Sequence[Evidence], cue: int) -> list[Evidence]:
    """The evidence once its last item, which follows the cue, has replaced what it corrects."""
    result = list(evidence)
    spreads = [_spreads(said) for said in evidence]
    aspect = int(spreads[-1].argmax())
    earlier_in_repair = spreads[cue + 1 : -1]
    if spreads[-1][aspect] < _TELLING_SPREAD:
        return result
    if any(spread[aspect] >= _TELLING_SPREAD for spread in earlier_in_repair):
        return result
    if not any(spread.max() >= _TELLING_SPREAD for spread in earlier_in_repair):
        result[:cue] = [
            Evidence.of(_DOUBTED * said.by_aspect, said.recalled, said.length)
            for said in evidence[:cue]
        ]
    found = False
    for index in reversed(range(cue)):
        if spreads[index][aspect] >= _TELLING_SPREAD and spreads[index].argmax() == aspect:
            result[index] = Evidence.of(_TAKEN_BACK * evidence[index].by_aspect, None, 0.0)
            found = True
        elif found:
            break
    return result


def _spreads(said: Evidence) -> Array:
    """How far the item tells pieces apart in each aspect. A nickname counts as a shape."""
    spreads: Array = np.ptp(said.by_aspect, axis=1)
    if said.recalled is not None:
        spreads[SHAPE] += 0.3 * np.ptp(said.recalled[-1])
    return spreads
