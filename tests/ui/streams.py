"""Made-up games, built from real events, for views that only draw a state."""

from random import Random

from pentogame.game import events as ev
from pentogame.game.events import RoundEvent
from pentogame.game.state import GameState, advance
from pentogame.scene.boards import BOARDS
from pentogame.words.tokens import Token


class Stream:
    """Each method appends events one second apart, and returns the state after them."""

    def __init__(self, source="mic", board="pentomino", language="en", rounds=20):
        self.state = GameState()
        self.scene = BOARDS[board].deal(Random(3))
        self.emit(ev.SessionStarted, kind="play", language=language, rounds=rounds)
        self.emit(ev.InputChosen, source=source, name="Desk microphone", recogniser="Vosk 0.3")
        self.begin("p1")

    def emit(self, kind, /, **fields):
        if issubclass(kind, RoundEvent):
            fields = {"round": len(self.state.rounds)} | fields
        self.state = advance(self.state, kind(t=self.state.time + 1, **fields))
        return self.state

    def begin(self, target):
        number = len(self.state.rounds) + 1
        return self.emit(ev.RoundStarted, round=number, scene=self.scene, target=target)

    def say(self, word, *, commit=True, **shares):
        """The pieces that are not named share what is left."""
        self.emit(ev.TokenAdded, token=Token(word))
        if shares:
            rest = (1 - sum(shares.values())) / (len(self.scene.ids) - len(shares))
            belief = tuple(shares.get(id, rest) for id in self.scene.ids)
            self.emit(ev.BeliefChanged, probabilities=belief)
        if commit:
            self.emit(ev.TokensCommitted, tokens=(Token(word),))
        return self.state

    def find(self):
        self.emit(ev.Picked, piece=self.state.round.target)
        return self.emit(ev.RoundEnded, outcome="found")
