import colorsys
from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.errors import InputError
from pentogame.scene.boards import BOARDS, board_named
from pentogame.scene.outlines import outline
from pentogame.scene.pieces import Piece, Scene

seeds = st.integers(0, 2**32)
every_board = pytest.mark.parametrize("name", BOARDS)


def deal(name, seed):
    return BOARDS[name].deal(Random(seed))


def assert_drawn_apart_and_on_the_board(scene):
    drawings = [np.vstack(outline(scene.family, piece)) for piece in scene.pieces]
    boxes = [(points.min(0) + 1e-9, points.max(0) - 1e-9) for points in drawings]
    assert all((low >= 0).all() and (high <= 1).all() for low, high in boxes)
    for (low, high), (other_low, other_high) in combinations(boxes, 2):
        assert (high <= other_low).any() or (other_high <= low).any()


@every_board
@settings(max_examples=10)
@given(seed=seeds)
def test_a_seed_fixes_the_deal_and_the_moves(name, seed):
    scene = deal(name, seed)
    assert scene == deal(name, seed) != deal(name, seed + 1)
    first, second = (BOARDS[name].move(scene, "p1", Random(seed)) for _ in range(2))
    assert first == second


@given(seeds)
def test_pentomino_has_fifteen_looks_that_share_shapes_and_colours(seed):
    pieces = deal("pentomino", seed).pieces
    assert len(pieces) == len({(piece.shape, piece.color) for piece in pieces}) == 15
    assert 1 < len({piece.shape for piece in pieces}) < 15
    assert 1 < len({piece.color for piece in pieces}) < 15


def test_pentomino_pieces_come_in_all_eight_poses():
    pieces = [piece for seed in range(10) for piece in deal("pentomino", seed).pieces]
    assert {(piece.rotation, piece.mirrored) for piece in pieces} == {
        (rotation, mirrored) for rotation in (0, 90, 180, 270) for mirrored in (False, True)
    }


@given(seeds)
def test_pentomino_plain_has_all_twelve_in_one_colour(seed):
    pieces = deal("pentomino-plain", seed).pieces
    assert sorted(piece.shape for piece in pieces) == list("FILNPTUVWXYZ")
    assert len({piece.color for piece in pieces}) == 1


@settings(max_examples=20)
@given(seeds)
def test_tangram_has_twenty_figures_repeated_as_little_as_possible(seed):
    shapes = Counter(piece.shape for piece in deal("tangram", seed).pieces)
    assert sorted(shapes) == list("ABCDEFGHIJKL")
    assert Counter(shapes.values()) == {1: 4, 2: 8}


def test_tangram_pieces_come_in_three_sizes_and_all_hues():
    pieces = [piece for seed in range(5) for piece in deal("tangram", seed).pieces]
    assert {piece.size for piece in pieces} == {0.1, 0.15, 0.2}
    assert {int(6 * colorsys.rgb_to_hsv(*piece.rgb)[0]) for piece in pieces} == set(range(6))


@given(seeds)
def test_tangram_classic_has_the_twelve_figures_upright_in_black(seed):
    pieces = deal("tangram-classic", seed).pieces
    assert sorted(piece.shape for piece in pieces) == list("ABCDEFGHIJKL")
    assert {(p.color, p.rotation, p.mirrored) for p in pieces} == {("#000000", 0, False)}


@every_board
@settings(max_examples=20)
@given(seed=seeds, finds=st.lists(st.integers(0, 19), min_size=1, max_size=8))
def test_a_found_piece_moves_to_a_free_place_and_nothing_else_changes(name, seed, finds):
    scene, random = deal(name, seed), Random(seed)
    assert_drawn_apart_and_on_the_board(scene)
    for find in finds:
        found = scene.pieces[find % len(scene.pieces)]
        after = BOARDS[name].move(scene, found.id, random)
        moved = after.piece(found.id)
        assert (moved.x, moved.y) != (found.x, found.y)
        expected = [replace(p, x=moved.x, y=moved.y) if p is found else p for p in scene.pieces]
        assert after == Scene(scene.family, expected)
        assert_drawn_apart_and_on_the_board(after)
        scene = after


def test_a_found_piece_stays_where_there_is_no_free_place():
    centres = [0.125, 0.375, 0.625, 0.875]
    pieces = [Piece(f"{x} {y}", "A", "#000000", x, y, size=0.2) for x in centres for y in centres]
    full = Scene("tangram", pieces)
    assert BOARDS["tangram-classic"].move(full, pieces[5].id, Random(0)) == full


def test_a_board_is_found_by_its_name_as_typed():
    assert board_named(" Tangram-Classic\n") is BOARDS["tangram-classic"]


def test_an_unknown_board_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"'chess'.*pentomino-plain"):
        board_named("chess")
