"""Shuffles trials within their blocks, so that no target comes up twice running."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from random import Random

from pentogame.study.trial_list.rows import ListedTrial

_TRIES = 50


def crowding_target(block: Sequence[ListedTrial]) -> str | None:
    """Return a target that has so many of the block's trials that it must come up twice running."""
    target, count = Counter(trial.target for trial in block).most_common(1)[0]
    return target if 2 * count > len(block) + 1 else None


def shuffled(blocks: Sequence[Sequence[ListedTrial]], random: Random) -> list[list[ListedTrial]]:
    """Practice keeps its order. No block may have a `crowding_target`.

    Where two blocks meet, a target is repeated only if no order is found that avoids it.
    """
    orders = [list(block) for block in blocks]
    following = None
    # Going backwards, each block knows what it must not end with.
    for index in reversed(range(len(orders))):
        if orders[index][0].practice:
            break
        before = orders[index - 1] if index else []
        orders[index] = _best_order(orders[index], _forced_end(before), following, random)
        following = orders[index][0].target
    return orders


def _forced_end(block: Sequence[ListedTrial]) -> str | None:
    """Return the target that a block ends with in every order that it can have."""
    if not block:
        return None
    if block[0].practice:
        return block[-1].target
    target, count = Counter(trial.target for trial in block).most_common(1)[0]
    return target if 2 * count > len(block) else None


def _best_order(
    block: Sequence[ListedTrial], before: str | None, after: str | None, random: Random
) -> list[ListedTrial]:
    def repeats(order: Sequence[ListedTrial]) -> int:
        targets = [before, *(trial.target for trial in order), after]
        return sum(one == other for one, other in pairwise(targets))

    best = _draw(block, before, after, random)
    for _ in range(_TRIES):
        if not repeats(best):
            break
        best = min(best, _draw(block, before, after, random), key=repeats)
    return best


def _draw(
    block: Sequence[ListedTrial], before: str | None, after: str | None, random: Random
) -> list[ListedTrial]:
    waiting = list(block)
    counts = Counter(trial.target for trial in block)
    order: list[ListedTrial] = []
    while waiting:
        last = order[-1].target if order else before
        commonest = max(counts, key=counts.__getitem__)
        urgent = None
        if 2 * counts[commonest] > len(waiting):
            urgent = commonest  # it needs every second place from here on
        elif after and after != last and 2 * counts[after] == len(waiting):
            urgent = after  # so does one with half of them, if it must not come last
        while True:
            index = random.randrange(len(waiting))
            target = waiting[index].target
            fits = target == urgent if urgent else target != last
            if fits:
                break
        order.append(waiting.pop(index))
        counts[target] -= 1
    return order
