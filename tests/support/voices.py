"""Synthetic speech for tests and benchmarks, kept on disk between runs.

A clip is 16 kHz mono float32, trimmed so that it starts and ends with the voice. Import the
fixtures that a test needs by name: `from tests.support.voices import voice`.
"""

import functools
import hashlib
import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import platformdirs
import pytest
import soundfile
import soxr

from pentogame.speech.second_pass.models import RELEASED_FILES
from pentogame.speech.system_voice import find_voice
from pentogame.storage import replace_file

RATE = 16000
JOHN = "en_US-john-medium"
LJSPEECH = "en_US-ljspeech-medium"
HELD_OUT = "en_GB-cori-high"  # for reporting only: nothing is tuned on it

CACHE = Path(
    os.environ.get("PENTOGAME_TEST_CACHE") or platformdirs.user_cache_path("pentogame-tests", False)
)
KOREAN_MODEL = CACHE / "vosk-model-ko"
WHISPER_MODEL = CACHE / "whisper-tiny"


def require(present, what):
    """Skip the test without `what`, but never in CI, where a skip would hide a broken set-up."""
    if not present:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {what}")


def voice_file(name):
    locale, speaker, quality = name.split("-")
    return CACHE / "piper" / locale[:2] / locale / speaker / quality / f"{name}.onnx"


def fetch_voice(name):
    from huggingface_hub import hf_hub_download

    model = voice_file(name)
    for file in (model.with_suffix(".onnx.json"), model):
        if not file.exists():
            inside = file.relative_to(CACHE / "piper").as_posix()
            hf_hub_download("rhasspy/piper-voices", inside, local_dir=CACHE / "piper")


def fetch_whisper():
    from huggingface_hub import hf_hub_download

    for file in RELEASED_FILES:
        if not (WHISPER_MODEL / file).exists():
            hf_hub_download("openai/whisper-tiny", file, local_dir=WHISPER_MODEL)


def say(*parts, voice=JOHN):
    """Speak the strings, with numbers as seconds of silence: `say(0.5, "the red", 1, "cross")`."""
    return np.concatenate(
        [_phrase(part, voice) if isinstance(part, str) else silence(part) for part in parts]
    )


def say_korean(text):
    """espeak-ng's voice, for the one real Vosk model that the tests can fetch."""
    require(shutil.which("espeak-ng"), "espeak-ng")
    command = ["espeak-ng", "-v", "ko", "-s", "140", "--stdout", text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    return _trimmed(*soundfile.read(io.BytesIO(wav), dtype="float32"))


def game_voice(language="en"):
    require(voice := find_voice(language), "espeak-ng")
    return voice


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds, loudness=0.02, seed=0):
    samples = np.random.default_rng(seed).normal(0, loudness, round(seconds * RATE))
    return samples.astype(np.float32)


def with_noise(clip, decibels=15, seed=0):
    """Add white noise that far below the voice. Inserted pauses do not count as voice."""
    loudness = np.sqrt(np.mean(clip[clip != 0] ** 2)) * 10 ** (-decibels / 20)
    return clip + noise(len(clip) / RATE, loudness, seed)


def save(path, clip, rate=RATE, channels=1):
    """Write a clip as a sound file, in the format that the suffix names."""
    samples = soxr.resample(clip, RATE, rate) if rate != RATE else clip
    soundfile.write(path, np.tile(samples[:, None], channels), rate)
    return path


@pytest.fixture
def voice():
    """The function `say`."""
    return say


@pytest.fixture(scope="session")
def korean_model():
    require(KOREAN_MODEL.is_dir(), "the Korean Vosk model: run .ci/fetch-test-models")
    return KOREAN_MODEL


def _phrase(text, name):
    kept = CACHE / "clips" / name / f"{hashlib.sha256(text.encode()).hexdigest()[:24]}.wav"
    if not kept.exists():
        from piper import SynthesisConfig

        # Without Piper's random variation, every machine tests the same audio.
        steady = SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.5)
        chunks = list(_piper(name).synthesize(text, steady))
        samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
        wav = io.BytesIO()
        soundfile.write(wav, _trimmed(samples, chunks[0].sample_rate), RATE, format="WAV")
        replace_file(kept, wav.getvalue())
    return soundfile.read(kept, dtype="float32")[0]


@functools.cache
def _piper(name):
    require(voice_file(name).exists(), f"the Piper voice {name}: run .ci/fetch-test-models")
    from piper import PiperVoice

    return PiperVoice.load(voice_file(name))


def _trimmed(samples, rate):
    samples = soxr.resample(samples, rate, RATE)
    audible = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max())
    return samples[audible[0] : audible[-1] + 1]
