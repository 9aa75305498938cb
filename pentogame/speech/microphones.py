"""Finds and opens microphones."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from pentogame.speech.devices import BLOCK_SECONDS, Device, DeviceStream, list_devices
from pentogame.speech.samples import RATE, Samples, meter_level

_BUFFER_SECONDS = 0.12  # rides out another thread holding the interpreter; adds no delay
_STALE_SECONDS = 0.5
_SOUND_SERVER_NAMES = ("default", "pulse", "pipewire")


def list_microphones() -> list[str]:
    """The names of what is plugged in now, the default first."""
    return list_devices("input")


def real_name(name: str) -> str:
    """The name of the device behind `name`.

    On Linux, PortAudio's default only leads to the sound server, which knows the device.
    """
    if name not in _SOUND_SERVER_NAMES:
        return name
    try:
        command = ["pactl", "get-default-source"]
        answer = subprocess.run(command, capture_output=True, check=True, timeout=1).stdout
    except (OSError, subprocess.SubprocessError):
        return name
    return f"{answer.decode(errors='replace').strip()} ({name})"


class MicrophoneStream(DeviceStream):
    """An open microphone. `deliver` gets each block and whether samples were lost before it."""

    def __init__(
        self,
        name: str | None,
        deliver: Callable[[Samples, bool], None],
        block_seconds: float = BLOCK_SECONDS,
    ) -> None:
        def callback(frames: Samples, count: int, timing: Any, status: Any) -> None:
            deliver(frames.copy(), bool(status.input_overflow))

        super().__init__("input", name, _formats, callback, _BUFFER_SECONDS, block_seconds)


class LevelMeter:
    """Shows on the start screen that a microphone hears something. Nothing is kept."""

    def __init__(self, name: str | None) -> None:
        self._latest = (0.0, 0.0)
        self._stream = MicrophoneStream(name, self._measure)

    @property
    def level(self) -> float:
        """The current loudness, from 0 to 1 on a decibel scale."""
        level, measured = self._latest
        return level if time.monotonic() - measured < _STALE_SECONDS else 0.0

    def close(self) -> None:
        self._stream.close()

    def _measure(self, frames: Samples, overflow: bool) -> None:
        self._latest = (meter_level(frames.ravel()), time.monotonic())


def _formats(device: Device) -> list[tuple[float, int]]:
    own_rate = device["default_samplerate"]
    most = device["max_input_channels"]
    mono = [(RATE, 1), (own_rate, 1)]
    stereo = [(RATE, min(most, 2)), (own_rate, min(most, 2))]
    # Asked for mono, macOS and a bare ALSA card give the first channel. Other systems average
    # the channels, which cancels two in opposite phase, so we mix those ourselves.
    gives_first_channel = sys.platform == "darwin" or "(hw:" in device["name"]
    preferred = mono + stereo if gives_first_channel else stereo + mono
    return [*preferred, (own_rate, most)]
