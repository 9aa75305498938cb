"""Finds and opens microphones. They go by name, since their numbers change on replugging."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from pentogame.errors import InputError
from pentogame.speech.samples import RATE, Samples, meter_level

_BLOCK_SECONDS = 0.032
_BUFFER_SECONDS = 0.12  # rides out another thread holding the interpreter; adds no delay
_STALE_SECONDS = 0.5
_SOUND_SERVER_NAMES = ("default", "pulse", "pipewire")

_lock = threading.RLock()  # PortAudio is not thread-safe
_open_streams: set["Stream"] = set()


def portaudio_version() -> str:
    return str(_sounddevice().get_portaudio_version()[1]).split(",")[0]


def list_microphones() -> list[str]:
    """The names of what is plugged in now, the default first."""
    with _lock:
        return list(dict.fromkeys(device["name"] for device in _devices()))


def real_name(name: str) -> str:
    """On Linux, PortAudio's default is only a way to the sound server, which knows the device."""
    if name not in _SOUND_SERVER_NAMES:
        return name
    try:
        command = ["pactl", "get-default-source"]
        answer = subprocess.run(command, capture_output=True, check=True, timeout=1).stdout
    except (OSError, subprocess.SubprocessError):
        return name
    return f"{answer.decode(errors='replace').strip()} ({name})"


class Stream:
    """An open microphone. `deliver` gets each block and whether samples were lost before it."""

    def __init__(self, name: str | None, deliver: Callable[[Samples, bool], None]) -> None:
        def callback(frames: Samples, count: int, timing: Any, status: Any) -> None:
            deliver(frames.copy(), bool(status.input_overflow))

        with _lock:
            device = _find(name)
            self.name = str(device["name"])
            self._stream = _start(device, callback)
            self.rate = float(self._stream.samplerate)
            _open_streams.add(self)

    @property
    def active(self) -> bool:
        """False once the device or the audio server has gone; nothing is raised then."""
        with _lock:
            try:
                return self in _open_streams and bool(self._stream.active)
            except _sounddevice().PortAudioError:
                return False

    def close(self) -> None:
        with _lock:
            if self in _open_streams:
                _open_streams.remove(self)
                self._stream.close(ignore_errors=True)


class LevelMeter:
    """Shows on the start screen that a microphone hears something. Nothing is kept."""

    def __init__(self, name: str | None) -> None:
        self._latest = (0.0, 0.0)
        self._stream = Stream(name, self._measure)

    @property
    def level(self) -> float:
        """From 0 to 1, on a decibel scale."""
        level, measured = self._latest
        return level if time.monotonic() - measured < _STALE_SECONDS else 0.0

    def close(self) -> None:
        self._stream.close()

    def _measure(self, frames: Samples, overflow: bool) -> None:
        self._latest = (meter_level(frames.ravel()), time.monotonic())


def _sounddevice() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, PortAudioError if it cannot start
        fix = "Install pentogame again."
        if sys.platform == "linux":
            fix = "On Debian or Ubuntu, run `sudo apt install libportaudio2`."
        raise InputError(
            f"The microphone needs PortAudio, which could not be loaded ({error}). {fix}"
        ) from error
    return sounddevice


def _devices() -> list[dict[str, Any]]:
    sounddevice = _sounddevice()
    try:
        # PortAudio lists devices only as it starts, and restarting it kills open streams.
        if not _open_streams:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        inputs = [d for d in sounddevice.query_devices() if d["max_input_channels"] > 0]
        default, usual_api = sounddevice.default.device[0], sounddevice.default.hostapi
    except sounddevice.PortAudioError as error:
        raise InputError(
            f"The sound system does not answer ({error}). Restart it, or log in again."
        ) from error
    if not inputs:
        raise InputError(
            "No microphone was found. Plug one in, and check that the system's sound settings "
            "show it."
        )
    # Windows lists every device once for each of its sound interfaces.
    inputs = [device for device in inputs if device["hostapi"] == usual_api] or inputs
    return sorted(inputs, key=lambda device: device["index"] != default)


def _find(name: str | None) -> dict[str, Any]:
    devices = _devices()
    if name is None:
        return devices[0]
    matches = [
        device for device in devices if _without_socket(device["name"]) == _without_socket(name)
    ]
    if not matches:
        names = ", ".join(f"“{device['name']}”" for device in devices)
        raise InputError(f"The microphone “{name}” was not found. Plug it in, or choose {names}.")
    return min(matches, key=lambda device: device["name"] != name)


def _without_socket(name: str) -> str:
    """ALSA ends a name with the card's number, which may differ after replugging."""
    return re.sub(r" \(hw:\d+,", " (hw:", name)


def _start(device: dict[str, Any], callback: Callable[..., None]) -> Any:
    sounddevice = _sounddevice()
    own_rate, most = device["default_samplerate"], device["max_input_channels"]
    formats = [(RATE, 1), (own_rate, 1), (own_rate, min(most, 2)), (own_rate, most)]
    for rate, channels in dict.fromkeys(formats):
        stream = None
        try:
            stream = sounddevice.InputStream(
                device=device["index"],
                samplerate=rate,
                channels=channels,
                dtype="float32",
                blocksize=round(rate * _BLOCK_SECONDS),
                latency=_BUFFER_SECONDS,
                callback=callback,
            )
            stream.start()
            return stream
        except sounddevice.PortAudioError as error:
            refusal = error.args[0]
            if stream is not None:
                stream.close(ignore_errors=True)
    raise InputError(
        f"The microphone “{device['name']}” could not be opened ({refusal}). Close other programs "
        "that use it, allow microphone access in the system's settings, or choose another."
    )
