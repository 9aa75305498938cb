"""A round between two people: one describes, the other picks, and both may talk or type."""

from typing import Any

from pentogame.game import events as ev
from pentogame.game.crosstalk import has_crosstalk
from pentogame.resolve.base import Resolver
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.rounds.base import RoundRunner
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.tokens import Token, split_words

MAX_MESSAGES = 200
"""In one trial."""


class PartnerRound(RoundRunner):
    """The resolver overhears both, and never acts."""

    def __init__(self, journal: Journal, resolver: Resolver[Any] | None) -> None:
        super().__init__(journal, resolver)
        assert journal.round.pairing
        self._pairing = journal.round.pairing
        self._crosstalk_noted = False

    def listen(self, hearing: Hearing) -> None:
        if self._pairing.chat:
            return
        super().listen(hearing)
        if isinstance(hearing, Speech) and hearing.final:
            self._note_crosstalk()

    def take(self, command: commands.RoundCommand, person: ev.Person) -> None:
        """A command of one of the two. Only the matcher's marks and picks count."""
        current = self._journal.round
        if command.round != self._number or self._journal.state.paused:
            return
        match command:
            case commands.Chat() if self._pairing.chat and len(current.messages) < MAX_MESSAGES:
                self._post(command, person)
            case commands.Select() | commands.Pick() if (
                person == current.seats.picking and command.piece in current.choices
            ):
                self._choose(command)

    def _post(self, command: commands.Chat, person: ev.Person) -> None:
        """A line that crosses the result on its way still counts, like the end of a sentence."""
        text = " ".join(command.text.split())
        if not text:
            return
        at = self._within_round(command.at)
        self._journal.emit(ev.Messaged(round=self._number, text=text, by=person, at=at))
        words = tuple(map(Token, split_words(text)))
        line = Speech(at, at, words, final=True, by=person)
        self._log_words(self._intake.take_typed(line, self._journal.round))

    def _choose(self, command: commands.Select | commands.Pick) -> None:
        current = self._journal.round
        piece = command.piece
        at = self._within_round(command.at)
        if isinstance(command, commands.Select):
            if self._pairing.tentative_picks != "none" and piece != current.tentative:
                self._journal.emit(ev.Selected(round=self._number, piece=piece, at=at))
            return
        self._journal.emit(ev.Picked(round=self._number, piece=piece, by="partner", at=at))
        if piece == current.target:
            self.end("found")
        elif not self._pairing.retry:
            self.end("missed")
        else:
            self._tracker.update_highlight()

    def _note_crosstalk(self) -> None:
        if not self._crosstalk_noted and has_crosstalk(self._journal.round):
            self._crosstalk_noted = True
            message = "Both microphones heard the same words. Seat the two further apart."
            self._journal.notice("crosstalk", message)
