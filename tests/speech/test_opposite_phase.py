"""Channels that would cancel if they were averaged."""

import subprocess

import numpy as np
import pytest
import soundfile

from pentogame.speech.microphones import list_microphones
from pentogame.speech.sound_files import read_blocks
from tests.support.virtual_microphone import VirtualMicrophone, wait_until
from tests.support.voices import RATE, noise

TONE = np.concatenate([np.zeros(2000), 0.4 * np.sin(np.arange(RATE) / 8)])


def heard(path, *channels):
    soundfile.write(path, np.column_stack(channels), RATE, "FLOAT")
    return np.concatenate(list(read_blocks(path, 0.032)))


@pytest.mark.parametrize("gains", [(1, -1), (0.7, -1), (1, -1, 1, -1), (0, 1, -1), (1, 1), (1, 0)])
def test_a_file_is_heard_from_its_first_sample_whatever_its_channels_signs(tmp_path, gains):
    mono = heard(tmp_path / "a.wav", *(gain * TONE for gain in gains))
    meant = np.abs(gains).mean() * TONE
    assert np.allclose(mono, meant, atol=1e-6) or np.allclose(mono, -meant, atol=1e-6)


def test_unrelated_channels_and_opposite_offsets_are_plainly_averaged(tmp_path):
    left, right = noise(2, 0.1, seed=1) + 0.3, noise(2, 0.1, seed=2) - 0.3
    assert np.allclose(heard(tmp_path / "a.wav", left, right), (left + right) / 2, atol=1e-6)


def test_a_phase_that_changes_within_a_file_is_followed(tmp_path):
    mono = heard(tmp_path / "a.wav", np.tile(TONE, 3), np.concatenate([-TONE, TONE, TONE]))
    assert np.allclose(abs(mono[-RATE:]), abs(TONE[-RATE:]), atol=1e-6)


def test_a_live_microphone_is_heard(listen, counter, monkeypatch):
    microphone = VirtualMicrophone(48_000, 2)
    try:
        monkeypatch.setenv("PULSE_SERVER", microphone.environment["PULSE_SERVER"])
        microphone.start()
        list_microphones()
        live = listen(None, counter)
        wait_until(lambda: live.recording.stat().st_size > 1000, "capture to begin")
        play = ["pacat", "--device=room", "--format=float32le", f"--rate={RATE}", "--channels=2"]
        stereo = np.column_stack([TONE, -TONE]).astype("<f4")
        subprocess.run(play, input=stereo.tobytes(), check=True, timeout=20)
        live.ear.close()
    finally:
        microphone.close()
    assert abs(soundfile.read(live.recording)[0]).max() == pytest.approx(0.4, abs=0.05)
