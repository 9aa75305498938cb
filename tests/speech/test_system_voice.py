"""The real espeak-ng, and stand-ins for the programs of other systems."""

import shutil
import sys

import numpy as np
import pytest

from pentogame.errors import InputError
from pentogame.speech import system_voice
from pentogame.speech.system_voice import find_voice
from tests.support.voices import RATE, game_voice, noise, save

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a script the only program that speaks. It logs its arguments and the text."""
    tools = {name: shutil.which(name) for name in ("cat", "cp", "sleep")}
    sound = save(tmp_path / "made.wav", noise(0.5))
    works = f"{tools['cat']} text.txt >{tmp_path}/text; {tools['cp']} {sound} sound.wav"
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, first=""):
        script = tmp_path / name
        first = first.format(**tools)
        script.write_text(f'#!/bin/sh\n{first}\necho "$@" >{tmp_path}/arguments\n{works}\n')
        script.chmod(0o755)

    return install


def test_each_language_has_its_own_sound_and_a_sentence_is_made_once():
    english = game_voice("en").render("Die grüne oder die rote?")
    german = game_voice("de").render("Die grüne oder die rote?")
    assert 1 < len(german) / RATE < 3 and not np.array_equal(english, german)
    assert game_voice("de").render("Die grüne oder die rote?") is german


@pytest.mark.parametrize("text", ["--version", "-w other.wav", "$(exit 1); `exit 1`", "ä \ud800 b"])
def test_any_text_is_just_spoken(text):
    assert len(game_voice().render(text)) > 0.2 * RATE


@pytest.mark.parametrize(
    ("marked", "plain"), [("[[h@l'oU]]", "  h@l'oU  "), ("\x01300S red", " 300S red")]
)
def test_markup_is_not_obeyed(marked, plain):
    assert np.array_equal(game_voice().render(marked), game_voice().render(plain))


@pytest.mark.parametrize(("language", "text"), [("qq", "red"), ("en", " "), ("en", "")])
def test_what_cannot_be_said_is_an_input_error(language, text):
    with pytest.raises(InputError):
        game_voice(language).render(text)


def test_no_program_means_no_voice(install):
    assert find_voice("en") is None


def test_a_program_that_hangs_is_given_up(install, monkeypatch):
    install("espeak-ng", "exec {sleep} 30")
    monkeypatch.setattr(system_voice, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(InputError, match="took over"):
        find_voice("en").render("red")


def test_macos_is_asked_for_a_voice_of_the_language(install, monkeypatch, tmp_path):
    voices = (
        "Bells   en_US  # Ding\\nEddy (Deutsch (Deutschland)) de_DE  # Hallo\\nAnna  de_DE  # Hi"
    )
    install("say", f'[ "$2" = "?" ] && printf "{voices}" && exit')
    monkeypatch.setattr(sys, "platform", "darwin")
    find_voice("de").render("-o grün [[volm 0]]")
    assert (tmp_path / "arguments").read_text().startswith("-v Anna --data-format")
    assert (tmp_path / "text").read_text().split() == ["-o", "grün", "volm", "0"]
    with pytest.raises(InputError, match="not installed"):
        find_voice("fi").render("red")


def test_powershell_gets_the_text_only_as_a_file(install, monkeypatch, tmp_path):
    install("powershell")
    monkeypatch.setattr(shutil, "which", lambda name: str(tmp_path / name))
    monkeypatch.setattr(sys, "platform", "win32")
    find_voice("de").render("grün'; exit")
    assert "grün" not in (tmp_path / "arguments").read_text()
    assert (tmp_path / "text").read_text() == "grün'; exit"
