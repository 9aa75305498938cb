import time
from itertools import islice

import numpy as np
import pytest
import soundfile

from pentogame.game import events as ev
from pentogame.records.log import read_log, write_log
from pentogame.session.replay.opening import open_session
from pentogame.session.replay.playhead import Playhead, blocks_from
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.speech.samples import RATE
from tests.support.virtual_microphone import microphone, wait_until  # noqa: F401

TONE = 0.5 * np.sin(2 * np.pi * 220 * np.arange(RATE) / RATE)


@pytest.fixture
def folder(tmp_path):
    """A tone from 1 to 2 s, and in another file from 3 to 4 s."""
    files = [ev.AudioStarted(file="audio.wav", start=1), ev.AudioStarted(file="b.wav", start=3)]
    write_log(tmp_path, [ev.SessionStarted(kind="play", language="en"), *files])
    for audio in files:
        soundfile.write(tmp_path / audio.file, TONE, RATE, "PCM_16")
    return tmp_path


def test_each_file_lies_at_its_place_on_the_clock(folder):
    sound = Soundtrack(read_log(folder))
    expected = np.concatenate([0 * TONE, TONE, 0 * TONE, TONE, 0 * TONE])
    assert sound.read(0, 5 * RATE) == pytest.approx(expected, abs=1e-4)
    assert sound.end == 4
    for columns in (5, 100):  # by excerpts, and whole
        loud = np.repeat([0, 0.5, 0, 0.5, 0], columns // 5)
        assert sound.peaks(0, 5, columns) == pytest.approx(loud, abs=0.01)


def test_sound_beyond_a_stale_header_is_heard(folder):
    with (folder / "b.wav").open("ab") as file:
        file.write((TONE * 32767).astype("<i2").tobytes() + b"\1")
    sound = Soundtrack(read_log(folder))
    assert sound.read(4 * RATE, RATE) == pytest.approx(TONE, abs=1e-4)


def test_a_missing_or_converted_file_is_named_and_the_rest_replays(folder):
    (folder / "audio.wav").unlink()
    assert open_session(folder).sound.end == 4
    soundfile.write(folder / "b.wav", TONE, 44100)
    gone, converted = open_session(folder).problems
    assert "audio.wav" in gone
    assert "b.wav: it is no longer 16 kHz" in converted


@pytest.mark.parametrize("speed", [0.5, 1, 2, 4])
def test_speed_changes_the_times_and_keeps_the_pitch(folder, speed):
    blocks = blocks_from(Soundtrack(read_log(folder)).read, 0.5, speed, 48000)
    heard = np.concatenate(list(islice(blocks, 220)))[: round(2 * 48000 / speed)]
    loud = np.flatnonzero(np.abs(heard) > 0.2)
    assert loud[[0, -1]] / 48000 == pytest.approx([0.5 / speed, 1.5 / speed], abs=0.06)
    pitch = np.abs(np.fft.rfft(heard)).argmax() * 48000 / len(heard)
    assert pitch == pytest.approx(220, abs=4)


def test_the_playhead_follows_a_real_output(folder, microphone):  # noqa: F811
    opened = open_session(folder)
    # On a clock that stands still, only the sound can move it.
    playhead = Playhead(opened.seekable_log, opened.sound, lambda: 0.0)
    playhead.seek(1)
    playhead.set_speed(2.0)
    playhead.play()
    began = time.monotonic()
    wait_until(lambda: playhead.tick() or not playhead.playing, "the end")
    playhead.close()
    assert (playhead.moment.time, playhead.silent_because) == (4, "")
    assert time.monotonic() - began > 1.2
