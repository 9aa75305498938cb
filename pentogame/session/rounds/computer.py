"""A round in which the player picks: the computer describes, word by word."""

import math
from collections import deque
from typing import TYPE_CHECKING

from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.rounds.base import RoundRunner
from pentogame.words.tokens import PAUSE, Token

if TYPE_CHECKING:
    from pentogame.describe.description import Description

LEAD_SECONDS = 0.8
"""Before the first word, so that the board has come to rest."""
PATIENCE_SECONDS = 4.0
"""After an instalment, before the next."""
_AFTER_WRONG_PICK_SECONDS = 0.6
_REVEAL_SECONDS = 1.5
# About 170 words a minute.
_WORD_SECONDS = 0.15
_LETTER_SECONDS = 0.035


class ComputerRound(RoundRunner):
    """It has no belief and no hypothesis, so nothing but its words can give the target away."""

    def __init__(self, journal: Journal, description: "Description") -> None:
        super().__init__(journal, resolver=None)
        self._description = description
        self._words = deque(description.first)
        self._next_word_at = LEAD_SECONDS
        self._picks_answered = 0

    def tick(self) -> None:
        """Show the next word if it is due."""
        super().tick()
        current = self._journal.round
        now = self._journal.now()
        if current.outcome or current.elapsed(now) < self._next_word_at:
            return
        if not self._words:
            self._begin_instalment()
        if not self._words:
            return
        word = self._words.popleft()
        seconds = _WORD_SECONDS + _LETTER_SECONDS * len(word)
        self._show(word, now, now + seconds)
        self._next_word_at = current.elapsed(now) + seconds
        if not self._words:
            picked_wrongly = len(current.picks) > self._picks_answered
            self._next_word_at += _AFTER_WRONG_PICK_SECONDS if picked_wrongly else PATIENCE_SECONDS

    def _players_command(self, command: commands.RoundCommand) -> None:
        """A pick before the first word is a slip of the hand, and costs nothing."""
        current = self._journal.round
        if not isinstance(command, commands.Pick) or command.piece not in current.choices:
            return
        self._pick(command.piece, by="player")
        if not self._words:
            soon = current.elapsed(self._journal.now()) + _AFTER_WRONG_PICK_SECONDS
            self._next_word_at = min(self._next_word_at, soon)

    def _result_seconds(self) -> float:
        """A player who did not find the piece gets time to see which was meant."""
        found = self._journal.round.outcome == "found"
        return super()._result_seconds() + (0 if found else _REVEAL_SECONDS)

    def _begin_instalment(self) -> None:
        current = self._journal.round
        now = self._journal.now()
        self._picks_answered = len(current.picks)
        self._words.extend(self._description.more(current.ruled_out))
        if not self._words:
            self._next_word_at = math.inf  # until a wrong pick gives it something to say
            if not current.said_all:
                self._journal.emit(ev.SaidAll(round=self._number))
        elif current.steps:
            self._show(PAUSE, min(current.steps[-1].token.end or now, now), now)

    def _show(self, text: str, start: float, end: float) -> None:
        token = Token(text, round(start, 3), round(end, 3))
        self._journal.emit(ev.TokenAdded(round=self._number, token=token, by="computer"))
        self._journal.emit(ev.TokensCommitted(round=self._number, tokens=(token,), by="computer"))
