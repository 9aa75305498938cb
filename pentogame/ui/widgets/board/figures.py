"""Draws a lab's own SVG figures, and finds their silhouettes."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtSvg import QSvgRenderer

from pentogame.scene.figures import Figures

_TRACE_PIXELS = 256
_SEAM_PIXELS = 2  # gaps up to twice as wide, as between tans, are no part of a silhouette
_LARGEST_CACHED_PIXELS = 1024
_UNIT = QRectF(-0.5, -0.5, 1, 1)

_registered: dict[str, Figures] = {}


def register_figures(figures: Figures) -> None:
    """From now on, every widget draws the pieces of this family."""
    _registered[figures.family] = figures
    drawing_of(figures.family, figures.names[0])  # so that no trial waits for the imports


@dataclass(frozen=True, eq=False)
class Drawing:
    """A figure whose ink just fits a square of side 1 around the origin."""

    renderer: QSvgRenderer
    page: QRectF
    silhouette: QPainterPath
    pale: bool
    """It would hardly show on the board without a line around it."""

    def paint(self, painter: QPainter, place: QTransform) -> None:
        painter.save()
        painter.setTransform(place, combine=True)
        onto = painter.deviceTransform()
        scale = math.hypot(onto.m11(), onto.m12())
        pixels = round(scale)
        on_screen = painter.paintEngine().type() == QPaintEngine.Type.Raster
        if on_screen and 0 < pixels <= _LARGEST_CACHED_PIXELS:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, onto.isRotating())
            painter.scale(pixels / scale, pixels / scale)  # pixel for pixel, so edges stay crisp
            painter.drawImage(_UNIT, _cached_image(self, pixels))
        else:
            self.renderer.render(painter, self.page)
        painter.restore()


def drawing_of(family: str, shape: str) -> Drawing | None:
    figures = _registered.get(family)
    return _drawing(figures.drawings[shape]) if figures and shape in figures.drawings else None


def blank_figures(figures: Figures) -> list[str]:
    """The names of those in which Qt finds nothing to draw. It may run on any thread."""
    drawings = figures.drawings.items()
    return [name for name, svg in drawings if _cropped_page(QSvgRenderer(QByteArray(svg))) is None]


def _cropped_page(renderer: QSvgRenderer) -> QRectF | None:
    """Where to put the page so that its ink fills the unit square; None if there is no ink."""
    size = renderer.viewBoxF().size()
    if not renderer.isValid() or size.isEmpty():
        return None
    size.scale(1, 1, Qt.AspectRatioMode.KeepAspectRatio)
    page = QRectF(QPointF(-size.width() / 2, -size.height() / 2), size)
    rows, columns = np.nonzero(_pixels(renderer, page)[..., 3])
    if not len(rows):
        return None
    corner, end = QPointF(columns.min(), rows.min()), QPointF(columns.max() + 1, rows.max() + 1)
    ink = QRectF(corner / _TRACE_PIXELS, end / _TRACE_PIXELS).translated(-0.5, -0.5)
    zoom = 1 / max(ink.width(), ink.height())
    return QRectF((page.topLeft() - ink.center()) * zoom, size * zoom)


@lru_cache(maxsize=256)
def _drawing(svg: bytes) -> Drawing | None:
    renderer = QSvgRenderer(QByteArray(svg))
    if (page := _cropped_page(renderer)) is None:
        return None
    pixels = _pixels(renderer, page)
    inked = pixels[..., 3] > pixels[..., 3].max() // 4
    pale = bool(np.percentile(pixels[inked][:, :3] @ [0.3, 0.59, 0.11], 2) > 180)
    return Drawing(renderer, page, _silhouette(inked, holes=pale), pale)


@lru_cache(maxsize=256)
def _cached_image(drawing: Drawing, side: int) -> QImage:
    return _image(drawing.renderer, drawing.page, side)


def _image(renderer: QSvgRenderer, page: QRectF, side: int) -> QImage:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        renderer.render(painter, QTransform(side, 0, 0, side, side / 2, side / 2).mapRect(page))
    return image


def _pixels(renderer: QSvgRenderer, page: QRectF) -> NDArray[np.uint8]:
    image = _image(renderer, page, _TRACE_PIXELS).convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(_TRACE_PIXELS, _TRACE_PIXELS, 4)


def _silhouette(inked: NDArray[np.bool_], holes: bool) -> QPainterPath:
    from contourpy import contour_generator
    from scipy import ndimage

    margin = _SEAM_PIXELS + 1
    solid = ndimage.binary_closing(np.pad(inked, margin), np.ones((3, 3)), _SEAM_PIXELS)
    path = QPainterPath()
    for line in contour_generator(z=solid if holes else ndimage.binary_fill_holes(solid)).lines(
        0.5
    ):
        corners = (_corners(np.asarray(line)) + 0.5 - margin) / _TRACE_PIXELS - 0.5
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
        path.closeSubpath()
    return path


def _corners(line: NDArray[np.float64]) -> NDArray[np.float64]:
    """Straightens the pixels' steps (Ramer-Douglas-Peucker)."""
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        points, chord = line[first:last] - line[first], line[last] - line[first]
        along = np.clip(points @ chord / max(chord @ chord, 1e-9), 0, 1)
        away = np.linalg.norm(points - along[:, None] * chord, axis=1)
        if away.max() > 1:
            kept.add(farthest := first + int(away.argmax()))
            spans += [(first, farthest), (farthest, last)]
    return line[sorted(kept)]
