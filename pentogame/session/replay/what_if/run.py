"""A whole "what if": the choices, the run, and its result at any moment of the session."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pentogame.evaluate.incremental import decisions_of, measure, pooled
from pentogame.evaluate.results import Result, scored
from pentogame.evaluate.scores import scores_of
from pentogame.game import events as ev
from pentogame.game.events import RoundEvent
from pentogame.game.round import Round
from pentogame.game.state import GameState, advance, state_after
from pentogame.records.examples import why_left_out
from pentogame.records.log import Log
from pentogame.resolve.deciders import Decider, decider_named
from pentogame.resolve.examples import Example
from pentogame.session.beliefs import BeliefTracker, ConversationTracker, tracker_for
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.replay.what_if.models import known_at_start, models_for
from pentogame.words.tokens import PAUSE, spoken, without_outer_pauses

Progress = Callable[[float], None]
"""A callback that gets the share of the work that is done. It may raise, to cancel."""

Metrics = dict[str, float | None]


@dataclass(frozen=True)
class Choices:
    resolver: str = "default"
    decider: str = "highlight"
    model: Path | None = None
    adapt: bool | None = None
    """Whether the resolver adapts. With None, it does as it did in the session."""
    engine: str | None = None
    """The recogniser that hears the audio again. With none, the logged words are used."""


@dataclass(frozen=True)
class WhatIf:
    choices: Choices
    events: dict[int, list[RoundEvent]]
    """The new events by round number, for the rounds that the model suits."""
    scored_rounds: int
    logged: Metrics
    metrics: Metrics
    cautions: tuple[str, ...]

    def round_at(self, moment: GameState) -> Round | None:
        """The what-if's version of the round that the original shows."""
        if moment.round is None or moment.round.number not in self.events:
            return None
        events = self.events[moment.round.number]
        words = moment.round.tokens
        state = GameState()
        in_step = None
        past = max(bisect_right(events, moment.time, key=lambda event: event.t), 1)
        for event in events[:past]:
            state = advance(state, event)  # type: ignore[arg-type]
            # Typed words and those of some corpora share one time, and are still stepped through.
            played = state.round
            if played and len(played.steps) == len(words) and played.tokens == words:
                in_step = played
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
    """Run the choices over a session, which is only read. Raises InputError if they do not suit."""
    models = models_for(log, choices.resolver, choices.model)
    cautions = models.cautions
    known = known_at_start(log) if choices.adapt is not False else []
    by_family = {family: stored.model for family, stored in models.by_family.items()}
    learner = Learner(by_family, known=known, adapt=choices.adapt)
    if choices.engine:
        events, unrecorded = _heard_again(log, choices, learner, progress)
        if unrecorded:
            cautions += (f"Rounds that are not wholly recorded keep their words: {unrecorded:,}.",)
    else:
        events = _with_progress(log.events, progress)
    left_out = sum(not played.seats.player_describes for played in log.state.rounds)
    if left_out:
        cautions += (f"Rounds that the computer described are left out: {left_out:,}.",)
    new_events = rerun(events, learner, reheard=bool(choices.engine))
    pairs = zip(log.state.rounds, state_after(new_events).rounds, strict=True)
    pairs_run = [(old, new) for old, new in pairs if _has_beliefs(new)]
    by_round: dict[int, list[RoundEvent]] = {new.number: [] for _, new in pairs_run}
    for event in new_events:
        if isinstance(event, RoundEvent) and event.round in by_round:
            by_round[event.round].append(event)
    pairs_scored = [(old, new) for old, new in pairs_run if _can_be_scored(log, old, new)]
    return WhatIf(
        choices,
        by_round,
        len(pairs_scored),
        _metrics_of([old for old, _ in pairs_scored], decider_named("highlight")),
        _metrics_of([new for _, new in pairs_scored], decider_named(choices.decider)),
        cautions,
    )


