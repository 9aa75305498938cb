"""A session's quality and a study's progress, as cards."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from pentogame.study.participants.progress import Progress
from pentogame.study.participants.wording import (
    condition_rows,
    list_rows,
    participant_rows,
    progress_line,
)
from pentogame.ui.widgets.layout import STRETCH, column
from pentogame.ui.widgets.parts import Card, Label, set_tone
from pentogame.ui.widgets.scroller import Scroller


def table(rows: Sequence[Sequence[str]], *, headings: bool = True) -> QGridLayout:
    """Without headings, the first column names the rows."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(4)
    for y, cells in enumerate(rows):
        for x, text in enumerate(cells):
            names = (y if headings else x) == 0
            label = Label(text, "muted" if names else "", wrap=not names)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label, y, x)
            grid.setColumnStretch(x, 1)
    return grid


class ReportCard(Card):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._area = Scroller(column(), title)
        self.fill(column(Label(title, "title"), self._area))

    def show_parts(self, *parts: QWidget | QGridLayout) -> None:
        self._area.fill(column(*parts, STRETCH, gap=18))

    def show_problem(self, message: str) -> None:
        self.show_parts(_warning(message))

    def show_progress(self, progress: Progress) -> None:
        line = progress_line(progress)
        tables = [table(condition_rows(progress)), table(list_rows(progress))]
        if progress.participants:
            tables.append(table(participant_rows(progress)))
        heading = Label(line[:1].upper() + line[1:], "heading", wrap=True)
        self.show_parts(heading, *map(_warning, progress.warnings), *tables)


def _warning(message: str) -> Label:
    label = Label(message, wrap=True)
    set_tone(label, "warn")
    return label
