"""How long simulated players last in the challenge, and whether its targets can be described.

    python -m benchmarks.challenge [RUNS]

The players are the simulated speakers of the training data, so the resolver knows their words
better than a person's. They type into a real game on a simulated clock, also where they stand for
a speaker: then only their pace and the clock are a speaker's, and no word is misheard.
"""

import sys
from dataclasses import dataclass
from itertools import islice, product
from random import Random
from statistics import median, quantiles

from pentogame.describe.describer import Describer
from pentogame.describe.stored import load_vocabulary
from pentogame.game import events as ev
from pentogame.game.challenge import Run
from pentogame.game.levels import deal_level
from pentogame.resolve.stored import load_model
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.training_data.speakers import SimulatedSpeaker, SpeakerLanguage
from pentogame.words.tokens import spoken

_LEVELS_WITH_NEW_BOARDS = range(1, 10)
# A player in a hurry says the shortest of this many descriptions.
_IDEAS = 3


@dataclass(frozen=True)
class Pace:
    """Assumed, not measured on people. All are seconds."""

    source: str
    thinking: float
    per_letter: float
    turn: float
    """From the last word to the game's response."""


PACES = {
    "typing 25 words a minute": Pace("typed", 3.0, 0.48, 0.3),
    "typing 40": Pace("typed", 2.2, 0.30, 0.3),
    "typing 70": Pace("typed", 1.5, 0.17, 0.2),
    "speaking slowly": Pace("mic", 3.0, 0.11, 0.9),
    "speaking": Pace("mic", 2.2, 0.08, 0.9),
}


class SimulatedRun:
    def __init__(self, board: str, words: SpeakerLanguage, pace: Pace, seed: int) -> None:
        self.now = 0.0
        self.journal = Journal(None, lambda: self.now)
        self._pace = pace
        self._random = words.random
        self._speaker = SimulatedSpeaker(words, exactness=0.1, plain=True)
        self.journal.emit(
            ev.SessionStarted(
                kind="play",
                language=words.code,
                board=board,
                seed=seed,
                converses=True,
                challenge=True,
            )
        )
        self.journal.emit(ev.InputChosen(source=pace.source))
        model = load_model("default", words.family, words.code, None).model
        self._game = Game(self.journal, Learner({words.family: model}))

    def play(self) -> Run:
        while not self.journal.state.end:
            if self.journal.round.outcome:
                self._wait(0.1)
            else:
                self._take_turn()
        return Run.of(self.journal.state)

    def _take_turn(self) -> None:
        current = self.journal.round
        hesitation = self._pace.thinking * self._random.lognormvariate(0, 0.4)
        options = current.asking.options if current.asking else ()
        fitting = [option.text for option in options if current.target in option.pieces]
        if current.asks_yes_or_no:
            self._wait(hesitation / 2)
            yes = bool(fitting) or current.question == current.target
            self._game.command(commands.Answer(round=current.number, yes=yes))
            return
        target = current.scene.piece(current.target)
        ideas = [self._speaker.describe(current.scene, target) for _ in range(_IDEAS)]
        text = fitting[0] if fitting else min((" ".join(spoken(idea)) for idea in ideas), key=len)
        self._wait(hesitation + len(text) * self._pace.per_letter + self._pace.turn)
        self._game.command(commands.Type(round=current.number, text=text, final=True))

    def _wait(self, seconds: float) -> None:
        """But no longer than the round lasts."""
        until = self.now + seconds
        while self.now < until:
            self.now += 0.1
            self._game.tick()
            if self.journal.round.outcome:
                return


def survival(runs: int) -> None:
    print("board, language, player: minutes (quartiles), level, points")
    cases = [("pentomino", "en", name) for name in PACES]
    others = [("pentomino", "de"), ("tangram", "en"), ("tangram", "de")]
    others += [("pentomino-plain", "en"), ("tangram-classic", "en")]
    cases += [(*other, name) for other, name in product(others, ("typing 40", "speaking"))]
    for board, language, name in cases:
        words = SpeakerLanguage(language, BOARDS[board].family, Random(1))
        games = [SimulatedRun(board, words, PACES[name], seed) for seed in range(runs)]
        results = [game.play() for game in games]
        low, middle, high = quantiles([game.now / 60 for game in games])
        level = median(run.level for run in results)
        points = median(run.points for run in results)
        minutes = f"{middle:.1f} ({low:.1f}-{high:.1f})"
        print(f"{board}, {language}, {name}: {minutes}, {level:g}, {points:.0f}")


def describability(seeds: int) -> None:
    print("board, language: targets ranked first after the computer's first phrase")
    for (name, board), language in product(BOARDS.items(), ("en", "de")):
        vocabulary = load_vocabulary(board.family, language, None)
        resolver = vocabulary.model.resolver(adapt=False)
        describer = Describer(vocabulary)
        found = []
        for seed, number in product(range(seeds), _LEVELS_WITH_NEW_BOARDS):
            level = deal_level(board, seed, number)
            for target in islice(level.targets, 5):
                describer.forget()
                resolver.begin(level.scene)
                for word in describer.describe(level.scene, target).first:
                    resolver.add(word.lower())
                found.append(max(resolver.belief, key=resolver.belief.get) == target)
        print(f"{name}, {language}: {sum(found)} of {len(found)}")


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 12
    survival(count)
    describability(max(count // 4, 1))
