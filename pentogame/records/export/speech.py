"""When people spoke in a round, and when they were silent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pentogame.game.round import Round, Step
from pentogame.words.tokens import PAUSE, VOICE, Speaker

SILENCE_SECONDS = 0.25
"""The usual threshold of pause research. Shorter gaps are mostly part of articulation."""

Timing = Literal["measured", "estimated", "untimed"]


@dataclass(frozen=True)
class SpeechInterval:
    """One person's speech between two silences."""

    by: Speaker
    start: float
    end: float
    steps: tuple[Step, ...]


def words_in(steps: Sequence[Step]) -> list[str]:
    """The words alone. A private mark stands for one."""
    return [step.token.text for step in steps if is_word(step)]


def is_word(step: Step) -> bool:
    return step.token.text not in (PAUSE, VOICE)


def timing_of(steps: Sequence[Step]) -> Timing | None:
    """How good the worst of these times is."""
    tokens = [step.token for step in steps if step.token.text != PAUSE]
    if not tokens:
        return None
    if any(token.start is None or token.end is None for token in tokens):
        return "untimed"
    return "estimated" if any(token.estimated for token in tokens) else "measured"


def speech_intervals(steps: Sequence[Step]) -> list[SpeechInterval]:
    """Return everybody's intervals by their start. Typed words and the computer's are no speech."""
    people = dict.fromkeys(step.by for step in steps if step.by != "computer")
    intervals = (interval for by in people for interval in _intervals_of(by, steps))
    return sorted(intervals, key=lambda interval: interval.start)


def silences(played: Round, steps: Sequence[Step]) -> list[float]:
    """Return the length of each silence within one person's steps. Unheard time is no silence."""
    lengths = []
    for before, after in pairwise(speech_intervals(steps)):
        unheard = sum(
            max(min(spell.end, after.start) - max(spell.start, before.end), 0.0)
            for spell in played.deaf
        )
        lengths.append(after.start - before.end - unheard)
    return [length for length in lengths if _is_silence(length)]


def _is_silence(seconds: float) -> bool:
    return round(seconds, 3) >= SILENCE_SECONDS


def _intervals_of(by: Speaker, steps: Sequence[Step]) -> Iterator[SpeechInterval]:
    current = None
    for step in steps:
        start = step.token.start
        end = step.token.end
        if step.by != by or step.token.text == PAUSE or start is None or end is None:
            continue
        if current and not _is_silence(start - current.end):
            start = min(start, current.start)
            current = SpeechInterval(by, start, max(end, current.end), (*current.steps, step))
            continue
        if current:
            yield current
        current = SpeechInterval(by, start, end, (step,))
    if current:
        yield current
