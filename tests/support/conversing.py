"""A conversation with the shipped models, on a clock that the test moves."""

from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.rounds.conversation import resolver_round
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import Token, split_words
from tests.support.scenes import SCENE, shipped


class Conversation:
    def __init__(self, target="blue-X", language="en", folder=None, source="mic", known=()):
        self.now = 0.0
        self.events = []
        self.journal = Journal(folder, lambda: self.now, on_event=self.events.append)
        self.journal.emit(ev.SessionStarted(kind="play", language=language, converses=True))
        self.journal.emit(ev.InputChosen(source=source))
        self.learner = Learner({"pentomino": shipped(language=language)}, known=known)
        self.begin(target)

    @property
    def round(self):
        return self.journal.round

    @property
    def leader(self):
        return max(zip(self.round.belief, SCENE.ids, strict=True))[1]

    def begin(self, target):
        self.learner.catch_up(self.journal.state)
        number = len(self.journal.state.rounds) + 1
        self.journal.emit(ev.RoundStarted(round=number, scene=SCENE, target=target))
        self.runner = resolver_round(self.journal, self.learner.resolver_for(self.round))

    def say(self, text, start=None, unclear=False):
        start = self.now if start is None else start
        self.now += 1
        words = tuple(map(Token, split_words(text)))
        self.runner.listen(Speech(self.now, start, words[:1]))
        self.runner.listen(
            Speech(self.now, start, words, final=True, end=self.now, unclear=unclear)
        )

    def type(self, text):
        self.runner.command(commands.Type(round=self.round.number, text=text, final=True))

    def wait(self, seconds=3.2):
        for _ in range(round(seconds * 10)):
            self.now = round(self.now + 0.1, 3)
            self.runner.listen(Silence(self.now))

    def ask(self, piece):
        self.journal.emit(ev.Asked(round=self.round.number, piece=piece, text="This one?"))

    def pick(self, piece):
        self.journal.emit(ev.Picked(round=self.round.number, piece=piece))
