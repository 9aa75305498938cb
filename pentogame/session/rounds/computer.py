"""A round in which the player picks: the computer describes, word by word."""

import math
from collections import deque
from typing import TYPE_CHECKING

from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.prompter import Prompter, Sentence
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

    def __init__(self, journal: Journal, description: "Description", prompter: Prompter) -> None:
        super().__init__(journal, resolver=None)
        self._description = description
        self._words = deque(description.first)
        self._next_word_at = LEAD_SECONDS
        self._picks_answered = 0
        self._prompter = prompter
        self._words_need_voice = True
        self._sentence: Sentence | None = None
        """The words that the voice is about to say."""
        self._pace: float | None = None
        """The voice's time for these words over their time in silence; none if it is silent."""

    def tick(self) -> None:
        """Show the next word if it is due."""
        super().tick()
        current = self._journal.round
        now = self._journal.now()
        if current.outcome or current.elapsed(now) < self._next_word_at:
            return
        if not self._words:
            self._begin_instalment()
        if not self._words or self._waits_for_voice():
            return
        word = self._words.popleft()
        seconds = _reading_seconds(word) * (self._pace or 1)
        # A voice does not wait for a late tick, so the words' times must not either.
        late = current.elapsed(now) - self._next_word_at if self._pace else 0.0
        self._show(word, now - late, now - late + seconds)
        self._next_word_at = current.elapsed(now) - late + seconds
        if not self._words:
            picked_wrongly = len(current.picks) > self._picks_answered
            self._next_word_at += _AFTER_WRONG_PICK_SECONDS if picked_wrongly else PATIENCE_SECONDS

    def interrupt(self) -> None:
        """A pause cuts the voice off, so it goes on from the first word that is yet to show."""
        super().interrupt()
        self._words_need_voice = True

    def _waits_for_voice(self) -> bool:
        """Give the words to the voice, and take its pace once it has begun."""
        if self._words_need_voice:
            self._words_need_voice = False
            self._pace = None
            self._sentence = self._prompter.describe(" ".join(self._words))
        if self._sentence and not self._sentence.waiting:
            if self._sentence.seconds:
                self._pace = self._sentence.seconds / sum(map(_reading_seconds, self._words))
                self._next_word_at = self._journal.round.elapsed(self._journal.now())
            self._sentence = None
        return self._sentence is not None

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
        self._words_need_voice = True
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


def _reading_seconds(word: str) -> float:
    return _WORD_SECONDS + _LETTER_SECONDS * len(word)
