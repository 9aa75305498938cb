"""The resolvers that follow one participant: one that adapts and one that does not."""

from collections.abc import Mapping
from typing import Any

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model


def lesson_of(state: GameState, played: Round) -> Example | None:
    """What a trial that is over teaches about the participant's words, if anything."""
    adapts = played.trial and played.trial.adapt and played.outcome != "interrupted"
    if adapts and played.player_tokens and not state.study.reasons(played.number):
        return Example(played.scene, played.player_tokens, played.target)
    return None


class Listeners:
    def __init__(self, models: Mapping[str, Model]) -> None:
        """One model for each family of pieces that has one."""
        self._resolvers = {
            (family, adapt): model.resolver(adapt=adapt)
            for family, model in models.items()
            for adapt in (True, False)
        }
        self._rounds_seen = 0

    def for_trial(self, family: str, adapt: bool) -> Resolver[Any] | None:
        return self._resolvers.get((family, adapt))

    def catch_up(self, state: GameState) -> None:
        """Learn from the rounds that are over. Only now can no undo reopen them."""
        rounds = state.rounds
        for played in rounds[self._rounds_seen :]:
            resolver = self._resolvers.get((played.scene.family, True))
            if resolver and (lesson := lesson_of(state, played)):
                resolver.learn(lesson)
        self._rounds_seen = len(rounds)
