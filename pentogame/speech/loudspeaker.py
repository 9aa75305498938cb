"""Sound output: playing a file or a stream, and playing the microphone to someone who listens in.

An output is open only while it has something to play, since an open stream would keep a
replugged microphone from being found.
"""

import logging
import math
import queue
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Protocol

from pentogame.errors import InputError
from pentogame.speech.devices import (
    BLOCK_SECONDS,
    SHORT_BLOCK_SECONDS,
    Device,
    DeviceStream,
    list_devices,
)
from pentogame.speech.samples import RATE, Converter, Samples, peak
from pentogame.speech.sound_files import check_sound_file, read_blocks

BlocksAt = Callable[[float], Generator[Samples, None, None]]
"""Gives a sound in blocks, at the rate that it is asked for."""

_POLL_SECONDS = 0.01
_STALLED_SECONDS = 4.0  # a Bluetooth headset takes a while to wake
_READ_AHEAD_SECONDS = 0.5
_FILE_BUFFER_SECONDS = 0.12  # rides out another thread holding the interpreter
_TIMED_BLOCKS = 9

_MONITOR_BUFFER_SECONDS = 0.04  # with 0.03 a busy computer crackles
_MONITOR_BACKLOG_SECONDS = 0.13
_MONITOR_MEMORY_BLOCKS = 200
_MONITOR_SPARE_SECONDS = 0.004
_MONITOR_IDLE_SECONDS = 0.5
_MONITOR_REOPEN_SECONDS = 1.0

_log = logging.getLogger(__name__)


def list_outputs() -> list[str]:
    """The names of the outputs, the default first. Raises InputError if there is none."""
    return list_devices("output")


class _Output:
    """An open output, which plays what it is given and silence otherwise."""

    def __init__(
        self,
        name: str | None,
        buffer_seconds: float,
        held: bool = False,
        block_seconds: float = BLOCK_SECONDS,
    ) -> None:
        self._waiting: deque[Samples] = deque()
        self._samples_given = 0
        self._samples_taken = 0
        self._samples_of_silence = 0
        self._last_callback = time.monotonic()
        self.muted = False
        self.not_before = math.inf if held else -math.inf
        """The sound is held back until then. Like `onset`, it is by `time.perf_counter`."""
        self.onset: float | None = None
        """When the first sample leaves the device, as soon as the device has taken it."""
        self._rate = 0.0
        self._block_times: deque[float] = deque(maxlen=_TIMED_BLOCKS)
        self.stream = DeviceStream(
            "output", name, _formats, self._fill, buffer_seconds, block_seconds
        )
        self._rate = self.stream.rate

    @property
    def backlog(self) -> float:
        """Seconds of sound that the device has yet to take."""
        return (self._samples_given - self._samples_taken) / self.stream.rate

    @property
    def played(self) -> float:
        return max(self._samples_taken / self.stream.rate - self.stream.latency, 0.0)

    @property
    def drained(self) -> bool:
        """Whether silence has pushed the last sample through the device's buffer."""
        return (
            not self.backlog and self._samples_of_silence / self.stream.rate > self.stream.latency
        )

    @property
    def alive(self) -> bool:
        return self.stream.active and time.monotonic() - self._last_callback < _STALLED_SECONDS

    def give(self, samples: Samples) -> None:
        self._samples_given += len(samples)
        self._waiting.append(samples)

    def _fill(self, frames: Samples, count: int, timing: Any, status: Any) -> None:
        self._last_callback = time.monotonic()
        lead = self._lead_in(count, timing) if self.onset is None else 0
        frames[:lead] = 0
        filled = lead
        while self._waiting and filled < count and not self.muted:
            samples = self._waiting.popleft()
            room = count - filled
            if len(samples) > room:
                self._waiting.appendleft(samples[room:])
            part = samples[:room]
            frames[filled : filled + len(part)] = part[:, None]
            filled += len(part)
        frames[filled:] = 0
        self._samples_of_silence = 0 if filled > lead else self._samples_of_silence + count
        self._samples_taken += filled - lead

    def _lead_in(self, count: int, timing: Any) -> int:
        """How many of this block's frames come before the sound. Notes the onset, if it is here."""
        now = time.perf_counter()
        if not self._rate:
            return count
        ahead = timing.outputBufferDacTime - timing.currentTime
        if ahead <= 0:  # some drivers do not say
            ahead = self.stream.latency
        # One block's timing is off whenever its callback was held up, so the latest ones vote.
        self._block_times.append(now + ahead)
        heard_at = statistics.median(
            moment + age * count / self._rate
            for age, moment in enumerate(reversed(self._block_times))
        )
        if self.muted or not self._waiting:
            return count
        wait = max(self.not_before - heard_at, 0.0)
        if wait * self._rate >= count:
            return count
        self.onset = heard_at + wait
        return int(wait * self._rate)


