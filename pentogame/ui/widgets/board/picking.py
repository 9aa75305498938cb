"""A board on which the player picks a piece, with the pointer or with the arrow keys."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCursor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from pentogame.game.round import Round
from pentogame.scene.pieces import Piece, Scene
from pentogame.ui.widgets.board.picture import GUESS, playing_area
from pentogame.ui.widgets.board.pieces import piece_path
from pentogame.ui.widgets.board.view import BoardView
from pentogame.ui.widgets.painting import round_pen, with_alpha

_DIRECTIONS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_IN_READING_ORDER = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
_PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_SIDEWAYS_COST = 2.5


def central_piece(scene: Scene) -> str:
    """The piece on which the cursor starts. It depends only on positions, not on the target."""

    def from_centre(piece: Piece) -> tuple[float, float, float]:
        return math.dist((piece.x, piece.y), (0.5, 0.5)), piece.y, piece.x

    return min(scene.pieces, key=from_centre).id


def piece_towards(pieces: Iterable[Piece], start: Piece, direction: tuple[int, int]) -> str:
    """The nearest piece in `direction`, preferring one straight ahead, or `start` at the edge."""
    costs = {}
    for piece in pieces:
        dx, dy = piece.x - start.x, piece.y - start.y
        ahead = dx * direction[0] + dy * direction[1]
        aside = dx * direction[1] + dy * direction[0]
        if ahead > 1e-3:
            costs[piece.id] = ahead + _SIDEWAYS_COST * abs(aside)
    return min(costs, key=costs.__getitem__, default=start.id)


class PickingBoard(BoardView):
    """A board that takes picks where another describes, and is an ordinary board otherwise."""

    picked = Signal(int, str)
    """Emitted with the round's number and the piece's id."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: str | None = None
        """The piece under the keyboard's cursor, which shows from the first key on."""
        self.hovered: str | None = None
        self._round: Round | None = None
        self._round_number = 0
        self.setMouseTracking(True)
        self.piece_clicked.connect(self._pick)

    def offer(self, round: Round | None) -> None:
        """Tell the board which round it shows, or None while it is covered."""
        if round and round.number != self._round_number:
            self._round_number = round.number
            self.marked = None
        offered = (
            round if round and round.seats.picking == "speaker" and not round.outcome else None
        )
        if offered is self._round:
            return
        self._round = offered
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if self._round else Qt.FocusPolicy.NoFocus)
        self.setAccessibleDescription("Arrow keys move, Enter picks" if self._round else "")
        pointer = self.mapFromGlobal(QCursor.pos()).toPointF()
        self._hover(self.piece_at(pointer) if self._round and self.underMouse() else None)
        self.update()

    def take_key(self, event: QKeyEvent) -> bool:
        """Handle a key, and return whether it was one of the board's. The screen forwards keys."""
        key = Qt.Key(event.key())
        if not self._round or key not in (*_DIRECTIONS, *_IN_READING_ORDER, *_PICKING_KEYS):
            return False
        scene = self._round.scene
        if self.marked is None:
            self.marked = central_piece(scene)
        elif key in _DIRECTIONS:
            self.marked = piece_towards(scene.pieces, scene.piece(self.marked), _DIRECTIONS[key])
        elif key in _IN_READING_ORDER:
            order = [piece.id for piece in sorted(scene.pieces, key=lambda p: (p.y, p.x))]
            self.marked = order[(order.index(self.marked) + _IN_READING_ORDER[key]) % len(order)]
        elif not event.isAutoRepeat():
            self._pick(self.marked)
        self.update()
        return True

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Show the cursor when Tab brings the focus here."""
        by_tab = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if by_tab and self._round and self.marked is None:
            self.marked = central_piece(self._round.scene)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.take_key(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.piece_at(event.position()) if self._round else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self._round and (frame := self._frame())):
            return
        scene = frame.scene
        area = playing_area(self.square())
        unit = self.square().width() / 100
        cursor_width = 0.9 if self.hasFocus() else 0.6
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            # Outlines only: a tint would change the very colour that is being described.
            for id, width, alpha in ((self.hovered, 0.35, 0.55), (self.marked, cursor_width, 1.0)):
                if id in scene.ids:
                    box = piece_path(scene.family, scene.piece(id), area).boundingRect()
                    pad = 1.5 * unit
                    painter.setPen(round_pen(with_alpha(GUESS, alpha), width * unit))
                    painter.drawRoundedRect(box.adjusted(-pad, -pad, pad, pad), pad, pad)

    def _hover(self, piece: str | None) -> None:
        piece = piece if self._round and piece in self._round.choices else None
        if piece != self.hovered:
            self.hovered = piece
            if piece:
                self.setCursor(Qt.CursorShape.PointingHandCursor)
            else:
                self.unsetCursor()
            self.update()

    def _pick(self, piece: str) -> None:
        if self._round and piece in self._round.choices:
            self.picked.emit(self._round.number, piece)
