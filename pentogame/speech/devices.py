"""All use of PortAudio. Devices go by name, since their numbers change on replugging.

Twins are devices of one model. Their names are the same, or differ only in a number that the
system may give out anew on replugging.
"""

import re
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pentogame.errors import InputError

Direction = Literal["input", "output"]
Device = dict[str, Any]

_WINDOWS_NAME_LENGTH = 31
_PLACE_AMONG_TWINS = re.compile(r" \(\d+ of \d+\)$")
BLOCK_SECONDS = 0.032
SHORT_BLOCK_SECONDS = 0.01
"""For a voice that someone hears as it is spoken. It costs more processor time."""
_CLOSING_SECONDS = 3.0
_NOUNS = {"input": "microphone", "output": "loudspeaker"}
_PERMISSION = {"input": " allow microphone access in the system's settings,", "output": ""}

_lock = threading.RLock()  # PortAudio is not thread-safe
_open_streams: set["DeviceStream"] = set()


def distinct_names(names: Sequence[str]) -> list[str]:
    """Add "(1 of 2)" and so on to equal names.

    The count makes sure that no such name still matches once a twin has been unplugged.
    """
    distinct = []
    for index, name in enumerate(names):
        count = names.count(name)
        place = names[:index].count(name) + 1
        distinct.append(f"{name} ({place} of {count})" if count > 1 else name)
    return distinct


@dataclass(eq=False)
class _Device:
    name: str
    """The name under which the device was last seen."""
    present: bool = True
    mixed_up: bool = False


class DeviceTracker:
    """Follows each device from scan to scan, so that a chosen name never passes to a twin."""

    def __init__(self) -> None:
        self._devices: list[_Device] = []
        self._meant_by: dict[str, _Device] = {}

    def see(self, names: Sequence[str]) -> None:
        """Take in a scan: the distinct names of all devices that are plugged in."""
        known = {device.name for device in self._devices if device.present}
        for device in self._devices:
            device.present = device.present and device.name in names
        missing = [device for device in self._devices if not device.present]
        arrivals = [name for name in names if name not in known]
        for name in arrivals:
            could_be = [device for device in missing if _same_model(device.name, name)]
            alike_arrivals = sum(_same_model(name, other) for other in arrivals)
            if len(could_be) == 1 and alike_arrivals == 1:
                arrived = could_be[0]
                arrived.name = name
                arrived.present = True
            else:
                for device in could_be:
                    device.mixed_up = True
                arrived = _Device(name)
                self._devices.append(arrived)
            self._meant_by.setdefault(name, arrived)
        self._devices = [device for device in self._devices if not device.mixed_up]

    def offer(self) -> None:
        """The user is choosing, so each name now means the device that bears it."""
        self._meant_by |= {device.name: device for device in self._devices if device.present}

    def present_name(self, chosen: str) -> str | None:
        """What the chosen device is called now. None if it is missing or mixed up."""
        if chosen not in self._meant_by and not _PLACE_AMONG_TWINS.search(chosen):
            # A name from an earlier run of the program.
            alike = [device for device in self._devices if _same_model(device.name, chosen)]
            if len(alike) == 1:
                self._meant_by[chosen] = alike[0]
        device = self._meant_by.get(chosen)
        return device.name if device and device.present else None

    def is_mixed_up(self, chosen: str) -> bool:
        """Whether the device can no longer be told from a twin, even if it is plugged in."""
        return chosen in self._meant_by and self._meant_by[chosen].mixed_up


def _same_model(one: str, other: str) -> bool:
    names = [_PLACE_AMONG_TWINS.sub("", name) for name in (one, other)]
    shorter, longer = sorted(names, key=lambda name: len(_model(name)))
    # Windows cuts long names off, and its number pushes more of the name over the edge.
    if len(shorter) == _WINDOWS_NAME_LENGTH and shorter.count("(") > shorter.count(")"):
        return _model(longer).startswith(_model(shorter))
    return _model(shorter) == _model(longer)


