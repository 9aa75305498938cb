from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from pentogame.game import events as ev
from pentogame.scene.boards import BOARDS
from pentogame.scene.pieces import Piece, Scene
from pentogame.ui.widgets.board.picture import BoardPicture, paint_board, playing_area
from pentogame.ui.widgets.board.pieces import PAPER
from pentogame.ui.widgets.board.view import BoardView
from pentogame.ui.widgets.theme import DARK, LIGHT, apply_theme
from tests.ui.streams import Stream


def board_image(picture, side=800):
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(PAPER)
    with QPainter(image) as painter:
        paint_board(painter, QRectF(0, 0, side, side), picture)
    return image


def centre(square, piece):
    area = playing_area(square)
    return (area.topLeft() + QPointF(piece.x, piece.y) * area.width()).toPoint()


def dark_shapes(picture):
    grey = board_image(picture, 400).convertToFormat(QImage.Format.Format_Grayscale8)
    return [value < 150 for value in bytes(grey.constBits())]


def test_marks_differ_in_form_and_not_only_in_colour():
    plain = BoardPicture(Stream().scene)
    marks = [{"target": "p1"}, {"hypothesis": "p1"}, {"question": "p1"}, {"found": "p1"}]
    marks += [{"ruled_out": ("p1",)}, {"declined": ("p1",)}, {}]
    for one, other in combinations([dark_shapes(replace(plain, **mark)) for mark in marks], 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > 20


def test_the_board_ignores_the_theme(qapp, shown):
    board = shown(BoardView(), (400, 400))
    board.show_round(Stream().say("red", p1=0.7).round)
    light = board.grab().toImage().copy(10, 10, 380, 380)
    apply_theme(qapp, DARK)
    dark = board.grab().toImage().copy(10, 10, 380, 380)
    apply_theme(qapp, LIGHT)
    assert light == dark


def test_a_hidden_target_and_hidden_beliefs_leave_no_trace():
    game = Stream()
    game.say("red", p1=0.7)
    round = game.emit(ev.HypothesisChanged, piece="p1").round
    assert BoardPicture.of(round, target=False, beliefs=False) == BoardPicture(game.scene)


@pytest.mark.parametrize("name", BOARDS)
def test_every_piece_can_be_clicked(qtbot, shown, name):
    board, clicked = shown(BoardView(), (700, 500)), []
    scene = BOARDS[name].deal(Random(1))
    board.show_picture(BoardPicture(scene))
    board.piece_clicked.connect(clicked.append)
    for piece in scene.pieces:
        qtbot.mouseClick(board, Qt.MouseButton.LeftButton, pos=centre(board.square(), piece))
    qtbot.mouseClick(board, Qt.MouseButton.LeftButton, pos=QPointF(5, 5).toPoint())
    assert clicked == scene.ids


def test_a_moved_piece_glides_and_then_the_board_rests(qtbot, shown):
    board, piece = shown(BoardView(), (400, 400)), Piece("a", "X", "#ff0000", 0.2, 0.2)
    moved = replace(piece, x=0.8, size=0.15)

    def red_at(place):
        spot = centre(board.square(), place) + QPointF(2, 2).toPoint()
        return board.grab().toImage().pixelColor(spot).name() == "#ff0000"

    board.show_picture(BoardPicture(Scene("pentomino", (piece,))))
    board.show_picture(BoardPicture(Scene("pentomino", (moved,))))
    assert red_at(piece)
    qtbot.waitUntil(lambda: red_at(moved))
    assert not red_at(piece)


def test_unknown_shapes_are_labelled_stand_ins():
    def image(shape):
        return board_image(BoardPicture(Scene("lab", (Piece("a", shape, "#3366cc", 0.5, 0.5),))))

    assert image("mug") != image("jug")


def test_a_crowded_scene_paints_as_svg():
    pieces = [Piece(f"{i}", "F", "#123456", i % 20 / 20, i // 20 / 20) for i in range(400)]
    picture = BoardPicture(Scene("pentomino", pieces), "7", (1 / 400,) * 400, "8")
    file, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(file)
    with QPainter(svg) as painter:
        paint_board(painter, QRectF(0, 0, 600, 600), picture)
    assert bytes(file.data().data()).count(b'fill="#123456"') == 400


def pixels(picture):
    image = board_image(picture, 500)
    return np.array(image.constBits()).view(np.uint32)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("guessed", [False, True])
def test_the_targets_marks_leave_its_percentage_whole(board, guessed):
    dealt = BOARDS[board].deal(Random(1))
    for piece in dealt.pieces:
        scene = Scene(dealt.family, (piece,))
        plain = BoardPicture(scene, belief=(1.0,), hypothesis=piece.id if guessed else None)
        # Nearly the same share has the same wash, and another text.
        text = pixels(replace(plain, belief=(0.9951,))) != pixels(replace(plain, belief=(0.9949,)))
        marks = pixels(plain) != pixels(replace(plain, target=piece.id))
        assert text.any() and marks.any() and not (text & marks).any(), piece


def test_the_targets_tag_does_not_hide_the_percentage_above_it():
    pieces = [Piece(id, "X", "#e02424", 0.5, y, size=0.25) for id, y in (("a", 0.3), ("b", 0.48))]
    picture = BoardPicture(Scene("pentomino", pieces), hypothesis="a")

    def text_pixels(picture):
        shares = [(0.9951, 0.0049), (0.9949, 0.0049)]
        first, second = (pixels(replace(picture, belief=belief)) for belief in shares)
        return np.count_nonzero(first != second)

    assert text_pixels(replace(picture, target="b")) > 0.9 * text_pixels(picture)
