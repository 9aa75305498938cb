"""The playhead: where a replay stands and how it moves, and its sound at any speed.

While sound plays, the loudspeaker sets the pace.
"""

import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count

import numpy as np

from pentogame.errors import InputError
from pentogame.session.replay.seekable_log import Moment, SeekableLog, adjacent_stop
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.speech.samples import RATE, Converter, Samples

_HOP = 320  # samples
_LEEWAY = 120  # samples searched either way, which spans a period of a deep voice
_FADE_IN = (np.sin(np.linspace(0, np.pi / 2, _HOP)) ** 2).astype(np.float32)

_ReadSamples = Callable[[int, int], Samples]
"""Returns the samples, given the index of the first and their number."""

SPEEDS = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0)


def blocks_from(
    read: _ReadSamples, start: float, speed: float, rate: float
) -> Generator[Samples, None, None]:
    """Endless sound at `rate`, of which each second covers `speed` seconds from `start` on."""
    first = round(start * RATE)
    converter = Converter(RATE, rate)
    plain = (read(at, 5 * _HOP) for at in count(first, 5 * _HOP))
    for block in plain if speed == 1 else _stretched(read, first, speed):
        yield converter.convert(block[:, None])


class Playhead:
    def __init__(
        self,
        seekable_log: SeekableLog,
        sound: Soundtrack,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.seekable_log = seekable_log
        self.sound = sound
        self._clock = clock
        self.duration = max(seekable_log.duration, sound.end)
        self.playing = False
        self.speed = 1.0
        self.silent_because = ""
        self.round_stops = [seekable_log.settled(count) for count in seekable_log.round_starts]
        self.moment = seekable_log.after(self.round_stops[0] if self.round_stops else 1)
        self.state = seekable_log.state_after(self.moment.count)
        self._last_tick = 0.0
        self._sound_from = 0.0
        self._part: tuple[float, Soundtrack] | None = None
        """While a part plays: when it ends, and whose sound it is."""
        self._loudspeaker = Loudspeaker(None)
        self._opener = ThreadPoolExecutor(1, "replay sound")  # a device can be slow to open
        self._opening: Future[None] | None = None

    def play(self) -> None:
        if self.moment.time >= self.duration:
            self._move(self.seekable_log.after(1))
        self.playing = True
        self._restart_sound()

    def play_part(self, start: float, end: float, sound: Soundtrack) -> None:
        """Play only this time, and stop at its end."""
        self._move(self.seekable_log.at(min(max(start, 0.0), self.duration)))
        self._part = min(end, self.duration), sound
        self.playing = True
        self._restart_sound()

    def take_words(self, seekable_log: SeekableLog) -> None:
        """Go on at the same time in another transcript of the session."""
        self.seekable_log = seekable_log
        self.duration = max(seekable_log.duration, self.sound.end)
        self.round_stops = [seekable_log.settled(count) for count in seekable_log.round_starts]
        self.moment = seekable_log.at(min(self.moment.time, self.duration))
        self.state = seekable_log.state_after(self.moment.count)

    def pause(self) -> None:
        self.playing = False
        self._part = None
        self._restart_sound()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._restart_sound()

    def seek(self, time: float) -> None:
        self.go_to(self.seekable_log.at(min(max(time, 0.0), self.duration)))

    def go_to(self, moment: Moment) -> None:
        self._part = None
        self._move(moment)
        self._restart_sound()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def go_to_count(self, count: int) -> None:
        self.go_to(self.seekable_log.after(count))

    def step(self, stops: list[int], forward: bool) -> None:
        """Go to the next or previous stop, if there is one. A stop is a count of events."""
        count = adjacent_stop(stops, self.moment.count, forward)
        if count is not None:
            self.go_to_count(count)

    def step_to_trouble(self, forward: bool) -> None:
        """Pause at the next or previous wrong pick or flag, wrapping round at the ends."""
        if stops := self.seekable_log.trouble_stops:
            self.pause()
            wrapped = stops[0 if forward else -1]
            self.go_to_count(adjacent_stop(stops, self.moment.count, forward) or wrapped)

    def tick(self) -> None:
        """Move on by the time that has passed."""
        now = self._clock()
        passed = now - self._last_tick
        self._last_tick = now
        if not self.playing or (self._opening and not self._opening.done()):
            return
        if self._opening and self._loudspeaker.playing:
            time = self._sound_from + self._loudspeaker.position * self.speed
        else:
            time = self.moment.time + passed * self.speed
        end = self._part[0] if self._part else self.duration
        if time >= end:
            self._move(self.seekable_log.at(end))
            self.pause()
        elif time > self.moment.time:
            self._move(self.seekable_log.at(time))

    def close(self) -> None:
        self.pause()
        self._opener.submit(self._loudspeaker.close)
        self._opener.shutdown()

    def _move(self, moment: Moment) -> None:
        if moment.count != self.moment.count:
            self.state = self.seekable_log.state_after(moment.count)
        self.moment = moment

    def _restart_sound(self) -> None:
        self._last_tick = self._clock()
        self._sound_from = self.moment.time
        if self._opening:
            self._opening.cancel()
            self._opening = None
            self._opener.submit(self._loudspeaker.stop)
        if self.playing and self.sound:
            read = (self._part[1] if self._part else self.sound).read
            self._opening = self._opener.submit(
                self._start_sound, read, self.moment.time, self.speed
            )

    def _start_sound(self, read: _ReadSamples, start: float, speed: float) -> None:
        try:
            self._loudspeaker.stream(partial(blocks_from, read, start, speed))
            self.silent_because = ""
        except InputError as error:
            self.silent_because = str(error)


def _stretched(read: _ReadSamples, first: int, speed: float) -> Iterator[Samples]:
    """Change the speed but not the pitch, by fading into the best-matching sound at each hop."""
    tail = read(first, _HOP)
    for hop in count():
        near = read(first + round(hop * _HOP * speed) - _LEEWAY, 2 * (_HOP + _LEEWAY))
        best = int(np.correlate(near[:-_HOP], tail).argmax())
        yield tail + (near[best : best + _HOP] - tail) * _FADE_IN
        tail = near[best + _HOP : best + 2 * _HOP]
