"""From what was heard to a belief and a highlight. The game and `resolve` share this path."""

from collections.abc import Iterable
from typing import Any

from pentogame.game import events as ev
from pentogame.resolve.base import Resolver
from pentogame.resolve.highlight import steady_hypothesis
from pentogame.session.journal import Journal
from pentogame.words.edits import Add, Commit, Edit, Revoke
from pentogame.words.hearing import Hearing
from pentogame.words.tokens import spoken
from pentogame.words.transcript import Transcript


class Understanding:
    """Follows the journal's current round, of which the resolver is shown only the scene."""

    def __init__(self, journal: Journal, resolver: Resolver[Any] | None) -> None:
        """With no resolver, only the words are logged."""
        self._journal, self._resolver = journal, resolver
        self._number = journal.round.number
        self._transcript = Transcript()
        self.rethink()

    def rethink(self) -> None:
        """Go over the round's words from the start, as when the resolver has changed."""
        if self._resolver is None:
            return
        self._resolver.begin(self._journal.round.scene)
        for token in self._journal.round.tokens:
            self._resolver.add(token)
        self._log_belief(self._resolver)

    def hear(self, hearing: Hearing) -> None:
        if edits := self._transcript.hear(hearing):
            self._apply(edits)
            # Only now, so that the highlight does not flicker through a revision.
            self.update_highlight()

    def close(self) -> None:
        self._apply(self._transcript.close())

    def update_highlight(self) -> None:
        current = self._journal.round
        belief = dict(zip(current.scene.ids, current.belief, strict=True))
        shown = current.hypothesis
        if shown in current.ruled_out or shown in current.declined[-1:]:
            shown = None
        final = current.committed == len(current.steps)
        piece = steady_hypothesis(belief, shown, final=final) if spoken(current.tokens) else None
        # What a wizard asks about is not the resolver's hypothesis.
        wizard = current.trial is not None and current.trial.listener == "wizard"
        if self._resolver:
            self.highlight(piece if wizard else current.question or piece)

    def highlight(self, piece: str | None) -> None:
        if piece != self._journal.round.hypothesis:
            self._journal.emit(ev.HypothesisChanged(round=self._number, piece=piece))

    def _apply(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            match edit:
                case Add(token):
                    self._journal.emit(ev.TokenAdded(round=self._number, token=token))
                    if self._resolver:
                        self._resolver.add(token.text)
                        self._log_belief(self._resolver)
                case Revoke(token):
                    if self._resolver:
                        self._resolver.revoke()
                    self._journal.emit(ev.TokenRevoked(round=self._number, text=token.text))
                case Commit(tokens):
                    self._journal.emit(ev.TokensCommitted(round=self._number, tokens=tokens))

    def _log_belief(self, resolver: Resolver[Any]) -> None:
        # Significant digits, not decimals: small shares matter once the leader is ruled out.
        shares = tuple(float(f"{share:.4g}") for share in resolver.belief.values())
        self._journal.emit(ev.BeliefChanged(round=self._number, probabilities=shares))
