"""Turns text into sound with the system's own voice, which runs as a separate program.

The text reaches that program in a file, so that it is never an option or part of a command.
"""

import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pentogame.errors import InputError
from pentogame.speech.samples import Samples, peak
from pentogame.speech.sound_files import read_blocks

TIMEOUT_SECONDS = 8.0
_SENTENCES_KEPT = 64
_LOUDEST = 0.5  # a small loudspeaker distorts at full scale, and then its echo is hard to remove
_AUDIBLE = 0.003
_TEXT_FILE = "text.txt"
_SOUND_FILE = "sound.wav"

_USUAL_MAC_VOICES = ("Samantha", "Daniel", "Anna")  # the list also holds bells and whispers
# Speak(string) takes plain text. Windows PowerShell comes with Windows, and has System.Speech.
_SAPI_SCRIPT = (
    "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech; "
    "$speaker = New-Object System.Speech.Synthesis.SpeechSynthesizer; "
    "$voices = @($speaker.GetInstalledVoices() | Where-Object { $_.Enabled -and "
    "$_.VoiceInfo.Culture.TwoLetterISOLanguageName -eq $env:VOICE_LANGUAGE }); "
    "if (-not $voices) { exit 1 }; $speaker.SelectVoice($voices[0].VoiceInfo.Name); "
    f"$speaker.SetOutputToWaveFile('{_SOUND_FILE}'); "
    f"$speaker.Speak([IO.File]::ReadAllText('{_TEXT_FILE}')); $speaker.Dispose()"
)


@dataclass(frozen=True)
class SystemVoice:
    name: str
    program: str
    language: str
    arguments: Callable[["SystemVoice"], list[str]]

    @property
    def label(self) -> str:
        return f"{self.name} ({self.language})"

    def render(self, text: str) -> Samples:
        """The sound of the text, with no silence around it. It waits for the program.

        Raises InputError if the program fails, takes too long, or finds nothing to say.
        """
        return _render(self, _plain(text))

    def run(self, arguments: list[str], folder: str | None = None) -> str:
        try:
            done = subprocess.run(
                [self.program, *arguments],
                cwd=folder,
                env=os.environ | {"VOICE_LANGUAGE": self.language},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired as error:
            raise InputError(f"{self.label} took over {TIMEOUT_SECONDS:g} s to speak.") from error
        except subprocess.CalledProcessError as error:
            raise InputError(f"{self.label} failed. It may lack that language.") from error
        return done.stdout.decode(errors="replace")


def find_voice(language: str) -> SystemVoice | None:
    """None if the system has no program that speaks. This only looks, and runs nothing."""
    programs = [("espeak-ng", "espeak-ng", _espeak_arguments)]
    if sys.platform == "darwin":
        programs.insert(0, ("macOS voice", "say", _say_arguments))
    elif sys.platform == "win32":
        programs.insert(0, ("Windows voice", "powershell", _sapi_arguments))
    for name, command, arguments in programs:
        if program := shutil.which(command):
            return SystemVoice(name, str(Path(program).absolute()), language, arguments)
    return None


def _plain(text: str) -> str:
    """Without markup: espeak-ng and `say` obey [[this]], and espeak-ng control characters too."""
    return "".join(
        " " if letter in "[]<>" or unicodedata.category(letter) in ("Cc", "Cs") else letter
        for letter in text
    )


@functools.lru_cache(_SENTENCES_KEPT)
def _render(voice: SystemVoice, text: str) -> Samples:
    try:
        with tempfile.TemporaryDirectory(prefix="pentogame-voice") as folder:
            Path(folder, _TEXT_FILE).write_text(text, encoding="utf-8")
            voice.run(voice.arguments(voice), folder)
            sound = np.concatenate(list(read_blocks(Path(folder, _SOUND_FILE), seconds=10)))
    except OSError as error:
        raise InputError(f"{voice.label} cannot speak: {error.strerror}.") from error
    audible = np.flatnonzero(np.abs(sound) > _AUDIBLE)
    if not len(audible):
        raise InputError(f"{voice.label} found nothing to say in that.")
    trimmed: Samples = sound[audible[0] : audible[-1] + 1]
    return trimmed * np.float32(_LOUDEST / peak(sound))


def _espeak_arguments(voice: SystemVoice) -> list[str]:
    return ["-v", voice.language, "-s", "165", "-b", "1", "-f", _TEXT_FILE, "-w", _SOUND_FILE]


def _say_arguments(voice: SystemVoice) -> list[str]:
    name = _mac_voice_name(voice)
    return ["-v", name, "--data-format=LEI16@22050", "-f", _TEXT_FILE, "-o", _SOUND_FILE]


@functools.cache
def _mac_voice_name(voice: SystemVoice) -> str:
    """A line of the list reads `Anna     de_DE    # Hallo!`, and a name can hold spaces."""
    line = rf"^(.+?) +{re.escape(voice.language)}[_-]\w+ +#"
    names: list[str] = re.findall(line, voice.run(["-v", "?"]), re.MULTILINE)
    if not names:
        raise InputError(f"{voice.label} is not installed. Add one in the Spoken Content settings.")
    return next((name for name in names if name.startswith(_USUAL_MAC_VOICES)), names[0])


def _sapi_arguments(voice: SystemVoice) -> list[str]:
    return ["-NoProfile", "-NonInteractive", "-Command", _SAPI_SCRIPT]
