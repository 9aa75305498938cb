"""Games with swapped roles, with the shipped models, on a clock that the test moves."""

from pentogame.describe.stored import load_vocabulary
from pentogame.game import events as ev
from pentogame.resolve.stored import load_model
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import split_words, spoken, spread_over
from tests.support.paths import SAMPLES
from tests.support.scenes import plain_description

SWAPPED_SAMPLE = SAMPLES / "swapped-log-1"
"""Four rounds. In 2 the player waits and then picks wrongly once, and 4 is skipped."""


class SwappedGame:
    def __init__(
        self, folder=None, board="pentomino", language="en", rounds=8, adapt=True, hinter=None
    ):
        self.now, self.events = 0.0, []
        self.journal = Journal(folder, lambda: self.now, on_event=self.events.append)
        family = BOARDS[board].family
        stored = load_model("default", family, language)
        choices = {"language": language, "board": board, "rounds": rounds, "adapt": adapt}
        self.journal.emit(
            ev.SessionStarted(kind="play", seed=1, resolver="default", swap_roles=True, **choices)
        )
        self.learner = Learner({family: stored.model}, {family: load_vocabulary(family, language)})
        self.game = Game(self.journal, self.learner, hinter=hinter)

    @property
    def round(self):
        return self.journal.round

    @property
    def words(self):
        return spoken(self.round.tokens)

    @property
    def wrong(self):
        return next(piece for piece in self.round.choices if piece != self.round.target)

    def say(self, text, start=None):
        start, self.now = self.now if start is None else start, self.now + 1
        words = tuple(spread_over(split_words(text), start, self.now))
        self.game.hear(Speech(self.now, start, words, final=True, end=self.now))

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.now = round(self.now + 0.1, 3)
            self.game.hear(Silence(self.now))
            self.game.tick()

    def until(self, condition):
        deadline = self.now + 300
        while not condition():
            assert self.now < deadline
            self.wait(0.1)

    def pick(self, piece=None):
        self.game.command(commands.Pick(round=self.round.number, piece=piece or self.round.target))

    def skip(self):
        self.game.command(commands.Skip(round=self.round.number))

    def go_on(self):
        number = self.round.number
        self.until(lambda: self.round.number > number or self.journal.state.end)

    def describe(self, text=None):
        """The player's whole round, skipped if the words do not find the piece."""
        self.say(text or plain_description(self.round.scene.piece(self.round.target)))
        self.wait(1)
        self.skip()
        self.go_on()

    def read(self):
        """The computer's first instalment."""
        self.until(lambda: self.round.steps and self.now > self.round.steps[-1].heard_at + 1.5)
        return self.words
