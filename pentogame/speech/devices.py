"""All use of PortAudio. Devices go by name, since their numbers change on replugging."""

import re
import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any, Literal

from pentogame.errors import InputError

Direction = Literal["input", "output"]
Device = dict[str, Any]

_BLOCK_SECONDS = 0.032
_CLOSING_SECONDS = 3.0
_NOUNS = {"input": "microphone", "output": "loudspeaker"}
_PERMISSION = {"input": " allow microphone access in the system's settings,", "output": ""}

_lock = threading.RLock()  # PortAudio is not thread-safe
_open_streams: set["DeviceStream"] = set()


def portaudio_version() -> str:
    return str(_sounddevice().get_portaudio_version()[1]).split(",")[0]


def list_devices(direction: Direction) -> list[str]:
    """The names of what is plugged in, the default first. It is fresh if no stream is open."""
    with _lock:
        return list(dict.fromkeys(device["name"] for device in _devices(direction)))


class DeviceStream:
    """A running stream. While any is open, nothing that is plugged in anew can be found."""

    def __init__(
        self,
        direction: Direction,
        name: str | None,
        formats: Callable[[float, int], Iterable[tuple[float, int]]],
        callback: Callable[..., None],
        buffer_seconds: float,
    ) -> None:
        """`formats` gives the rates and channels to try, from the device's own."""
        with _lock:
            device = _find(direction, name)
            self.name = str(device["name"])
            wanted = formats(device["default_samplerate"], device[f"max_{direction}_channels"])
            self._stream = _start(direction, device, wanted, callback, buffer_seconds)
            self.rate = float(self._stream.samplerate)
            self.latency = float(self._stream.latency)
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
                _close(self._stream)


def _close(stream: Any) -> None:
    """With ALSA, it never returns if the device died before its first block (PortAudio #1037)."""
    closing = threading.Thread(target=stream.close, name="closing a device", daemon=True)
    closing.start()
    closing.join(_CLOSING_SECONDS)


def _sounddevice() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, PortAudioError if it cannot start
        fix = "Install pentogame again."
        if sys.platform == "linux":
            fix = "On Debian or Ubuntu, run `sudo apt install libportaudio2`."
        raise InputError(
            f"Sound needs PortAudio, which could not be loaded ({error}). {fix}"
        ) from error
    return sounddevice


def _devices(direction: Direction) -> list[Device]:
    sounddevice = _sounddevice()
    try:
        # PortAudio lists devices only as it starts, and restarting it kills open streams.
        if not _open_streams:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        found = [d for d in sounddevice.query_devices() if d[f"max_{direction}_channels"] > 0]
        default = sounddevice.default.device[0 if direction == "input" else 1]
        usual_api = sounddevice.default.hostapi
    except sounddevice.PortAudioError as error:
        raise InputError(
            f"The sound system does not answer ({error}). Restart it, or log in again."
        ) from error
    if not found:
        raise InputError(
            f"No {_NOUNS[direction]} was found. Plug one in, and check that the system's sound "
            "settings show it."
        )
    # Windows lists every device once for each of its sound interfaces.
    found = [device for device in found if device["hostapi"] == usual_api] or found
    return sorted(found, key=lambda device: device["index"] != default)


def _find(direction: Direction, name: str | None) -> Device:
    devices = _devices(direction)
    if name is None:
        return devices[0]
    matches = [
        device for device in devices if _without_socket(device["name"]) == _without_socket(name)
    ]
    if not matches:
        names = ", ".join(f"“{device['name']}”" for device in devices)
        raise InputError(
            f"The {_NOUNS[direction]} “{name}” was not found. Plug it in, or choose {names}."
        )
    return min(matches, key=lambda device: device["name"] != name)


def _without_socket(name: str) -> str:
    """ALSA ends a name with the card's number, which may differ after replugging."""
    return re.sub(r" \(hw:\d+,", " (hw:", name)


def _start(
    direction: Direction,
    device: Device,
    formats: Iterable[tuple[float, int]],
    callback: Callable[..., None],
    buffer_seconds: float,
) -> Any:
    sounddevice = _sounddevice()
    kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
    for rate, channels in dict.fromkeys(formats):
        stream = None
        try:
            stream = kind(
                device=device["index"],
                samplerate=rate,
                channels=channels,
                dtype="float32",
                blocksize=round(rate * _BLOCK_SECONDS),
                latency=buffer_seconds,
                callback=callback,
            )
            stream.start()
            return stream
        except sounddevice.PortAudioError as error:
            refusal = error.args[0]
            if stream is not None:
                _close(stream)
    raise InputError(
        f"The {_NOUNS[direction]} “{device['name']}” could not be opened ({refusal}). Close other "
        f"programs that use it,{_PERMISSION[direction]} or choose another."
    )
