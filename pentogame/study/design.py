"""The sections and keys of a study file, with their defaults and limits."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from pentogame.game import events as ev
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.scene.boards import BOARDS
from pentogame.scene.figures import (
    FIGURES_BOARD,
    MAX_ON_BOARD,
    Figures,
    bitmaps_beside_an_svg_set,
    read_figures,
)
from pentogame.study.trial_list.rows import TrialList
from pentogame.study.values import (
    Delay,
    FunctionKey,
    LanguageCode,
    Line,
    Name,
    Seconds,
    StudyPath,
    Text,
    Wait,
    WholeNumber,
    choice,
)

STUDY_FORMAT = 2
MAX_TRIALS = 2000
MAX_FIXATION = 10
MAX_PREVIEW = 60

Roles = Literal["fixed", "by-trial", "by-block"]


class _Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


class TrialSettings(_Section):
    practice: WholeNumber = Field(default=2, ge=0, le=100)
    main: WholeNumber = Field(default=12, ge=1, le=MAX_TRIALS)
    """The number of main trials for each participant, shared equally among the blocks."""
    repeats: WholeNumber | None = Field(default=None, ge=1)
    """How often each target comes up in a block; as seldom as possible if not given."""
    time_limit: Seconds | None = None
    """The seconds allowed for each trial."""
    file: StudyPath | None = None
    """A trial list, which takes the place of `practice`, `main` and `repeats`."""
    order: Annotated[Literal["fixed", "shuffled"], choice("fixed", "shuffled")] = "fixed"
    """Whether each participant gets an order of their own within each block."""
    same_pieces: bool = False
    """All drawn blocks on a board have the same pieces and targets."""
    targets: Annotated[Literal["laps", "growing"], choice("laps", "growing")] = "laps"
    """`growing` has four new targets, and then a seen and a new one in turn."""
    fixation: Wait = Field(default=0.0, le=MAX_FIXATION)
    """This and the keys below concern the rows that give the description."""
    preview: Wait = Field(default=0.0, le=MAX_PREVIEW)
    retry: bool = False
    show_text: bool = False


class Condition(_Section):
    name: Name
    listener: Annotated[ev.Listener, choice(*get_args(ev.Listener))] = "wizard"
    highlight: bool = False
    adapt: bool = True
    questions: bool = False
    """The resolver converses as in a game, and does not only ask "this one?"."""
    swap_roles: bool = False
    """The computer describes in every second trial, and the participant picks."""
    delay: Delay = 0.0
    """The response's delay in seconds, or the range from which each trial's delay is drawn."""
    wrong_picks: WholeNumber = Field(default=0, ge=0)
    """The number of the condition's trials in which the first response is a wrong pick."""
    roles: Annotated[Roles, choice(*get_args(Roles))] = "fixed"
    """This and the keys below concern two partners. `Pairing` explains the others."""
    chat: bool = False
    layouts: Annotated[ev.Layouts, choice(*get_args(ev.Layouts))] = "same"
    tentative_picks: Annotated[ev.TentativePicks, choice(*get_args(ev.TentativePicks))] = "hidden"
    feedback: Annotated[ev.Feedback, choice(*get_args(ev.Feedback))] = "full"
    retry: bool = False
    show_score: bool = False

    @property
    def pairing(self) -> ev.Pairing | None:
        if self.listener != "partner":
            return None
        return ev.Pairing(**{key: getattr(self, key) for key in ev.Pairing.model_fields})


class Texts(_Section):
    consent: Text
    consent_research: Line
    consent_audio: Line
    sound_check: Text
    instructions: Text
    swap_roles: Text
    """This text follows the instructions for a participant whose trials swap roles."""
    listening: Text
    """This text follows the instructions where a trial list gives descriptions."""
    after_practice: Text
    between_blocks: Text
    new_partner: Text
    """The partner's name takes the place of `{partner}`."""
    debrief: Text


class Prompt(_Section):
    key: FunctionKey
    text: Line
    sound: StudyPath | None = None
    when: Annotated[Literal["ask", "found", "wrong"], choice("ask", "found", "wrong")] | None = None
    """The moment at which the prompt also plays by itself, whoever listens."""


