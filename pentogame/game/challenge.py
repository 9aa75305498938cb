"""A challenge's points, streak, lives and level, as a pure function of its rounds."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import spoken

LIVES = 3
FINDS_PER_LEVEL = 3
POINTS_PER_LEVEL = 10
POINTS_PER_WORD_SAVED = 10
POINTS_FOR_A_NAME = 30
POINTS_FOR_A_FULL_CLOCK = 30
LONG_DESCRIPTION = 6
"""A description of this many words earns nothing for being short."""
STREAK_STEPS = (3, 6, 10)
"""Each of these streaks raises the multiplier by one."""

Change = Literal["triplets", "twins", "one colour", "fewer colours", "more pieces", "less time"]


def multiplier_for(streak: int) -> int:
    return 1 + sum(streak >= step for step in STREAK_STEPS)


@dataclass(frozen=True, slots=True)
class Award:
    """What a round earned, and why."""

    for_finding: int = 0
    for_brevity: int = 0
    for_speed: int = 0
    name: str | None = None
    """The shared name that the player used."""
    multiplier: int = 1

    @property
    def points(self) -> int:
        for_name = POINTS_FOR_A_NAME if self.name else 0
        return (self.for_finding + self.for_brevity + self.for_speed + for_name) * self.multiplier


@dataclass(frozen=True, slots=True)
class Run:
    """How a challenge stands after its finished rounds."""

    points: int = 0
    lives: int = LIVES
    finds: int = 0
    streak: int = 0
    """The latest rounds in a row that were right first time."""
    longest_streak: int = 0
    awards: tuple[Award, ...] = ()
    """One for each finished round, in order."""

    @classmethod
    def of(cls, state: GameState) -> "Run":
        run = cls()
        for played in state.rounds:
            run = run.after(played)
        return run

    @property
    def level(self) -> int:
        return 1 + self.finds // FINDS_PER_LEVEL

    def after(self, played: Round) -> "Run":
        """A round that is open, or that the end of the game cut off, can only break the streak."""
        if played.stakes is None:
            return self
        if played.seconds is None or played.outcome == "interrupted":
            return replace(self, streak=0) if played.ruled_out or played.declined else self
        if played.outcome != "found":
            return replace(self, lives=self.lives - 1, streak=0, awards=(*self.awards, Award()))
        streak = self.streak + 1 if played.first_try else 0
        words = spoken(played.player_tokens)
        withdrawn = spoken([step.token.text for step in played.steps if step.use == "withdrawn"])
        # A question counts as a word, or it would pay to say too little and let the game ask.
        length = max(len(words) + len(withdrawn), 1) + played.questions
        time_left = max(1 - played.seconds / played.stakes.time_limit, 0.0)
        award = Award(
            for_finding=POINTS_PER_LEVEL * played.stakes.level,
            for_brevity=POINTS_PER_WORD_SAVED * max(LONG_DESCRIPTION - length, 0),
            for_speed=round(POINTS_FOR_A_FULL_CLOCK * time_left),
            name=next((word for word in words if word in played.stakes.names), None),
            multiplier=multiplier_for(streak),
        )
        return Run(
            points=self.points + award.points,
            lives=self.lives,
            finds=self.finds + 1,
            streak=streak,
            longest_streak=max(self.longest_streak, streak),
            awards=(*self.awards, award),
        )


def what_changed(before: Scene, after: Scene) -> Change:
    """What a player most needs to know of a new level. Its clock is always shorter too."""
    if _most_alike(after) > _most_alike(before):
        return "twins" if _most_alike(after) == 2 else "triplets"
    if _colour_count(after) < _colour_count(before):
        return "one colour" if _colour_count(after) == 1 else "fewer colours"
    return "more pieces" if len(after.pieces) > len(before.pieces) else "less time"


def _most_alike(scene: Scene) -> int:
    return max(Counter((piece.shape, piece.color) for piece in scene.pieces).values())


def _colour_count(scene: Scene) -> int:
    return len({piece.color for piece in scene.pieces})
