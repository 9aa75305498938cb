import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.game.summary import GameSummary, tellings
from tests.ui.streams import Stream


def test_a_word_tells_for_or_against_the_target_or_nothing():
    game = Stream()
    game.say("the")
    game.say("red", p1=0.5, p2=0.4)
    game.say("snake", p1=0.1, p2=0.8)
    the, red, snake = tellings(game.state.round)
    assert (the.support, the.moved) == (0, 0)
    assert red.support > 0.9
    assert snake.support < -0.9
    assert snake.moved == pytest.approx(0.4)


def test_a_word_can_move_much_belief_and_leave_the_target_alone():
    game = Stream()
    game.say("red", p1=0.1, p2=0.8, p3=0.0)
    game.say("left", p1=0.1, p2=0.0, p3=0.8)
    left = tellings(game.state.round)[1]
    assert (left.support, left.moved) == (0, pytest.approx(0.8))


@given(st.lists(st.floats(0, 1), max_size=6))
def test_tellings_stay_in_range_even_at_certainty(shares):
    game = Stream()
    for share in shares:
        game.say("word", p1=share)
    told = tellings(game.state.round)
    assert [telling.after for telling in told] == shares
    assert all(-1 <= telling.support <= 1 and 0 <= telling.moved <= 1 for telling in told)


def test_skipped_rounds_count_against_accuracy_and_cut_off_ones_do_not():
    game = Stream()
    game.say("red")
    game.say("<sil>")
    game.find()
    game.begin("p2")
    game.emit(ev.Picked, piece="p3")
    game.find()
    game.begin("p3")
    game.emit(ev.RoundEnded, outcome="skipped")
    game.begin("p4")
    summary = GameSummary.of(game.emit(ev.RoundEnded, outcome="interrupted"))
    assert (len(summary.rounds), summary.found, summary.score) == (3, 2, 0)
    assert summary.accuracy_curve == pytest.approx([1, 1 / 2, 1 / 3])
    assert summary.accuracy == pytest.approx(1 / 3)
    assert summary.seconds_curve == [6, 3, None]
    assert summary.words_curve == [1, 0, None]
    assert summary.median_seconds == 4.5


def test_the_accuracy_curve_forgets_early_rounds():
    game = Stream()
    game.emit(ev.RoundEnded, outcome="skipped")
    for _ in range(5):
        game.begin("p2")
        game.find()
    assert GameSummary.of(game.state).accuracy_curve[-2:] == [0.8, 1]


def test_a_game_without_a_finished_round_has_no_figures():
    summary = GameSummary.of(Stream().state)
    assert (summary.accuracy, summary.median_seconds, summary.median_words) == (None,) * 3
