"""Makes the demo session: `python -m tests.support.demo NEW_FOLDER`.

A synthetic voice plays through the real voice detector, recogniser, resolver and rules. The clock
is the sound's, so the log shows no computing time and comes out alike on a busy machine.
"""

import sys
from pathlib import Path

import numpy as np

from pentogame.describe.stored import load_vocabulary
from pentogame.game import events as ev
from pentogame.resolve.stored import load_model
from pentogame.session import commands
from pentogame.session.hints import Hinter
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.speech.engines import choose_engine
from pentogame.speech.segmenter import Segmenter
from pentogame.speech.voice_detector import FRAME
from tests.support.voices import LJSPEECH, save, say

SEED = 13
# Each round's turns. A later one is spoken only if the piece has not been found by then.
SCRIPT = [
    [["The green dragon.", 0.8, "Near the bottom, in the middle."]],
    [["The chunky one."], ["The red one."]],
    [["The red one on the left."], ["Sorry, I mean the grey cross."]],
    [["The light blue one,", 0.8, "above the cross."], ["The F."]],
    [["The dragon."]],
]


class Player:
    def __init__(self, folder):
        engine, stored = choose_engine("moonshine", "en"), load_model("default", "pentomino")
        recogniser = engine.load()
        self.listener, self.sound = Segmenter(recogniser), []
        self.journal = Journal(folder, lambda: self.listener.time)
        header = ev.SessionStarted(
            kind="play",
            language="en",
            speaker="Synthetic voice",
            board="pentomino",
            seed=SEED,
            rounds=len(SCRIPT),
            resolver="default",
            model=stored.label,
            note=ev.DEMO_NOTE,
        )
        self.journal.emit(header)
        self.journal.emit(ev.AudioStarted(file="audio.wav", start=0))
        self.journal.emit(ev.InputChosen(source="file", name=LJSPEECH, recogniser=engine.label))
        hinter = Hinter(recogniser, load_vocabulary("pentomino"))
        self.game = Game(self.journal, Learner({"pentomino": stored.model}), hinter=hinter)

    def speak(self, *parts):
        clip = say(*parts, voice=LJSPEECH)
        self.sound.append(clip)
        for start in range(0, len(clip), FRAME):
            for hearing in self.listener.feed(clip[start : start + FRAME]):
                self.game.hear(hearing)
            self.game.tick()

    def take_turn(self, parts):
        picks = self.journal.round.picks
        if self.journal.round.question:
            parts = ["No.", 0.3, *parts]
        self.speak(0.4, *parts, 0.3)
        while not self.journal.round.question and self.journal.round.picks == picks:
            self.speak(0.1)
            assert self.listener.time < 60, "the game does not answer"
        if self.journal.round.question == self.journal.round.target:
            self.speak(0.4, "Yes.", 0.4)

    def play(self):
        for number, turns in enumerate(SCRIPT, 1):
            if number == 3:
                self.game.command(commands.Pause(on=True))
                self.speak(1.2)
                self.game.command(commands.Pause(on=False))
            for parts in turns:
                if not self.journal.round.outcome:
                    self.take_turn(parts)
            assert self.journal.round.outcome, f"not found by {self.journal.round.tokens}"
            while self.journal.round.number == number and not self.journal.state.end:
                self.speak(0.1)


def make_demo(folder):
    folder.mkdir(parents=True)
    player = Player(folder)
    player.play()
    player.journal.close()
    save(folder / "audio.wav", np.concatenate(player.sound))


if __name__ == "__main__":
    make_demo(Path(sys.argv[1]))