def _model(name: str) -> str:
    """The name without ALSA's card number ("(hw:2,0)") or Windows' count ("(2- USB Audio)")."""
    return re.sub(r"(?<=\(hw:)\d+|(?<=\()\d+- ", "", name)


_trackers: dict[Direction, DeviceTracker] = {"input": DeviceTracker(), "output": DeviceTracker()}


class MixedUpError(InputError):
    """Devices of one model were replugged, and either could be the chosen one."""


def portaudio_version() -> str:
    return str(_sounddevice().get_portaudio_version()[1]).split(",")[0]


def list_devices(direction: Direction) -> list[str]:
    """The names of the devices, the default first.

    The list is up to date only if no stream is open.
    """
    with _lock:
        devices = _devices(direction)
        _trackers[direction].offer()
        return [device["name"] for device in devices]


class DeviceStream:
    """A running stream. While any stream is open, newly plugged-in devices cannot be found."""

    def __init__(
        self,
        direction: Direction,
        name: str | None,
        formats: Callable[[Device], Iterable[tuple[float, int]]],
        callback: Callable[..., None],
        buffer_seconds: float,
        block_seconds: float = BLOCK_SECONDS,
    ) -> None:
        """`formats` gives the rates and channels to try on the device."""
        with _lock:
            device = _find(direction, name)
            self.name = str(device["name"])
            self._stream = _start(
                direction, device, formats(device), callback, buffer_seconds, block_seconds
            )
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
    """Close the stream, but do not wait for ever.

    With ALSA, closing never returns if the device died before its first block (PortAudio #1037).
    """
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
    """Scan for devices, and return them with distinct names and the default first."""
    sounddevice = _sounddevice()
    try:
        # PortAudio lists devices only as it starts, and restarting it kills open streams.
        if not _open_streams:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        everything = list(sounddevice.query_devices())
        default = sounddevice.default.device[0 if direction == "input" else 1]
        usual_api = sounddevice.default.hostapi
    except sounddevice.PortAudioError as error:
        raise InputError(
            f"The sound system does not answer ({error}). Restart it, or log in again."
        ) from error
    # Track both directions: a search for a headset's microphone also sees its output come and go.
    found = {each: _named(everything, each, usual_api) for each in _trackers}
    for each, tracker in _trackers.items():
        tracker.see([device["name"] for device in found[each]])
    if not found[direction]:
        raise InputError(
            f"No {_NOUNS[direction]} was found. Plug one in, and check that the system's sound "
            "settings show it."
        )
    return sorted(found[direction], key=lambda device: device["index"] != default)


def _named(everything: list[Device], direction: Direction, usual_api: int) -> list[Device]:
    found = [device for device in everything if device[f"max_{direction}_channels"] > 0]
    # Windows lists every device once for each of its sound interfaces.
    found = [device for device in found if device["hostapi"] == usual_api] or found
    names = distinct_names([device["name"] for device in found])
    return [device | {"name": name} for device, name in zip(found, names, strict=True)]


def _find(direction: Direction, name: str | None) -> Device:
    devices = _devices(direction)
    if name is None:
        return devices[0]
    if present_name := _trackers[direction].present_name(name):
        return next(device for device in devices if device["name"] == present_name)
    if _trackers[direction].is_mixed_up(name):
        raise MixedUpError(
            f"The {_NOUNS[direction]} “{name}” can no longer be told from another of its kind. "
            "Leave any running game or session, and choose it again."
        )
    names = ", ".join(f"“{device['name']}”" for device in devices)
    raise InputError(
        f"The {_NOUNS[direction]} “{name}” was not found. Plug it in, or choose {names}."
    )


def _start(
    direction: Direction,
    device: Device,
    formats: Iterable[tuple[float, int]],
    callback: Callable[..., None],
    buffer_seconds: float,
    block_seconds: float,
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
                blocksize=round(rate * block_seconds),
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
