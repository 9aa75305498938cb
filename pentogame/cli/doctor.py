"""`pentogame doctor`: tries each thing that the game needs, and gives the fix for what fails."""

import time
from collections.abc import Callable
from functools import partial

import typer

from pentogame.errors import InputError
from pentogame.locations import COMMAND

_LISTEN_SECONDS = 2.5


def doctor() -> None:
    """Check the display, PortAudio, the microphone, the speech models and the voice.

    Exits with status 1 if playing by voice in English cannot work.
    """
    display = _check("Display", _display)
    if sound := _check("PortAudio", _portaudio):
        sound = _check("Microphone", _microphone)
    else:
        _print_line("skipped", "Microphone", "it cannot be tried without PortAudio")
    english = _check("English speech", partial(_speech, "en"))
    _check("German speech", partial(_speech, "de"), failure="optional")
    _check("English voice", partial(_voice, "en"), failure="optional")
    _check("German voice", partial(_voice, "de"), failure="optional")
    _report_pause_detector()
    _report_broken_models()
    if display and not (sound and english):
        print(f"You can play by typing meanwhile: {COMMAND} play --input typed")
    if not (display and sound and english):
        raise typer.Exit(1)


def _check(name: str, attempt: Callable[[], str], failure: str = "PROBLEM") -> bool:
    """Print what the attempt found, or its error, and return whether it worked."""
    try:
        verdict = "ok"
        finding = attempt()
    except InputError as error:
        verdict = failure
        finding = str(error)
    _print_line(verdict, name, finding)
    return verdict == "ok"


def _print_line(verdict: str, name: str, finding: str) -> None:
    print(f"{verdict:<9}{name}: {finding}", flush=True)


def _display() -> str:
    from pentogame.ui.display import display_problem

    if problem := display_problem():
        raise InputError(problem)
    return "a window can open"


def _portaudio() -> str:
    from pentogame.speech.devices import portaudio_version

    return portaudio_version()


def _microphone() -> str:
    from pentogame.speech.microphones import MicrophoneStream, list_microphones, real_name
    from pentogame.speech.samples import peak
    from pentogame.speech.status import DIGITAL_SILENCE

    names = list_microphones()
    peaks: list[float] = []
    stream = MicrophoneStream(None, lambda frames, overflow: peaks.append(peak(frames)))
    try:
        deadline = time.monotonic() + _LISTEN_SECONDS
        while not any(peaks) and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        stream.close()
    if not peaks:
        raise InputError(f"“{stream.name}” opens but sends nothing. Plug it in again.")
    if not any(peaks):
        raise InputError(DIGITAL_SILENCE)
    others = ", ".join(f"“{name}”" for name in names if name != stream.name)
    finding = f"“{real_name(stream.name)}” hears sound"
    if others:
        finding += f"; also found {others}"
    return finding


def _speech(language: str) -> str:
    from pentogame.speech.engines import choose_engine
    from pentogame.speech.segmenter import Segmenter

    choice = choose_engine("auto", language)
    Segmenter(choice.load())  # making one loads the pause detector
    return f"{choice.label} loads"


def _voice(language: str) -> str:
    from pentogame.speech.system_voice import find_voice

    voice = find_voice(language)
    if voice is None:
        raise InputError(
            "none was found, so the game shows its questions as text. "
            "On Debian or Ubuntu, run `sudo apt install espeak-ng`."
        )
    voice.render("Pentomino")
    return f"{voice.label} can speak"


def _report_pause_detector() -> None:
    from pentogame.speech.packages import has_silero

    if not has_silero():
        finding = "Silero is not installed, so they are found by loudness. Play in a quiet room."
        _print_line("limited", "Pauses", finding)


def _report_broken_models() -> None:
    """List broken Vosk models, which the game silently skips if it has another recogniser."""
    from pentogame.speech.vosk_models import installed_models

    for model in installed_models():
        if model.problem:
            fix = f"Delete it, or run `{COMMAND} models install {model.language}`."
            _print_line("unused", "Vosk model", f"{model.problem} {fix}")
