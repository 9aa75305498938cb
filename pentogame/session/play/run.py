"""A whole game, driven by what it is told: no threads, no devices and no window."""

from collections.abc import Callable
from random import Random

from pentogame.game import events as ev
from pentogame.game.replies import Intent, read_reply
from pentogame.game.targets import swapped_target_order, target_order
from pentogame.resolve.examples import Example
from pentogame.scene.boards import Board, board_named
from pentogame.session.computer_round import ComputerRound, reveal_seconds
from pentogame.session.journal import Journal
from pentogame.session.play import commands
from pentogame.session.play.adaptation import Adaptation, without_word
from pentogame.session.play.profiles import ProfileChange
from pentogame.session.round_play import RoundPlay
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import language_named
from pentogame.words.typed import Typing

RESULT_SECONDS = 1.5


class Game:
    """Plays the game that the journal's header describes."""

    def __init__(
        self,
        journal: Journal,
        adaptation: Adaptation,
        on_learnt: Callable[[ProfileChange], None] = lambda change: None,
        board: Board | None = None,
    ) -> None:
        """`board` is for one that its name alone does not give, as with a lab's own figures."""
        header = journal.state.session
        assert header and header.board and header.rounds
        self._journal, self._adaptation, self._on_learnt = journal, adaptation, on_learnt
        self._rounds, self._swaps = header.rounds, header.swap_roles
        self._language = language_named(header.language)
        self._board = board or board_named(header.board)
        # Targets draw on a generator of their own, so that skipping does not change their order.
        self._moves = Random(header.seed)
        self._scene = self._board.deal(self._moves)
        order = swapped_target_order if self._swaps else target_order
        self._targets = order(self._scene.ids, Random(f"targets {header.seed}"))
        self._next_round_at: float | None = None
        self._play: RoundPlay | ComputerRound
        self._begin_round()

    def hear(self, hearing: Hearing) -> None:
        if self._playing:
            self._obey(self._play.hear(hearing))
        elif isinstance(hearing, Speech) and hearing.final:
            self._listen_for_commands(hearing)

    def command(self, command: commands.Command) -> None:
        current = self._playing and getattr(command, "round", None) == self._journal.round.number
        match command:
            case commands.Type() if current and isinstance(self._play, RoundPlay):
                line = self._typing.hear(command.text, command.final, self._journal.now())
                self._obey(self._play.enter(line))
            case commands.Answer() if current and isinstance(self._play, RoundPlay):
                self._play.answer(command.yes)
                self._obey(None)
            case commands.Pick() if current and isinstance(self._play, ComputerRound):
                self._play.pick(command.piece)
                self._obey(None)
            case commands.Skip() if current:
                self._obey("skip")
            case commands.Pause():
                self.pause("player")
            case commands.Resume():
                self.resume("player")
            case commands.Forget():
                self._forget(command.word)

    def tick(self) -> None:
        """Let the computer speak, and go on once a result has been shown for long enough."""
        if self._playing and isinstance(self._play, ComputerRound):
            self._play.tick()
        state = self._journal.state
        if self._next_round_at is None or state.paused or state.end:
            return
        if self._journal.now() >= self._next_round_at:
            self._next_round_at = None
            if self._journal.round.number < self._rounds:
                self._begin_round()
            else:
                self._journal.emit(ev.SessionEnded())

    def pause(self, reason: str) -> None:
        state = self._journal.state
        if not state.paused and not state.end:
            self.interrupt()
            self._journal.emit(ev.Paused(reason=reason))

    def resume(self, reason: str) -> None:
        """Only what paused the game ends the pause."""
        state = self._journal.state
        if state.paused and state.paused.reason == reason and not state.end:
            self._journal.emit(ev.Resumed())
            self.interrupt()

    def stop(self) -> None:
        if self._journal.state.end is None:
            unfinished = self._journal.round.outcome is None
            if unfinished:
                self._play.end("interrupted")
            completed = not unfinished and self._journal.round.number == self._rounds
            self._journal.emit(ev.SessionEnded(completed=completed))

    @property
    def _playing(self) -> bool:
        return not self._journal.state.paused and self._journal.round.outcome is None

    def interrupt(self) -> None:
        # A typed line is still in the text box after a pause, so it stays open.
        source = self._journal.state.input
        if self._journal.round.outcome is None and not (source and source.source == "typed"):
            self._play.interrupt()

    def _begin_round(self) -> None:
        last = self._journal.state.round
        if last and last.outcome == "found":
            self._scene = self._board.move(self._scene, last.target, self._moves)
        number = last.number + 1 if last else 1
        target = next(self._targets)
        who: ev.Partner = "computer" if self._swaps and number % 2 == 0 else "player"
        self._journal.emit(
            ev.RoundStarted(round=number, scene=self._scene, target=target, describer=who)
        )
        if who == "computer":
            assert self._adaptation.describer
            self._play = ComputerRound(self._journal, self._adaptation.describer, self._language)
        else:
            self._play = RoundPlay(self._journal, self._adaptation.resolver, self._language)
        self._typing = Typing()

    def _listen_for_commands(self, speech: Speech) -> None:
        reply = read_reply([word.text for word in speech.words], self._language, asked=False)
        if reply and reply.intent == "resume":
            self.resume("player")
        elif reply and reply.intent == "pause":
            self.pause("player")

    def _obey(self, intent: Intent | None) -> None:
        """Carry out a spoken command, and wind the round up if it has just ended."""
        if intent == "skip":
            self._play.end("skipped")
        elif intent == "pause":
            self.pause("player")
        current = self._journal.round
        if current.outcome:
            self._next_round_at = self._journal.now() + RESULT_SECONDS + reveal_seconds(current)
            # A skipped round teaches too: its words are the very ones that were not understood.
            if tokens := current.player_tokens:
                example = Example(current.scene, tokens, current.target)
                self._adaptation.learn(example)
                self._on_learnt(lambda rounds: [*rounds, example])

    def _forget(self, word: str | None) -> None:
        if self._journal.state.end is None:
            self._journal.emit(ev.Forgot(word=word))
        self._adaptation.forget(word)
        self._on_learnt(lambda rounds: without_word(rounds, word))
        if self._journal.round.outcome is None and isinstance(self._play, RoundPlay):
            self._play.understanding.rethink()
            self._play.understanding.update_highlight()
