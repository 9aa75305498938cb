"""What an ear reports. Speech and typing both arrive in this form."""

from dataclasses import dataclass

from pentogame.words.tokens import Speaker, Token

ECHO_SECONDS = 0.3
"""How long a sound takes from a loudspeaker's buffer through the room to the microphone's."""


@dataclass(frozen=True, slots=True)
class Speech:
    """The whole present hypothesis about one stretch of speech.

    A stretch is reported from its onset, at first with no words, and ends with exactly one
    `final` report before the next begins.
    """

    time: float
    """How far recognition has got on the session's clock."""
    start: float
    """When the stretch began. It is the same in all of its reports."""
    words: tuple[Token, ...]
    final: bool = False
    end: float | None = None
    """When the voice stopped; known once the report is final."""
    by: Speaker = "speaker"
    unclear: bool = False
    """The recogniser could not make it out, so its words are a guess. Only in a final report."""


@dataclass(frozen=True, slots=True)
class Silence:
    """Nobody is speaking at `time`, and all speech before it has been recognised."""

    time: float
    by: Speaker = "speaker"


@dataclass(frozen=True, slots=True)
class Gap:
    """Nothing was heard between `start` and `time`. That is no hesitation."""

    time: float
    start: float
    lost: bool = True
    """False where the ear was made deaf on purpose, and the recording is whole."""
    voice: tuple[float, float] | None = None
    """From when to when someone spoke although the ear was deaf."""
    by: Speaker = "speaker"


Hearing = Speech | Silence | Gap
