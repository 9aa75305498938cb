"""Paints a board and its marks on any QPainter: a widget's, an image's or an SVG file's.

Every mark has a form of its own, so that none depends on colour: corner brackets for the target,
an outline for the hypothesis, a question mark, a cross for a wrong pick and a tick for a find.
"""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen, QPolygonF

from pentogame.game.round import Round
from pentogame.scene.pieces import Scene
from pentogame.ui.widgets.board.figures import still_preparing
from pentogame.ui.widgets.board.pieces import INK, PAPER, paint_piece, piece_path
from pentogame.ui.widgets.painting import draw_lines, round_pen, sized_font, with_alpha

GUESS = QColor("#4f46e5")
RIGHT = QColor("#15803d")
WRONG = QColor("#c2261f")
_EDGE = QColor("#dedbd0")
_QUIET = QColor("#6d7180")
# Sizes in this file are multiples of `unit`, a hundredth of the board's width.
_MARGIN = 0.04
_MOST_LABELS = 40
_WIDEST_SHARE = ">99%"

_Strokes = list[list[tuple[float, float]]]
_TICK: _Strokes = [[(-0.45, 0.03), (-0.12, 0.36), (0.46, -0.32)]]
_CROSS: _Strokes = [[(-0.35, -0.35), (0.35, 0.35)], [(-0.35, 0.35), (0.35, -0.35)]]


@dataclass(frozen=True)
class BoardPicture:
    """Everything that a board shows at one moment."""

    scene: Scene
    target: str | None = None
    belief: tuple[float, ...] | None = None
    hypothesis: str | None = None
    question: str | None = None
    ruled_out: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()
    found: str | None = None
    target_label: str = "Target"

    @classmethod
    def of(cls, round: Round, *, target: bool = True, beliefs: bool = True) -> "BoardPicture":
        """Without `beliefs`, the hypothesis is hidden too, as it would give them away.

        A round that the computer describes has no beliefs, and no target until it is over.
        """
        if round.seats.player_picks:
            target = target and round.outcome is not None
            beliefs = False
        guessing = beliefs and not round.outcome
        return cls(
            round.scene,
            round.target if target else None,
            round.belief if beliefs else None,
            round.hypothesis if guessing and round.hypothesis not in round.ruled_out else None,
            round.question,
            round.ruled_out,
            round.declined,
            round.target if round.outcome == "found" else None,
        )


def playing_area(square: QRectF) -> QRectF:
    """The part of the board that holds the pieces. The margin leaves room for their marks."""
    margin = square.width() * _MARGIN
    return square.adjusted(margin, margin, -margin, -margin)


def paint_paper(painter: QPainter, square: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(_EDGE, 0))
    painter.setBrush(PAPER)
    radius = min(12.0, square.width() / 16)
    painter.drawRoundedRect(square.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def paint_board(painter: QPainter, square: QRectF, picture: BoardPicture) -> None:
    painter.save()
    paint_paper(painter, square)
    if still_preparing(painter, picture.scene):
        painter.restore()
        return
    scene = picture.scene
    area = playing_area(square)
    unit = square.width() / 100
    paths = {piece.id: piece_path(scene.family, piece, area) for piece in scene.pieces}
    pad = 1.7 * unit
    boxes = {id: path.boundingRect().adjusted(-pad, -pad, pad, pad) for id, path in paths.items()}
    shares = dict(zip(paths, picture.belief, strict=True)) if picture.belief else {}
    guess = picture.question or picture.hypothesis

    painter.setPen(Qt.PenStyle.NoPen)
    for id, box in boxes.items():
        share = shares.get(id, 0.0)
        if id == picture.found or share > 0.02:
            wash = (RIGHT, 0.18) if id == picture.found else (GUESS, 0.24 * share**0.8)
            painter.setBrush(with_alpha(*wash))
            label_room = 0 if id in (guess, picture.found) else 1.4 * unit
            painter.drawRoundedRect(box.adjusted(0, 0, 0, label_room), 1.2 * unit, 1.2 * unit)
    for piece in scene.pieces:
        if piece.id in (guess, picture.found):
            _paint_ring(painter, paths[piece.id], RIGHT if picture.found else GUESS, unit)
        painter.setOpacity(0.25 if piece.id in picture.ruled_out else 1.0)
        paint_piece(painter, scene.family, piece, paths[piece.id])
        painter.setOpacity(1.0)

    for id, share in shares.items():
        if id not in picture.ruled_out and (len(shares) <= _MOST_LABELS or share >= 0.02):
            colour = None
            if id == picture.found:
                colour = RIGHT
            elif id == guess:
                colour = GUESS
            box = boxes[id]
            if picture.target and id != picture.target:
                tag = _target_tag(painter, boxes[picture.target], picture.target_label, unit)
                box = _clear_of(tag, box, bool(colour), unit)
            _paint_share(painter, box, share, colour, unit)
    if picture.target:
        gap = _tag_width(painter, _WIDEST_SHARE, unit) + unit if shares else 0.0
        boxes[picture.target] = _widened(boxes[picture.target], gap + 1.6 * unit)
        _paint_target(painter, boxes[picture.target], picture.target_label, gap, unit)
    badges: dict[str | None, tuple[QColor, _Strokes | None]] = {
        **dict.fromkeys(picture.declined, (_QUIET, _CROSS)),
        **dict.fromkeys(picture.ruled_out, (WRONG, _CROSS)),
        picture.question: (GUESS, None),
        picture.found: (RIGHT, _TICK),
    }
    for marked, (colour, strokes) in badges.items():
        if marked:
            centre = boxes[marked].topRight()
            if marked == picture.target:
                centre += QPointF(0.4, 2.6) * unit  # clear of the target's tag
            _paint_badge(painter, centre, colour, strokes, unit)
    painter.restore()


def _paint_ring(painter: QPainter, path: QPainterPath, colour: QColor, unit: float) -> None:
    for pen in (round_pen(colour, 2.0 * unit), round_pen(PAPER, 0.9 * unit)):
        painter.setPen(pen)
        for polygon in path.toSubpathPolygons():
            draw_lines(painter, polygon.toList())


def _clear_of(tag: QRectF, box: QRectF, tagged: bool, unit: float) -> QRectF:
    """The box under which to write a percentage, moved aside if the target's tag would hide it."""
    half_width = (3.8 if tagged else 2.4) * unit
    top = (-0.4 if tagged else -1.1) * unit
    height = (2.8 if tagged else 1.8) * unit
    share = QRectF(box.center().x() - half_width, box.bottom() + top, 2 * half_width, height)
    if not share.intersects(tag):
        return box
    across = box.width() / 2 + half_width - 1.5 * unit
    away = across if box.center().x() >= tag.center().x() - unit else -across
    return box.translated(away, tag.top() - share.bottom())


def _paint_share(
    painter: QPainter, box: QRectF, share: float, colour: QColor | None, unit: float
) -> None:
    if share < 0.005:
        text = "<1%"
    elif share > 0.995:
        text = ">99%"
    else:
        text = f"{share:.0%}"
    if colour:
        _paint_tag(painter, QPointF(box.center().x(), box.bottom() + unit), text, colour, unit)
        return
    likely = share >= 0.15
    painter.setFont(sized_font(painter.font(), 1.8 * unit, bold=likely))
    painter.setPen(INK if likely else with_alpha(_QUIET, 0.55 if share < 0.005 else 1.0))
    line = QRectF(box.center().x() - 5 * unit, box.bottom() - 1.5 * unit, 10 * unit, 2.6 * unit)
    painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)


