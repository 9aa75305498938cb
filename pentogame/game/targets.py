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


def swapped_target_order(ids: Sequence[str], random: Random) -> Iterator[str]:
    """For a player and the computer who describe in turn, the player first.

    `target_order` would give the computer all the new pieces. Here the player has a seen and a
    new one in turn, and three in four of the computer's are pieces that the player has described.
    """
    unseen = random.sample(ids, len(ids))
    seen: list[str] = []
    players: set[str] = set()
    last = None
    before_last = None
    for number in count():
        computers_turn = number % 2 == 1
        if unseen and (number == 0 or number % 4 == 2 or number % 8 == 1):
            target = unseen.pop()
            seen.append(target)
        else:
            others = [piece for piece in seen if piece != last] or seen
            known = [piece for piece in others if piece in players or not computers_turn] or others
            # If possible, not this partner's own last piece either.
            target = random.choice([piece for piece in known if piece != before_last] or known)
        if not computers_turn:
            players.add(target)
        before_last = last
        last = target
        yield last
