"""An output device, as the loudspeaker and the monitor use it.

An output is open only while it has something to play, since an open stream would keep a
replugged microphone from being found.
"""

import time
from collections import deque
from typing import Any

from pentogame.speech.devices import Device, DeviceStream, list_devices
from pentogame.speech.samples import Samples

POLL_SECONDS = 0.01
_STALLED_SECONDS = 4.0  # a Bluetooth headset takes a while to wake


def list_outputs() -> list[str]:
    """The default comes first. Raises InputError if there is none."""
    return list_devices("output")


class Output:
    """An open output, which plays what it is given and silence otherwise."""

    def __init__(self, name: str | None, buffer_seconds: float) -> None:
        self._waiting: deque[Samples] = deque()
        self._given = self._taken = self._silent = 0
        self._called = time.monotonic()
        self.muted = False
        self.stream = DeviceStream("output", name, _formats, self._fill, buffer_seconds)

    @property
    def backlog(self) -> float:
        return (self._given - self._taken) / self.stream.rate

    @property
    def played(self) -> float:
        return max(self._taken / self.stream.rate - self.stream.latency, 0.0)

    @property
    def drained(self) -> bool:
        """Silence has pushed the last sample through the device's buffer."""
        return not self.backlog and self._silent / self.stream.rate > self.stream.latency

    @property
    def alive(self) -> bool:
        return self.stream.active and time.monotonic() - self._called < _STALLED_SECONDS

    def give(self, samples: Samples) -> None:
        self._given += len(samples)
        self._waiting.append(samples)

    def _fill(self, frames: Samples, count: int, timing: Any, status: Any) -> None:
        self._called, filled = time.monotonic(), 0
        while self._waiting and filled < count and not self.muted:
            samples, room = self._waiting.popleft(), count - filled
            if len(samples) > room:
                self._waiting.appendleft(samples[room:])
            part = samples[:room]
            frames[filled : filled + len(part)] = part[:, None]
            filled += len(part)
        frames[filled:] = 0
        self._silent = 0 if filled else self._silent + count
        self._taken += filled


def _formats(device: Device) -> list[tuple[float, int]]:
    own_rate = device["default_samplerate"]
    most = device["max_output_channels"]
    return [(own_rate, min(most, 2)), (own_rate, most)]
