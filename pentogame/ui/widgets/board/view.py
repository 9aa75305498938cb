"""The board as a widget: it eases from one picture to the next, and reports clicks."""

from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSize, Qt, QTimeLine, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pentogame.game.round import Round
from pentogame.ui.widgets.board.picture import BoardPicture, paint_board, paint_paper, playing_area
from pentogame.ui.widgets.board.pieces import INK, piece_path
from pentogame.ui.widgets.painting import sized_font, with_alpha

_BELIEF_MS = 150
_BELIEF_FRAME_MS = 50  # beliefs change at every word, so their frames must be few
_MOVE_MS = 480
_MOVE_FRAME_MS = 16
_LEAST_EASED_CHANGE = 0.1
_MOST_ANIMATED_PIECES = 100


class BoardView(QWidget):
    piece_clicked = Signal(str)

    def __init__(self, *, show_target: bool = True, show_beliefs: bool = True) -> None:
        super().__init__()
        self.show_target = show_target
        self.show_beliefs = show_beliefs
        self.animated = True
        self.preferred_side = 600
        self.picture: BoardPicture | None = None
        """What the board shows once its animation has ended, or None while it is covered."""
        self.cover_text = ("", "")
        self._origin: BoardPicture | None = None
        self._easing = QTimeLine(parent=self)
        self._easing.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._easing.valueChanged.connect(self._next_frame)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(280, 280)
        self.setAccessibleName("Board")

    def sizeHint(self) -> QSize:
        return QSize(self.preferred_side, self.preferred_side)

    def show_round(self, round: Round) -> None:
        self.show_picture(
            BoardPicture.of(round, target=self.show_target, beliefs=self.show_beliefs)
        )

    def show_picture(self, picture: BoardPicture) -> None:
        if picture == self.picture:
            return
        origin = self._frame()
        self.picture = picture
        self._easing.stop()
        self._origin = None
        same_pieces = origin is not None and origin.scene.ids == picture.scene.ids
        few = len(picture.scene.pieces) <= _MOST_ANIMATED_PIECES
        if origin and same_pieces and few and self.animated and self.isVisible():
            if origin.scene != picture.scene:
                self._ease(origin, _MOVE_MS, _MOVE_FRAME_MS)
            elif _greatest_change(origin, picture) >= _LEAST_EASED_CHANGE:
                self._ease(origin, _BELIEF_MS, _BELIEF_FRAME_MS, head_start=True)
        self.update()

    def cover(self, title: str, detail: str = "") -> None:
        """Hide the pieces behind a message, until the next picture."""
        if self.picture or self.cover_text != (title, detail):
            self._easing.stop()
            self.picture = None
            self._origin = None
            self.cover_text = (title, detail)
            self.update()

    def square(self) -> QRectF:
        side = min(self.width(), self.height())
        return QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)

    def piece_at(self, point: QPointF) -> str | None:
        """The nearest piece whose box holds the point, so that thin figures are easy to hit."""
        if self.picture is None:
            return None
        scene = self.picture.scene
        area = playing_area(self.square())
        boxes = {
            piece.id: piece_path(scene.family, piece, area).boundingRect() for piece in scene.pieces
        }
        near = [id for id, box in boxes.items() if box.adjusted(-6, -6, 6, 6).contains(point)]
        return min(
            near, key=lambda id: (boxes[id].center() - point).manhattanLength(), default=None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        piece = self.piece_at(event.position())
        if piece is not None and event.button() == Qt.MouseButton.LeftButton:
            self.piece_clicked.emit(piece)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if frame := self._frame():
                paint_board(painter, self.square(), frame)
            else:
                self._paint_cover(painter)

    def _ease(
        self, origin: BoardPicture, duration_ms: int, frame_ms: int, head_start: bool = False
    ) -> None:
        self._origin = origin
        self._easing.setDuration(duration_ms)
        self._easing.setUpdateInterval(frame_ms)
        self._easing.setCurrentTime(frame_ms if head_start else 0)
        self._easing.resume()

    def _next_frame(self) -> None:
        self.update()

    def _frame(self) -> BoardPicture | None:
        """The picture to paint now, which during an animation lies between the old and the new."""
        origin = self._origin
        goal = self.picture
        if not (origin and goal) or self._easing.state() != QTimeLine.State.Running:
            return goal
        progress = self._easing.currentValue()

        def between(start: float, end: float) -> float:
            return min(max(start + (end - start) * progress, 0.0), 1.0)

        pieces = tuple(
            new if new == old else replace(new, x=between(old.x, new.x), y=between(old.y, new.y))
            for old, new in zip(origin.scene.pieces, goal.scene.pieces, strict=True)
        )
        belief = goal.belief
        if origin.belief and belief:
            belief = tuple(map(between, origin.belief, belief))
        return replace(goal, scene=replace(goal.scene, pieces=pieces), belief=belief)

    def _paint_cover(self, painter: QPainter) -> None:
        square = self.square()
        title, detail = self.cover_text
        paint_paper(painter, square)
        half = square.height() / 2
        centred = Qt.AlignmentFlag.AlignHCenter
        painter.setPen(INK)
        painter.setFont(sized_font(self.font(), 28, bold=True))
        above = square.adjusted(24, 0, -24, -half - 6)
        painter.drawText(above, centred | Qt.AlignmentFlag.AlignBottom, title)
        painter.setPen(with_alpha(INK, 0.7))
        painter.setFont(sized_font(self.font(), 15))
        below = square.adjusted(48, half + 6, -48, 0)
        painter.drawText(below, centred | Qt.TextFlag.TextWordWrap, detail)


def _greatest_change(old: BoardPicture, new: BoardPicture) -> float:
    if not (old.belief and new.belief):
        return 0.0
    return max(abs(a - b) for a, b in zip(old.belief, new.belief, strict=True))
