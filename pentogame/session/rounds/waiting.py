"""How long the game lets a silence last before it takes its turn."""

# The leader's share of the belief.
_CERTAIN = 0.98
_CONFIDENT = 0.8
_LIKELY = 0.4

# Seconds of silence. The less sure the game is, the likelier that more words will come.
_WAIT_CERTAIN = 0.2  # as people do, and as soon as the ear reports a silence
_WAIT_CONFIDENT = 0.8
_WAIT_LIKELY = 1.5
_WAIT_LOST = 3.0


def seconds_to_wait(share: float, *, dangling: bool) -> float:
    """The silence after which the game picks or asks.

    `share` is the leading piece's share of the belief. `dangling` says that the description stopped
    in mid-phrase.
    """
    if dangling or share < _LIKELY:
        return _WAIT_LOST
    if share < _CONFIDENT:
        return _WAIT_LIKELY
    return _WAIT_CERTAIN if share >= _CERTAIN else _WAIT_CONFIDENT