def _formats(device: Device) -> list[tuple[float, int]]:
    own_rate = device["default_samplerate"]
    most = device["max_output_channels"]
    return [(own_rate, min(most, 2)), (own_rate, most)]


class Playback(Protocol):
    """One sound on its way through an output. Its times are by `time.perf_counter`."""

    @property
    def playing(self) -> bool:
        """True until the last sample has left the device, the device has gone, or `stop`."""

    @property
    def position(self) -> float: ...

    @property
    def onset(self) -> float | None:
        """When the first sample leaves the device, by the stream's timing. It can lie ahead."""

    @property
    def broke_off(self) -> bool:
        """It has ended with sound still to play, as when the device is unplugged."""

    def start_at(self, moment: float) -> None:
        """Let a cued sound begin then, or as soon after as the device's buffer allows."""

    def stop(self) -> None: ...

    def close(self) -> None: ...


class _DevicePlayback:
    def __init__(self, output: _Output, blocks: Generator[Samples, None, None]) -> None:
        self._output = output
        self._thread = threading.Thread(
            target=_play, args=[blocks, output], name="playback", daemon=True
        )
        self._thread.start()

    @property
    def playing(self) -> bool:
        return self._thread.is_alive() and not self._output.muted

    @property
    def position(self) -> float:
        return self._output.played

    @property
    def onset(self) -> float | None:
        return self._output.onset

    @property
    def broke_off(self) -> bool:
        return not self._thread.is_alive() and self._output.backlog > 0

    def start_at(self, moment: float) -> None:
        self._output.not_before = moment

    def stop(self) -> None:
        self._output.muted = True

    def close(self) -> None:
        self.stop()
        self._thread.join()


class Loudspeaker:
    """Plays one file at a time, in mono, on a named output or the default one (None)."""

    def __init__(self, output: str | None) -> None:
        self._name = output
        self._playback: Playback | None = None

    def play(self, path: Path, start: float = 0.0) -> None:
        """Play from `start` seconds on, in place of what is playing. Returns as the sound begins.

        Raises InputError if the file or the output cannot be opened.
        """
        self.close()
        check_sound_file(path)
        self.stream(lambda rate: read_blocks(path, 0.1, rate=rate, start=start))

    def cue(self, path: Path) -> Playback:
        """Like `play`, but the output runs in silence until the playback is told when to start."""
        self.close()
        check_sound_file(path)
        return self.stream(lambda rate: read_blocks(path, 0.1, rate=rate), held=True)

    def play_samples(self, sound: Samples, warn: Callable[[Samples], None] | None = None) -> None:
        """Like `play`, for sound in memory. `warn` is given it just before it is played."""

        def blocks_at(rate: float) -> Generator[Samples, None, None]:
            if warn:
                warn(sound)
            return in_one_block(Converter(RATE, rate).convert(sound[:, None], last=True))

        self.stream(blocks_at)

    def stream(self, blocks_at: BlocksAt, held: bool = False) -> Playback:
        """Like `play`, for sound that is made as it goes, at the rate that the output asks for."""
        self.close()  # some devices take only one stream
        output = _Output(self._name, _FILE_BUFFER_SECONDS, held)
        self._playback = _DevicePlayback(output, blocks_at(output.stream.rate))
        return self._playback

    @property
    def playing(self) -> bool:
        return self._playback is not None and self._playback.playing

    @property
    def position(self) -> float:
        """How many seconds of the sound have left the device."""
        return self._playback.position if self._playback else 0.0

    def stop(self) -> None:
        if self._playback:
            self._playback.stop()

    def close(self) -> None:
        """Stop, and wait until the device is free."""
        if self._playback:
            self._playback.close()


