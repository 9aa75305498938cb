"""Where live audio comes from: a microphone that may come and go, or a file at its own speed."""

import math
import queue
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Protocol

from pentogame.errors import InputError
from pentogame.speech.clock import SessionClock
from pentogame.speech.devices import BLOCK_SECONDS, SHORT_BLOCK_SECONDS, MixedUpError
from pentogame.speech.microphones import MicrophoneStream, real_name
from pentogame.speech.placing import AudioBlock, SamplePlacer, SteeredPlacer
from pentogame.speech.samples import RATE, Converter, Samples, zeros
from pentogame.speech.sound_files import check_sound_file, read_blocks
from pentogame.speech.status import DIGITAL_SILENCE, Kind

Tell = Callable[[Kind, str], None]

_POLL_SECONDS = 0.1
_STALLED_SECONDS = 0.7
_WAKING_SECONDS = 4.0  # a Bluetooth headset takes a while to send its first block
_RESCAN_SECONDS = 0.5
_DIGITAL_SILENCE_SECONDS = 3.0
_FILE_BLOCK = 512  # 32 ms, as from a microphone
_FILE_READ_SECONDS = 1.024


class SoundSource(Protocol):
    """Where an ear's sound comes from."""

    kind: Literal["mic", "file"]
    name: str
    """The name of the file or device, once it is open. A default device has its real name."""
    lost: bool
    """Whether the source has stopped giving sound for now."""

    def open(self, clock: SessionClock, tell: Tell) -> None:
        """Start the sound, or raise InputError. Later troubles are reported through `tell`."""

    def read(self) -> list[AudioBlock]:
        """The next audio, or nothing after a short wait."""

    def close(self) -> list[AudioBlock]:
        """Stop, and give the audio that is still on its way."""


class MicrophoneSource:
    kind: Literal["mic", "file"] = "mic"

    def __init__(self, name: str | None, shared: bool = False) -> None:
        """With no name, the system's default microphone is used.

        A `shared` one is heard by others as it is spoken, and keeps to a clock that they share.
        """
        self._shared = shared
        self.name = name or ""
        self.lost = False
        self._lost_name = ""
        self._wanted = name
        self._arrivals: queue.SimpleQueue[tuple[Samples, float, bool]] = queue.SimpleQueue()
        self._stream: MicrophoneStream | None = None

    def open(self, clock: SessionClock, tell: Tell) -> None:
        self._clock = clock
        self._tell = tell
        self._placer = SteeredPlacer(clock) if self._shared else SamplePlacer(clock)
        self._open_stream()

    def read(self) -> list[AudioBlock]:
        try:
            arrival = self._arrivals.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return self._look_after_device()
        self._deadline = time.monotonic() + _STALLED_SECONDS
        if self.lost:
            self.lost = False
            # The system's default may be another device by now.
            change = "" if self.name == self._lost_name else f" It was “{self._lost_name}” before."
            self._tell("microphone-back", f"The microphone is back: “{self.name}”.{change}")
        return self._place(*arrival)

    def close(self) -> list[AudioBlock]:
        if self._stream:
            self._stream.close()
            self._stream = None
        blocks = []
        while not self._arrivals.empty():
            blocks += self._place(*self._arrivals.get())
        return blocks + self._placer.break_off()

    def _open_stream(self) -> None:
        block_seconds = SHORT_BLOCK_SECONDS if self._shared else BLOCK_SECONDS
        self._stream = MicrophoneStream(self._wanted, self._queue, block_seconds)
        self.name = real_name(self._stream.name)
        self._converter = Converter(self._stream.rate)
        self._deadline = time.monotonic() + _WAKING_SECONDS
        self._zeros_to_go: float | None = _DIGITAL_SILENCE_SECONDS * RATE

    def _queue(self, frames: Samples, overflow: bool) -> None:
        self._arrivals.put((frames, self._clock.now(), overflow))

    def _place(self, frames: Samples, arrived: float, overflow: bool) -> list[AudioBlock]:
        samples = self._converter.convert(frames)
        self._notice_digital_silence(samples)
        return self._placer.place(samples, arrived, overflow) if len(samples) else []

    def _notice_digital_silence(self, samples: Samples) -> None:
        """Warn of a microphone that has sent only zeros since it opened.

        Later zeros are no fault: a headset's noise gate sends them in every pause.
        """
        if self._zeros_to_go is None or samples.any():
            self._zeros_to_go = None
            return
        self._zeros_to_go -= len(samples)
        if self._zeros_to_go <= 0:
            self._zeros_to_go = None
            self._tell("digital-silence", DIGITAL_SILENCE)

    def _look_after_device(self) -> list[AudioBlock]:
        overdue = time.monotonic() > self._deadline
        if self._stream is None:
            if overdue:
                try:
                    self._open_stream()
                except MixedUpError as error:
                    self._deadline = math.inf  # no replugging can help
                    self._tell("microphone-lost", str(error))
                except InputError:
                    self._deadline = time.monotonic() + _RESCAN_SECONDS
        elif overdue or not self._stream.active:
            if not self.lost:
                self.lost = True
                self._lost_name = self.name
                self._tell("microphone-lost", "The microphone is gone. Please plug it in again.")
            self._deadline = time.monotonic() + _RESCAN_SECONDS
            return self.close()
        return []


class FileSource:
    """Plays a file at its own speed. Silence follows, as it follows a player's last word."""

    kind: Literal["mic", "file"] = "file"
    lost = False

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._ended = False

    def open(self, clock: SessionClock, tell: Tell) -> None:
        check_sound_file(self._path)
        self._clock = clock
        self._tell = tell
        self._blocks = read_blocks(self._path, _FILE_READ_SECONDS)
        self._unplayed = zeros(0)
        self._position = round(clock.now() * RATE)

    def read(self) -> list[AudioBlock]:
        block = AudioBlock(self._position, self._next_samples())
        self._position = block.end
        time.sleep(max(block.end / RATE - self._clock.now(), 0))
        return [block] if len(block.samples) else []

    def close(self) -> list[AudioBlock]:
        self._blocks.close()
        return []

    def _next_samples(self) -> Samples:
        if not len(self._unplayed):
            self._unplayed = self._read_more()
        samples = self._unplayed[:_FILE_BLOCK]
        self._unplayed = self._unplayed[_FILE_BLOCK:]
        return samples

    def _read_more(self) -> Samples:
        if not self._ended:
            try:
                return next(self._blocks)
            except StopIteration:
                self._tell("file-ended", f"{self.name} has been played to its end.")
            except InputError as error:
                self._tell("file-ended", str(error))
            self._ended = True
        return zeros(_FILE_BLOCK)
