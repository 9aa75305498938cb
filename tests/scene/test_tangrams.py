import math
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF
from PySide6.QtSvg import QSvgRenderer
from scipy.spatial import ConvexHull

from pentogame.scene.tangrams import FIGURES

LETTERS = "ABCDEFGHIJKL"
ROOT = math.sqrt(2)
# Sides and area, in units of the square's side. A convex tan is fixed by these.
TANS = [
    *[(1, 1, ROOT, 0.5)] * 2,
    (ROOT, ROOT, 2, 1),
    *[(2, 2, 2 * ROOT, 2)] * 2,
    (1, 1, 1, 1, 1),
    (1, 1, ROOT, ROOT, 1),
]
CANVAS = 400


def sides(polygon):
    return np.roll(polygon, -1, axis=0) - polygon


def gap(first, second):
    """The widest gap across any side of two convex polygons: 0 if they touch, below on overlap."""
    normals = np.vstack([sides(first), sides(second)]) @ [[0, 1], [-1, 0]]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    a, b = np.array(first) @ normals.T, np.array(second) @ normals.T
    return np.maximum(a.min(0) - b.max(0), b.min(0) - a.max(0)).max()


def silhouette(paint):
    """What `paint` draws, centred and scaled to fit a square, as a mask."""
    image = QImage(CANVAS, CANVAS, QImage.Format.Format_Grayscale8)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint(painter)
    ink = np.array(image.constBits()).reshape(CANVAS, CANVAS) < 240
    points = np.argwhere(ink)
    low, high = points.min(0), points.max(0)
    offsets = np.linspace(-0.5, 0.5, 200) * (high - low).max()
    rows, columns = (np.rint(middle + offsets).astype(int) + CANVAS for middle in (low + high) / 2)
    return np.pad(ink, CANVAS)[np.ix_(rows, columns)]


def ours(letter):
    def paint(painter):
        painter.setWindow(-6, -6, 12, 12)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.black)
        for tan in FIGURES[letter]:
            painter.drawPolygon(QPolygonF([QPointF(*point) for point in tan]))

    return silhouette(paint)


def traditional(corpora, letter):
    drawing = (corpora / "kilogram" / "tangrams-svg" / f"page-{letter}.svg").read_bytes()
    renderer = QSvgRenderer(drawing.replace(b'stroke="white"', b""))  # no seams between the tans
    renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    return silhouette(lambda painter: renderer.render(painter, QRectF(0, 0, CANVAS, CANVAS)))


def intersection_over_union(first, second):
    return (first & second).sum() / (first | second).sum()


def test_the_figures_are_named_a_to_l():
    assert list(FIGURES) == list(LETTERS)


@pytest.mark.parametrize("letter", LETTERS)
def test_a_figure_is_made_of_the_seven_true_tans(letter):
    measured = [
        (*sorted(np.linalg.norm(sides(tan), axis=1)), ConvexHull(tan).volume)
        for tan in FIGURES[letter]
    ]
    assert sorted(np.round(tan, 9).tolist() for tan in measured) == sorted(
        np.round(tan, 9).tolist() for tan in TANS
    )


@pytest.mark.parametrize(("shift", "expected"), [(0.75, -0.25), (1, 0), (1.5, 0.5)])
def test_the_gap_tells_overlap_from_touch_and_distance(shift, expected):
    square = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
    assert gap(square, np.add(square, (shift, 0))) == pytest.approx(expected)


@pytest.mark.parametrize("letter", LETTERS)
def test_no_tans_overlap(letter):
    assert min(gap(*pair) for pair in combinations(FIGURES[letter], 2)) > -1e-9


@pytest.mark.parametrize("letter", LETTERS)
def test_a_figure_hangs_together(letter):
    first, *loose = FIGURES[letter]
    joined = [first]
    for tan in joined:
        joined += [other for other in loose if other not in joined and gap(tan, other) < 1e-9]
    assert len(joined) == 7


def test_the_figures_differ_from_each_other(qapp):
    masks = {letter: ours(letter) for letter in LETTERS}
    for first, second in combinations(LETTERS, 2):
        assert intersection_over_union(masks[first], masks[second]) < 0.75, (first, second)


@pytest.mark.parametrize("letter", LETTERS)
def test_a_figure_has_the_traditional_silhouette(qapp, corpora, letter):
    # Tans in the traditional drawings are not all true to size, so no exact figure matches fully.
    assert intersection_over_union(ours(letter), traditional(corpora, letter)) > 0.75
