"""The stages between two trials. They follow from the schedule alone, so a resume finds them."""

from collections.abc import Sequence

from pentogame.game.events import Stage, StageEntered
from pentogame.study.design import Study
from pentogame.study.schedule import PlannedTrial

_QUESTION_STAGES: tuple[Stage, ...] = (
    "before-block-questions",
    "block-questions",
    "after-block-questions",
)


def interlude(study: Study, plan: Sequence[PlannedTrial], done: int) -> list[StageEntered]:
    """Return the stages that follow the first `done` trials. Within a block there are none."""
    last = plan[done - 1] if done else None
    upcoming = plan[done] if done < len(plan) else None
    if last and upcoming and last.block == upcoming.block:
        return []
    asks = bool(last and last.settings and last.settings.questions)
    closing = [_stage(study, stage, last) for stage in _QUESTION_STAGES if last and asks]
    if upcoming is None:
        # The participant keeps the keyboard from a last block's questions to the closing ones.
        return closing[:-1] or [StageEntered(stage="before-questionnaire")]
    return closing + [_stage(study, stage, upcoming) for stage in _opening(last, upcoming)]


def _opening(last: PlannedTrial | None, upcoming: PlannedTrial) -> list[Stage]:
    settings = upcoming.settings
    stages: list[Stage] = []
    if last and last.trial.practice:
        stages.append("break")
    elif last and settings and settings.break_before:
        stages.append("block-break")
    if upcoming.trial.partner != (last.trial.partner if last else None):
        stages.append("new-partner")
    if settings and settings.instructions:
        stages.append("block-instructions")
    return stages


def _stage(study: Study, stage: Stage, planned: PlannedTrial) -> StageEntered:
    if stage == "break" or planned.settings is None:
        return StageEntered(stage=stage)
    entry = study.blocks.index(planned.settings) + 1
    return StageEntered(stage=stage, block=planned.block, entry=entry)
