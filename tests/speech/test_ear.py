"""The live pipeline in real time, from a virtual microphone and from a file."""

import numpy as np
import pytest
import soundfile

from pentogame.errors import InputError
from pentogame.speech.microphones import LevelMeter, list_microphones
from pentogame.speech.samples import RATE
from pentogame.words.hearing import Gap, Silence, Speech
from tests.support.hearings import assert_well_formed, final_words, finals
from tests.support.virtual_microphone import wait_until
from tests.support.voices import noise, save, say


def test_a_microphone_is_heard_and_recorded_on_one_clock(microphone, listen, moonshine):
    clip = say(0.2, "the red cross")
    live = listen(None, moonshine)
    assert live.ear.source.name == "mic (default)"
    wait_until(lambda: live.of(Silence), "capture to begin")
    microphone.play(clip, wait=False)
    wait_until(lambda: live.ear.level > 0.4, "the meter to move")
    wait_until(lambda: "cross" in final_words(live.news), "the words")
    live.ear.close()
    assert_well_formed(live.of(Speech, Silence))
    assert finals(live.news)[0].start == pytest.approx(live.recorded_onset(), abs=0.15)
    assert (live.ear.level, live.ear.lag) == (0, 0)


def test_an_unplugged_microphone_is_missed_and_found_again(microphone, listen, counter):
    live = listen(None, counter)
    microphone.play(say("the red cross at the top left of the board"), wait=False)
    wait_until(lambda: live.of(Speech), "speech")
    microphone.kill()
    lost = live.wait_for("microphone-lost")
    wait_until(lambda: finals(live.news), "the open stretch to end")
    microphone.start()
    back = live.wait_for("microphone-back")
    assert "mic (default)" in back.message
    wait_until(lambda: any(g.start < lost.time < g.time for g in live.of(Gap)), "the gap")
    live.ear.close()
    assert live.first_sample + soundfile.info(live.recording).duration > back.time - 0.05


def test_a_microphone_that_sends_only_zeros_is_pointed_out(microphone, listen, monkeypatch):
    monkeypatch.setattr("pentogame.speech.sources._DIGITAL_SILENCE_SECONDS", 0.3)
    assert "muted" in listen(None, None).wait_for("digital-silence").message


def test_microphones_go_by_name(microphone, listen):
    with pytest.raises(InputError, match=r"“Headset” was not found.*“default”"):
        listen("Headset", None)
    meter = LevelMeter(list_microphones()[0])
    try:
        microphone.play(noise(5, 0.1), wait=False)
        wait_until(lambda: 0.6 < meter.level < 0.7, "the meter to show -20 dB")
    finally:
        meter.close()


def test_a_device_that_refuses_16_khz_mono_is_resampled(microphone, listen, monkeypatch):
    list_microphones()
    import sounddevice

    real = sounddevice.InputStream

    def choosy(*, samplerate, channels, **rest):
        if samplerate == RATE or channels == 1:
            raise sounddevice.PortAudioError("Invalid sample rate")
        return real(samplerate=samplerate, channels=channels, **rest)

    monkeypatch.setattr(sounddevice, "InputStream", choosy)
    live = listen(None, None)
    microphone.play(0.3 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE))
    live.ear.close()
    samples, _ = soundfile.read(live.recording)
    pitch = abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    assert pitch == pytest.approx(440, abs=5)


def test_a_file_plays_at_its_own_speed_and_silence_follows(listen, counter, tmp_path):
    clip = say(0.3, "the red one")
    live = listen(save(tmp_path / "talk.flac", clip, 44_100, 2), counter)
    assert live.ear.source.name == "talk.flac"
    ended = live.wait_for("file-ended")
    assert ended.time - live.first_sample > len(clip) / RATE - 0.2
    wait_until(lambda: any(s.time > ended.time + 0.3 for s in live.of(Silence)), "silence")
    live.ear.close()
    (final,) = finals(live.news)
    assert final.start == pytest.approx(live.recorded_onset(), abs=0.1)


def test_closing_in_mid_utterance_ends_the_stretch_and_the_file(listen, counter, tmp_path):
    clip = say("the red cross at the top left of the board")
    live = listen(save(tmp_path / "talk.wav", clip), counter)
    said = wait_until(lambda: [s for s in live.of(Speech) if s.words], "words")[0]
    live.ear.close()
    assert live.news[-1].final and live.news[-1].words
    assert live.first_sample + soundfile.info(live.recording).duration >= said.time - 0.01
