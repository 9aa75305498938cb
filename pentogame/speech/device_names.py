"""Tells sound devices apart by their names, which is all that PortAudio knows of them.

Twins are devices of one model. Their names are the same, or differ only in a number that the
system may give out anew on replugging.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_WINDOWS_NAME_LENGTH = 31
_PLACE_AMONG_TWINS = re.compile(r" \(\d+ of \d+\)$")


def distinct_names(names: Sequence[str]) -> list[str]:
    """Equal names get their place and count, so that none still fits once a twin has gone."""
    return [
        f"{name} ({names[:index].count(name) + 1} of {names.count(name)})"
        if names.count(name) > 1
        else name
        for index, name in enumerate(names)
    ]


@dataclass(eq=False)
class _Device:
    name: str
    """As it was last seen."""
    present: bool = True
    mixed_up: bool = False


class DeviceTracker:
    """Follows each device from scan to scan, so that a chosen name never passes to a twin."""

    def __init__(self) -> None:
        self._devices: list[_Device] = []
        self._meant_by: dict[str, _Device] = {}

    def see(self, names: Sequence[str]) -> None:
        """Takes the distinct names of all that is plugged in."""
        known = {device.name for device in self._devices if device.present}
        for device in self._devices:
            device.present = device.present and device.name in names
        missing = [device for device in self._devices if not device.present]
        arrivals = [name for name in names if name not in known]
        for name in arrivals:
            could_be = [device for device in missing if _same_model(device.name, name)]
            if len(could_be) == 1 == sum(_same_model(name, other) for other in arrivals):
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
        """It can no longer be told from a twin, so plugging it in does not help."""
        return chosen in self._meant_by and self._meant_by[chosen].mixed_up


def _same_model(one: str, other: str) -> bool:
    names = [_PLACE_AMONG_TWINS.sub("", name) for name in (one, other)]
    shorter, longer = sorted(names, key=lambda name: len(_model(name)))
    # Windows cuts long names off, and its number pushes more of the name over the edge.
    if len(shorter) == _WINDOWS_NAME_LENGTH and shorter.count("(") > shorter.count(")"):
        return _model(longer).startswith(_model(shorter))
    return _model(shorter) == _model(longer)


def _model(name: str) -> str:
    """Without ALSA's card number, as in "(hw:2,0)", or Windows' count, as in "(2- USB Audio)"."""
    return re.sub(r"(?<=\(hw:)\d+|(?<=\()\d+- ", "", name)
