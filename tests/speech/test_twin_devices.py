"""Devices of one model, on a stand-in for PortAudio's list that the tests replug."""

from types import SimpleNamespace

import numpy as np
import pytest

from pentogame.errors import InputError
from pentogame.speech import devices
from pentogame.speech.clock import SessionClock
from pentogame.speech.devices import DeviceStream, DeviceTracker, MixedUpError, list_devices
from pentogame.speech.sources import MicrophoneSource

HEADSET = {"hostapi": 0, "max_input_channels": 1, "max_output_channels": 2}


class Desk:
    """`plugged` maps who wears each headset to its name, in the system's order."""

    PortAudioError = OSError
    _initialized = False

    def __init__(self):
        self.plugged = {}
        self.default = SimpleNamespace(device=[0, 0], hostapi=0)
        self.InputStream = self.OutputStream = self._open

    def _initialize(self):
        pass

    def query_devices(self):
        return [
            HEADSET | {"index": index, "name": name, "default_samplerate": 16000}
            for index, name in enumerate(self.plugged.values())
        ]

    def _open(self, device, samplerate, callback, **_):
        self.wearer = list(self.plugged)[device]
        self.send = lambda: callback(np.ones((512, 1)), 512, 0, SimpleNamespace(input_overflow=0))
        self.stream = SimpleNamespace(samplerate=samplerate, latency=0, active=True)
        self.stream.start = self.stream.close = lambda: None
        return self.stream

    def whose(self, name, direction="input"):
        DeviceStream(direction, name, lambda _: [(16000, 1)], print, 0.1).close()
        return self.wearer


@pytest.fixture
def desk(monkeypatch):
    desk = Desk()
    monkeypatch.setattr(devices, "_sounddevice", lambda: desk)
    monkeypatch.setattr(devices, "_trackers", {key: DeviceTracker() for key in devices._trackers})
    return desk


@pytest.mark.parametrize("direction", ["input", "output"])
def test_two_of_one_name_can_each_be_chosen_whichever_is_the_default(desk, direction):
    desk.plugged = {"ada": "Headset", "bob": "Headset"}
    desk.default.device = [1, 1]
    names = list_devices(direction)
    assert names == ["Headset (2 of 2)", "Headset (1 of 2)"]
    assert [desk.whose(name, direction) for name in names] == ["bob", "ada"]
    with pytest.raises(InputError, match="1 of 2"):
        desk.whose("Headset", direction)


@pytest.mark.parametrize(
    "names",
    [
        ("Microphone (USB Audio)", "Microphone (2- USB Audio)"),
        ("Microphone (USB PnP Sound Devic", "Microphone (2- USB PnP Sound De"),
        ("Microphone (USB PnP Sound Dev)", "Microphone (12- USB PnP Sound D"),
        ("USB Audio: - (hw:1,0)", "USB Audio: - (hw:2,0)"),
    ],
)
@pytest.mark.parametrize("listed", [True, False], ids=["just chosen", "from the settings"])
@pytest.mark.parametrize("order", [1, -1])
def test_one_that_returns_with_another_number_is_found(desk, names, listed, order):
    before, after = names[::order]
    desk.plugged = {"ada": before, "camera": "Microphone (Webcam)"}
    if listed:
        list_devices("input")
    desk.plugged = {"camera": "Microphone (Webcam)", "ada": after}
    assert desk.whose(before) == "ada"


@pytest.mark.parametrize("name", ["Headset ({}- USB)", "USB: - (hw:{},0)"])
def test_a_numbered_twin_never_stands_in_even_under_the_chosen_name(desk, name):
    first, second, third = (name.format(number) for number in (2, 3, 4))
    desk.plugged = {"ada": first, "bob": second}
    list_devices("input")
    desk.plugged = {"bob": second}
    list_devices("input")
    with pytest.raises(InputError, match="not found"):
        desk.whose(first)
    for desk.plugged in (
        {"bob": second, "ada": third},
        {"ada": third},
        {"bob": first, "ada": third},
    ):
        assert desk.whose(first) == desk.whose(first, "output") == "ada"


@pytest.mark.parametrize("direction", ["input", "output"])
def test_equal_twins_must_be_chosen_again_after_replugging(desk, direction):
    desk.plugged = {"ada": "Headset", "bob": "Headset"}
    chosen = list_devices(direction)[0]
    for desk.plugged in ({"bob": "Headset"}, {"bob": "Headset", "ada": "Headset"}):
        with pytest.raises(MixedUpError, match="choose it again"):
            desk.whose(chosen, direction)
    assert desk.whose(list_devices(direction)[1], direction) == "ada"


def lose_one_of_two(desk, name):
    told = []
    desk.plugged = {"ada": "Headset", "bob": "Headset"}
    source = MicrophoneSource(name)
    source.open(SessionClock(), lambda *news: told.append(news))
    del desk.plugged["ada"]
    desk.stream.active = False
    for _ in range(10):
        source.read()
    if desk.stream.active:
        desk.send()
    source.read()
    source.close()
    return told


def test_a_running_session_says_why_it_cannot_go_on(desk):
    told = lose_one_of_two(desk, "Headset (1 of 2)")
    assert [kind for kind, _ in told] == ["microphone-lost"] * 2
    assert "choose it again" in told[1][1] and desk.wearer == "ada"


def test_a_change_of_the_systems_default_is_named(desk):
    _, message = lose_one_of_two(desk, None)[-1]
    assert message.endswith("“Headset”. It was “Headset (1 of 2)” before.")
