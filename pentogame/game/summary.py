"""Figures that describe play: how much each word told, and how a game went."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

from pentogame.game.events import Partner
from pentogame.game.round import Belief, Round
from pentogame.game.state import GameState
from pentogame.words.tokens import spoken

CURVE_WINDOW = 5


def belief_history(round: Round) -> list[Belief]:
    """The resolver's belief before the first token, and after each one."""
    count = len(round.scene.pieces)
    history = [round.prior or (1 / count,) * count]
    for step in round.steps:
        history.append(step.belief or history[-1])
    return history


@dataclass(frozen=True, slots=True)
class Telling:
    """What one token did to the belief. The shading follows Shore and Skantze (2018), figure 8."""

    before: float
    after: float
    """The target's share, before and after the token."""
    moved: float
    """The share of all belief that changed hands (total variation distance), from 0 to 1."""

    @property
    def support(self) -> float:
        """From -1, against the target, to 1, for it: the change in its log odds, squashed."""
        return math.tanh(_log_odds(self.after) - _log_odds(self.before))


def _log_odds(share: float) -> float:
    share = min(max(share, 1e-6), 1 - 1e-6)
    return math.log(share / (1 - share))


def tellings(round: Round) -> list[Telling]:
    """One for each of the round's steps."""
    target = round.scene.index(round.target)
    return [
        Telling(old[target], new[target], min(sum(map(_distance, old, new)) / 2, 1.0))
        for old, new in pairwise(belief_history(round))
    ]


def _distance(old: float, new: float) -> float:
    return abs(new - old)


@dataclass(frozen=True, slots=True)
class GameSummary:
    """Of the rounds that one partner described, since the two roles' figures do not mix."""

    rounds: tuple[Round, ...]
    """Those that were played out or skipped. One that the end of the game cut off says nothing."""
    score: int
    """Of the whole game."""

    @classmethod
    def of(cls, state: GameState, describer: Partner = "player") -> "GameSummary":
        played = (round for round in state.rounds if round.outcome not in (None, "interrupted"))
        return cls(
            tuple(round for round in played if round.seats.describer == describer), state.score
        )

    @property
    def found(self) -> int:
        return sum(round.outcome == "found" for round in self.rounds)

    @property
    def first_tries(self) -> int:
        return sum(round.first_try for round in self.rounds)

    @property
    def accuracy(self) -> float | None:
        """The share of rounds, skipped ones included, that were right at the first try."""
        return self.first_tries / len(self.rounds) if self.rounds else None

    @property
    def accuracy_curve(self) -> list[float]:
        """For each round, the accuracy over it and the few before it."""
        right = [round.first_try for round in self.rounds]
        return [fmean(right[max(0, i + 1 - CURVE_WINDOW) : i + 1]) for i in range(len(right))]

    @property
    def seconds_curve(self) -> list[float | None]:
        """For each round, the time to the right pick, if there was one."""
        return [round.seconds if round.outcome == "found" else None for round in self.rounds]

    @property
    def words_curve(self) -> list[float | None]:
        """For each round, the words said until the right pick, if there was one."""
        return [len(spoken(r.tokens)) if r.outcome == "found" else None for r in self.rounds]

    @property
    def median_seconds(self) -> float | None:
        return _median(self.seconds_curve)

    @property
    def median_words(self) -> float | None:
        return _median(self.words_curve)


def _median(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None
