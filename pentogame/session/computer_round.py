"""One round with the roles swapped: the computer describes word by word, and the player picks."""

import math
from collections import deque
from typing import TYPE_CHECKING

from pentogame.game import events as ev
from pentogame.game.replies import Intent, read_reply
from pentogame.game.round import Round
from pentogame.session.journal import Journal
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import Language
from pentogame.words.tokens import PAUSE, Token

if TYPE_CHECKING:
    from pentogame.describe.describer import Describer

LEAD_SECONDS = 0.8
"""Before the first word, so that the board has come to rest."""
PATIENCE_SECONDS = 4.0
"""After an instalment, before the next."""
_AFTER_WRONG_PICK = 0.6
_REVEAL_SECONDS = 1.5
# About 170 words a minute.
_WORD_SECONDS, _LETTER_SECONDS = 0.15, 0.035


def reveal_seconds(played: Round) -> float:
    """How much longer its result stays, so that the player can see which piece was meant."""
    return _REVEAL_SECONDS if played.computer_describes and played.outcome != "found" else 0.0


class ComputerRound:
    """It has no belief and no hypothesis, so nothing but its words can give the target away."""

    def __init__(self, journal: Journal, describer: "Describer", language: Language) -> None:
        self._journal, self._language = journal, language
        current = journal.round
        self._number, self._listening_since = current.number, current.started
        self._description = describer.describe(current.scene, current.target)
        self._words = deque(self._description.first)
        self._due = LEAD_SECONDS
        self._answered_picks = 0

    def tick(self) -> None:
        """Show the next word if it is due. Not to be called while the game is paused."""
        current = self._journal.round
        if current.outcome or self._elapsed < self._due:
            return
        if not self._words:
            self._go_on()
        if not self._words:
            return
        word, now = self._words.popleft(), self._journal.now()
        seconds = _WORD_SECONDS + _LETTER_SECONDS * len(word)
        self._show(word, now, now + seconds)
        urged = len(current.picks) > self._answered_picks
        wait = 0.0 if self._words else _AFTER_WRONG_PICK if urged else PATIENCE_SECONDS
        self._due = self._elapsed + seconds + wait

    def pick(self, piece: str) -> None:
        """A pick before the first word is a slip of the hand, and costs nothing."""
        current = self._journal.round
        if piece not in current.choices:
            return
        self._journal.emit(ev.Picked(round=self._number, piece=piece, by="player"))
        if piece == current.target:
            self.end("found")
        elif not self._words:
            self._due = min(self._due, self._elapsed + _AFTER_WRONG_PICK)

    def hear(self, hearing: Hearing) -> Intent | None:
        """Speech counts only as a command, and is not logged."""
        if not isinstance(hearing, Speech) or not hearing.final:
            return None
        reply = read_reply([word.text for word in hearing.words], self._language, asked=False)
        return reply.intent if reply and hearing.start >= self._listening_since else None

    def interrupt(self) -> None:
        """Ignore the rest of the speech that is under way."""
        self._listening_since = self._journal.now()

    def end(self, outcome: ev.Outcome) -> None:
        self._journal.emit(ev.RoundEnded(round=self._number, outcome=outcome))

    @property
    def _elapsed(self) -> float:
        current = self._journal.round
        return self._journal.now() - current.started - current.paused_for

    def _go_on(self) -> None:
        current, now = self._journal.round, self._journal.now()
        self._answered_picks = len(current.picks)
        self._words.extend(self._description.more(current.ruled_out))
        if not self._words:
            self._due = math.inf  # until a wrong pick gives it something to say
            if not current.said_all:
                self._journal.emit(ev.SaidAll(round=self._number))
        elif current.steps:
            self._show(PAUSE, min(current.steps[-1].token.end or now, now), now)

    def _show(self, text: str, start: float, end: float) -> None:
        token = Token(text, round(start, 3), round(end, 3))
        self._journal.emit(ev.TokenAdded(round=self._number, token=token, by="computer"))
        self._journal.emit(ev.TokensCommitted(round=self._number, tokens=(token,)))
