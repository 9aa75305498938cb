"""Takes the game's own voice out of what the microphone hears, and leaves the player's.

A streaming echo canceller needs seconds to adapt, and a question is over by then, on a new
stream with a new delay. So the sound is held back a little, and the room is fitted to all of it.
"""

import math
from collections import deque
from dataclasses import dataclass, replace

from pentogame.speech.cancelling import without_echo
from pentogame.speech.placing import CLOCK_SLACK_SECONDS, AudioBlock
from pentogame.speech.samples import RATE, Samples, zeros

# In seconds.
_FIRST_FIT = 1.2  # with less of a sound, the room's model would explain the player's voice too
_STEP = 0.3
_LOOK_AHEAD = 0.3
_FITTED = 3.0
_BEHIND = 0.2  # on a busy computer it takes fewer and longer steps, so as to catch up
_RINGING = 0.9  # from the end of playing, through a wireless loudspeaker, until a room is quiet
_LONGEST_DELAY = 4.0  # a sleeping output takes this long to wake


@dataclass
class _Spoken:
    sound: Samples
    start: float
    stop: float = math.inf

    def possibly_heard(self, start: float, end: float) -> Samples:
        """The part of the sound whose echo can lie between these times."""
        first = max(start - self.start - _LONGEST_DELAY, 0)
        last = max(min(end, self.stop) - self.start + CLOCK_SLACK_SECONDS, 0)
        return self.sound[round(first * RATE) : round(last * RATE)]


class OwnVoiceFilter:
    """One thread says what is played, and another passes the microphone's blocks through."""

    def __init__(self) -> None:
        self._spoken: deque[_Spoken] = deque()
        self._passed: deque[AudioBlock] = deque()
        """Blocks as they were heard, kept to fit the room to."""
        self._held: list[AudioBlock] = []

    def begin(self, sound: Samples, now: float) -> None:
        self.end(now)
        self._spoken.append(_Spoken(sound, now))

    def end(self, now: float) -> None:
        for spoken in self._spoken.copy():
            spoken.stop = min(spoken.stop, now)

    def take(self, block: AudioBlock, now: float) -> list[AudioBlock]:
        """The blocks that are ready, in order. While the voice is silent that is `block` itself."""
        playing = self._spoken.copy()
        if not playing:
            return [block]
        self._held.append(block)
        heard_to = block.end / RATE
        if heard_to > playing[-1].stop + _RINGING:
            return self.flush()
        held_since = self._held[0].first / RATE
        # Sentences that cut each other off must not hold everything back.
        first_fit = min(playing[-1].start + _FIRST_FIT, held_since + 2 * _FIRST_FIT)
        due = max(first_fit, held_since + _STEP + _LOOK_AHEAD)
        if now - heard_to > _BEHIND:
            due = max(due, held_since + _FITTED / 2)
        if heard_to < due:
            return []
        return self._release(heard_to - _LOOK_AHEAD)

    def flush(self) -> list[AudioBlock]:
        """All that is held back."""
        return self._release(math.inf) if self._held else []

    def _release(self, until: float) -> list[AudioBlock]:
        blocks = [*self._passed, *self._held]
        end = blocks[-1].end
        first = min(max(blocks[0].first, end - round(_FITTED * RATE)), self._held[0].first)
        heard = zeros(end - first)
        for block in blocks:
            if block.first >= first:
                heard[block.first - first : block.end - first] = block.samples
        sounds = [spoken.possibly_heard(first / RATE, end / RATE) for spoken in self._spoken.copy()]
        rest = without_echo(sounds, heard)

        ready = [block for block in self._held if block.end / RATE <= until]
        self._held = self._held[len(ready) :]
        self._passed.extend(ready)
        self._forget(ready[-1].end / RATE if ready else -math.inf)
        return [
            block
            if block.withheld
            else replace(block, samples=rest[block.first - first : block.end - first])
            for block in ready
        ]

    def _forget(self, done_to: float) -> None:
        while self._spoken and self._spoken[0].stop + _RINGING < done_to:
            self._spoken.popleft()
        keep_from = max(done_to - _FITTED, self._spoken[0].start) if self._spoken else math.inf
        while self._passed and self._passed[0].end / RATE < keep_from:
            self._passed.popleft()