class Question(_Section):
    id: Name
    text: Line
    choices: tuple[Line, ...] = Field(default=(), max_length=20)
    """With no choices, the answer is free text."""


class BlockSettings(_Section):
    """What comes before and after a block's trials."""

    name: Name
    """As a trial list calls it. A drawn block goes by its number or its condition."""
    break_before: bool = False
    partner: Name | None = None
    """Whom the participant plays with, from this block until another names someone else."""
    instructions: Text | None = None
    questions: tuple[Question, ...] = Field(default=(), max_length=100)


class Study(_Section):
    """A whole study file. After reading, every path is absolute and every text is filled in."""

    format: WholeNumber = Field(default=STUDY_FORMAT, ge=1)
    name: Name
    language: LanguageCode = "en"
    seed: WholeNumber = Field(ge=-(10**18), le=10**18)
    boards: tuple[Annotated[str, choice(*BOARDS, FIGURES_BOARD)], ...] = Field(
        default=("pentomino",), min_length=1
    )
    figures: StudyPath | None = None
    figure_count: WholeNumber | None = Field(default=None, ge=2, le=MAX_ON_BOARD)
    """How many of the figures are on the board; twelve, or all of fewer, if not given."""
    design: Annotated[Literal["within", "between"], choice("within", "between")] = "within"
    condition_order: Annotated[Literal["balanced", "fixed"], choice("balanced", "fixed")] = (
        "balanced"
    )
    out: StudyPath = Path("sessions")
    resolver: Annotated[str, choice(*RESOLVER_NAMES)] = "default"
    model: StudyPath | None = None
    speech_model: StudyPath | None = None
    headphones: bool = False
    """Prompts cannot reach the microphone, so recognition goes on while they play."""
    trials: TrialSettings = TrialSettings()
    conditions: tuple[Condition, ...] = Field(min_length=1, max_length=16)
    blocks: tuple[BlockSettings, ...] = Field(default=(), max_length=200)
    texts: Texts
    labels: dict[str, Line] = {}
    """Texts that replace the fixed labels of the participant's window."""
    prompts: tuple[Prompt, ...] = ()
    questionnaire: tuple[Question, ...] = Field(default=(), max_length=100)
    _trial_list: TrialList | None = PrivateAttr(default=None)

    @property
    def trial_list(self) -> TrialList | None:
        return self._trial_list

    def with_trial_list(self, trial_list: TrialList) -> Self:
        study = self.model_copy()
        study._trial_list = trial_list
        return study

    @property
    def ignored_bitmaps(self) -> int:
        """Format 1 knew only SVG, so a stray bitmap must not change what such a study deals."""
        if self.format > 1 or self.trials.file or not self.figures:
            return 0
        return bitmaps_beside_an_svg_set(self.figures)

    def read_figures(self) -> Figures:
        """For a study that names a folder of them."""
        assert self.figures
        return read_figures(self.figures, only_svg=self.ignored_bitmaps > 0)

    def block_entry(self, entry: int | None) -> BlockSettings:
        """Return the [[blocks]] entry that a stage names."""
        assert entry
        return self.blocks[entry - 1]

    @property
    def practice_count(self) -> int:
        return self.trial_list.practice_count(1) if self.trial_list else self.trials.practice

    @property
    def gives_descriptions(self) -> bool:
        """In some trials the participant listens to a row's description, and picks."""
        listed = self.trial_list
        return listed is not None and any(trial.stimulus for trial in listed.trials)

    @property
    def has_partners(self) -> bool:
        """Two people take part in each session."""
        return any(condition.listener == "partner" for condition in self.conditions)

    @property
    def participant_speaks(self) -> bool:
        if all(condition.chat for condition in self.conditions):
            return False
        listed = self.trial_list
        return listed is None or not all(trial.stimulus for trial in listed.trials)

    @property
    def swaps_roles(self) -> bool:
        return any(condition.swap_roles for condition in self.conditions)

    @property
    def resolver_listens(self) -> bool:
        listens = any(condition.listener == "resolver" for condition in self.conditions)
        return listens and self.participant_speaks