def _tag_font(painter: QPainter, unit: float) -> QFont:
    return sized_font(painter.font(), 1.75 * unit, bold=True)


def _tag_width(painter: QPainter, text: str, unit: float) -> float:
    return QFontMetrics(_tag_font(painter, unit)).horizontalAdvance(text) + 2 * unit


def _paint_tag(painter: QPainter, centre: QPointF, text: str, colour: QColor, unit: float) -> None:
    painter.setFont(_tag_font(painter, unit))
    tag = QRectF(0, 0, _tag_width(painter, text, unit), 2.8 * unit)
    tag.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(tag, 1.4 * unit, 1.4 * unit)
    painter.setPen(PAPER)
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def _target_tag(painter: QPainter, box: QRectF, label: str, unit: float) -> QRectF:
    tag = QRectF(0, 0, _tag_width(painter, label, unit), 2.8 * unit)
    tag.moveCenter(QPointF(box.center().x(), box.top() - 0.5 * unit))
    return tag


def _widened(box: QRectF, width: float) -> QRectF:
    more = max(width - box.width(), 0) / 2
    return box.adjusted(-more, 0, more, 0)


def _paint_target(painter: QPainter, box: QRectF, label: str, gap: float, unit: float) -> None:
    """Paint the target's tag and corner brackets, leaving a `gap` for the percentage."""
    tag = _target_tag(painter, box, label, unit)
    box = box.adjusted(-0.4 * unit, -0.4 * unit, 0.4 * unit, 0.4 * unit)
    arm = min(2.6 * unit, box.width() / 3, box.height() / 3, (box.width() - gap) / 2)
    brackets = QPainterPath()
    for x, across in ((box.left(), arm), (box.right(), -arm)):
        for y, down in ((box.top(), arm), (box.bottom(), -arm)):
            brackets.moveTo(x + across, y)
            brackets.lineTo(x, y)
            brackets.lineTo(x, y + down)
    painter.strokePath(brackets, round_pen(INK, 0.5 * unit))
    _paint_tag(painter, tag.center(), label, INK, unit)


def _paint_badge(
    painter: QPainter, centre: QPointF, colour: QColor, strokes: _Strokes | None, unit: float
) -> None:
    """Paint a disc with the strokes on it, or with a question mark if there are none."""
    radius = 2.1 * unit
    painter.setPen(round_pen(PAPER, 0.35 * unit))
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)
    painter.setPen(round_pen(PAPER, 0.45 * unit))
    for stroke in strokes or ():
        painter.drawPolyline(QPolygonF([centre + QPointF(x, y) * radius for x, y in stroke]))
    if not strokes:
        painter.setFont(sized_font(painter.font(), 2.8 * unit, bold=True))
        disc = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, "?")
