"""As much of a study's wording as one seat needs in one stage."""

from typing import Any

from pydantic import Field

from pentogame.game import events as ev
from pentogame.study.design import BlockSettings, Prompt, Question, Study, Texts, TrialSettings
from pentogame.study.texts import instructions, labels

_CONSENT_TEXTS = ("consent", "consent_research", "consent_audio")
_TEXT_OF_STAGE: dict[ev.Stage | None, str] = {
    "sound-check": "sound_check",
    "instructions": "instructions",
    "break": "after_practice",
    "block-break": "between_blocks",
    "new-partner": "new_partner",
    "debrief": "debrief",
}


class Brief(ev.Frozen):
    stage: ev.Stage | None = None
    texts: dict[str, str] = Field(default={})
    labels: dict[str, str] = Field(default={})
    practice: int = 0
    questions: tuple[Question, ...] = ()
    entry: int = Field(default=0, le=1000)
    block_instructions: str | None = None
    prompts: tuple[Prompt, ...] = ()

    def as_study(self) -> Study:
        """For a participant's window. All that the brief leaves out is empty."""
        texts: dict[str, Any] = dict.fromkeys(Texts.model_fields, "") | self.texts
        block = BlockSettings.model_construct(
            name="", instructions=self.block_instructions, questions=self.questions
        )
        return Study.model_construct(
            name="",
            seed=0,
            conditions=(),
            trials=TrialSettings.model_construct(practice=self.practice),
            blocks=(block,) * self.entry,
            texts=Texts.model_construct(**texts),
            questionnaire=self.questions,
        )


def wizards_brief(study: Study) -> Brief:
    return Brief(prompts=tuple(each.model_copy(update={"sound": None}) for each in study.prompts))


def participants_brief(study: Study, swaps_roles: bool, entered: ev.StageEntered | None) -> Brief:
    """The debrief or a later question could tell of a wizard, so each comes only in its stage."""
    stage = entered.stage if entered else None
    wording = study.texts.model_dump() | {"instructions": instructions(study, swaps_roles)}
    due = (*_CONSENT_TEXTS, _TEXT_OF_STAGE.get(stage))
    entry = (entered.entry or 0) if entered else 0
    questions = study.questionnaire if stage == "questionnaire" else ()
    if stage == "block-questions":
        questions = study.block_entry(entry).questions
    return Brief(
        stage=stage,
        texts={name: text for name, text in wording.items() if name in due},
        labels=dict(labels(study)),
        practice=study.practice_count,
        questions=questions,
        entry=entry,
        block_instructions=(
            study.block_entry(entry).instructions if stage == "block-instructions" else None
        ),
    )
