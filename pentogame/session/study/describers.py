"""The describers that speak to one participant: one that learns their words, one that does not."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.study.listeners import lesson_of
from pentogame.study.design import Study
from pentogame.study.schedule import PlannedTrial

if TYPE_CHECKING:
    from pentogame.describe.describer import Describer


class Describers:
    def __init__(self, study: Study, plan: Iterable[PlannedTrial]) -> None:
        """Loads those that the plan needs, which may be none."""
        self._describers: dict[tuple[str, bool], Describer] = {}
        for planned in plan:
            key = planned.scene.family, planned.trial.adapt
            if planned.describer == "computer" and key not in self._describers:
                from pentogame.describe.stored import load_describer

                self._describers[key] = load_describer(key[0], study.language, study.model)
        self._rounds_seen: int | None = None

    def for_trial(self, planned: PlannedTrial) -> "Describer | None":
        if planned.describer != "computer":
            return None
        return self._describers[planned.scene.family, planned.trial.adapt]

    def catch_up(self, state: GameState) -> None:
        """Take in the rounds that are over.

        After a restart or an interruption it goes over them all again. So a trial that is begun
        again is not described as if it had been mentioned already.
        """
        afresh = self._rounds_seen is None or state.rounds[-1].outcome == "interrupted"
        if afresh:
            for describer in self._describers.values():
                describer.forget()
        for played in state.rounds[0 if afresh else self._rounds_seen :]:
            if lesson := lesson_of(state, played):
                if pupil := self._describers.get((played.scene.family, True)):
                    pupil.learn(lesson)
            elif afresh and played.computer_describes and played.outcome != "interrupted":
                self._mention(played)
        self._rounds_seen = len(state.rounds)

    def _mention(self, played: Round) -> None:
        assert played.trial
        describer = self._describers[played.scene.family, played.trial.adapt]
        describer.describe(played.scene, played.target)
