"""What the two windows can ask of a session. Those about a round or a stage name it."""

from typing import Annotated, Literal

from pydantic import Field

from pentogame.game.event_base import Frozen
from pentogame.game.study_events import Action, Stage

MAX_TEXT = 10_000
Text = Annotated[str, Field(max_length=MAX_TEXT)]


class Leave(Frozen):
    """Go on from this stage. `consent` is left by `Consent`, and `trials` ends by itself."""

    type: Literal["leave"] = "leave"
    stage: Stage


class Consent(Frozen):
    type: Literal["consent"] = "consent"
    research: bool
    share_audio: bool


class AnswerQuestion(Frozen):
    """Send each answer as it is given, so that a crash loses none."""

    type: Literal["questionnaire"] = "questionnaire"
    question: str
    answer: Text


class Act(Frozen):
    """`select` needs a piece. Where the resolver listens, only `skip` counts."""

    type: Literal["act"] = "act"
    round: int
    action: Action
    piece: str | None = None


class Pick(Frozen):
    """The participant's choice in a trial that the computer describes."""

    type: Literal["pick"] = "pick"
    round: int
    piece: str


class Undo(Frozen):
    """Take back the latest flag, note or action of the present round."""

    type: Literal["undo"] = "undo"


class Flag(Frozen):
    type: Literal["flag"] = "flag"
    round: int
    reason: Text


class Note(Frozen):
    type: Literal["note"] = "note"
    text: Text


class Pause(Frozen):
    type: Literal["pause"] = "pause"
    on: bool


class Suggest(Frozen):
    type: Literal["suggest"] = "suggest"
    on: bool


class Say(Frozen):
    """Play the prompt with this key, cutting off any other. With no key, only cut off."""

    type: Literal["say"] = "say"
    key: str | None = None


class Monitor(Frozen):
    """Send the microphone to the named output, or with none stop."""

    type: Literal["monitor"] = "monitor"
    output: str | None = None


class Abandon(Frozen):
    """Give up the remaining trials, and go on to the debrief."""

    type: Literal["abandon"] = "abandon"


Command = Annotated[
    Leave
    | Consent
    | AnswerQuestion
    | Act
    | Pick
    | Undo
    | Flag
    | Note
    | Pause
    | Suggest
    | Say
    | Monitor
    | Abandon,
    Field(discriminator="type"),
]
