"""One round between a player and the resolver: describing, asking, answering and picking."""

import math
from dataclasses import replace
from typing import Any, Literal

from pentogame.game import events as ev
from pentogame.game.replies import Intent, Reply, read_reply
from pentogame.game.turns import take_turn
from pentogame.resolve.base import Resolver
from pentogame.session.journal import Journal
from pentogame.session.understanding import Understanding
from pentogame.words.hearing import Gap, Hearing, Silence, Speech
from pentogame.words.language import Language
from pentogame.words.tokens import MAX_ROUND_TOKENS, spoken

# Beyond this the listener's "silence" is old news: the player may be speaking again.
_CAUGHT_UP = 0.35


class RoundPlay:
    def __init__(
        self,
        journal: Journal,
        resolver: Resolver[Any],
        language: Language,
        delay: float = 0.0,
        decoy: str | None = None,
    ) -> None:
        """A study can `delay` each turn, and have the first one pick a `decoy`."""
        self._journal, self._language = journal, language
        self._delay, self._decoy = delay, decoy
        self.understanding = Understanding(journal, resolver)
        self._number = journal.round.number
        self._listening_since = self._quiet_since = journal.round.started
        self._fresh = False

    def hear(self, hearing: Hearing) -> Intent | None:
        """Returns a spoken command that concerns the whole game."""
        match hearing:
            case Speech() if hearing.start >= self._listening_since:
                return self._hear_speech(hearing)
            case Gap():
                self.understanding.hear(hearing)
                self._quiet_since = hearing.time
            case Silence():
                self.understanding.hear(hearing)
                if self._journal.now() - hearing.time < _CAUGHT_UP:
                    self._take_turn(hearing.time - self._quiet_since - self._delay)
        return None

    def enter(self, line: Speech) -> Intent | None:
        """Typed words. Finishing the line stands for the pause after which the game acts."""
        asked = self._journal.round.question is not None
        if line.final and asked and not line.words:
            self.answer(True)
            return None
        command = self._hear_speech(line)
        if line.final and not command and (self._fresh or not line.words):
            self._take_turn(math.inf)
        return command

    def answer(self, yes: bool, heard: str | None = None) -> None:
        piece = self._journal.round.question
        if piece is None:
            return
        self._close_question("yes" if yes else "no", heard)
        if yes:
            self._pick(piece)
        else:
            self.understanding.update_highlight()

    def interrupt(self) -> None:
        """Keep the words so far, and ignore the rest of the speech that is under way."""
        self.understanding.close()
        self._listening_since = self._quiet_since = self._journal.now()

    def end(self, outcome: ev.Outcome) -> None:
        self.understanding.close()
        self._journal.emit(ev.RoundEnded(round=self._number, outcome=outcome))

    def _hear_speech(self, speech: Speech) -> Intent | None:
        words = [word.text for word in speech.words]
        asked = self._journal.round.question is not None
        reply = read_reply(words, self._language, asked=asked)
        taken = reply.length if reply else 0
        described = speech.words[taken:][:MAX_ROUND_TOKENS]
        self.understanding.hear(replace(speech, words=described))
        # The first words of a partial result may yet turn into a yes or a no.
        if asked and not reply and len(words) >= (1 if speech.final else 3):
            self._close_question("more")
            self.understanding.update_highlight()
        if not speech.final:
            return None
        self._quiet_since = speech.end or speech.time
        if described and not self._is_stray_answer(words[taken:]):
            self._fresh = True
        if len(self._journal.round.steps) >= MAX_ROUND_TOKENS:
            return "skip"
        return self._act_on(reply, words) if reply else None

    def _is_stray_answer(self, words: list[str]) -> bool:
        """A lone "no" with no question open is often a misheard filler, and never a description."""
        return any(self._language.has(f"dialogue.{name}", words) for name in ("yes", "no"))

    def _act_on(self, reply: Reply, words: list[str]) -> Intent | None:
        if reply.intent in ("yes", "no"):
            self.answer(reply.intent == "yes", " ".join(words[: reply.length]))
            return None
        return reply.intent

    def _close_question(
        self, answer: Literal["yes", "no", "more"], heard: str | None = None
    ) -> None:
        self._journal.emit(ev.Answered(round=self._number, answer=answer, heard=heard))
        if answer == "no" and heard is None:
            self._quiet_since = self._journal.now()

    def _take_turn(self, silence: float) -> None:
        current = self._journal.round
        if current.outcome:
            return
        dangling = self._language.has("dialogue.dangling", spoken(current.tokens)[-1:])
        turn = take_turn(current, silence, fresh=self._fresh, dangling=dangling)
        if turn is None:
            return
        self._fresh = False
        if self._decoy and not current.picks:
            self._pick(self._decoy, by="script")
            return
        self.understanding.highlight(turn.piece)
        if turn.action == "pick":
            self._pick(turn.piece)
        else:
            self._journal.emit(ev.Asked(round=self._number, piece=turn.piece))

    def _pick(self, piece: str, by: Literal["resolver", "script"] = "resolver") -> None:
        self._journal.emit(ev.Picked(round=self._number, piece=piece, by=by))
        if piece == self._journal.round.target:
            self.end("found")
        else:
            self._quiet_since = self._journal.now()
            self.understanding.update_highlight()
