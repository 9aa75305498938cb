"""What the segmenter needs of a speech recogniser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pentogame.speech.samples import Samples
from pentogame.words.tokens import Token


@dataclass(frozen=True)
class Hints:
    likely: Mapping[tuple[str, ...], float] = field(default_factory=dict)
    """Phrases that fit some piece on the board, weighted so that each piece counts 1."""
    said: Sequence[Sequence[str]] = ()
    """This player's earlier descriptions."""
    reply_is_due: bool = False
    """The game has asked something or picked wrongly, so a short answer is likely."""


class Decoding(Protocol):
    """The recognition of one stretch of speech. Each call is given all of its audio so far."""

    def partial(self, audio: Samples) -> list[str]:
        """The present guess, in the form that `split_words` gives."""

    def final(self, audio: Samples) -> list[Token]:
        """The final words of `audio`, which after a cut is shorter than what `partial` has seen.

        Times count from the first sample, and are None where the engine measures none.
        """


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

    def begin(self) -> Decoding:
        """Start on a stretch, with nothing left over from the last one."""

    def reload(self) -> None:
        """Start afresh after a failure."""
