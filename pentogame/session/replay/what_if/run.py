"""A whole "what if": the choices, the run, and its result at any moment of the session."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pentogame.game.event_base import RoundEvent
from pentogame.game.round import Round
from pentogame.game.state import GameState, advance, state_after
from pentogame.records.examples import why_left_out
from pentogame.records.log import Log
from pentogame.resolve.deciders import decider_named
from pentogame.session.replay.what_if.lessons import Lessons
from pentogame.session.replay.what_if.models import models_for
from pentogame.session.replay.what_if.rerun import Progress, rerun
from pentogame.session.replay.what_if.scores import Metrics, has_beliefs, metrics_of
from pentogame.words.tokens import spoken

_RECOGNISING_SHARE = 0.95


@dataclass(frozen=True)
class Choices:
    resolver: str = "default"
    decider: str = "highlight"
    model: Path | None = None
    adapt: bool | None = None
    """As in the session, if not given."""
    engine: str | None = None
    """The recogniser that hears the audio again. With none, the logged words are used."""


@dataclass(frozen=True)
class WhatIf:
    choices: Choices
    events: dict[int, list[RoundEvent]]
    """By round, for those that the model suits."""
    scored_rounds: int
    logged: Metrics
    metrics: Metrics
    cautions: tuple[str, ...]

    def round_at(self, moment: GameState) -> Round | None:
        """The what-if's version of the round that the original shows."""
        if moment.round is None or moment.round.number not in self.events:
            return None
        events, words = self.events[moment.round.number], moment.round.tokens
        state, in_step = GameState(), None
        for event in events[: max(bisect_right(events, moment.time, key=lambda e: e.t), 1)]:
            state = advance(state, event)  # type: ignore[arg-type]
            # Typed words and those of some corpora share one time, and are still stepped through.
            if state.round and len(state.round.steps) == len(words):
                in_step = state.round if state.round.tokens == words else in_step
        if self.choices.engine or in_step is None:
            return state.round
        shown = moment.round
        return replace(shown, prior=in_step.prior, steps=in_step.steps, hypothesis=None)

    def decision(self, played: Round) -> list[str]:
        """The decider's pieces, the likeliest first, with the session's rejections applied."""
        if not spoken(played.tokens):
            return []
        beliefs = np.array([replace(played, steps=(step,)).belief for step in played.steps])
        chosen = decider_named(self.choices.decider)(beliefs)[-1]
        return [played.scene.ids[i] for i in sorted(chosen, key=lambda i: -beliefs[-1, i])]


def what_if(log: Log, choices: Choices, progress: Progress = lambda share: None) -> WhatIf:
    """Only reads the session. Raises InputError where the choices do not suit it."""
    models = models_for(log, choices.resolver, choices.model)
    events, cautions, done = log.events, models.cautions, 0.0
    if choices.engine:
        from pentogame.session.replay.what_if.rehear import rehear

        done = _RECOGNISING_SHARE
        events, unheard = rehear(log, choices.engine, lambda share: progress(share * done))
        if unheard:
            cautions += (f"Rounds that are not wholly recorded keep their words: {unheard:,}.",)
    if computers := sum(played.computer_describes for played in log.state.rounds):
        cautions += (f"Rounds that the computer described are left out: {computers:,}.",)
    lessons = Lessons(log, choices.adapt)
    again = list(
        rerun(events, models.by_family, lessons, lambda s: progress(done + s * (1 - done)))
    )
    pairs = zip(log.state.rounds, state_after(again).rounds, strict=True)
    pairs_run = [(old, new) for old, new in pairs if has_beliefs(new)]
    by_round: dict[int, list[RoundEvent]] = {new.number: [] for _, new in pairs_run}
    for event in again:
        if isinstance(event, RoundEvent) and event.round in by_round:
            by_round[event.round].append(event)
    fit = [(old, new) for old, new in pairs_run if _counts(log, old, new)]
    return WhatIf(
        choices,
        by_round,
        len(fit),
        metrics_of([old for old, _ in fit], decider_named("highlight")),
        metrics_of([new for _, new in fit], decider_named(choices.decider)),
        cautions,
    )


def _counts(log: Log, old: Round, new: Round) -> bool:
    finished = old.outcome not in (None, "interrupted")
    return finished and not why_left_out(log, old) and bool(spoken(old.tokens + new.tokens))
