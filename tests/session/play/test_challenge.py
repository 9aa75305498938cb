"""Whole challenges with the shipped models, on a clock that the test moves."""

from itertools import islice

import pytest

from pentogame.describe.describer import Describer
from pentogame.describe.stored import load_vocabulary
from pentogame.game import events as ev
from pentogame.game.challenge import Award, Run
from pentogame.game.levels import deal_level
from pentogame.records.log import read_log
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import Token, split_words
from tests.support.scenes import plain_description, shipped


class Challenger:
    def __init__(self, folder=None, seed=1, source="typed"):
        self.now = 0.0
        self.journal = Journal(folder, lambda: self.now)
        self.journal.emit(
            ev.SessionStarted(
                kind="play",
                language="en",
                board="pentomino",
                seed=seed,
                converses=True,
                challenge=True,
            )
        )
        self.journal.emit(ev.InputChosen(source=source))
        self.game = Game(self.journal, Learner({"pentomino": shipped()}))

    @property
    def round(self):
        return self.journal.round

    @property
    def run(self):
        return Run.of(self.journal.state)

    @property
    def target(self):
        return self.round.scene.piece(self.round.target)

    def type(self, text):
        self.game.command(commands.Type(round=self.round.number, text=text, final=True))

    def wait(self, seconds):
        self.now += seconds
        self.game.tick()

    def find(self, extra=""):
        self.type(f"{plain_description(self.target)} {extra}")
        if self.round.question == self.round.target:
            self.game.command(commands.Answer(round=self.round.number, yes=True))
        assert self.round.outcome == "found"
        self.wait(4)

    def skip(self):
        self.game.command(commands.Skip(round=self.round.number))
        self.wait(4)


def test_a_run_climbs_until_its_lives_are_gone_and_its_log_gives_the_same(tmp_path):
    player = Challenger(tmp_path)
    for _ in range(3):
        player.wait(player.round.time_limit / 3)
        player.find()
    assert player.run.awards[0] == Award(for_finding=10, for_brevity=30, for_speed=20)
    assert [award.points for award in player.run.awards] == [60, 60, 120]
    assert (player.round.stakes.level, len(player.round.scene.pieces)) == (2, 14)

    player.skip()
    assert (player.run.lives, player.run.streak, player.run.longest_streak) == (2, 0, 3)
    for _ in range(2):
        player.wait(player.round.time_limit + 0.01)
        assert player.round.outcome == "timeout"
        player.wait(4)
    assert player.journal.state.end.completed
    player.journal.close()
    assert Run.of(read_log(tmp_path).state) == player.run
    assert (player.run.points, player.run.lives) == (240, 0)


def test_a_spoken_round_has_less_time_and_scores_alike():
    player = Challenger(source="mic")
    assert player.round.time_limit < Challenger().round.time_limit
    words = tuple(map(Token, split_words(plain_description(player.target))))
    player.now = 1.0
    player.game.hear(Speech(1.0, 0.2, words, final=True, end=1.0))
    player.now = 2.0
    player.game.hear(Silence(2.0))
    assert player.run.awards[0].for_brevity == 30


def test_a_pause_stops_the_clock_and_quitting_costs_no_life():
    player = Challenger()
    player.game.command(commands.Pause(on=True))
    player.wait(500)
    player.game.command(commands.Pause(on=False))
    player.wait(1)
    assert not player.round.outcome
    player.game.stop()
    assert player.run == Run() and not player.journal.state.end.completed


def test_a_wrong_pick_breaks_the_streak_at_once_but_costs_no_life():
    player = Challenger()
    player.find()
    wrong = next(piece for piece in player.round.scene.pieces if piece.id != player.round.target)
    player.type(plain_description(wrong))
    assert player.round.ruled_out
    assert (player.run.streak, player.run.lives) == (0, 3)


def test_a_seed_deals_the_same_levels_whatever_the_player_does():
    steady, unlucky = Challenger(seed=5), Challenger(seed=5)
    unlucky.skip()
    for _ in range(3):
        steady.find()
        unlucky.find()
    assert (steady.round.scene, steady.target) == (unlucky.round.scene, unlucky.target)
    assert Challenger(seed=6).round.scene != Challenger(seed=5).round.scene


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_coined_name_pays_when_its_shape_comes_back(forgotten):
    seed = next(seed for seed in range(99) if first_two_targets_share_a_shape(seed))
    player = Challenger(seed=seed)
    player.type(f"{plain_description(player.target)} spaceship")
    if forgotten:
        player.game.command(commands.Forget(word="spaceship"))
    player.wait(4)
    player.find("spaceship")
    assert [award.name for award in player.run.awards] == [None, None if forgotten else "spaceship"]


def first_two_targets_share_a_shape(seed):
    level = deal_level(BOARDS["pentomino"], seed, 1)
    return len({level.scene.piece(target).shape for target in islice(level.targets, 2)}) == 1


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("board", ["pentomino", "tangram"])
def test_the_fullest_board_can_be_described(board, language):
    vocabulary = load_vocabulary(board, language, None)
    resolver = vocabulary.model.resolver(adapt=False)
    level = deal_level(BOARDS[board], 1, 9)
    for target in islice(level.targets, 5):
        resolver.begin(level.scene)
        for word in Describer(vocabulary).describe(level.scene, target).first:
            resolver.add(word.lower())
        assert max(resolver.belief, key=resolver.belief.get) == target
