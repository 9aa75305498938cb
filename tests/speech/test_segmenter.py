"""The real pause detector on synthetic speech."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.speech.samples import RATE
from pentogame.speech.segmenter import Segmenter, hear_file
from pentogame.speech.sound_files import check_sound_file
from pentogame.words.hearing import Silence
from pentogame.words.tokens import PAUSE
from pentogame.words.transcript import Add, Transcript
from tests.support.hearings import assert_well_formed, final_words, finals, hear
from tests.support.voices import save, say, silence, with_noise


@pytest.mark.parametrize("spoil", [np.copy, with_noise], ids=["quiet", "noisy"])
def test_pauses_arrive_one_by_one_while_the_player_is_still_silent(counter, spoil):
    before = say(0.4, "the red one")
    clip = spoil(np.concatenate([before, say(1.3, "at the top")]))
    segmenter, transcript, arrivals = Segmenter(counter), Transcript(), []
    for offset in range(0, len(clip), 512):
        for report in segmenter.feed(clip[offset : offset + 512]):
            added = [
                edit.token.text for edit in transcript.edits_for(report) if isinstance(edit, Add)
            ]
            arrivals += [(offset + 512 - len(before)) / RATE] * added.count(PAUSE)
    assert arrivals == pytest.approx([0.333, 0.666, 0.999], abs=0.2)


def test_each_stretch_ends_in_one_final_even_if_the_audio_breaks_off(counter):
    reports = hear(say("the red one", 0.6, "no", 0.6, "at the top")[:-2000], counter)
    assert_well_formed(reports)
    assert len(finals(reports)) == 3 and reports[-1].final


def test_silence_is_reported_as_it_passes(counter):
    reports = hear(silence(1), counter, start=7)
    assert all(isinstance(report, Silence) for report in reports)
    assert np.diff([7, *(report.time for report in reports), 8]).max() < 0.1


@pytest.mark.parametrize("volume", [1, 0.02])
def test_a_voice_is_found_at_once_after_a_long_quiet(counter, volume):
    (final,) = finals(hear(with_noise(say(10, "five squares", 0.4)) * volume, counter))
    assert final.start == pytest.approx(10, abs=0.15)


def test_unbroken_talk_is_cut_into_stretches_that_meet(counter):
    counter.longest_stretch = 1.0
    clip = say("the red cross at the top left of the board")
    reports = hear(clip, counter)
    assert_well_formed(reports)
    heard = finals(reports)
    assert len(heard) >= 2 and all(final.end - final.start <= 1.0 for final in heard[:-1])
    assert [final.end for final in heard[:-1]] == [final.start for final in heard[1:]]


def test_the_blocks_that_audio_comes_in_do_not_matter(counter):
    clip = say("the red one", 0.4, "no")
    expected = hear(clip, counter)

    @settings(max_examples=5)
    @given(st.integers(50, 20_000))
    def check(block):
        assert hear(clip, counter, block) == expected

    check()


def test_a_hurry_saves_the_guesses_and_changes_no_final(counter):
    clip = say("the red one", 0.4)
    hurried = finals(hear(clip, counter, hurry=True))
    assert counter.guesses == 0
    assert hurried == finals(hear(clip, counter)) and counter.guesses > 0


def test_the_hundredth_stretch_lies_where_it_is_in_the_audio(counter):
    turn = say("red", 0.4)
    heard = finals(hear(np.tile(turn, 100), counter, block=4000, hurry=True))
    starts = [final.words[0].start for final in heard]
    assert starts == pytest.approx(np.arange(100) * len(turn) / RATE, abs=0.12)


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [("a.wav", 8000, 1), ("größe.flac", 44_100, 2), ("a.mp3", 48_000, 2)],
)
def test_sound_files_are_heard_at_their_own_times(moonshine, tmp_path, name, rate, channels):
    path = save(tmp_path / name, say(0.5, "the red one"), rate, channels)
    reports = list(hear_file(path, moonshine))
    assert "red" in final_words(reports)
    assert finals(reports)[0].start == pytest.approx(0.5, abs=0.12)


def test_a_file_that_cannot_be_heard_is_refused_with_the_cause(tmp_path):
    (tmp_path / "notes.wav").write_text("not sound")
    save(tmp_path / "empty.wav", silence(0))
    causes = {"notes.wav": "as sound", "empty.wav": "no samples", "gone.wav": "No such file"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            check_sound_file(tmp_path / name)
