"""The order of targets, after Shore and Skantze (2018)."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

_NEW_AT_FIRST = 4


def target_order(ids: Sequence[str], random: Random) -> Iterator[str]:
    """Four new pieces, then a seen and a new one in turn, and never the same twice running."""
    unseen = random.sample(ids, len(ids))
    seen: list[str] = []
    last = None
    for number in count():
        if unseen and (number < _NEW_AT_FIRST or number % 2):
            last = unseen.pop()
            seen.append(last)
        else:
            last = random.choice([piece for piece in seen if piece != last] or seen)
        yield last
