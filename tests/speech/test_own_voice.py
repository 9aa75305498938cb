"""Synthetic answers over the game's own voice, in simulated rooms."""

import numpy as np
import pytest

from tests.support.hearings import final_words, hear
from tests.support.rooms import Room, filtered, mixed
from tests.support.voices import RATE, game_voice, noise, say

ROOMS = {
    "headphones": Room(0),
    "quiet": Room(0.1),
    "loud": Room(2, delay=0.3, drift=5e-5),
    "reverberant": Room(1, ringing=0.8, reverberation=0.035),
    "stalling": Room(1, dropout=0.08),
}


@pytest.fixture
def question():
    return game_voice().render("The red one or the blue one?")


@pytest.mark.parametrize("room", ROOMS.values(), ids=ROOMS)
def test_only_the_answer_is_heard(moonshine, question, room):
    end = len(question) / RATE + room.delay
    heard = mixed(end + 1.5, (0, room.echo(question)), (end - 0.4, say("the red one")))
    rest = filtered(heard, (question, 0, end))
    # The recogniser can put a small word before an answer that begins under an echo.
    *before, the, red, one = final_words(hear(rest, moonshine))
    assert [the, red, one] == ["the", "red", "one"]
    assert len(before) <= 1 and not {"red", "or", "blue", "one"} & set(before)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_left_of_a_sentence_that_another_cuts_off(question, seed):
    random = np.random.default_rng(seed)
    room = Room(random.uniform(0.3, 2), delay=random.uniform(0.02, 0.3))
    cut = random.uniform(0.3, 1.2)
    second = game_voice().render("On the left?")
    end = cut + 0.1 + len(second) / RATE
    first_echo = room.echo(question[: round(cut * RATE)], seed)
    heard = mixed(end + 1.5, (0, first_echo), (cut + 0.1, room.echo(second, seed)))
    rest = filtered(heard, (question, 0, cut), (second, cut + 0.1, end))
    assert len(rest) == len(heard)
    assert abs(rest).max() < 0.015


def test_sound_before_and_after_the_voice_is_untouched(question):
    heard = noise(6)
    rest = filtered(heard, (question, 1, 3))
    assert np.array_equal(rest[: RATE - 512], heard[: RATE - 512])
    assert np.array_equal(rest[4 * RATE :], heard[4 * RATE :])
