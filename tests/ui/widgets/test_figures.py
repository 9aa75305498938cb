import base64
import os
import re
import time
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QBuffer, QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from pentogame.scene.figures import read_figures
from pentogame.scene.pieces import Piece, Scene
from pentogame.ui.replay.session_page import save_picture
from pentogame.ui.widgets.board import renderer
from pentogame.ui.widgets.board.figures import (
    _renderer,
    blank_figures,
    drawing_of,
    register_figures,
)
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.board.pieces import PAPER, paint_thumbnail, piece_path
from pentogame.ui.widgets.board.renderer import Job, Renderer, Urgency
from pentogame.ui.widgets.board.tracing import has_ink
from pentogame.ui.widgets.board.view import BoardView
from tests.support.figures import SHAPES, svg, write_figures

TILE = QRectF(0, 0, 100, 100)
# Points of the square that the ink fills, from -1 to 1.
MIDDLE, TOP_LEFT, BOTTOM_LEFT, LEFT = (0, 0), (-0.85, -0.85), (-0.85, 0.9), (-0.85, -0.1)


def circle(colour):
    return {MIDDLE: colour, LEFT: colour, TOP_LEFT: PAPER, BOTTOM_LEFT: PAPER}


def triangle(colour):
    return {MIDDLE: colour, BOTTOM_LEFT: colour, TOP_LEFT: PAPER, LEFT: PAPER}


AS_MEANT = {
    "clip-red-circle": circle("red"),
    "css-green-triangle": triangle("#00a000"),
    "flowroot-orange-circle": circle("orange"),
    "hex8-orange-circle": circle("#ff8800"),
    "hsl-green-circle": circle("#009900"),
    "illustrator-blue-triangle": triangle("blue"),
    "illustrator-clip-red-triangle": triangle("red"),
    "inkscape-gradient": {(-0.8, 0): "#e50019", (0.8, 0): "#1900e5", TOP_LEFT: PAPER},
    "nested-square-and-circle": {TOP_LEFT: "blue", (0.5, 0.5): "red", BOTTOM_LEFT: PAPER},
    "percent-brown-circle": {MIDDLE: "brown", TOP_LEFT: "white", LEFT: "white"},
    "rgba-purple-circle": circle("#c800c8"),
    "symbol-teal-circle": circle("teal"),
}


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


def test_kilogram_is_drawn(corpora):
    figures = read_figures(corpora / "kilogram" / "tangrams-svg")
    register_figures(figures)
    assert not blank_figures(figures)
    for name in figures.names[::10]:
        drawing = drawing_of(figures.family, name)
        box = drawing.silhouette.boundingRect()
        assert drawing.pale and max(box.width(), box.height()) == pytest.approx(1, abs=0.04), name


def registered(folder):
    figures = read_figures(folder)
    register_figures(figures)
    return figures.family


def assert_colours(image, colours):
    for (x, y), colour in colours.items():
        found = image.pixelColor(*(round(image.width() * (0.5 + 0.37 * v)) for v in (x, y)))
        assert found.getRgb() == pytest.approx(QColor(colour).getRgb(), abs=4), (x, y)


def encoded(kind):
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(QColor("red"))
    file = QBuffer()
    image.save(file, kind)
    return base64.b64encode(file.data().data()).decode()


@pytest.mark.parametrize("name", AS_MEANT)
def test_ordinary_files_are_drawn_as_meant(name):
    family = registered(Path(__file__).with_name("svg"))
    assert_colours(thumbnail(family, name), AS_MEANT[name])
    assert_colours(thumbnail(family, name, ratio=2), AS_MEANT[name])


@pytest.mark.parametrize(
    ("page", "body"),
    [
        ('width="210mm" height="297mm"', '<circle cx="90mm" cy="90mm" r="60mm" fill="red"/>'),
        ('viewBox="0 0 0.7 0.3"', '<circle cx="0.3" cy="0.15" r="0.14" fill="red"/>'),
        ("", '<circle cx="300" cy="200" r="150" fill="red"/>'),
        ('viewBox="0 0 9 4"', '<circle cx="2" cy="2" r="2" fill="red"/><path d="M6 5h2v1H6z"/>'),
    ],
)
def test_a_page_may_have_any_units_and_hides_what_lies_beside_it(tmp_path, page, body):
    (write_figures(tmp_path) / "disc.svg").write_text(f"<svg {page}>{body}</svg>")
    assert_colours(thumbnail(registered(tmp_path), "disc"), circle("red"))


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
@pytest.mark.parametrize("stated", ["image/png", "image/svg+xml"])
def test_an_embedded_picture_is_drawn_whatever_type_it_states(tmp_path, kind, stated):
    body = f'<image width="80" height="80" href="data:{stated};base64,{encoded(kind)}"/>'
    family = registered(write_figures(tmp_path, SHAPES | {"photo": body}))
    assert_colours(thumbnail(family, "photo"), {MIDDLE: "red"})


