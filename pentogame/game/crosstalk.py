"""Notices one person's words in the other's microphone, from the two transcripts alone."""

from itertools import pairwise

from pentogame.game.round import Round
from pentogame.words.tokens import PAUSE, Speaker

# Nobody repeats another's words this soon, and two recognisers time one word closer than this.
_SAME_MOMENT_SECONDS = 0.25


def has_crosstalk(played: Round) -> bool:
    """Whether both microphones gave the same two words in a row, at the same moment.

    One word would not do, since people do say "okay" together.
    """
    if not played.seats.two_people:
        return False
    starts: dict[tuple[str, str], list[float]] = {}
    for words, start in _word_pairs(played, "speaker"):
        starts.setdefault(words, []).append(start)
    return any(
        abs(start - other) <= _SAME_MOMENT_SECONDS
        for words, start in _word_pairs(played, "listener")
        for other in starts.get(words, ())
    )


def _word_pairs(played: Round, by: Speaker) -> list[tuple[tuple[str, str], float]]:
    """Each two neighbouring words of a speaker, with the time at which the second began."""
    tokens = (step.token for step in played.steps if step.by == by and step.final)
    words = [token for token in tokens if token.text != PAUSE]
    return [
        ((first.text, second.text), second.start)
        for first, second in pairwise(words)
        if second.start is not None
    ]
