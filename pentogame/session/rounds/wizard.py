"""A round in which a wizard picks, through a script that can delay or spoil the response."""

from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.rounds.base import RoundRunner


class WizardRound(RoundRunner):
    """The resolver follows the words silently, and never acts."""

    def act(self, command: commands.Act) -> bool:
        if command.action == "skip":
            return super().act(command)
        current = self._journal.round
        confirmed = any(acted.action == "confirm" for acted in current.pending)
        if confirmed or not self._is_open(command.round):
            return False
        piece = current.selected
        if command.action == "select":
            if command.piece == piece or command.piece in current.ruled_out:
                return False
            piece = command.piece
        if piece not in current.scene.ids:
            return False
        self._log_action(command, piece)
        self.tick()
        return True

    def tick(self) -> None:
        while self._journal.round.pending and self._is_due(self._journal.round.pending[0]):
            self._show(self._journal.round.pending[0])
        super().tick()

    def _is_due(self, acted: ev.WizardActed) -> bool:
        """Only a selection is delayed. What follows it waits its turn."""
        trial = self._journal.round.trial
        if not trial or not trial.delay or acted.action != "select":
            return True
        return self._journal.now() >= acted.t + trial.delay

    def _show(self, acted: ev.WizardActed) -> None:
        """Each of these events takes the action off the round's pending ones."""
        assert acted.piece
        if self._pick_decoy():
            return
        if acted.action == "select":
            self._journal.emit(ev.Asked(round=self._number, piece=acted.piece))
        elif acted.action == "retry":
            self._journal.emit(ev.Answered(round=self._number, answer="no"))
        else:
            self._pick(acted.piece, by="wizard")
