import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.scene.pieces import MAX_PIECES, Piece, Scene

CROSS = Piece("cross", "X", "#ff0000", 0.2, 0.8)


@given(st.tuples(*[st.integers(0, 255)] * 3), st.sampled_from([str.lower, str.upper]))
def test_rgb_reads_the_colour_in_either_letter_case(channels, case):
    piece = replace(CROSS, color=case("#" + bytes(channels).hex()))
    assert [255 * share for share in piece.rgb] == pytest.approx(channels)


@pytest.mark.parametrize(
    ("field", "values", "cause"),
    [
        ("color", ["red", "#f00", "#ff0000\n"], "#rrggbb"),
        ("x", [-0.1, 1.1, math.nan], "between 0 and 1"),
        ("y", [-0.1, 1.1, math.nan], "between 0 and 1"),
        ("size", [0, math.inf, math.nan], "size"),
        ("rotation", [math.inf, math.nan], "rotation"),
    ],
)
def test_an_impossible_piece_is_refused_with_the_cause(field, values, cause):
    for value in values:
        with pytest.raises(ValueError, match=cause):
            replace(CROSS, **{field: value})


def test_a_scene_finds_its_pieces_by_id():
    bar = replace(CROSS, id="bar", shape="I")
    scene = Scene("pentomino", [CROSS, bar])
    assert (scene.ids, scene.index("bar"), scene.piece("bar")) == (["cross", "bar"], 1, bar)


def test_equal_scenes_are_one_key_even_with_a_cameras_guesses():
    seen = replace(CROSS, shape_guess={"X": 0.9, "F": 0.1})
    assert len({Scene("pentomino", [seen]), Scene("pentomino", (seen,))}) == 1


def test_a_repeated_id_is_refused():
    with pytest.raises(ValueError, match="2 pieces have the id 'cross'"):
        Scene("pentomino", [CROSS, replace(CROSS, shape="I")])


@pytest.mark.parametrize("count", [0, MAX_PIECES + 1])
def test_an_empty_or_huge_scene_is_refused(count):
    with pytest.raises(ValueError, match=f"not {count}"):
        Scene("pentomino", [replace(CROSS, id=str(number)) for number in range(count)])
