"""What a window can ask of a session. A command names its round or stage, so none acts late."""

from typing import Annotated, Literal

from pydantic import Field

from pentogame.game.events import Action, Frozen, PointerSample, Shown, Stage

MAX_TEXT = 10_000
MAX_SENTENCE = 200
MAX_MESSAGE = 500
MAX_SAMPLES = 500
Text = Annotated[str, Field(max_length=MAX_TEXT)]


class RoundCommand(Frozen):
    round: int


class Type(RoundCommand):
    """The whole content of the text box, after every keystroke. `final` is the Enter key."""

    type: Literal["type"] = "type"
    text: Text
    final: bool = False


class Answer(RoundCommand):
    """The player's answer to "this one?", by key or click."""

    type: Literal["answer"] = "answer"
    yes: bool


class Pick(RoundCommand):
    """The piece that the player takes the describer to mean."""

    type: Literal["pick"] = "pick"
    piece: str
    at: float | None = None
    """When the button or key went down, on the session's clock."""
    position: tuple[float, float] | None = None


class Select(RoundCommand):
    """The matcher of two people marks a piece, before picking it."""

    type: Literal["select"] = "select"
    piece: str
    at: float | None = None


class Chat(RoundCommand):
    """A finished line for the other person."""

    type: Literal["chat"] = "chat"
    text: Annotated[str, Field(max_length=MAX_MESSAGE)]
    at: float | None = None


class ReportShown(RoundCommand):
    """The window has painted this part of a listening trial, `at` on the session's clock."""

    type: Literal["shown"] = "shown"
    what: Shown
    at: float


class ReportPointer(RoundCommand):
    type: Literal["pointer"] = "pointer"
    samples: tuple[PointerSample, ...] = Field(max_length=MAX_SAMPLES)


class Skip(RoundCommand):
    """The player gives up on the round."""

    type: Literal["skip"] = "skip"


class Act(RoundCommand):
    """The wizard's action. `select` needs a piece. Where another seat picks, only `skip` counts."""

    type: Literal["act"] = "act"
    action: Action
    piece: str | None = None
    at: float | None = None


class Pause(Frozen):
    type: Literal["pause"] = "pause"
    on: bool


class UseTyping(Frozen):
    """Give up on the microphone, and go on with the keyboard."""

    type: Literal["use-typing"] = "use-typing"


class RecordAudio(Frozen):
    type: Literal["record-audio"] = "record-audio"
    on: bool


class SpeakAloud(Frozen):
    """Turn the game's voice on or off."""

    type: Literal["speak-aloud"] = "speak-aloud"
    on: bool


class Forget(Frozen):
    """Forget one of the player's words, or with no word all of them."""

    type: Literal["forget"] = "forget"
    word: str | None = None


class Leave(Frozen):
    """Go on from this stage. `consent` is left by `Consent`, and `trials` ends by itself."""

    type: Literal["leave"] = "leave"
    stage: Stage


class Consent(Frozen):
    type: Literal["consent"] = "consent"
    research: bool
    share_audio: bool


class AnswerQuestion(Frozen):
    """Send each answer of the questionnaire as it is given, so that a crash loses none."""

    type: Literal["questionnaire"] = "questionnaire"
    question: str
    answer: Text


class Undo(Frozen):
    """Take back the latest flag, note or action of the present round."""

    type: Literal["undo"] = "undo"


class Flag(Frozen):
    """Mark this round or an earlier one as unfit for use."""

    type: Literal["flag"] = "flag"
    round: int
    reason: Text


class Note(Frozen):
    type: Literal["note"] = "note"
    text: Text


class Suggest(Frozen):
    """Show or hide the resolver's belief on the console."""

    type: Literal["suggest"] = "suggest"
    on: bool


class Say(Frozen):
    """Play the prompt with this key, cutting off any other. With no key, only cut off."""

    type: Literal["say"] = "say"
    key: str | None = None


class SayTyped(Frozen):
    """Speak and show the wizard's own sentence, cutting off any prompt."""

    type: Literal["say-typed"] = "say-typed"
    text: Annotated[str, Field(max_length=MAX_SENTENCE)]


class ListenIn(Frozen):
    """Send the microphone to the named output, or with none stop."""

    type: Literal["listen-in"] = "listen-in"
    output: str | None = None


class Abandon(Frozen):
    """Give up the remaining trials, and go on to the debrief."""

    type: Literal["abandon"] = "abandon"


Command = Annotated[
    Type
    | Answer
    | Pick
    | Select
    | Chat
    | ReportShown
    | ReportPointer
    | Skip
    | Act
    | Pause
    | UseTyping
    | RecordAudio
    | SpeakAloud
    | Forget
    | Leave
    | Consent
    | AnswerQuestion
    | Undo
    | Flag
    | Note
    | Suggest
    | Say
    | SayTyped
    | ListenIn
    | Abandon,
    Field(discriminator="type"),
]
