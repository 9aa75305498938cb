"""Whole games with the shipped model, on a clock that the test moves."""

import pytest

from pentogame.game import events as ev
from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import PAUSE, Token, split_words, spoken
from tests.support.scenes import plain_description, shipped


class Table:
    def __init__(self, folder, seed=1, rounds=3):
        self.now = 0.0
        self.journal = Journal(folder, lambda: self.now)
        self.journal.emit(
            ev.SessionStarted(
                kind="play", language="en", board="pentomino", seed=seed, rounds=rounds
            )
        )
        self.game = Game(self.journal, Learner({"pentomino": shipped()}))

    @property
    def round(self):
        return self.journal.round

    @property
    def target(self):
        return self.round.scene.piece(self.round.target)

    def other(self):
        return next(p for p in self.round.scene.pieces if p.color != self.target.color)

    def say(self, text, start=None):
        start, self.now = self.now if start is None else start, self.now + 1
        words = tuple(map(Token, split_words(text)))
        self.game.hear(Speech(self.now, start, words[:1]))
        self.game.hear(Speech(self.now, start, words, final=True, end=self.now))

    def wait(self, seconds, lag=0.0):
        for _ in range(round(seconds * 10)):
            self.now = round(self.now + 0.1, 3)
            self.game.hear(Silence(self.now - lag))
            self.game.tick()

    def get_asked(self):
        self.say("that thing")
        self.wait(3.1)
        assert self.round.question
        return self.round.question


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path)
    yield table
    table.journal.close()


def test_a_whole_game_needs_no_hands_and_its_log_gives_its_state(table, tmp_path):
    for _ in range(3):
        before = table.target
        table.say(plain_description(before))
        assert table.round.hypothesis == before.id and not table.round.picks
        table.wait(2.6)
        moved = table.round.scene.piece(before.id)
        assert table.journal.state.end or (moved.x, moved.y) != (before.x, before.y)
    state = table.journal.state
    assert state.end.completed and state.score == 3
    assert PAUSE in state.rounds[0].tokens
    assert read_log(tmp_path).state == state


def test_a_seed_gives_the_same_game():
    first, again, other = Table(None, seed=7), Table(None, seed=7), Table(None, seed=8)
    assert first.round == again.round != other.round


def test_it_does_not_pick_while_recognition_is_behind(table):
    table.say(plain_description(table.target))
    table.wait(3, lag=0.6)
    assert not table.round.picks
    table.wait(0.1)
    assert table.round.outcome == "found"


def test_it_waits_longer_in_mid_phrase(table):
    table.say(plain_description(table.other()) + " and")
    table.wait(2)
    assert not table.round.picks and not table.round.question


def test_a_wrong_pick_is_ruled_out_and_the_player_goes_on(table):
    wrong = table.other()
    table.say(plain_description(wrong))
    table.wait(1)
    assert table.round.ruled_out == (wrong.id,) and table.journal.state.score == -2
    assert table.round.belief[table.round.scene.index(wrong.id)] == 0
    table.say("no")
    table.wait(2)
    assert len(table.round.picks) == 1
    table.say("I mean " + plain_description(table.target))
    table.wait(1)
    assert table.round.outcome == "found" and not table.round.first_try


def test_a_lone_no_rejects_only_while_the_question_is_open(table):
    table.say("no")
    assert not table.round.declined
    asked = table.get_asked()
    table.say("no")
    assert table.round.declined == (asked,) and table.round.question is None
    assert spoken(table.round.tokens) == ["no", "that", "thing"]


def test_no_can_go_straight_on_into_a_description(table):
    asked = table.get_asked()
    table.say("no " + plain_description(table.target))
    table.wait(1.6)
    assert table.round.declined == (asked,) and table.round.outcome == "found"


@pytest.mark.parametrize("by", ["voice", "key"])
def test_yes_picks_the_piece_in_question(table, by):
    asked = table.get_asked()
    if by == "voice":
        table.say("yes")
    else:
        table.game.command(commands.Answer(round=1, yes=True))
    assert table.round.picks == (asked,)


def test_more_words_close_the_question(table):
    table.get_asked()
    table.say(plain_description(table.target))
    assert table.round.question is None and not table.round.declined


def test_pausing_and_skipping_by_voice(table):
    table.say("pause")
    table.say(plain_description(table.target))
    table.wait(5)
    assert table.journal.state.paused and not table.round.steps
    table.say("continue")
    table.say("skip")
    assert table.round.outcome == "skipped" and table.round.seconds == pytest.approx(2)


def test_late_words_and_clicks_never_count_for_the_next_round(table):
    began = table.now
    table.game.command(commands.Skip(round=1))
    table.wait(1.6)
    table.say("the red cross", start=began)
    table.game.command(commands.Skip(round=1))
    table.game.command(commands.Type(round=1, text="red ", final=True))
    assert table.round.number == 2 and not table.round.steps and not table.round.outcome


def test_typing_is_followed_word_by_word_and_corrections_are_revoked(table):
    wrong, right = plain_description(table.other()), plain_description(table.target)
    table.game.command(commands.Type(round=1, text=wrong + " "))
    assert table.round.hypothesis == table.other().id
    table.game.command(commands.Type(round=1, text=right, final=True))
    assert table.round.tokens == split_words(right) and table.round.first_try


def test_a_nickname_is_learnt_shown_and_can_be_forgotten(tmp_path):
    table = Table(tmp_path, rounds=60)
    named = table.target

    def reach_named_piece():
        table.wait(2.6)
        while table.target.id != named.id:
            table.say(plain_description(table.target))
            table.wait(2.6)

    table.say(plain_description(named) + " the spaceship")
    reach_named_piece()
    assert [w.piece.id for w in table.game.learnt if w.word == "spaceship"] == [named.id]
    table.say("spaceship")
    assert table.round.hypothesis == named.id
    table.game.command(commands.Forget(word="spaceship"))
    assert max(table.round.belief) < 0.5
    assert "spaceship" not in [word.word for word in table.game.learnt]
    table.journal.close()
