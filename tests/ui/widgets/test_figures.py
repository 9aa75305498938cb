import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from pentogame.scene.figures import read_figures
from pentogame.scene.pieces import Piece
from pentogame.ui.widgets.board.figures import drawing_of, register_figures
from pentogame.ui.widgets.board.pieces import PAPER, paint_thumbnail, piece_path
from tests.support.figures import write_figures

TILE = QRectF(0, 0, 100, 100)


@pytest.fixture
def family(tmp_path):
    figures = read_figures(write_figures(tmp_path))
    register_figures(figures)
    return figures.family


def piece(shape, **look):
    return Piece("p1", shape, "#000000", 0.5, 0.5, size=1, **look)


def thumbnail(family, shape, ratio=1):
    image = QImage(100 * ratio, 100 * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(PAPER)
    with QPainter(image) as painter:
        paint_thumbnail(painter, TILE, family, piece(shape))
    return image


def test_a_figure_keeps_its_colours_and_an_unknown_one_is_a_stand_in(family):
    assert thumbnail(family, "ball").pixelColor(50, 25).name() == "#ff0000"
    assert thumbnail(family, "ring").pixelColor(50, 25) == PAPER
    assert thumbnail("figures-other", "ball").pixelColor(50, 25).name() == "#000000"


def test_the_outline_follows_the_ink_and_not_the_page(family):
    roof = piece_path(family, piece("roof"), TILE)
    assert roof.contains(QPointF(50, 35)) and not roof.contains(QPointF(15, 35))
    stick = piece_path(family, piece("stick", rotation=90), TILE).boundingRect()
    assert stick.getRect() == pytest.approx((6, 44.5, 88, 11), abs=1)


def test_edges_are_crisp_on_a_dense_screen(family):
    image = thumbnail(family, "stick", ratio=2)
    across = [image.pixelColor(x, 100).name() for x in range(200)]
    assert "#008000" in across
    assert sum(colour not in ("#008000", PAPER.name()) for colour in across) <= 2


def test_all_of_kilogram_is_drawn(corpora):
    figures = read_figures(corpora / "kilogram" / "tangrams-svg")
    register_figures(figures)
    for name in figures.names:
        drawing = drawing_of(figures.family, name)
        box = drawing.silhouette.boundingRect()
        assert drawing.pale and max(box.width(), box.height()) == pytest.approx(1, abs=0.04), name
