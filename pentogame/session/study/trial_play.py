"""One trial: the wizard or the resolver listens, and the script delays or spoils the response.

Where the roles are swapped, the computer describes and the participant picks.
"""

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pentogame.game import events as ev
from pentogame.game import study_events as se
from pentogame.resolve.base import Resolver
from pentogame.session.computer_round import ComputerRound
from pentogame.session.journal import Journal
from pentogame.session.round_play import RoundPlay
from pentogame.session.understanding import Understanding
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import Language
from pentogame.words.tokens import MAX_ROUND_TOKENS

if TYPE_CHECKING:
    from pentogame.describe.describer import Describer


@dataclass(eq=False)
class Response:
    """A wizard's action on its way to the participant's screen."""

    action: se.Action
    piece: str | None
    due: float
    shown: bool = False
    scripted: bool = False
    """The script's wrong pick took its place."""


class TrialPlay:
    def __init__(
        self,
        journal: Journal,
        resolver: Resolver[Any] | None,
        language: Language,
        describer: "Describer | None" = None,
    ) -> None:
        """Only a trial that the computer describes has a `describer`."""
        trial = journal.round.trial
        assert trial
        self._journal, self._trial, self._number = journal, trial, journal.round.number
        self._since = journal.round.started
        self._last_stretch: float | None = None
        self._pending: deque[Response] = deque()
        self._machine: RoundPlay | ComputerRound | None = None
        if describer:
            self._machine = ComputerRound(journal, describer, language)
        elif trial.listener == "resolver":
            assert resolver
            self._machine = RoundPlay(journal, resolver, language, trial.delay, trial.decoy)
        else:
            self._understanding = Understanding(journal, resolver)

    def hear(self, hearing: Hearing) -> None:
        current = self._journal.round
        if self._machine:
            if not current.outcome and self._machine.hear(hearing) == "skip":
                self._machine.end("skipped")
            return
        if isinstance(hearing, Speech):
            if hearing.start < self._since or len(current.steps) >= MAX_ROUND_TOKENS:
                return
            if not current.outcome:
                self._last_stretch = hearing.start
        # A quick wizard picks in mid-sentence. The corpus still needs that sentence's end.
        if not current.outcome or getattr(hearing, "start", -1) == self._last_stretch:
            self._understanding.hear(hearing)

    def act(self, action: se.Action, piece: str | None) -> Response | None:
        """Gives nothing for an action that makes no sense now."""
        current, selected = self._journal.round, self._selected()
        ending = any(r.action in ("confirm", "skip") for r in self._pending)
        if current.outcome or (action != "skip" and (self._machine or ending)):
            return None
        if action == "select":
            if piece not in current.scene.ids or piece == selected or piece in current.ruled_out:
                return None
        elif action == "skip":
            piece = None
        elif (piece := selected) is None:
            return None
        self._journal.emit(se.WizardActed(round=self._number, action=action, piece=piece))
        delay = self._trial.delay if action == "select" else 0.0
        response = Response(action, piece, self._journal.now() + delay)
        if action == "skip":
            self._pending.clear()
        self._pending.append(response)
        self.tick()
        return response

    def pick(self, piece: str) -> None:
        if isinstance(self._machine, ComputerRound):
            self._machine.pick(piece)

    def can_undo(self, response: Response) -> bool:
        if not response.shown:
            return response in self._pending
        outcome = self._journal.round.outcome
        return not response.scripted and outcome not in ("timeout", "interrupted")

    def undo(self, response: Response) -> None:
        if not response.shown:
            self._pending.remove(response)
        undone = se.Undone(round=self._number, action=response.action, shown=response.shown)
        self._journal.emit(undone)

    def tick(self) -> None:
        now = self._journal.now()
        while self._pending and self._pending[0].due <= now and not self._journal.round.outcome:
            self._show(self._pending.popleft())
        current, limit = self._journal.round, self._trial.time_limit
        spent = now - current.started - current.paused_for
        if limit and spent >= limit and not current.outcome and not self._pending:
            self.end("timeout")
        if isinstance(self._machine, ComputerRound):
            self._machine.tick()

    def interrupt(self) -> None:
        """Keep the words so far, and ignore the rest of the speech that is under way."""
        if self._machine:
            self._machine.interrupt()
        else:
            self._understanding.close()
            self._since, self._last_stretch = self._journal.now(), None

    def end(self, outcome: ev.Outcome) -> None:
        self._pending.clear()
        if self._machine:
            self._machine.end(outcome)
        else:
            self._journal.emit(ev.RoundEnded(round=self._number, outcome=outcome))

    def _selected(self) -> str | None:
        if not self._pending:
            return self._journal.round.question
        last = self._pending[-1]
        return last.piece if last.action == "select" else None

    def _show(self, response: Response) -> None:
        current, number, piece = self._journal.round, self._number, response.piece
        response.shown = True
        if piece is None:
            self.end("skipped")
        elif self._trial.decoy and not current.picks:
            response.scripted = True
            self._pending.clear()
            self._journal.emit(ev.Picked(round=number, piece=self._trial.decoy, by="script"))
        elif response.action == "select":
            self._journal.emit(ev.Asked(round=number, piece=piece))
        elif response.action == "retry":
            self._journal.emit(ev.Answered(round=number, answer="no"))
        else:
            self._journal.emit(ev.Picked(round=number, piece=piece, by="wizard"))
            if piece == current.target:
                self.end("found")
