"""The participant listens and clicks, in the real windows."""

import numpy as np
import pytest
import soundfile

from pentogame.ui.study.participant.timed_board import InputClock
from pentogame.ui.study.participant.window import CHORD
from tests.support.experimenter import press, until

TRIALS = """target,pieces,description,sound
red X,red X|blue T|green L,the red cross,tone.wav
blue T,red X|blue T|green L,The blue one,
"""


def test_a_sound_and_a_text_are_timed_and_a_paused_trial_begins_again(lab, tmp_path):
    soundfile.write(tmp_path / "tone.wav", 0.2 * np.sin(np.arange(4000) / 3), 16000)
    (tmp_path / "trials.csv").write_text(TRIALS)
    you = lab(language="en", trials={"file": "trials.csv", "fixation": 0.3, "preview": 0.3})
    you.start()
    you.consent("research")
    you.take_back("instructions")
    view = you.participant.trial
    press("Return")
    until(lambda: view.board.fixating)
    until(lambda: you.round.choices)
    assert not view.description.instalments and not you.round.target
    you.point_and_click("red X")
    until(lambda: you.round.number == 2 and you.round.choices)
    press(CHORD)
    until(lambda: you.console.isEnabled() and you.window.isActiveWindow())
    press("Space")
    until(lambda: you.round.number == 3 and you.round.choices)
    assert view.description.instalments == ["The blue one"]
    you.point_and_click("green L")
    you.reaches("before-questionnaire")
    heard, paused, read = you.logged.rounds
    assert [heard.outcome, paused.outcome, read.outcome] == ["found", "interrupted", "missed"]
    for played in (heard, read):
        assert played.onset("board") >= played.onset("fixation") + 0.29
        assert played.description_onset >= played.onset("board") + 0.29
        click = played.responses[0]
        piece = played.scene.piece(click.piece)
        assert click.position == pytest.approx((piece.x, piece.y), abs=0.03)
        assert played.pointer[-1][1:] == click.position and len(played.pointer) > 3


def test_an_input_event_that_waited_keeps_its_own_time():
    clock = InputClock()
    clock.moment_of(5000, arrival=100.001)
    assert clock.moment_of(5200, arrival=100.5) == pytest.approx(100.201)
    assert clock.moment_of(3, arrival=101) == pytest.approx(101), "the stamps have wrapped around"
