import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from pentogame.scene.outlines import outline
from pentogame.scene.pentominoes import PENTOMINOES, posed_cells
from pentogame.scene.pieces import Piece
from pentogame.scene.tangrams import FIGURES

pentominoes = st.sampled_from(list(PENTOMINOES))


def piece(shape, **pose):
    return Piece("p1", shape, "#000000", 0.3, 0.6, size=0.2, **pose)


@pytest.mark.parametrize("letter", FIGURES)
def test_a_tangram_is_centred_and_fills_its_square(letter):
    tans = outline("tangram", piece(letter))
    points = np.vstack(tans)
    assert len(tans) == 7
    assert (points.min(0) + points.max(0)) / 2 == pytest.approx([0.3, 0.6])
    assert np.ptp(points, axis=0).max() == pytest.approx(0.2)


@given(pentominoes, st.floats(-720, 720), st.booleans())
def test_every_pentomino_has_cells_of_one_size_in_any_pose(letter, rotation, mirrored):
    cells = outline("pentomino", piece(letter, rotation=rotation, mirrored=mirrored))
    assert [ConvexHull(cell).volume for cell in cells] == pytest.approx([0.04**2] * 5)


@given(pentominoes, st.sampled_from([0, 90, 180, 270]), st.booleans())
def test_a_pentomino_is_drawn_as_its_posed_cells(letter, rotation, mirrored):
    cells = outline("pentomino", piece(letter, rotation=rotation, mirrored=mirrored))
    centres = np.mean(cells, axis=1)
    drawn = np.rint((centres - centres.min(0)) / 0.04)
    assert set(map(tuple, drawn)) == posed_cells(letter, rotation, mirrored)


@pytest.mark.parametrize(("family", "shape"), [("pentomino", "A"), ("tangram", "X"), ("toys", "F")])
def test_a_shape_that_we_cannot_draw_has_no_outline(family, shape):
    assert outline(family, piece(shape)) == []
