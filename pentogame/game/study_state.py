"""Where a study's session stands, apart from its rounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pentogame.game import study_events as se


@dataclass(frozen=True, slots=True)
class StudyState:
    stage: se.Stage | None = None
    consent: se.Consented | None = None
    restarts: int = 0
    abandoned: bool = False
    flags: tuple[se.Flagged, ...] = ()
    notes: tuple[se.Noted, ...] = ()
    suggestions: bool = False
    prompt: se.PromptStarted | None = None
    """The one that is playing."""
    answers: Mapping[str, str] = field(default_factory=dict)

    @property
    def completed(self) -> bool:
        agreed = self.consent is not None and self.consent.research
        return agreed and not self.abandoned and self.stage in ("debrief", "summary")

    def reasons(self, round: int) -> tuple[str, ...]:
        """Why that round is flagged."""
        return tuple(flag.reason for flag in self.flags if flag.round == round)


def advance_study(state: StudyState, event: se.StudyEvent) -> StudyState:
    match event:
        case se.StageEntered():
            return replace(state, stage=event.stage)
        case se.Consented():
            return replace(state, consent=event)
        case se.Restarted():
            return replace(state, restarts=state.restarts + 1, prompt=None)
        case se.Abandoned():
            return replace(state, abandoned=True)
        case se.Flagged():
            return replace(state, flags=(*state.flags, event))
        case se.Noted():
            return replace(state, notes=(*state.notes, event))
        case se.Retracted() if event.what == "flag":
            return replace(state, flags=state.flags[:-1])
        case se.Retracted():
            return replace(state, notes=state.notes[:-1])
        case se.SuggestionsSwitched():
            return replace(state, suggestions=event.on)
        case se.PromptStarted():
            return replace(state, prompt=event)
        case se.PromptEnded():
            return replace(state, prompt=None)
        case se.QuestionAnswered():
            return replace(state, answers={**state.answers, event.question: event.answer})
