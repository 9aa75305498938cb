"""Sound going out, into the room that the virtual microphone hears."""

import time

import numpy as np
import pytest
import soundfile

from pentogame.errors import InputError
from pentogame.locations import ASSETS
from pentogame.speech import devices
from pentogame.speech.loudspeaker import Loudspeaker, Monitor, Trimmer, list_outputs
from pentogame.speech.segmenter import hear_file
from pentogame.words.hearing import Gap, Silence, Speech
from tests.support.hearings import assert_well_formed, final_words
from tests.support.virtual_microphone import wait_until
from tests.support.voices import RATE, save, say

PROMPTS = ASSETS / "prompts"


def tone(seconds, hertz=440, loudness=0.5):
    return (loudness * np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE)).astype("f4")


@pytest.fixture
def loudspeaker(microphone):
    opened = Loudspeaker(None)
    yield opened
    opened.close()


@pytest.fixture
def room(microphone, listen, counter):
    live = listen(None, counter)
    wait_until(lambda: live.of(Silence), "capture to begin")
    return live


def recorded(live, after=0.4):
    time.sleep(after)
    live.ear.close()
    return soundfile.read(live.recording)[0]


def loud_seconds(samples):
    return np.count_nonzero(np.convolve(abs(samples), np.ones(40) / 40) > 0.1) / RATE


@pytest.mark.parametrize("name", ["which-one", "this-one", "okay", "not-that-one"])
def test_a_shipped_prompt_says_its_name(moonshine, name):
    words = final_words(list(hear_file(PROMPTS / f"{name}.wav", moonshine)))
    assert ["okay" if word == "ok" else word for word in words] == name.split("-")


def test_a_prompt_is_recorded_but_only_the_answer_is_heard(
    microphone, loudspeaker, listen, moonshine
):
    answer = say(0.3, "the red cross")
    live = listen(None, moonshine)
    wait_until(lambda: live.of(Silence), "capture to begin")
    live.ear.deafen(PROMPTS / "not-that-one.wav")
    loudspeaker.play(PROMPTS / "not-that-one.wav")
    wait_until(lambda: not loudspeaker.playing, "the prompt's end")
    live.ear.playing_stopped()
    microphone.play(answer)
    wait_until(lambda: "cross" in final_words(live.news), "the answer")
    samples = recorded(live, after=0)
    assert final_words(live.news) == ["the", "red", "cross"]
    assert_well_formed(live.of(Speech, Silence))
    deaf = [gap for gap in live.of(Gap) if not gap.lost]
    assert not any(gap.voice for gap in deaf), "the prompt is not taken for the participant"
    assert deaf[0].start <= live.recorded_onset() < deaf[-1].time
    assert abs(samples[: round((deaf[-1].time - live.first_sample) * RATE)]).max() > 0.2


def test_a_file_of_any_rate_plays_from_a_given_time_to_its_end(room, loudspeaker, tmp_path):
    clip = np.concatenate([tone(1, 300), tone(0.7, 1000)])
    loudspeaker.play(save(tmp_path / "a.flac", clip, 22050, 2), start=1)
    assert loudspeaker.playing
    wait_until(lambda: not loudspeaker.playing, "the end")
    samples = recorded(room)
    assert loud_seconds(samples) == pytest.approx(0.7, abs=0.04)
    pitch = abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    assert pitch == pytest.approx(1000, abs=15)
    assert not devices._open_streams


def test_a_loud_sound_clips_reaches_the_tap_and_can_be_cut_off(room, loudspeaker, tmp_path):
    tapped = []
    room.ear.tap = tapped.append
    assert not room.ear.clipping
    loudspeaker.play(save(tmp_path / "a.wav", tone(30, loudness=1)))
    wait_until(lambda: room.ear.clipping, "clipping")
    loudspeaker.stop()
    assert not loudspeaker.playing
    wait_until(lambda: not room.ear.clipping, "quiet")
    assert 0 < loud_seconds(np.concatenate(tapped)) < 2


def test_what_cannot_be_played_is_named(microphone, loudspeaker, tmp_path):
    (tmp_path / "notes.wav").write_text("no sound")
    with pytest.raises(InputError, match=r"notes\.wav: cannot read it as sound"):
        loudspeaker.play(tmp_path / "notes.wav")
    with pytest.raises(InputError, match="loudspeaker “Attic” was not found"):
        Monitor("Attic")
    loudspeaker.play(save(tmp_path / "a.wav", tone(60)))
    wait_until(lambda: loudspeaker.position, "the sound to begin")
    microphone.kill()
    wait_until(lambda: not loudspeaker.playing, "the loss to be noticed")


def test_the_monitor_drops_a_backlog_and_frees_the_device_when_idle(room):
    monitor = Monitor(list_outputs()[0])
    try:
        for block in np.split(tone(8), 250):
            monitor.feed(block)
        wait_until(lambda: len(devices._open_streams) == 1, "the output to be freed")
        deadline = time.monotonic() + 20
        while room.ear.level < 0.5:
            assert time.monotonic() < deadline
            monitor.feed(tone(0.032, 500))
            time.sleep(0.032)
    finally:
        monitor.close()
    assert 0 < loud_seconds(recorded(room)) < 2


def test_a_live_voice_that_has_fallen_behind_catches_up_in_its_pauses():
    trimmer = Trimmer()
    backlog = 0.1
    for place in range(100):
        is_pause = place % 10 == 0
        block = np.full(160, 0.001 if is_pause else 0.3, np.float32)
        trimmed = len(block) - len(trimmer.trim(block, backlog))
        assert is_pause or not trimmed
        backlog -= trimmed / 16000
    assert 0 < backlog < 0.01
