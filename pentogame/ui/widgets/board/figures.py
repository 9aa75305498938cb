"""Paints a lab's own figures, from pictures that are drawn in the background."""

import math
from concurrent.futures import Future
from functools import cache, lru_cache, partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import (
    QFont,
    QFontInfo,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from pentogame.scene.figures import Figures
from pentogame.scene.pieces import Scene
from pentogame.ui.widgets.board.renderer import Job, Renderer, Urgency
from pentogame.ui.widgets.board.tracing import Fonts, Square, Trace, draw, has_ink, is_bitmap, trace

_MOST_TRACED_AHEAD = 1500
_MOST_CHECKED_IN_FULL = 100
_MOST_PIXELS = 2048
_VECTOR_FILE_SCALE = 4  # a saved drawing holds a figure as a picture, fine enough for print
_REPAINT_MS = 40
_UNIT_SQUARE = QRectF(-0.5, -0.5, 1, 1)
_GENERIC_FONTS = {
    "font_family": ("serif", QFont.StyleHint.Serif),
    "serif_family": ("serif", QFont.StyleHint.Serif),
    "sans_serif_family": ("sans-serif", QFont.StyleHint.SansSerif),
    "monospace_family": ("monospace", QFont.StyleHint.Monospace),
}

_registered: dict[str, Figures] = {}
_renderer = cache(Renderer)


def register_figures(figures: Figures) -> None:
    """Make these figures available to every widget that draws pieces of their family."""
    _registered[figures.family] = figures
    for name in figures.names[:_MOST_TRACED_AHEAD]:  # so that no trial waits for them
        _renderer().submit(_trace_job(figures.drawings[name]), Urgency.IDLE)


class Drawing:
    """A figure whose ink just fits a square of side 1 around the origin."""

    def __init__(self, figure: bytes, traced: Trace) -> None:
        self._figure = figure
        self._ink = traced.ink
        self._draft = QImage.fromData(traced.draft)
        self._awaited: Future[bytes | None] | None = None
        self.pale = traced.pale
        """Whether the figure is so light that it needs an outline to show on the board."""
        self.silhouette = QPainterPath()
        for corners in traced.outlines:
            self.silhouette.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
            self.silhouette.closeSubpath()

    def paint(self, painter: QPainter, place: QTransform) -> None:
        painter.save()
        painter.setTransform(place, combine=True)
        to_device = painter.deviceTransform()
        scale = math.hypot(to_device.m11(), to_device.m12())
        raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        pixels = max(round(scale if raster else scale * _VECTOR_FILE_SCALE), 1)
        image = self._image(min(pixels, _MOST_PIXELS), painter)
        exact = raster and image.width() == pixels
        if exact:
            painter.scale(pixels / scale, pixels / scale)  # pixel for pixel, so edges stay crisp
        smooth = to_device.isRotating() or not exact
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.drawImage(_UNIT_SQUARE, image)
        painter.restore()

    def _image(self, pixels: int, painter: QPainter) -> QImage:
        """The picture at this size. A file waits for it; a window gets the draft meanwhile."""
        job = _picture_job(self._figure, self._ink, pixels)
        if not job.future.done() and _repaint_later(painter):
            # One at a time, or resizing the window would order every size on the way.
            if self._awaited is None or self._awaited.done():
                self._awaited = _renderer().submit(job, Urgency.SOON)
            return self._draft
        png = _renderer().submit(job, Urgency.NOW).result()
        return _decoded(png) if png else self._draft


def drawing_of(family: str, shape: str) -> Drawing | None:
    figures = _registered.get(family)
    return _drawing(figures.drawings[shape]) if figures and shape in figures.drawings else None


def still_preparing(painter: QPainter, scene: Scene) -> bool:
    """True if a window should leave these pieces out for now, rather than stall until they come."""
    figures = _registered.get(scene.family)
    if figures is None:
        return False
    shapes = (piece.shape for piece in scene.pieces if piece.shape in figures.drawings)
    jobs = [_trace_job(figures.drawings[shape]) for shape in shapes]
    # A larger scene would push its own figures out of the cache, and never be ready.
    if len(jobs) > _MOST_TRACED_AHEAD:
        return False
    futures = [_renderer().submit(job, Urgency.NOW) for job in jobs]
    return not all(future.done() for future in futures) and _repaint_later(painter)


def _repaint_later(painter: QPainter) -> bool:
    """Schedule another paint and return True. For a file, which is painted once, return False."""
    device = painter.device()
    # A widget that is being saved as a file shares that file's painter.
    if not isinstance(device, QWidget) or device.sharedPainter():
        return False
    QTimer.singleShot(_REPAINT_MS, device, device.update)
    return True


def blank_figures(figures: Figures) -> list[str]:
    """The names of the figures that draw nothing. Any thread may call this."""
    few = len(figures.names) <= _MOST_CHECKED_IN_FULL
    blank = []
    for name, figure in figures.drawings.items():
        if is_bitmap(figure):  # a blank one is refused when it is read
            continue
        job: Job[Any] = _trace_job(figure) if few else Job(partial(has_ink, figure, _fonts(figure)))
        if not _renderer().submit(job, Urgency.SOON).result():
            blank.append(name)
    return blank


@lru_cache(maxsize=256)
def _drawing(figure: bytes) -> Drawing | None:
    traced = _renderer().submit(_trace_job(figure), Urgency.NOW).result()
    return Drawing(figure, traced) if traced else None


@lru_cache(maxsize=_MOST_TRACED_AHEAD)
def _trace_job(figure: bytes) -> Job[Trace | None]:
    return Job(partial(trace, figure, _fonts(figure)))


@lru_cache(maxsize=512)
def _picture_job(figure: bytes, ink: Square, pixels: int) -> Job[bytes]:
    return Job(partial(draw, figure, _fonts(figure), ink, pixels))


@lru_cache(maxsize=256)
def _decoded(png: bytes) -> QImage:
    return QImage.fromData(png).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _fonts(figure: bytes) -> Fonts:
    """Installed fonts for the figure's text, since resvg drops text whose font is missing."""
    if is_bitmap(figure) or b"<text" not in figure:
        return {}
    fonts = {}
    for option, (family, hint) in _GENERIC_FONTS.items():
        font = QFont(family)
        font.setStyleHint(hint)
        fonts[option] = QFontInfo(font).family()
    return fonts
