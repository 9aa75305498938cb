"""What a study file can say."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

STUDY_FORMAT = 1
FIGURES_BOARD = "figures"


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Trials(_Section):
    practice: int = 2
    main: int = 12
    """For each participant, shared equally among the blocks."""
    repeats: int | None = None
    """How often each target comes up in a block; as seldom as possible if not given."""
    time_limit: float | None = None
    """Seconds for each trial."""


class Condition(_Section):
    name: str
    listener: Literal["wizard", "resolver"] = "wizard"
    highlight: bool = False
    adapt: bool = True
    delay: float | tuple[float, float] = 0.0
    """Seconds, or the range from which each trial's are drawn."""
    wrong_picks: int = 0


class Texts(_Section):
    consent: str
    consent_research: str
    consent_audio: str
    sound_check: str
    instructions: str
    after_practice: str
    debrief: str


class Prompt(_Section):
    key: str
    text: str
    sound: Path | None = None
    when: Literal["ask", "found", "wrong"] | None = None
    """It also plays by itself at these moments, whoever listens."""


class Question(_Section):
    id: str
    text: str
    choices: tuple[str, ...] = ()
    """With none, the answer is free text."""


class Study(_Section):
    """After reading, every path is absolute and every text is filled in."""

    format: int = STUDY_FORMAT
    name: str
    language: str = "en"
    seed: int
    boards: tuple[str, ...] = ("pentomino",)
    figures: Path | None = None
    figure_count: int = 12
    design: Literal["within", "between"] = "within"
    out: Path = Path("sessions")
    resolver: str = "default"
    model: Path | None = None
    speech_model: Path | None = None
    headphones: bool = False
    """Prompts cannot reach the microphone, so recognition goes on while they play."""
    trials: Trials = Trials()
    conditions: tuple[Condition, ...]
    texts: Texts
    labels: dict[str, str] = {}
    """In place of the participant's window's fixed labels."""
    prompts: tuple[Prompt, ...] = ()
    questionnaire: tuple[Question, ...] = ()