def test_text_is_drawn_even_in_a_font_that_is_missing(qapp, tmp_path):
    texts = {
        "plain": '<text y="50">A</text>',
        "missing": '<text y="50" font-family="No Such Font">A</text>',
        "linked": '<text y="50"><a href="other.svg">A</a></text>',
        "empty": '<text y="50"/>',
    }
    assert blank_figures(read_figures(write_figures(tmp_path, texts))) == ["empty"]


def test_nothing_is_loaded_from_outside_the_file(tmp_path):
    sheet = tmp_path / "sheet.css"
    sheet.write_text("rect { fill: red }")
    paint = tmp_path / "paint.svg"
    paint.write_text(
        svg('<linearGradient id="a"><stop stop-color="red"/></linearGradient>' + SHAPES["ball"])
    )
    square = '<rect width="90" height="90" fill="{}"/>'
    shapes = {
        "styled": f'<style>@import url("{sheet}");</style>' + square.format("black"),
        "painted": square.format(f"url({paint}#a)"),
    }
    family = registered(write_figures(tmp_path / "own", shapes))
    for name in shapes:
        assert_colours(thumbnail(family, name), {MIDDLE: "black"})
    # Reading refuses such a link. Drawing would not follow it either.
    assert not has_ink(svg(f'<image width="90" height="90" href="{paint}"/>').encode(), {})


def test_a_window_sharpens_by_itself_and_a_saved_view_is_sharp_at_once(qtbot, shown, tmp_path):
    family = registered(write_figures(tmp_path / "own"))
    picture = BoardPicture(Scene(family, (piece("stick"),)))
    board = shown(BoardView(), (640, 640))
    board.show_picture(picture)

    def blurred(image):
        across = [image.pixelColor(x, image.height() // 2) for x in range(20, image.width() - 20)]
        return sum(colour not in (QColor("green"), PAPER) for colour in across)

    save_picture(board, board.rect(), tmp_path / "view.png")
    assert blurred(QImage(str(tmp_path / "view.png"))) <= 2
    save_picture(board, board.rect(), tmp_path / "view.svg")
    (embedded,) = re.findall('base64,([^"]*)', (tmp_path / "view.svg").read_text())
    assert QImage.fromData(base64.b64decode(embedded)).width() > 2000

    board.resize(700, 700)

    def on_screen():
        return board.screen().grabWindow(board.winId()).toImage()

    qtbot.waitUntil(lambda: on_screen().pixelColor(350, 75) == QColor("green"), timeout=20_000)
    qtbot.waitUntil(lambda: blurred(on_screen()) <= 2, timeout=20_000)


def test_a_job_that_crashes_or_hangs_costs_only_itself(monkeypatch):
    drawer = Renderer()

    def result(*call):
        return drawer.submit(Job(partial(*call)), Urgency.NOW).result()

    assert result(os._exit, 1) is None
    assert result(os.getpid) not in (None, os.getpid())
    with monkeypatch.context() as patch:
        patch.setattr(renderer, "MAX_SECONDS", 0.1)
        assert result(time.sleep, 600) is None
    assert result(abs, -1) == 1


def test_a_window_does_not_wait_for_figures_that_are_not_ready(qtbot, shown, tmp_path):
    board = shown(BoardView(), (400, 400))
    gate = tmp_path / "gate"
    waiting = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.01)"
    _renderer().submit(Job(partial(exec, waiting, {})), Urgency.NOW)
    late = {"late": '<rect width="71" height="71" fill="green"/>'}
    family = registered(write_figures(tmp_path / "own", SHAPES | late))
    board.show_picture(BoardPicture(Scene(family, (piece("late"),))))
    before = board.grab().toImage().pixelColor(200, 200)
    gate.touch()
    assert before == PAPER
    qtbot.waitUntil(
        lambda: board.grab().toImage().pixelColor(200, 200) == QColor("green"), timeout=20_000
    )
