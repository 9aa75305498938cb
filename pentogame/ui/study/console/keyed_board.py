"""The console's board: no target, and a key for each piece."""

from string import ascii_uppercase

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from pentogame.scene.pieces import Scene
from pentogame.ui.widgets.board.picture import GUESS, playing_area
from pentogame.ui.widgets.board.pieces import INK, PAPER, piece_path
from pentogame.ui.widgets.board.view import BoardView
from pentogame.ui.widgets.painting import sized_font

COMMAND_LETTERS = "FGNSU"
_LETTERS = [key for key in ascii_uppercase + "1234567890" if key not in COMMAND_LETTERS]
PIECE_KEYS = _LETTERS + [f"⇧{key}" for key in _LETTERS if key.isalpha()]


def piece_keys(scene: Scene) -> dict[str, str]:
    """The piece for each key. Keys go in reading order, which says nothing about the target."""
    pieces = sorted(scene.pieces, key=lambda piece: (piece.y, piece.x))
    return {key: piece.id for key, piece in zip(PIECE_KEYS, pieces, strict=False)}


class KeyedBoard(BoardView):
    def __init__(self) -> None:
        super().__init__(show_target=False, show_beliefs=False)
        self.animated = False  # a piece must be where the pointer finds it
        self.keys: dict[str, str] = {}
        self.held: str | None = None
        """A selection that the participant cannot see yet."""

    def mark(self, keys: dict[str, str], held: str | None) -> None:
        if (keys, held) != (self.keys, self.held):
            self.keys = keys
            self.held = held
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.picture is None:
            return
        scene = self.picture.scene
        area = playing_area(self.square())
        boxes = {
            piece.id: piece_path(scene.family, piece, area).boundingRect() for piece in scene.pieces
        }
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.held:
                painter.setPen(QPen(GUESS, 2.5, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(boxes[self.held].adjusted(-7, -7, 7, 7), 8, 8)
            painter.setFont(sized_font(self.font(), 14, bold=True))
            for key, piece in self.keys.items():
                cap = QRectF(0, 0, 12 + 9 * len(key), 21)
                cap.moveCenter(boxes[piece].topLeft() - QPointF(3, 3))
                painter.setPen(QPen(PAPER, 1.5))
                painter.setBrush(INK)
                painter.drawRoundedRect(cap, 5, 5)
                painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, key)
