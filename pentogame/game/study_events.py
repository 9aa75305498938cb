"""The events that only a study has."""

from typing import Literal

from pentogame.game.event_base import BaseEvent, Frozen, RoundEvent

Stage = Literal[
    "before-consent",
    "consent",
    "after-consent",
    "sound-check",
    "instructions",
    "trials",
    "break",
    "before-questionnaire",
    "questionnaire",
    "debrief",
    "summary",
]
PARTICIPANTS_STAGES: tuple[Stage, ...] = ("consent", "after-consent", "questionnaire", "debrief")
"""In these the participant has the keyboard and the pointer, and the console is hidden."""
RECORDED_STAGES: tuple[Stage, ...] = ("sound-check", "instructions", "trials", "break")

Action = Literal["select", "confirm", "retry", "skip"]


class StudyInfo(Frozen):
    name: str
    sha256: str
    """Of the study file, of which the session holds a copy."""
    list: int
    """The counterbalancing list, from 1."""
    replaces: str | None = None
    """The dropout whose list this participant has inherited."""


class Trial(Frozen):
    """What the schedule says of a round."""

    number: int
    """Its place in the schedule, from 1. A trial that is begun again keeps it."""
    condition: str
    practice: bool = False
    listener: Literal["wizard", "resolver"] = "wizard"
    highlight: bool = False
    adapt: bool = True
    swap_roles: bool = False
    """Its condition has the computer describe in every second trial."""
    delay: float = 0.0
    """Seconds by which the listener's responses are held back."""
    decoy: str | None = None
    """The piece that is wrongly picked in place of the listener's first response."""
    time_limit: float | None = None
    resumed: bool = False
    """An earlier round began this trial and was interrupted."""


class StageEntered(BaseEvent):
    type: Literal["stage"] = "stage"
    stage: Stage


class Consented(BaseEvent):
    type: Literal["consent"] = "consent"
    research: bool
    share_audio: bool


class Restarted(BaseEvent):
    """The program was started again on this session. The clock does not count the time between."""

    type: Literal["restart"] = "restart"
    started: str
    program: str


class Abandoned(BaseEvent):
    """The remaining trials are given up. The participant still gets the debrief."""

    type: Literal["abandon"] = "abandon"


class WizardActed(RoundEvent):
    """When the wizard acted. What the participant sees of it follows, after any scripted delay."""

    type: Literal["wizard"] = "wizard"
    action: Action
    piece: str | None = None


class Undone(RoundEvent):
    """Takes back the wizard's last action in this round."""

    type: Literal["undo"] = "undo"
    action: Action
    shown: bool
    """It had reached the participant's screen, so its effect is taken back too."""


class Flagged(BaseEvent):
    """A round, this one or an earlier one, is unfit for training and evaluation."""

    type: Literal["flag"] = "flag"
    round: int
    reason: str


class Noted(BaseEvent):
    type: Literal["note"] = "note"
    text: str


class Retracted(BaseEvent):
    """Undoes the latest flag or note that still stands."""

    type: Literal["retract"] = "retract"
    what: Literal["flag", "note"]


class SuggestionsSwitched(BaseEvent):
    """Whether the console shows the resolver's belief."""

    type: Literal["suggestions"] = "suggestions"
    on: bool


class PromptStarted(BaseEvent):
    type: Literal["prompt"] = "prompt"
    text: str
    sound: str | None = None
    """The file, if one was played."""
    headphones: bool | None = None
    """It could not reach the microphone, so recognition went on. Some logs do not say."""


class PromptEnded(BaseEvent):
    type: Literal["prompt-end"] = "prompt-end"
    cut_off: bool = False


class QuestionAnswered(BaseEvent):
    """An answer to the closing questionnaire. A later one to the same question replaces it."""

    type: Literal["questionnaire"] = "questionnaire"
    question: str
    answer: str


StudyEvent = (
    StageEntered
    | Consented
    | Restarted
    | Abandoned
    | Flagged
    | Noted
    | Retracted
    | SuggestionsSwitched
    | PromptStarted
    | PromptEnded
    | QuestionAnswered
)
"""Those that change the study's state rather than a round's."""
