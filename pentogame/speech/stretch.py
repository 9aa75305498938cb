"""One stretch of speech while it is being heard: its audio, its words and where to cut it."""

from dataclasses import dataclass, replace

import numpy as np

from pentogame.speech.samples import RATE, Samples, zeros
from pentogame.speech.voice_detector import FRAME
from pentogame.words.tokens import Token, spread_over

FRAME_SECONDS = FRAME / RATE

_STILL_SPEECH = 0.35
_SURELY_SPEECH = 0.6
_FEWEST_SURE_FRAMES = 3
_CUT_MARGIN_FRAMES = 8


@dataclass(frozen=True, slots=True)
class Frame:
    time: float
    samples: Samples
    probability: float


class Stretch:
    def __init__(self, pre_roll: list[Frame], frames: list[Frame], earlier: float = 0.0) -> None:
        """`earlier` is how long the voice had gone on before, if this is the rest after a cut."""
        self.earlier = earlier
        self.pre_roll = pre_roll
        self.frames = frames
        self.start = frames[0].time
        self.words: list[str] = []
        self.tokens: tuple[Token, ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.frames) * FRAME_SECONDS

    @property
    def voiced_frames(self) -> int:
        """How many frames there are up to the last one with speech in it."""
        count = len(self.frames)
        while count > 1 and self.frames[count - 1].probability < _STILL_SPEECH:
            count -= 1
        return count

    @property
    def is_speech(self) -> bool:
        """A click or a breath is not decoded, since recognisers find words in anything."""
        sure = sum(frame.probability >= _SURELY_SPEECH for frame in self.frames)
        return sure >= _FEWEST_SURE_FRAMES

    def time_after(self, frames: int) -> float:
        return round(self.start + frames * FRAME_SECONDS, 3)

    def audio(self, frames: int) -> Samples:
        heard = self.pre_roll + self.frames[:frames]
        return np.concatenate([zeros(0), *(frame.samples for frame in heard)])

    def quietest_frame(self) -> int:
        """Where a cut in the second half is least likely to split a word."""
        power = np.array([np.square(frame.samples).mean() for frame in self.frames])
        voice = np.array([frame.probability for frame in self.frames])
        # A cut before frame i lies between frames i - 1 and i.
        cost = (power[:-1] + power[1:]) * (voice[:-1] + voice[1:]) ** 2
        first = len(cost) // 2
        return 1 + first + int(np.argmin(cost[first:-_CUT_MARGIN_FRAMES]))

    def on_the_clock(self, words: list[Token], end: float) -> tuple[Token, ...]:
        """A recogniser's words with times on the session's clock, all inside the stretch."""
        if any(word.start is None or word.end is None for word in words):
            return tuple(spread_over([word.text for word in words], self.start, end))
        origin = self.start - len(self.pre_roll) * FRAME_SECONDS

        def placed(time: float | None) -> float:
            return round(min(max(origin + (time or 0), self.start), end), 3)

        return tuple(replace(w, start=placed(w.start), end=placed(w.end)) for w in words)