def rerun(events: Iterable[ev.Event], learner: Learner, *, reheard: bool = False) -> list[ev.Event]:
    """The same events with new beliefs and no highlights. Questions and picks stay as logged.

    So does what the game made of each utterance, unless the words were `reheard`.
    """
    new_events: list[ev.Event] = []
    now = 0.0
    journal = Journal(None, lambda: now, on_event=new_events.append)
    tracker = None
    for event in events:
        if isinstance(event, ev.BeliefChanged | ev.HypothesisChanged):
            continue
        now = event.t
        learner.follow_log(journal.state, event)
        if tracker and isinstance(event, ev.WORD_EVENTS):
            tracker.log_words([event])
            if reheard and isinstance(event, ev.TokensCommitted):
                _interpret_again(tracker)
            continue
        if isinstance(tracker, ConversationTracker) and isinstance(event, ev.Understood):
            if not reheard:
                tracker.log_meaning(event)
            continue
        journal.emit(event)
        if isinstance(event, ev.RoundStarted):
            tracker = tracker_for(journal, learner.resolver_for(journal.round))
        elif isinstance(event, ev.Forgot) and tracker and not journal.round.outcome:
            tracker.start_over()
    return new_events


def _interpret_again(tracker: BeliefTracker) -> None:
    if isinstance(tracker, ConversationTracker) and (meant := tracker.interpret()):
        tracker.log_meaning(meant)


def _with_progress(events: list[ev.Event], progress: Progress) -> Iterator[ev.Event]:
    for index, event in enumerate(events):
        progress(index / len(events))
        yield event


def _heard_again(
    log: Log, choices: Choices, learner: Learner, progress: Progress
) -> tuple[Iterator[ev.Event], int]:
    """The events with new words, and how many rounds keep theirs for want of a recording."""
    from pentogame.session.hints import Hinter, vocabulary_for_hints
    from pentogame.session.replay.what_if.rehear import Rehearing
    from pentogame.speech.engines import choose_engine

    assert choices.engine
    language = log.header.language
    rehearing = Rehearing(log, lambda time: progress(min(time / max(log.state.time, 1), 1)))
    recogniser = choose_engine(choices.engine, language).load()
    if log.header.kind != "play":  # only a game gives the recogniser hints
        return rehearing.events(recogniser), rehearing.unrecorded_rounds
    family = log.state.rounds[0].scene.family
    hinter = Hinter(recogniser, vocabulary_for_hints(family, language, choices.model))
    events = rehearing.events(
        recogniser, prepare=lambda played: hinter.prepare(played.scene, learner.lessons)
    )
    return events, rehearing.unrecorded_rounds


def _can_be_scored(log: Log, old: Round, new: Round) -> bool:
    finished = old.outcome not in (None, "interrupted")
    return finished and not why_left_out(log, old) and bool(spoken(old.tokens + new.tokens))


def _metrics_of(rounds: Sequence[Round], decider: Decider) -> Metrics:
    """The rounds' metrics. Empty unless all have beliefs, as only the same rounds compare."""
    if not rounds or not all(map(_has_beliefs, rounds)):
        return {}
    results = [_result(played) for played in rounds]
    measures = [measure(decisions_of(result, decider)) for result in results]
    estimates = scores_of(results) | pooled(measures, results)
    return {name: estimate.value for name, estimate in estimates.items()}


def _has_beliefs(played: Round) -> bool:
    return played.prior is not None or any(step.belief for step in played.steps)


def _result(played: Round) -> Result:
    tokens = without_outer_pauses(played.tokens)
    count = len(played.scene.pieces)
    uniform = (1 / count,) * count
    if tokens:
        first = played.tokens.index(tokens[0])
        beliefs = [step.belief or uniform for step in played.steps[first : first + len(tokens)]]
    else:
        # Leaving out a round in which it heard nothing would flatter a recogniser.
        tokens = (PAUSE,)
        beliefs = [uniform]
    return scored(Example(played.scene, tokens, played.target), np.array(beliefs), played.number)
