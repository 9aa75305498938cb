"""What a window can ask of a running game. Those about a round name it, so none acts late."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    """The whole content of the text box, after every keystroke. `final` is the Enter key."""

    round: int
    text: str
    final: bool = False


@dataclass(frozen=True)
class Answer:
    round: int
    yes: bool


@dataclass(frozen=True)
class Pick:
    """The piece that the player takes the computer to mean."""

    round: int
    piece: str


@dataclass(frozen=True)
class Skip:
    round: int


@dataclass(frozen=True)
class Pause:
    pass


@dataclass(frozen=True)
class Resume:
    pass


@dataclass(frozen=True)
class UseTyping:
    """Give up on the microphone, and go on with the keyboard."""


@dataclass(frozen=True)
class RecordAudio:
    on: bool


@dataclass(frozen=True)
class Forget:
    """Forget one of the player's words, or with no word all of them."""

    word: str | None = None


Command = Type | Answer | Pick | Skip | Pause | Resume | UseTyping | RecordAudio | Forget
