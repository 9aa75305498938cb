"""A round in which the resolver picks: the player describes, and it asks or picks in a pause."""

import math
from typing import Any, Literal

from pentogame.game import events as ev
from pentogame.game.replies import Intent
from pentogame.game.round import Round
from pentogame.resolve.base import Resolver
from pentogame.session import commands
from pentogame.session.intake import Taken
from pentogame.session.journal import Journal
from pentogame.session.rounds.base import RoundRunner
from pentogame.words.hearing import Gap, Hearing, Silence, Speech
from pentogame.words.tokens import MAX_ROUND_TOKENS, spoken
from pentogame.words.transcript import Typing

# The leader's share of the belief.
_CERTAIN = 0.97
CONFIDENT = 0.8
_LIKELY = 0.4

# Seconds of silence to wait. The less sure the game is, the likelier that more words will come.
_WAIT_CERTAIN = 0.5
_WAIT_CONFIDENT = 0.8
_WAIT_LIKELY = 1.5
_WAIT_LOST = 3.0

# A report of silence that is older than this is no news: the player may be speaking again.
_CAUGHT_UP_SECONDS = 0.35
# The first words of a partial result may yet turn into a yes or a no.
_WORDS_THAT_ARE_NO_ANSWER = 3


Response = ev.Asked | ev.Picked


def take_turn(current: Round, silence: float, *, fresh: bool, dangling: bool) -> Response | None:
    """What to do after `silence` seconds without speech, if anything yet.

    `fresh` says that the player has described more since the game's last turn. Without that it
    never picks, and offers its next guess only if that is a likely one. `dangling` says that the
    description stopped in mid-phrase.
    """
    if current.question or not current.steps:
        return None
    share, piece = max(zip(current.belief, current.scene.ids, strict=True))
    question = ev.Asked(round=current.number, piece=piece)
    if not fresh:
        return question if share >= _LIKELY and silence >= _WAIT_LOST else None
    if dangling or share < _LIKELY:
        wait = _WAIT_LOST
    elif share < CONFIDENT:
        wait = _WAIT_LIKELY
    else:
        wait = _WAIT_CERTAIN if share >= _CERTAIN else _WAIT_CONFIDENT
    if silence < wait:
        return None
    return ev.Picked(round=current.number, piece=piece) if share >= CONFIDENT else question


class ResolverRound(RoundRunner):
    """It asks only "this one?", and understands only yes and no."""

    def __init__(
        self, journal: Journal, resolver: Resolver[Any] | None, *, acts: bool = True
    ) -> None:
        """Without `acts` it only listens, and another decides what the game asks and picks."""
        super().__init__(journal, resolver)
        self._acts = acts
        self._typing = Typing()
        self._quiet_since = journal.round.started
        self._has_new_words = False
        """The player has described more since the resolver's last turn."""

    def response(self, silence: float = math.inf) -> Response | None:
        """What the game does after so many seconds without speech, if anything yet."""
        current = self._journal.round
        if current.outcome:
            return None
        if current.turns and current.turns[-1].piece and current.turns[-1].answer == "yes":
            return ev.Picked(round=self._number, piece=current.turns[-1].piece)
        return self._own_response(silence)

    def interrupt(self) -> None:
        super().interrupt()
        self._quiet_since = self._journal.now()

    def end(self, outcome: ev.Outcome) -> None:
        self._close_words()
        super().end(outcome)

    def _handle(self, hearing: Hearing, taken: Taken) -> Intent | None:
        intent = super()._handle(hearing, taken)
        match hearing:
            case Speech() if not self._journal.round.outcome:
                self._after_speech(hearing, taken)
            case Gap():
                self._quiet_since = hearing.time
            case Silence() if self._journal.now() - hearing.time < _CAUGHT_UP_SECONDS:
                trial = self._journal.round.trial
                self._take_turn(hearing.time - self._quiet_since - (trial.delay if trial else 0))
        return None if intent in ("yes", "no") else intent

    def _players_command(self, command: commands.RoundCommand) -> Intent | None:
        match command:
            case commands.Answer():
                self._answer(command.yes)
            case commands.Type():
                return self._type(command)
        return None

    def _type(self, command: commands.Type) -> Intent | None:
        """Finishing the line stands for the pause after which the resolver takes its turn."""
        line = self._typing.as_speech(command.text, command.final, self._journal.now())
        if line.final and not line.words and self._journal.round.asks_yes_or_no:
            self._answer(True)
            return None
        intent = self._handle(line, self._intake.take_typed(line, self._journal.round))
        if line.final and not intent and (self._has_new_words or not line.words):
            self._take_turn(math.inf)
        return intent

    def _after_speech(self, speech: Speech, taken: Taken) -> None:
        words = [word.text for word in speech.words]
        reply = taken.reply
        goes_on = len(words) >= (1 if speech.final else _WORDS_THAT_ARE_NO_ANSWER)
        if self._journal.round.question and not reply and goes_on:
            self._close_question("more")
            self._tracker.update_highlight()
        if not speech.final:
            return
        self._quiet_since = speech.end or speech.time
        described = words[reply.length if reply else 0 :]
        if described and not self._is_stray_answer(described):
            self._has_new_words = True
        if len(self._journal.round.steps) >= MAX_ROUND_TOKENS:
            self.end("skipped")
        elif reply and reply.intent in ("yes", "no"):
            self._answer(reply.intent == "yes", " ".join(words[: reply.length]))

    def _is_stray_answer(self, words: list[str]) -> bool:
        """A lone "no" with no question open is often a misheard filler, and never a description."""
        return any(self._language.has(f"dialogue.{name}", words) for name in ("yes", "no"))

    def _answer(self, yes: bool, heard: str | None = None) -> None:
        if not self._journal.round.asks_yes_or_no:
            return
        was_of_a_piece = self._journal.round.question is not None
        self._close_question("yes" if yes else "no", heard)
        if yes and was_of_a_piece:
            self._take_turn(math.inf)
        else:
            self._tracker.update_highlight()

    def _close_question(
        self, answer: Literal["yes", "no", "more"], heard: str | None = None
    ) -> None:
        self._journal.emit(ev.Answered(round=self._number, answer=answer, heard=heard))
        if answer == "no" and heard is None:
            self._quiet_since = self._journal.now()

    def _own_response(self, silence: float) -> Response | None:
        current = self._journal.round
        dangling = self._language.has("dialogue.dangling", spoken(current.tokens)[-1:])
        return take_turn(current, silence, fresh=self._has_new_words, dangling=dangling)

    def _take_turn(self, silence: float) -> None:
        response = self.response(silence) if self._acts else None
        if response is None:
            return
        self._has_new_words = False
        if self._pick_decoy():
            return
        if response.piece:
            self._tracker.highlight(response.piece)
        if isinstance(response, ev.Picked):
            self._pick(response.piece, by="resolver")
        else:
            self._journal.emit(response)

    def _pick(self, piece: str, by: ev.Picker) -> None:
        super()._pick(piece, by)
        if not self._journal.round.outcome:
            self._quiet_since = self._journal.now()
            self._tracker.update_highlight()
