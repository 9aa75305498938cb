"""Another resolver over a session's words, each added and taken back when it was in the log."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pentogame.game import events as ev
from pentogame.game.state import GameState, advance
from pentogame.resolve.base import Resolver
from pentogame.resolve.stored import StoredModel
from pentogame.session.replay.what_if.lessons import Lessons, Pupil

Progress = Callable[[float], None]
"""Is told the share that is done. It may raise, to cancel."""


def rerun(
    events: Sequence[ev.Event],
    models: Mapping[str, StoredModel],
    lessons: Lessons,
    progress: Progress = lambda share: None,
) -> Iterator[ev.Event]:
    """The same events with new beliefs and no highlights. Questions and picks stay as logged.

    No resolver hears the rounds that the computer described.
    """
    pupils = {family: Pupil(stored.model, family) for family, stored in models.items()}
    state = GameState()
    resolver: Resolver[Any] | None = None
    for index, event in enumerate(events):
        if isinstance(event, ev.BeliefChanged | ev.HypothesisChanged):
            continue
        progress(index / len(events))
        lessons.follow(state, event)
        state = advance(state, event)
        yield event
        if (current := state.round) is None or current.computer_describes:
            continue
        if isinstance(event, ev.RoundStarted | ev.Forgot) and not current.outcome:
            if (pupil := pupils.get(current.scene.family)) is None:
                resolver = None
                continue
            pupil.learn(lessons.rounds, len(lessons.rounds))
            resolver = pupil.adapted if lessons.adapts(current) else pupil.background
            resolver.begin(current.scene)
            for token in current.tokens:
                resolver.add(token)
        elif resolver and isinstance(event, ev.TokenAdded):
            resolver.add(event.token.text)
        else:
            if resolver and isinstance(event, ev.TokenRevoked):
                resolver.revoke()
            continue
        # As many digits as the log has, so that ties fall alike on both sides.
        shares = tuple(float(f"{share:.4g}") for share in resolver.belief.values())
        yield ev.BeliefChanged(t=event.t, round=current.number, probabilities=shares)
