import sys

import pytest

from pentogame.speech.engines import remember_engine
from pentogame.speech.vosk_models import models_folder
from pentogame.ui.display import debian_package, display_problem
from tests.support.command import pentogame, start_pentogame
from tests.support.speech_models import FILES, model_shell, user_home  # noqa: F401
from tests.support.virtual_microphone import microphone  # noqa: F401
from tests.support.voices import noise

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are made as on Linux")


def findings(output):
    """The verdict and the text of each line, by what it is about."""
    lines = [line.partition(": ") for line in output.splitlines()]
    return {head[9:]: (head[:9].strip(), text) for head, _, text in lines}


@pytest.fixture
def no_portaudio(monkeypatch):
    """sounddevice is imported afresh, and does not find the library."""
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr("ctypes.util.find_library", lambda name: None)


@pytest.fixture
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)


def test_all_is_well_and_german_is_optional(microphone):  # noqa: F811
    microphone.play(noise(60), wait=False)
    result = pentogame("doctor")
    found = findings(result.out)
    assert [verdict for verdict, _ in found.values()] == ["ok"] * 4 + ["optional", "ok", "ok"]
    assert found["German voice"][1] == "espeak-ng (de) can speak"
    assert "“mic (default)” hears sound" in found["Microphone"][1]
    assert "models install de" in found["German speech"][1]
    assert result.status == 0


def test_a_muted_microphone(microphone, no_display, monkeypatch):  # noqa: F811
    monkeypatch.setattr("pentogame.cli.doctor._LISTEN_SECONDS", 1.0)
    verdict, text = findings(pentogame("doctor").out)["Microphone"]
    assert verdict == "PROBLEM" and "not muted" in text


def test_no_microphone_leaves_typing(tmp_path, monkeypatch):
    # In a process of its own, as ALSA reads this once. This one knows no device that opens.
    (tmp_path / "alsa.conf").write_text("pcm.none { type none }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    process = start_pentogame("doctor")
    out, err = process.communicate(timeout=120)
    found = findings(out)
    assert found["PortAudio"][0] == "ok"
    assert found["Microphone"][0] == "PROBLEM" and "Plug one in" in found["Microphone"][1]
    assert "--input typed" in out
    assert (process.returncode, err) == (1, "")


def test_no_display_no_portaudio_and_no_model(no_display, no_portaudio, monkeypatch):
    monkeypatch.setattr("pentogame.speech.packages.version", {"vosk": "0.3.45"}.get)
    result = pentogame("doctor")
    found = findings(result.out)
    fixes = {
        "Display": "ssh -X",
        "PortAudio": "sudo apt install libportaudio2",
        "English speech": "models install en",
    }
    for name, fix in fixes.items():
        assert found[name][0] == "PROBLEM" and fix in found[name][1]
    assert found["Microphone"][0] == "skipped"
    assert found["Pauses"][0] == "limited" and "loudness" in found["Pauses"][1]
    assert result.status == 1 and "--input typed" not in result.out


def test_broken_models_are_named(no_display, no_portaudio):
    remember_engine("en", "vosk")
    damaged = model_shell(models_folder() / "en" / "damaged")
    model_shell(models_folder() / "sv" / "half", FILES[:-1])
    found = findings(pentogame("doctor").out)
    assert found["English speech"][0] == "PROBLEM"
    assert str(damaged) in found["English speech"][1]
    assert "Download it again" in found["English speech"][1]
    assert found["Vosk model"][0] == "unused" and "Gr.fst is missing" in found["Vosk model"][1]


@pytest.mark.parametrize(
    ("name", "fix"), [("DISPLAY", "ssh -X"), ("QT_QPA_PLATFORM", "Unset QT_QPA_PLATFORM")]
)
def test_a_display_setting_that_leads_nowhere(no_display, monkeypatch, name, fix):
    monkeypatch.setenv(name, "nonsense")
    problem = display_problem()
    assert "nonsense" in problem and fix in problem


def test_missing_libraries_are_named_by_their_debian_packages():
    libraries = ["libxcb-cursor.so.0", "libxkbcommon-x11.so.0", "libEGL.so.1", "libdbus-1.so.3"]
    packages = ["libxcb-cursor0", "libxkbcommon-x11-0", "libegl1", "libdbus-1-3"]
    assert [debian_package(library) for library in libraries] == packages
