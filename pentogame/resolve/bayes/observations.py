"""Tokens as the filter observes them: hesitations are numbered, or left out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pentogame.words.tokens import FILLERS, PAUSE


class Observation(NamedTuple):
    word: str
    place: int = 0
    """Its number within a run of silences or of fillers, and 0 for an ordinary word."""

    @property
    def text(self) -> str:
        return f"<{self.word}-{self.place}>" if self.place else self.word


START = Observation("<s>")


def observe(last: Observation, token: str, hesitations: bool) -> Observation | None:
    """What a token is after the last observation, or None if it goes unobserved."""
    if token != PAUSE and token not in FILLERS:
        return Observation(token)
    if not hesitations:
        return None
    kind = "sil" if token == PAUSE else "filler"
    return Observation(kind, last.place + 1 if last.word == kind else 1)


def bigrams_of(tokens: Iterable[str], hesitations: bool) -> Iterator[tuple[str, str]]:
    last = START
    for token in tokens:
        if seen := observe(last, token, hesitations):
            yield last.text, seen.text
            last = seen