class Loudspeakers(Loudspeaker):
    """Plays each sound for several people. Raises InputError only if none of them can hear it."""

    def __init__(self, each: Sequence[Loudspeaker]) -> None:
        super().__init__(None)
        self._each = each

    def stream(self, blocks_at: BlocksAt, held: bool = False) -> Playback:
        playbacks = []
        errors = []
        for loudspeaker in self._each:
            try:
                playbacks.append(loudspeaker.stream(blocks_at, held))
            except InputError as error:
                errors.append(error)
        if not playbacks:
            raise errors[0]
        return playbacks[0]

    @property
    def playing(self) -> bool:
        return any(loudspeaker.playing for loudspeaker in self._each)

    def stop(self) -> None:
        for loudspeaker in self._each:
            loudspeaker.stop()

    def close(self) -> None:
        for loudspeaker in self._each:
            loudspeaker.close()


def in_one_block(sound: Samples) -> Generator[Samples, None, None]:
    yield sound


def _play(blocks: Generator[Samples, None, None], output: _Output) -> None:
    def wait() -> bool:
        time.sleep(_POLL_SECONDS)
        return not output.muted and output.alive

    with closing(output.stream), closing(blocks):
        try:
            for block in blocks:
                output.give(block)
                while output.backlog > _READ_AHEAD_SECONDS:
                    if not wait():
                        return
        except InputError as error:
            _log.warning("%s", error)
        while not output.drained and wait():
            pass


class Trimmer:
    """Shortens a live voice's pauses, until no more of it waits than its unsteadiness calls for."""

    def __init__(self) -> None:
        self._backlogs: deque[float] = deque(maxlen=_MONITOR_MEMORY_BLOCKS)
        """As each of the latest blocks came, and as if nothing had ever been trimmed."""
        self._peaks: deque[float] = deque(maxlen=_MONITOR_MEMORY_BLOCKS)
        self._trimmed = 0.0

    def trim(self, samples: Samples, backlog: float) -> Samples:
        """`backlog` is how many seconds are waiting to be played."""
        self._backlogs.append(backlog + self._trimmed)
        self._peaks.append(peak(samples))
        needless = min(self._backlogs) - self._trimmed - _MONITOR_SPARE_SECONDS
        if needless <= 0 or self._peaks[-1] > 2 * min(self._peaks):
            return samples
        count = min(round(needless * RATE), len(samples))
        self._trimmed += count / RATE
        return samples[count:]


class Monitor:
    """Plays the microphone as it comes. Raises InputError if the output cannot be opened."""

    def __init__(self, output: str | None) -> None:
        self._name = output
        self._fed: queue.Queue[Samples] = queue.Queue(maxsize=16)
        self._closing = threading.Event()
        first = self._open()
        self._thread = threading.Thread(target=self._run, args=[first], name="monitor", daemon=True)
        self._thread.start()

    def feed(self, samples: Samples) -> None:
        """Queue samples without waiting. What the output cannot keep up with is dropped."""
        with suppress(queue.Full):
            self._fed.put_nowait(samples)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _open(self) -> _Output:
        return _Output(self._name, _MONITOR_BUFFER_SECONDS, block_seconds=SHORT_BLOCK_SECONDS)

    def _run(self, first: _Output) -> None:
        self._relay(first)
        while not self._closing.wait(5 * _POLL_SECONDS):
            if self._fed.empty():
                continue
            try:
                self._relay(self._open())
            except InputError:
                self._closing.wait(_MONITOR_REOPEN_SECONDS)
            while not self._fed.empty():
                self._fed.get()

    def _relay(self, output: _Output) -> None:
        """Play the queued samples until the output or the microphone has gone."""
        converter = Converter(RATE, output.stream.rate, quick=True)
        idle_at = time.monotonic() + _MONITOR_IDLE_SECONDS
        trimmer = Trimmer()
        with closing(output.stream):
            while not self._closing.is_set() and output.alive and time.monotonic() < idle_at:
                with suppress(queue.Empty):
                    samples = self._fed.get(timeout=5 * _POLL_SECONDS)
                    idle_at = time.monotonic() + _MONITOR_IDLE_SECONDS
                    if output.backlog < _MONITOR_BACKLOG_SECONDS:
                        samples = trimmer.trim(samples, output.backlog)
                        output.give(converter.convert(samples[:, None]))
