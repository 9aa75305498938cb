"""Samples keep their place on the clock, on a clock that the test moves."""

import errno
import wave

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.speech.placing import AudioBlock, SamplePlacer
from pentogame.speech.recorder import Recorder
from pentogame.speech.samples import RATE, zeros

TICK = 512 / RATE


class Clock:
    time = 0.0

    def now(self):
        return self.time

    def advance_to(self, moment):
        self.time = max(self.time, moment)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def failures():
    return []


@pytest.fixture
def recorder(clock, failures):
    recorder = Recorder(clock, failures.append)
    yield recorder
    recorder.close()


def sound(start, end, value=0.5):
    return AudioBlock(start * RATE, np.full((end - start) * RATE, value, np.float32))


def each_second(path):
    seconds = soundfile.read(path)[0].reshape(-1, RATE)
    assert not np.ptp(seconds, axis=1).any()
    return seconds[:, 0].tolist()


def test_a_file_is_whole_before_it_is_closed_and_zeros_fill_its_gaps(recorder, tmp_path):
    recorder.record_to(tmp_path / "a.wav")
    recorder.write(sound(0, 1))
    recorder.write(sound(3, 4))
    assert each_second(tmp_path / "a.wav") == [0.5, 0, 0, 0.5]
    with wave.open(str(tmp_path / "a.wav")) as header:
        assert header.getnframes() == 4 * RATE


def test_small_blocks_reach_the_file_soon_and_the_last_at_its_close(recorder, tmp_path):
    recorder.record_to(tmp_path / "a.wav")
    for first in range(0, 2 * RATE + 500, 500):
        recorder.write(AudioBlock(first, np.full(500, 0.5, np.float32)))
    assert soundfile.info(tmp_path / "a.wav").frames > 1.5 * RATE
    recorder.close()
    assert soundfile.read(tmp_path / "a.wav")[0].tolist() == [0.5] * (2 * RATE + 500)


def test_requests_hold_from_their_own_time_though_the_audio_comes_late(recorder, clock, tmp_path):
    clock.time = 1
    assert recorder.record_to(tmp_path / "a.wav") == 1
    clock.time = 2
    recorder.private = True
    clock.time = 3
    recorder.private = False
    clock.time = 4
    recorder.record_to(None)
    clock.time = 5
    assert recorder.record_to(tmp_path / "b.wav") == 5
    block = sound(0, 7)
    recorder.write(block)
    assert each_second(tmp_path / "a.wav") == [0.5, 0, 0.5]
    assert each_second(tmp_path / "b.wav") == [0.5, 0.5]
    assert block.samples.all(), "recognition still needs the private audio"


def test_a_recording_is_never_overwritten(recorder, tmp_path):
    recorder.record_to(tmp_path / "a.wav")
    recorder.write(sound(0, 1))
    with pytest.raises(InputError, match="never overwritten"):
        recorder.record_to(tmp_path / "a.wav")
    recorder.write(sound(1, 2))
    assert each_second(tmp_path / "a.wav") == [0.5, 0.5]


def test_a_full_disk_is_told_once_and_what_was_recorded_is_kept(
    recorder, failures, tmp_path, monkeypatch
):
    def full(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    recorder.record_to(tmp_path / "a.wav")
    recorder.write(sound(0, 1))
    monkeypatch.setattr(wave.Wave_write, "writeframes", full)
    recorder.write(sound(1, 2))
    recorder.write(sound(2, 3))
    assert len(failures) == 1 and "No space left" in failures[0]
    assert each_second(tmp_path / "a.wav") == [0.5]


def placed(arrivals, clock, loss_at=None):
    timeline, blocks = SamplePlacer(clock), []
    for index, arrived in enumerate(arrivals):
        blocks += timeline.place(zeros(512), arrived, index == loss_at)
    return blocks + timeline.break_off()


@given(st.lists(st.floats(0, 0.14), min_size=1, max_size=80), st.floats(0, 1.2))
def test_audio_that_is_only_held_up_leaves_no_gap(delays, stall):
    on_time = TICK * np.arange(1, len(delays) + 2)
    arrivals = np.maximum.accumulate(on_time + np.array([0, *delays]))
    burst = on_time[-1] + TICK * np.arange(1, 41)
    arrivals = [*arrivals, *np.maximum(burst, max(arrivals[-1], burst[0] + stall))]
    blocks = placed(arrivals, Clock())
    assert [block.first for block in blocks] == [512 * i for i in range(len(arrivals))]


@pytest.mark.parametrize("loss_at", [10, None], ids=["overflow", "unannounced"])
def test_lost_audio_leaves_a_gap_of_its_own_length(clock, loss_at):
    ticks = [*range(10), *range(30, 50)]
    blocks = placed([(tick + 1) * TICK for tick in ticks], clock, loss_at)
    assert [block.first for block in blocks] == [512 * tick for tick in ticks]


@pytest.mark.parametrize("speed", [0.999, 1.001])
def test_a_sound_card_with_its_own_idea_of_a_second_stays_on_the_clock(clock, speed):
    timeline, blocks = SamplePlacer(clock), []
    for _ in range(round(600 / TICK)):
        clock.time += TICK / speed
        blocks = timeline.place(zeros(512), clock.now()) or blocks
    assert blocks[-1].end / RATE == pytest.approx(clock.now(), abs=0.16)
