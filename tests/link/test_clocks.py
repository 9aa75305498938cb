import numpy as np
import pytest

from pentogame.link.clocks import ClockFit
from tests.support.drifting import misplacement


@pytest.mark.parametrize(("clock_ppm", "card_ppm"), [(100, -200), (-100, 200)])
def test_sound_keeps_to_the_hosts_clock_through_delay_and_drift(clock_ppm, card_ppm):
    errors, fit = misplacement(100, clock_ppm, card_ppm)
    assert np.abs(errors[len(errors) // 10 :]).max() < 0.005
    assert fit.line.drift * 1e6 == pytest.approx(-clock_ppm, abs=15)


def test_the_fit_begins_anew_after_a_computer_has_slept():
    fit = ClockFit()
    for moment in range(100):
        fit.add(moment, moment + 0.001 + (500 if moment > 97 else 0), moment + 0.002)
    assert fit.theirs(100) == pytest.approx(600, abs=0.001)
    assert fit.ours(600) == pytest.approx(100, abs=0.001)
