"""A game: rounds follow each other until its dealer has no more."""

from typing import TYPE_CHECKING

from pentogame.game import events as ev
from pentogame.game.replies import Intent, read_reply
from pentogame.scene.boards import Board, board_named
from pentogame.session import commands
from pentogame.session.base import Session
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.dealers import dealer_for
from pentogame.session.play.lexicon import Lexicon
from pentogame.session.play.profiles import ProfileKeeper
from pentogame.session.prompter import Prompter
from pentogame.session.protocol import Role
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import language_named

if TYPE_CHECKING:
    from pentogame.session.hints import Hinter
    from pentogame.session.microphone import Microphone


class Game(Session):
    """Plays the game that the journal's header describes."""

    def __init__(
        self,
        journal: Journal,
        learner: Learner,
        *,
        board: Board | None = None,
        profile: ProfileKeeper | None = None,
        microphone: "Microphone | None" = None,
        hinter: "Hinter | None" = None,
        prompter: Prompter | None = None,
    ) -> None:
        """`board` is for one that its name alone does not give, as with a lab's own figures."""
        super().__init__(journal, learner, microphone, prompter)
        header = journal.state.session
        assert header and header.board
        self._language_code = header.language
        self._language = language_named(header.language)
        self._board = board or board_named(header.board)
        self._profile = profile
        self._hinter = hinter
        self._hints_are_stale = True
        self._dealer = dealer_for(header, self._board)
        self._review_all_words()
        self._next_round()

    def hear(self, hearing: Hearing) -> None:
        assert self._runner
        if not self._journal.state.paused and not self._journal.round.outcome:
            self._obey(self._runner.listen(hearing))
        elif isinstance(hearing, Speech) and hearing.final:
            reply = read_reply([word.text for word in hearing.words], self._language, asked=False)
            self._obey(reply.intent if reply else None)

    def command(self, command: commands.Command, role: Role = "player") -> None:
        assert self._runner
        match command:
            case commands.RoundCommand():
                self._obey(self._runner.command(command))
            case commands.Pause():
                self._obey("pause" if command.on else "resume")
            case commands.Forget():
                self._forget(command.word)
            case commands.RecordAudio() if self._microphone:
                self._microphone.record(command.on)
            case commands.SpeakAloud():
                self._prompter.switch_voice(command.on)
            case commands.UseTyping():
                self._use_typing()

    def tick(self) -> None:
        assert self._runner
        self._tend_microphone()
        self._prompter.tick()
        state = self._journal.state
        if state.paused or state.end:
            return
        self._runner.tick()
        self._learn()  # the clock may have ended the round
        if not self._runner.result_was_shown or self._prompter.busy:
            return
        if self._dealer.is_over(self._journal.state):
            self._prompter.stop()
            self._journal.emit(ev.SessionEnded())
        else:
            self._next_round()

    def pause_for_microphone(self) -> None:
        self._pause_for("microphone")

    def stop(self) -> None:
        assert self._runner
        if self._journal.state.end:
            return
        self._prompter.stop()
        finished = self._journal.round.outcome is not None
        if not finished:
            self._runner.end("interrupted")
        completed = finished and self._dealer.is_over(self._journal.state)
        self._journal.emit(ev.SessionEnded(completed=completed))

    def _next_round(self) -> None:
        self._begin_round(self._dealer.next_round(self._journal.state, self.learnt))
        self._hints_are_stale = True

    def _obey(self, intent: Intent | None) -> None:
        """Carry out a command for the whole game, and learn from a round that has just ended."""
        if intent == "pause":
            self._pause_for("player")
        elif intent == "resume":
            self._resume_from("player")
        self._learn()

    def _learn(self) -> None:
        """At once, and not when the next round begins: the result shows the newly learnt words."""
        if self._journal.round.outcome and (lessons := self._learner.catch_up(self._journal.state)):
            self._lexicon.review(lessons)
            self.learnt = self._lexicon.words
            if self._profile:
                self._profile.add(lessons)

    def _pause_for(self, reason: str) -> None:
        if not self._journal.state.paused and not self._journal.state.end:
            self._pause(reason)

    def _resume_from(self, reason: str) -> None:
        """Only what paused the game ends the pause."""
        state = self._journal.state
        if state.paused and state.paused.reason == reason and not state.end:
            self._resume()

    def _forget(self, word: str | None) -> None:
        assert self._runner
        if self._journal.state.end is None:
            self._journal.emit(ev.Forgot(word=word))
        self._learner.forget(word)
        self._dealer.forget(word)
        self._review_all_words()
        self._hints_are_stale = True
        if self._profile:
            self._profile.forget(word)
        if self._journal.round.outcome is None:
            self._runner.reconsider()

    def _review_all_words(self) -> None:
        family = self._board.family
        adapted = self._learner.adapted_resolver(family)
        self._lexicon = Lexicon(adapted, self._learner.models[family], self._language_code)
        self._lexicon.review(self._learner.lessons)
        self.learnt = self._lexicon.words

    def _tend_microphone(self) -> None:
        # A tick after the round began, so that showing its board does not wait for the hints.
        if self._hinter and self._hints_are_stale:
            self._hints_are_stale = False
            self._hinter.prepare(self._journal.round.scene, self._learner.lessons)
        if self._hinter:
            current = self._journal.round
            awaits_reply = current.asking is not None or bool(current.picks)
            self._hinter.expect_reply(awaits_reply and not current.outcome)
        if not self._microphone:
            return
        if self._journal.state.end:
            self._close_microphone()
        elif self._microphone.file_is_over:
            self._use_typing()
        elif not self._microphone.lost:
            self._resume_from("microphone")

    def _use_typing(self) -> None:
        assert self._runner
        if self._microphone:
            self._runner.interrupt()
            self._close_microphone()
            self._journal.emit(ev.InputChosen(source="typed"))
            self._resume_from("microphone")

    def _close_microphone(self) -> None:
        assert self._microphone
        self._microphone.close()
        self._microphone = None
        self._hinter = None
