"""Draws one piece, on a board or as a thumbnail."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from pentogame.scene.outlines import outline
from pentogame.scene.pieces import Piece
from pentogame.ui.widgets.board.figures import Drawing, drawing_of
from pentogame.ui.widgets.painting import round_pen, sized_font, with_alpha

# Stimuli must look the same to every player, so these two ignore the theme.
PAPER = QColor("#fbfaf6")
INK = QColor("#1d2230")


@lru_cache(maxsize=512)
def _unit_path(family: str, shape: str, rotation: float, mirrored: bool) -> QPainterPath | None:
    unit_piece = Piece("", shape, "#000000", 0, 0, size=1, rotation=rotation, mirrored=mirrored)
    polygons = outline(family, unit_piece)
    if not polygons:
        return None
    # One path, not one per tan: filled together, neighbours leave no hairline between them.
    path = QPainterPath()
    for polygon in polygons:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in polygon]))
        path.closeSubpath()
    return path


def _orientation(piece: Piece) -> QTransform:
    return QTransform().rotate(piece.rotation).scale(-1 if piece.mirrored else 1, 1)


def piece_path(family: str, piece: Piece, board: QRectF) -> QPainterPath:
    """The piece's silhouette on a square board, or the tile that stands in for it."""
    path = _unit_path(family, piece.shape, piece.rotation, piece.mirrored)
    if drawing := drawing_of(family, piece.shape):
        path = _orientation(piece).map(drawing.silhouette)
    elif path is None:
        path = QPainterPath()
        path.addRoundedRect(QRectF(-0.45, -0.45, 0.9, 0.9), 0.16, 0.16)
    # Tangrams fill their squares, which may touch; a little air keeps two figures apart.
    side = piece.size * board.width() * (1.0 if family == "pentomino" else 0.88)
    x, y = board.left() + piece.x * board.width(), board.top() + piece.y * board.height()
    return QTransform(side, 0, 0, side, x, y).map(path)


def paint_piece(painter: QPainter, family: str, piece: Piece, path: QPainterPath) -> None:
    if drawing := drawing_of(family, piece.shape):
        _paint_figure(painter, drawing, piece, path)
        return
    colour = QColor(piece.color)
    box = path.boundingRect()
    painter.fillPath(path, colour)
    if _unit_path(family, piece.shape, piece.rotation, piece.mirrored) is None:
        _label_stand_in(painter, piece, box)
    elif family == "pentomino":
        painter.strokePath(path, QPen(colour.darker(128), 0))  # hairlines are by far the quickest


def _paint_figure(painter: QPainter, drawing: Drawing, piece: Piece, path: QPainterPath) -> None:
    unit = _orientation(piece).map(drawing.silhouette).boundingRect()
    box = path.boundingRect()
    side = max(box.width(), box.height()) / max(unit.width(), unit.height())
    origin = box.center() - unit.center() * side
    painter.fillPath(path, PAPER)  # or the inside of a ring would show through a line drawing
    drawing.paint(
        painter, _orientation(piece) * QTransform(side, 0, 0, side, origin.x(), origin.y())
    )
    if drawing.pale:
        painter.strokePath(path, round_pen(with_alpha(INK, 0.75), max(side / 110, 0.6)))


def _label_stand_in(painter: QPainter, piece: Piece, box: QRectF) -> None:
    if box.width() < 14:
        return
    red, green, blue = piece.rgb
    brightness = 0.3 * red + 0.59 * green + 0.11 * blue
    painter.setPen(INK if brightness > 0.55 else PAPER)
    pixels = box.width() * max(0.16, min(0.45, 1.3 / max(len(piece.shape), 1)))
    painter.setFont(sized_font(painter.font(), pixels, bold=True))
    text = painter.fontMetrics().elidedText(
        piece.shape, Qt.TextElideMode.ElideMiddle, int(box.width() * 0.94)
    )
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_thumbnail(painter: QPainter, tile: QRectF, family: str, piece: Piece) -> None:
    """Paint the piece alone, so that it fills a small square of board."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(PAPER)
    painter.drawRoundedRect(tile, tile.width() / 5, tile.width() / 5)
    centred = replace(piece, x=0.5, y=0.5, size=1.0)
    box = piece_path(family, centred, tile).boundingRect()
    fitted = replace(centred, size=0.74 * tile.width() / max(box.width(), box.height()))
    paint_piece(painter, family, fitted, piece_path(family, fitted, tile))
    painter.restore()
