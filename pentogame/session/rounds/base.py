"""What every kind of round does: take in words, pick, keep to the time limit and end."""

from typing import Any

from pentogame.game import events as ev
from pentogame.game.replies import Intent
from pentogame.resolve.base import Resolver
from pentogame.session import commands
from pentogame.session.beliefs import tracker_for
from pentogame.session.intake import Intake, Taken
from pentogame.session.journal import Journal
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import language_named

RESULT_SECONDS = 1.5
# A player who ran out of time is still in mid-sentence.
_LOST_LIFE_SECONDS = 3.0


class RoundRunner:
    """Runs the journal's current round. A subclass adds what its matcher does.

    `listen` and `command` give back a spoken or typed command that concerns the whole session.
    """

    def __init__(self, journal: Journal, resolver: Resolver[Any] | None) -> None:
        assert journal.state.session
        self._journal = journal
        self._number = journal.round.number
        self._language = language_named(journal.state.session.language)
        self._intake = Intake(self._number, self._language)
        self._tracker = tracker_for(journal, resolver)

    @property
    def exact_belief(self) -> list[float]:
        """The resolver's, without the log's rounding, and before refused pieces are taken out."""
        return self._tracker.exact_belief()

    @property
    def result_was_shown(self) -> bool:
        """The round is over, and its result has been on the screen for long enough."""
        ended = self._journal.round.ended
        return ended is not None and self._journal.now() >= ended + self._result_seconds()

    def listen(self, hearing: Hearing) -> Intent | None:
        taken = self._intake.take(hearing, self._journal.state)
        return self._handle(hearing, taken) if taken else None

    def command(self, command: commands.RoundCommand) -> Intent | None:
        if not self._is_open(command.round):
            return None
        if isinstance(command, commands.Skip):
            self.end("skipped")
            return None
        return self._players_command(command)

    def act(self, command: commands.Act) -> bool:
        """Whether the wizard's action counted. In any kind of round, the wizard can skip."""
        if command.action != "skip" or not self._is_open(command.round):
            return False
        self._log_action(command)
        self.end("skipped")
        return True

    def tick(self) -> None:
        """Not to be called while the session is paused."""
        current = self._journal.round
        limit = current.time_limit
        out_of_time = limit and self._seconds_used() >= limit
        if out_of_time and not current.outcome and not current.pending:
            self.end("timeout")

    def interrupt(self) -> None:
        """Take the words so far as final, as when a pause begins or ends."""
        source = self._journal.state.input
        # A typed line is still in the text box after a pause, so it stays open.
        if not (source and source.source == "typed"):
            self._close_words()

    def reconsider(self) -> None:
        """The resolver has forgotten something, so go over the words again."""
        self._tracker.start_over()
        self._tracker.update_highlight()

    def end(self, outcome: ev.Outcome) -> None:
        self._journal.emit(ev.RoundEnded(round=self._number, outcome=outcome))

    def _seconds_used(self) -> float:
        """Of the time limit."""
        return self._journal.round.elapsed(self._journal.now())

    def _log_action(self, command: commands.Act, piece: str | None = None) -> None:
        at = None if command.at is None else self._within_round(command.at)
        self._journal.emit(
            ev.WizardActed(round=self._number, action=command.action, piece=piece, at=at)
        )

    def _within_round(self, moment: float | None) -> float:
        """A window's own time for something, as far as it can be true."""
        now = self._journal.now()
        return round(
            min(max(now if moment is None else moment, self._journal.round.started), now), 3
        )

    def _is_open(self, round_number: int) -> bool:
        running = not self._journal.state.paused and not self._journal.round.outcome
        return running and round_number == self._number

    def _handle(self, hearing: Hearing, taken: Taken) -> Intent | None:
        """Log what the hearing brought, and obey a command in it."""
        self._log_words(taken)
        if not (isinstance(hearing, Speech) and hearing.final and taken.reply):
            return None
        if taken.reply.intent == "skip":
            self.end("skipped")
            return None
        return taken.reply.intent

    def _players_command(self, command: commands.RoundCommand) -> Intent | None:
        return None

    def _log_words(self, taken: Taken) -> None:
        if taken.events:
            self._tracker.log_words(taken.events)
            self._tracker.update_highlight()

    def _close_words(self) -> None:
        self._tracker.log_words(self._intake.close())

    def _pick(self, piece: str, by: ev.Picker) -> None:
        self._journal.emit(ev.Picked(round=self._number, piece=piece, by=by))
        if piece == self._journal.round.target:
            self.end("found")

    def _pick_decoy(self) -> bool:
        """Whether the script's wrong pick has taken the place of the matcher's first response."""
        current = self._journal.round
        if not current.trial or not current.trial.decoy or current.picks:
            return False
        self._pick(current.trial.decoy, by="script")
        return True

    def _result_seconds(self) -> float:
        current = self._journal.round
        lost_a_life = current.stakes and current.outcome != "found"
        return _LOST_LIFE_SECONDS if lost_a_life else RESULT_SECONDS
