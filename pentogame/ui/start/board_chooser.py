"""The boards to choose from, each with a preview."""

from collections.abc import Mapping
from random import Random

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QGridLayout, QSizePolicy, QWidget

from pentogame.scene.boards import Board
from pentogame.scene.figures import FIGURES_BOARD
from pentogame.ui.widgets.board.picture import BoardPicture, paint_board
from pentogame.ui.widgets.painting import round_pen, sized_font
from pentogame.ui.widgets.theme import GAP, theme_of

_PREVIEW_SEED = 3
_CAPTION_HEIGHT = 50
_TILES_IN_A_SQUARE = 4


class _Tile(QAbstractButton):
    def __init__(self, name: str, board: Board) -> None:
        super().__init__()
        family, _, variant = name.partition("-")
        title = f"{variant} {family}s".strip().replace("os", "oes").capitalize()
        self.setText("Your pictures" if name == FIGURES_BOARD else title)
        self.setAccessibleDescription(board.summary)
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 120)
        self._preview = BoardPicture(board.deal(Random(_PREVIEW_SEED)))

    def sizeHint(self) -> QSize:
        return QSize(280, 280)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        chosen = self.isChecked()
        frame = QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
        if chosen:
            edge = theme.accent
        elif self.underMouse():
            edge = theme.muted
        else:
            edge = theme.line
        edge_width = 1.5 if chosen else 1
        if self.hasFocus():
            edge_width = 3
        title = f"✓ {self.text()}" if chosen else self.text()
        side = int(min(frame.width(), frame.height() - _CAPTION_HEIGHT + 8) - 24)
        top = frame.top() + (frame.height() - _CAPTION_HEIGHT + 8 - side) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(round_pen(QColor(edge), edge_width))
            painter.setBrush(QColor(theme.accent_wash if chosen else theme.card))
            painter.drawRoundedRect(frame, 12, 12)
            square = QRectF(round(frame.center().x() - side / 2), round(top), side, side)
            paint_board(painter, square, self._preview)
            line = QRectF(0, top + side + 6, self.width(), 20)
            painter.setFont(sized_font(self.font(), 14, bold=True))
            painter.setPen(QColor(theme.accent if chosen else theme.text))
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, title)
            painter.setFont(sized_font(self.font(), 12))
            painter.setPen(QColor(theme.muted))
            summary = self.accessibleDescription()
            painter.drawText(line.translated(0, 18), Qt.AlignmentFlag.AlignCenter, summary)


class BoardChooser(QWidget):
    changed = Signal()

    def __init__(self, boards: Mapping[str, Board], chosen: str) -> None:
        super().__init__()
        self.tiles: dict[str, _Tile] = {}
        self._group = QButtonGroup(self)
        self._group.buttonToggled.connect(self.changed)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP - 2)
        self.offer(boards, chosen)

    def offer(self, boards: Mapping[str, Board], chosen: str) -> None:
        self._given = chosen
        for tile in self.tiles.values():
            self._group.removeButton(tile)
            self._grid.removeWidget(tile)
            tile.hide()
            tile.deleteLater()
        self.tiles = {name: _Tile(name, board) for name, board in boards.items()}
        # An odd one out, which is the player's own pictures, takes the first column.
        tall = len(boards) > _TILES_IN_A_SQUARE
        for index, (name, tile) in enumerate(self.tiles.items()):
            tile.setChecked(name == chosen.strip().lower())
            self._group.addButton(tile)
            if tall and index == 0:
                self._grid.addWidget(tile, 0, 0, 2, 1)
            else:
                row, column = divmod(index - tall, 2)
                self._grid.addWidget(tile, row, column + tall)
        self.changed.emit()

    @property
    def key(self) -> str:
        return next((name for name, tile in self.tiles.items() if tile.isChecked()), self._given)
