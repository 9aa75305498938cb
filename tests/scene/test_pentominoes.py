import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from pentogame.scene.pentominoes import PENTOMINOES, posed_cells


def poses(letter):
    return {posed_cells(letter, 90 * turn, flip) for turn in range(4) for flip in (False, True)}


@pytest.mark.parametrize("letter", PENTOMINOES)
def test_a_pentomino_is_five_cells_joined_by_their_sides(letter):
    grid = np.zeros((5, 5))
    grid[tuple(np.transpose(PENTOMINOES[letter]))] = 1
    assert grid.sum() == 5
    assert ndimage.label(grid)[1] == 1


def test_the_twelve_give_all_63_fixed_pentominoes():
    counts = {letter: len(poses(letter)) for letter in PENTOMINOES}
    assert counts == dict.fromkeys("FLNPY", 8) | dict.fromkeys("TUVWZ", 4) | {"I": 2, "X": 1}
    assert len(set().union(*map(poses, PENTOMINOES))) == 63


def test_a_piece_is_mirrored_and_then_turned_clockwise():
    assert posed_cells("L", 90, False) == {(0, 0), (1, 0), (2, 0), (3, 0), (0, 1)}
    assert posed_cells("L", 90, True) == {(0, 0), (0, 1), (1, 1), (2, 1), (3, 1)}


@given(st.sampled_from(list(PENTOMINOES)), st.integers(-8, 8), st.floats(-44, 44))
def test_a_rotation_counts_as_its_nearest_quarter_turn(letter, turns, tilt):
    assert posed_cells(letter, 90 * turns + tilt, False) == posed_cells(
        letter, turns % 4 * 90, False
    )
