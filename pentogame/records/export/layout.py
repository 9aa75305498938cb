"""Gives every round and word a stretch of the clock, also those that were logged with none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pentogame.game.round import Round
from pentogame.records.corrections.layers import Heard, heard_in
from pentogame.records.export.parts import ms
from pentogame.records.log import Log

UNTIMED_WORD_MS = 200


@dataclass(frozen=True)
class PlacedInterval:
    """An interval in milliseconds. That of a word or a pause knows what it stands for."""

    start: int
    end: int
    text: str
    round: int = 0
    heard: Heard | None = None

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True)
class Layout:
    rounds: list[PlacedInterval]
    tokens: list[PlacedInterval]
    delays: dict[int, int]
    """By how much each round was moved, to make room for untimed words before it."""


def lay_out(log: Log, *, rigid: bool) -> Layout:
    """A rigid layout keeps to the clock, as it must beside a recording."""
    rounds, starts, free_from = log.state.rounds, [], 0
    for played in rounds:
        starts.append(max(ms(played.started), free_from))
        untimed = sum(step.token.start is None for step in played.steps)
        free_from = starts[-1] + (1 if rigid else max(untimed, 1) * UNTIMED_WORD_MS)
        if not untimed and played.steps:
            free_from = starts[-1] + 1
    limits = [*starts[1:], max(free_from, ms(log.state.time))]
    layout = Layout([], [], {})
    for played, start, limit in zip(rounds, starts, limits, strict=False):
        delay = layout.delays[played.number] = start - ms(played.started)
        tokens = list(_tokens(played, start, limit, delay))
        ended = limit if played.ended is None else ms(played.ended) + delay
        end = min(max(ended, start + 1, *(token.end for token in tokens)), limit)
        layout.rounds.append(PlacedInterval(start, end, _label(log, played), played.number))
        layout.tokens.extend(tokens)
    return layout


def fitted(marks: Iterable[PlacedInterval], offset: int, length: int) -> list[PlacedInterval]:
    """Counted from the offset, in order, none overlapping or empty, and all within the length."""
    ordered = sorted(marks, key=lambda mark: mark.start)
    starts = [-1]
    for mark in ordered:
        starts.append(max(mark.start - offset, starts[-1] + 1))
    fit, limit = [], length
    for mark in reversed(ordered):
        start = min(starts.pop(), limit - 1)
        if start < 0:
            break
        fit.append(replace(mark, start=start, end=min(max(mark.end - offset, start + 1), limit)))
        limit = start
    return fit[::-1]


def _tokens(played: Round, start: int, limit: int, delay: int) -> Iterator[PlacedInterval]:
    left = len(played.steps)
    width = max(min(UNTIMED_WORD_MS, (limit - start) // max(left, 1)), 1)
    for heard in heard_in(played):
        token = heard.token
        if token.start is None or token.end is None:
            start = min(max(start, ms(heard.t) + delay - width), limit - left * width)
            end = start + width
        else:
            # The computer's words move with their round, since no sound ties them down.
            moved = 0 if played.seats.player_describes else delay
            start, end = ms(token.start) + moved, ms(token.end) + moved
        yield PlacedInterval(start, end, token.text, played.number, heard)
        start, left = end, left - 1


def _label(log: Log, played: Round) -> str:
    target, trial = played.scene.piece(played.target), played.trial
    facts = [f"target {target.id} ({target.shape})", played.outcome or "interrupted"]
    if not played.seats.player_describes:
        facts += ["the computer describes"]
    if trial:
        facts += [f"trial {trial.number}", trial.condition, *["practice"] * trial.practice]
    facts += [f"flagged: {reason}" for reason in log.state.study.reasons(played.number)]
    return f"{played.number}: {'; '.join(facts)}"
