"""Another resolver over a session's words, each added and taken back when it was in the log."""

from collections.abc import Iterable

from pentogame.game import events as ev
from pentogame.session.beliefs import BeliefTracker
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner


def rerun(events: Iterable[ev.Event], learner: Learner) -> list[ev.Event]:
    """The same events with new beliefs and no highlights. Questions and picks stay as logged."""
    again: list[ev.Event] = []
    now = 0.0
    journal = Journal(None, lambda: now, on_event=again.append)
    tracker = None
    for event in events:
        if isinstance(event, ev.BeliefChanged | ev.HypothesisChanged):
            continue
        now = event.t
        learner.follow_log(journal.state, event)
        if tracker and isinstance(event, ev.WORD_EVENTS):
            tracker.log_words([event])
            continue
        journal.emit(event)
        if isinstance(event, ev.RoundStarted):
            tracker = BeliefTracker(journal, learner.resolver_for(journal.round))
        elif isinstance(event, ev.Forgot) and tracker and not journal.round.outcome:
            tracker.start_over()
    return again
