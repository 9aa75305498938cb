"""Whether sessions say when each word was spoken."""

from collections.abc import Iterable

from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE


def have_word_times(logs: Iterable[Log]) -> bool:
    """True if most words have measured times. Even a timed corpus estimates a few."""
    timed = [
        step.token.start is not None and not step.token.estimated
        for log in logs
        for played in log.state.rounds
        for step in played.steps
        if step.token.text != PAUSE and step.by != "computer"
    ]
    return 2 * sum(timed) > len(timed)
