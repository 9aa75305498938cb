import numpy as np
import pytest
import soundfile

from pentogame.errors import InputError
from pentogame.records.audio import wav_seconds


@pytest.mark.parametrize(
    ("rate", "channels", "subtype"), [(16000, 1, "PCM_16"), (44100, 2, "FLOAT")]
)
def test_a_recording_counts_in_full_before_and_after_its_header_is_written(
    tmp_path, rate, channels, subtype
):
    path = tmp_path / "audio.wav"
    with soundfile.SoundFile(path, "w", rate, channels, subtype) as file:
        file.write(np.zeros((2 * rate, channels)))
        assert wav_seconds(path) == 2
    assert wav_seconds(path) == 2


def test_a_label_after_the_sound_is_not_sound(tmp_path):
    with soundfile.SoundFile(tmp_path / "audio.wav", "w", 8000, 1) as file:
        file.write(np.zeros(8000))
        file.comment = "a remark " * 50
    assert wav_seconds(tmp_path / "audio.wav") == 1


def test_a_file_cut_at_any_byte_holds_what_is_left(tmp_path):
    path = tmp_path / "audio.wav"
    soundfile.write(path, np.zeros(40), 8000, "PCM_16")
    whole = path.read_bytes()
    for cut in range(len(whole)):
        path.write_bytes(whole[:cut])
        assert wav_seconds(path) == max(cut - 44, 0) / 16000


def test_another_kind_of_file_is_named(tmp_path):
    (tmp_path / "audio.wav").write_text("this is no sound at all")
    with pytest.raises(InputError, match=r"audio\.wav: not a WAV file"):
        wav_seconds(tmp_path / "audio.wav")
