"""Drives a resolver with a round's words, and logs its beliefs and its highlight."""

from collections.abc import Iterable
from typing import Any

from pentogame.dialogue.reader import reader_for
from pentogame.dialogue.understanding import Understanding, pending_words
from pentogame.game import events as ev
from pentogame.game.round import open_steps
from pentogame.resolve.base import Resolver
from pentogame.resolve.deciders import steady_hypothesis
from pentogame.session.journal import Journal
from pentogame.words.language import language_named
from pentogame.words.tokens import MARKS, spoken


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
        self._resolver.typed = self._is_typed
        self._resolver.begin(self._journal.round.scene)
        self._catch_up(self._resolver)
        self.log_belief()

    def log_words(self, events: Iterable[ev.WordEvent]) -> None:
        """Log each event, and the belief that follows from it."""
        for event in events:
            before = self._journal.round.steps
            self._journal.emit(event)
            if self._resolver is None:
                continue
            if isinstance(event, ev.TokenAdded):
                self._add(self._resolver, event.token.text)
                self.log_belief()
            elif isinstance(event, ev.TokenRevoked):
                if open_steps(before, event.by)[-1] == len(before) - 1:
                    self._revoke(self._resolver)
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
        if not self._has_evidence():
            self.highlight(None)
            return
        shown = current.hypothesis
        if shown in current.ruled_out or shown in current.declined[-1:]:
            shown = None
        belief = dict(zip(current.scene.ids, current.belief, strict=True))
        final = self._is_typed or all(step.final for step in current.steps)
        self.highlight(steady_hypothesis(belief, shown, final=final))

    def highlight(self, piece: str | None) -> None:
        if piece != self._journal.round.hypothesis:
            self._journal.emit(ev.HypothesisChanged(round=self._number, piece=piece))

    def exact_belief(self) -> list[float]:
        assert self._resolver
        return list(self._resolver.belief.values())

    def log_belief(self) -> None:
        # Significant digits, not decimals: small shares matter once the leader is ruled out.
        shares = tuple(float(f"{share:.4g}") for share in self.exact_belief())
        self._journal.emit(ev.BeliefChanged(round=self._number, probabilities=shares))

    @property
    def _is_typed(self) -> bool:
        source = self._journal.state.input
        return self._journal.round.is_chat or (source is not None and source.source == "typed")

    def _has_evidence(self) -> bool:
        return bool(spoken(self._journal.round.tokens))

    def _catch_up(self, resolver: Resolver[Any]) -> None:
        for token in self._journal.round.tokens:
            self._add(resolver, token)

    def _add(self, resolver: Resolver[Any], token: str) -> None:
        if token not in MARKS:  # only a layer has marks, and it revokes nothing
            resolver.add(token)

    def _revoke(self, resolver: Resolver[Any]) -> None:
        resolver.revoke()


class ConversationTracker(BeliefTracker):
    """The resolver hears only the words that describe, and replies count by what they mean."""

    def interpret(self, *, unclear: bool = False) -> ev.Understood | None:
        """What the latest words mean. None if there are none."""
        current = self._journal.round
        if not pending_words(current):
            return None
        return self._understanding.interpret(current, unclear=unclear)

    def log_meaning(self, meant: ev.Understood) -> None:
        self._journal.emit(meant)
        self.log_belief()

    def exact_belief(self) -> list[float]:
        return list(self._understanding.belief(self._journal.round).tolist())

    def _has_evidence(self) -> bool:
        current = self._journal.round
        return bool(current.player_tokens) or any(turn.relations for turn in current.turns)

    def _catch_up(self, resolver: Resolver[Any]) -> None:
        assert self._journal.state.session
        language = self._journal.state.session.language
        reader = reader_for(language)
        assert reader
        scene = self._journal.round.scene
        self._understanding = Understanding(resolver, reader, language_named(language), scene)

    def _add(self, resolver: Resolver[Any], token: str) -> None:
        """The understanding drives the resolver, when it is asked for a belief."""

    def _revoke(self, resolver: Resolver[Any]) -> None:
        """As for `_add`."""


def tracker_for(journal: Journal, resolver: Resolver[Any] | None) -> BeliefTracker:
    kind = ConversationTracker if resolver and journal.round.converses else BeliefTracker
    return kind(journal, resolver)
