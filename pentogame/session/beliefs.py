"""Drives a resolver with a round's words, and logs its beliefs and its highlight."""

from collections.abc import Iterable
from typing import Any

from pentogame.game import events as ev
from pentogame.game.round import open_steps
from pentogame.resolve.base import Resolver
from pentogame.resolve.deciders import steady_hypothesis
from pentogame.session.journal import Journal
from pentogame.words.tokens import spoken


class BeliefTracker:
    """Follows the journal's current round, of which the resolver is shown only the scene."""

    def __init__(self, journal: Journal, resolver: Resolver[Any] | None) -> None:
        """With no resolver, only the words are logged."""
        self._journal = journal
        self._resolver = resolver
        self._number = journal.round.number
        self.start_over()

    def start_over(self) -> None:
        """Go over the round's words from the first, as when the resolver has changed."""
        if self._resolver is None:
            return
        source = self._journal.state.input
        self._resolver.typed = source is not None and source.source == "typed"
        self._resolver.begin(self._journal.round.scene)
        for token in self._journal.round.tokens:
            self._resolver.add(token)
        self._log_belief(self._resolver)

    def log_words(self, events: Iterable[ev.WordEvent]) -> None:
        """Log each event, and the belief that follows from it."""
        for event in events:
            before = self._journal.round.steps
            self._journal.emit(event)
            if self._resolver is None:
                continue
            if isinstance(event, ev.TokenAdded):
                self._resolver.add(event.token.text)
                self._log_belief(self._resolver)
            elif isinstance(event, ev.TokenRevoked):
                if open_steps(before, event.by)[-1] == len(before) - 1:
                    self._resolver.revoke()
                else:  # another speaker has spoken since
                    self.start_over()

    def update_highlight(self) -> None:
        """Call it after all of a hearing's words, so that a revision does not make it flicker."""
        if self._resolver is None:
            return
        current = self._journal.round
        # What a wizard asks about is not the resolver's hypothesis.
        if current.question and current.seats.matcher == "resolver":
            self.highlight(current.question)
            return
        if not spoken(current.tokens):
            self.highlight(None)
            return
        shown = current.hypothesis
        if shown in current.ruled_out or shown in current.declined[-1:]:
            shown = None
        belief = dict(zip(current.scene.ids, current.belief, strict=True))
        final = all(step.final for step in current.steps)
        self.highlight(steady_hypothesis(belief, shown, final=final))

    def highlight(self, piece: str | None) -> None:
        if piece != self._journal.round.hypothesis:
            self._journal.emit(ev.HypothesisChanged(round=self._number, piece=piece))

    def _log_belief(self, resolver: Resolver[Any]) -> None:
        # Significant digits, not decimals: small shares matter once the leader is ruled out.
        shares = tuple(float(f"{share:.4g}") for share in resolver.belief.values())
        self._journal.emit(ev.BeliefChanged(round=self._number, probabilities=shares))
