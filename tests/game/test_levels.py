from collections import defaultdict
from itertools import combinations, islice, pairwise

import pytest

from pentogame.game.challenge import what_changed
from pentogame.game.levels import deal_level, time_limit
from pentogame.scene.boards import BOARDS


@pytest.mark.parametrize("board", BOARDS)
def test_twins_lie_apart_and_no_look_is_the_target_twice_running(board):
    for seed in range(8):
        for number in range(1, 12):
            level = deal_level(BOARDS[board], seed, number)
            pieces = level.scene.pieces
            assert len({(piece.x, piece.y) for piece in pieces}) == len(pieces)
            alike = defaultdict(list)
            for piece in pieces:
                alike[piece.shape, piece.color].append(piece)
            for twins in alike.values():
                for one, other in combinations(twins, 2):
                    assert max(abs(one.x - other.x), abs(one.y - other.y)) > 0.39
            targets = map(level.scene.piece, islice(level.targets, 30))
            assert all((a.shape, a.color) != (b.shape, b.color) for a, b in pairwise(targets))


@pytest.mark.parametrize("seed", range(5))
def test_every_level_brings_something_new(seed):
    scenes = [deal_level(BOARDS["tangram"], seed, number).scene for number in range(1, 11)]
    assert [what_changed(*pair) for pair in pairwise(scenes)] == [
        *("more pieces", "twins", "fewer colours", "more pieces", "fewer colours"),
        *("triplets", "one colour", "more pieces", "less time"),
    ]


def test_a_board_of_one_colour_keeps_it():
    scenes = [deal_level(BOARDS["tangram-classic"], 1, number).scene for number in range(1, 10)]
    assert {piece.color for scene in scenes for piece in scene.pieces} == {"#000000"}


def test_the_clock_shortens_but_never_vanishes_and_typing_gets_longer():
    spoken = [time_limit(level, typed=False, new_board=False) for level in range(1, 60)]
    assert spoken == sorted(spoken, reverse=True) and spoken[-1] == 2
    assert time_limit(1, typed=True, new_board=False) == 1.5 * spoken[0]
