"""The computer's turn in a game, with the real describer."""

from itertools import islice, pairwise
from random import Random

import pytest

from pentogame.game import events as ev
from pentogame.game.state import advance
from pentogame.game.summary import GameSummary
from pentogame.game.targets import swapped_target_order
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.rounds.computer import PATIENCE_SECONDS
from pentogame.words.tokens import PAUSE, Token
from tests.support.swapping import SwappedGame


@pytest.fixture
def game():
    """At the start of the computer's first round."""
    game = SwappedGame()
    game.describe()
    return game


@pytest.mark.parametrize("count", [2, 3, 12, 20])
def test_pieces_change_hands_and_never_come_twice_running(count):
    for seed in range(20):
        order = list(islice(swapped_target_order(list(range(count)), Random(seed)), 80))
        assert all(one != other for one, other in pairwise(order))
        if count > 2:
            taken_over = [order[n] in order[:n:2] for n in range(1, 20, 2)]
            assert sum(taken_over) >= 6 and set(order) == set(range(count))


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("board", BOARDS)
def test_they_take_turns_and_the_computer_runs_out_of_words(board, language):
    game = SwappedGame(board=board, language=language, rounds=3)
    game.describe("hm")
    game.until(lambda: game.round.said_all)
    assert game.words and not game.round.outcome
    game.pick()
    game.go_on()
    rounds = game.journal.state.rounds
    assert [played.seats.describer for played in rounds] == ["player", "computer", "player"]
    kinds = {event.type for event in game.events if getattr(event, "round", 0) == 2}
    assert kinds == {"round", "add", "commit", "said-all", "pick", "result"}


def test_words_come_one_by_one_and_more_after_a_wait(game):
    first = game.read()
    times = [step.heard_at for step in game.round.steps]
    assert all(0.15 < later - earlier < 0.9 for earlier, later in pairwise(times))
    game.until(lambda: game.words != first)
    pause, word = game.round.steps[-2:]
    assert pause.token.text == PAUSE and word.heard_at - times[-1] >= PATIENCE_SECONDS
    assert {step.by for step in game.round.steps} == {"computer"}


def test_a_wrong_pick_costs_once_and_brings_more_at_once(game):
    score = game.journal.state.score
    game.pick()  # before any word
    first, wrong = game.read(), game.wrong
    for piece in (wrong, wrong, "no such piece"):
        game.pick(piece)
    game.game.command(commands.Pick(round=1, piece=game.round.target))
    game.wait(0.8)
    assert game.round.picks == (wrong,) and len(game.words) > len(first)
    game.pick()
    assert (game.round.outcome, game.journal.state.score) == ("found", score - 1)
    assert [e.by for e in game.events if e.type == "pick" and e.round == 2] == ["player"] * 2


def test_a_pause_stops_the_words_the_clock_and_the_picks(game):
    game.until(lambda: game.words)
    game.game.command(commands.Pause(on=True))
    game.wait(30)
    game.pick()
    game.game.command(commands.Pause(on=False))
    game.game.tick()
    assert len(game.words) == 1 and not game.round.picks
    game.pick()
    assert game.round.seconds < 2


def test_speech_and_typing_count_only_as_commands(game):
    game.say("skip", start=game.round.started - 0.5)  # meant for the round before
    game.say("the spaceship")
    game.game.command(commands.Type(round=2, text="the spaceship", final=True))
    game.say("pause")
    assert game.journal.state.paused
    game.say("continue")
    assert "spaceship" not in game.words and not game.round.outcome
    game.say("skip")
    assert game.round.outcome == "skipped"
    began = game.now
    game.go_on()
    game.say("the late words", start=began)
    assert game.round.number == 3 and not game.round.steps


def nicknamed(game):
    """Plays until the computer describes a piece that the player has called the spaceship."""
    spaceship = game.round.target
    while True:
        game.describe("the spaceship" if game.round.target == spaceship else None)
        if game.round.target == spaceship:
            return game.read()
        game.read()
        game.pick()
        game.go_on()


@pytest.mark.parametrize("adapt", [True, False])
def test_it_takes_up_the_players_word_unless_learning_is_off(adapt):
    assert ("spaceship" in nicknamed(SwappedGame(rounds=40, adapt=adapt))) == adapt


def test_a_forgotten_word_is_not_said_again():
    game = SwappedGame(rounds=40)
    first = game.round
    game.describe("the spaceship")
    assert "spaceship" in game.learner.describe(first).first
    game.game.command(commands.Forget(word="spaceship"))
    assert "spaceship" not in game.learner.describe(first).first


def test_nothing_is_learnt_from_its_rounds_and_the_figures_stay_apart(game):
    lessons, words = list(game.learner.lessons), game.game.learnt
    game.read()
    game.pick(game.wrong)
    game.pick()
    game.go_on()
    assert (game.learner.lessons, game.game.learnt) == (lessons, words)
    players, computers = (GameSummary.of(game.journal.state, who) for who in ("player", "computer"))
    assert [played.number for played in players.rounds] == [1]
    assert (computers.found, computers.accuracy) == (1, 0)


def test_a_log_cannot_pass_one_partners_word_off_as_the_others(game):
    with pytest.raises(ValueError, match="does not describe"):
        advance(game.journal.state, ev.TokenAdded(round=2, token=Token("red")))
