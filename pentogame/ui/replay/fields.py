"""The fields that the panels for "what if" and for a word's meaning share."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import column
from pentogame.ui.widgets.parts import Label

_BROWSE = "?"


class ModelField(Dropdown):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Model")
        self.folder: Path | None = None
        self.choose(None)
        self.activated.connect(self._picked)

    def choose(self, folder: Path | None) -> None:
        self.folder = folder
        own = {str(folder): folder.name} if folder else {}
        self.offer({"": "Shipped", **own, _BROWSE: "Folder…"}, str(folder or ""))
        self.changed.emit()

    def _picked(self) -> None:
        key = self.key
        if key == _BROWSE:
            key = QFileDialog.getExistingDirectory(self, "A model’s folder")
            key = key or str(self.folder or "")
        self.choose(Path(key) if key else None)


def named(control: Dropdown) -> QWidget:
    """The control, with its accessible name as a label above it."""
    control.setMinimumContentsLength(2)
    holder = QWidget()
    holder.setLayout(column(Label(control.accessibleName(), "small"), control, gap=2))
    return holder
