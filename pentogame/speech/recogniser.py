"""What the segmenter needs of a speech recogniser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pentogame.speech.samples import Samples
from pentogame.words.tokens import Token


@dataclass(frozen=True)
class Hints:
    likely: Mapping[tuple[str, ...], float] = field(default_factory=dict)
    """Phrases that fit some piece on the board, weighted so that each piece counts 1."""
    said: Sequence[Sequence[str]] = ()
    """This player's earlier descriptions."""
    reply: Literal["unexpected", "possible", "due"] = "unexpected"
    """How likely a one-word reply is. It is due after a question or a wrong pick."""


@dataclass(frozen=True)
class Transcription:
    words: list[Token]
    """Times count from the first sample, and are None where the engine measures none."""
    unclear: bool = False
    """The engine could not make the sound out, so the words are a guess."""
    plain_reply: bool = False
    """It is a one-word reply beyond much doubt, and so counts however faint the voice was."""


class Decoding(Protocol):
    """The recognition of one stretch of speech. Each call is given all of its audio so far."""

    def partial(self, audio: Samples) -> list[str]:
        """The present guess, in the form that `split_words` gives."""

    def at_pause(self, audio: Samples) -> list[str]:
        """Like `partial`, when the voice may have stopped. `final` may follow on the same audio."""

    def final(self, audio: Samples) -> Transcription:
        """The final words of `audio`, which after a cut is shorter than what `partial` has seen."""


class Recogniser(Protocol):
    """A loaded model. It serves one segmenter at a time, and any number in turn."""

    label: str
    """The engine, its version and its model, for the log."""
    takes_hints: bool

    @property
    def longest_stretch(self) -> float:
        """Seconds of unbroken talk after which the segmenter cuts."""

    def interval(self, seconds: float) -> float:
        """How long to wait for the next guess, after `seconds` of unbroken talk."""

    def expect(self, hints: Hints) -> None:
        """Replace the earlier hints with these. Any thread may call this."""

    def begin(self, after_unclear: bool = False) -> Decoding:
        """Start on a stretch afresh. `after_unclear` says that unclear speech came just before."""

    def reload(self) -> None:
        """Start afresh after a failure."""
