"""A table of text that sorts by any column and filters by any words."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QTableView

from pentogame.records.folders import natural_order
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.widgets.parts import plain_tooltip
from pentogame.ui.widgets.theme import theme_of

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LEAST_GROWING_WIDTH = 120
_OWN_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)

Cell = str | tuple[str, float]
"""Text, or text and the number to sort it by."""


@dataclass(frozen=True)
class TableRow:
    key: object
    cells: tuple[Cell, ...]
    tone: str = ""

    def text(self, column: int) -> str:
        cell = self.cells[column]
        return cell if isinstance(cell, str) else cell[0]

    def sort_key(self, column: int) -> tuple[float, list[str]]:
        cell = self.cells[column]
        if isinstance(cell, str):
            return -1e18, natural_order(cell.casefold())  # text sorts before any number
        return cell[1], []


class _TableModel(QAbstractTableModel):
    def __init__(self, view: "SortableTable", headings: list[str]) -> None:
        super().__init__(view)
        self._view = view
        self._headings = headings

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.shown)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._headings[section] if wanted else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._view.shown[index.row()].text(index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(self._view.shown[index.row()].text(index.column())[:2000])
        if role == Qt.ItemDataRole.ForegroundRole:
            tone = self._view.shown[index.row()].tone
            return QColor(getattr(theme_of(self._view), tone)) if tone else None
        return None


class SortableTable(QTableView):
    """Up and Down move, Enter chooses, and S sorts by the next column. Other keys pass on."""

    chosen = Signal(object)

    def __init__(self, name: str, widths: dict[str, int]) -> None:
        """`widths` has the width of each column by its heading. Width 0 takes the spare room."""
        super().__init__()
        self.shown: list[TableRow] = []
        self._rows: list[TableRow] = []
        self._model = _TableModel(self, list(widths))
        self.setModel(self._model)
        self.setAccessibleName(name)
        hint = with_system_key_names(f"Filter the {name.lower()} (Ctrl+F)")
        self.filter = QLineEdit(placeholderText=hint)
        self.filter.setAccessibleName(f"Filter the {name.lower()}")
        self.filter.textChanged.connect(self._filter_and_sort)
        self.filter.returnPressed.connect(self.setFocus)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(28)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._filter_and_sort)
        header.sortIndicatorChanged.connect(self._scroll_to_column)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for column, width in enumerate(widths.values()):
            header.resizeSection(column, width)
        self._growing_column = list(widths.values()).index(0)
        self.clicked.connect(self._choose)

    @property
    def current(self) -> object:
        index = self.currentIndex()
        return self.shown[index.row()].key if index.isValid() else None

    def show_rows(self, rows: list[TableRow]) -> None:
        self._rows = rows
        self._filter_and_sort()

    def select(self, key: object) -> None:
        place = next((place for place, row in enumerate(self.shown) if row.key == key), None)
        if place is None:
            self.selectionModel().clear()
        else:
            self.setCurrentIndex(self._model.index(place, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header = self.horizontalHeader()
        shift = Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.currentIndex())
        elif event.key() == Qt.Key.Key_S and not event.modifiers() & ~shift:
            column = header.sortIndicatorSection()
            if not event.modifiers():
                header.setSortIndicator((column + 1) % header.count(), Qt.SortOrder.AscendingOrder)
            else:
                order = Qt.SortOrder(1 - header.sortIndicatorOrder().value)
                header.setSortIndicator(max(column, 0), order)
        elif event.key() in _OWN_KEYS:
            super().keyPressEvent(event)
            event.accept()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        header = self.horizontalHeader()
        others = header.length() - header.sectionSize(self._growing_column)
        header.resizeSection(
            self._growing_column, max(self.viewport().width() - others, _LEAST_GROWING_WIDTH)
        )

    def _scroll_to_column(self, column: int) -> None:
        header = self.horizontalHeader()
        end = header.sectionPosition(column) + header.sectionSize(column)
        self.horizontalScrollBar().setValue(end - self.viewport().width())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.shown[index.row()].key)

    def _filter_and_sort(self) -> None:
        current = self.current
        words = self.filter.text().casefold().split()
        header = self.horizontalHeader()

        def wanted(row: TableRow) -> bool:
            text = " ".join(map(row.text, range(len(row.cells)))).casefold()
            return all(word in text for word in words)

        rows = list(filter(wanted, self._rows) if words else self._rows)
        column = header.sortIndicatorSection()
        if column >= 0:
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            rows.sort(key=lambda row: row.sort_key(column), reverse=descending)
        self._model.beginResetModel()
        self.shown = rows
        self._model.endResetModel()
        self.select(current)
