"""Gives every round and word a stretch of the clock, also those that were logged with none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pentogame.game.round import Round
from pentogame.records.corrections.layers import LayerToken, layer_tokens
from pentogame.records.export.parts import ms
from pentogame.records.log import Log
from pentogame.words.tokens import Speaker

UNTIMED_WORD_MS = 200


@dataclass(frozen=True)
class PlacedInterval:
    """An interval in milliseconds. For a word or a pause, `heard` holds its token."""

    start: int
    end: int
    text: str
    round: int = 0
    heard: LayerToken | None = None

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def by(self) -> Speaker:
        return self.heard.by if self.heard else "speaker"


@dataclass(frozen=True)
class Layout:
    rounds: list[PlacedInterval]
    tokens: list[PlacedInterval]
    delays: dict[int, int]
    """By how many ms each round was moved, to make room for untimed words before it."""


def lay_out(log: Log, *, rigid: bool) -> Layout:
    """Place every round and token. A `rigid` layout keeps to the clock, as audio requires."""
    rounds = log.state.rounds
    starts = []
    free_from = 0
    for played in rounds:
        starts.append(max(ms(played.started), free_from))
        untimed = sum(step.token.start is None for step in played.steps)
        all_timed = bool(played.steps) and not untimed
        if rigid or all_timed:
            free_from = starts[-1] + 1
        else:
            free_from = starts[-1] + max(untimed, 1) * UNTIMED_WORD_MS
    limits = [*starts[1:], max(free_from, ms(log.state.time))]
    layout = Layout([], [], {})
    for played, start, limit in zip(rounds, starts, limits, strict=False):
        delay = start - ms(played.started)
        layout.delays[played.number] = delay
        tokens = list(_tokens(played, start, limit, delay))
        ended = limit if played.ended is None else ms(played.ended) + delay
        end = min(max(ended, start + 1, *(token.end for token in tokens)), limit)
        layout.rounds.append(PlacedInterval(start, end, _label(log, played), played.number))
        layout.tokens.extend(tokens)
    return layout


def fitted(intervals: Iterable[PlacedInterval], offset: int, length: int) -> list[PlacedInterval]:
    """Shift intervals back by `offset`, and trim them to fit one tier.

    They come out in order, within `length`, and with none overlapping or empty.
    """
    ordered = sorted(intervals, key=lambda interval: interval.start)
    starts = [-1]
    for interval in ordered:
        starts.append(max(interval.start - offset, starts[-1] + 1))
    backwards = []
    limit = length
    for interval in reversed(ordered):
        start = min(starts.pop(), limit - 1)
        if start < 0:
            break
        end = min(max(interval.end - offset, start + 1), limit)
        backwards.append(replace(interval, start=start, end=end))
        limit = start
    return backwards[::-1]


def _tokens(played: Round, start: int, limit: int, delay: int) -> Iterator[PlacedInterval]:
    remaining = len(played.steps)
    width = max(min(UNTIMED_WORD_MS, (limit - start) // max(remaining, 1)), 1)
    for heard in layer_tokens(played):
        token = heard.token
        if token.start is None or token.end is None:
            start = min(max(start, ms(heard.t) + delay - width), limit - remaining * width)
            end = start + width
        else:
            # The computer's words move with their round, since no sound ties them down.
            moved = 0 if played.seats.player_describes else delay
            start = ms(token.start) + moved
            end = ms(token.end) + moved
        yield PlacedInterval(start, end, token.text, played.number, heard)
        start = end
        remaining = remaining - 1


def _label(log: Log, played: Round) -> str:
    target = played.scene.piece(played.target)
    trial = played.trial
    facts = [f"target {target.id} ({target.shape})", played.outcome or "interrupted"]
    if not played.seats.player_describes:
        facts += ["the computer describes"]
    if played.seats.two_people:
        facts += [f"{log.header.id_of(played.seats.describing)} describes"]
    if trial:
        facts += [f"trial {trial.number}", trial.condition]
        if trial.practice:
            facts.append("practice")
    facts += [f"flagged: {reason}" for reason in log.state.study.reasons(played.number)]
    return f"{played.number}: {'; '.join(facts)}"
