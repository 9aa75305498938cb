import numpy as np

from pentogame.speech.second_pass.crosstalk import MOST_LAG, is_faint_copy
from tests.support.voices import LJSPEECH, RATE, say


def test_only_a_faint_copy_with_no_voice_of_its_own_is_crosstalk():
    source = say(0.3, "take the yellow piece on the left", 0.3)
    other = np.pad(source, MOST_LAG)
    strayed = 0.05 * np.roll(source, RATE // 10)
    okay = say(0.8, "okay", 3, voice=LJSPEECH)[: len(source)]
    assert is_faint_copy(strayed, other)
    assert not is_faint_copy(source, np.pad(strayed, MOST_LAG))
    assert not is_faint_copy(strayed + okay, other)
    assert not is_faint_copy(0.05 * okay, other), "a quiet microphone keeps its own words"
    assert not is_faint_copy(0 * source, 0 * other)
