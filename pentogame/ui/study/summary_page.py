"""After a session: how it went, and how far the study has come."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from pentogame.game.state import GameState
from pentogame.study.participants.progress import Progress
from pentogame.study.participants.quality import Quality
from pentogame.study.participants.wording import (
    condition_rows,
    list_rows,
    participant_rows,
    progress_line,
    quality_lines,
)
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Button, Card, Label, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import MARGIN


def _table(rows: Sequence[Sequence[str]], *, headings: bool = True) -> QGridLayout:
    """A grid of labels. The first row holds the headings, or without them the first column does."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(4)
    for y, cells in enumerate(rows):
        for x, text in enumerate(cells):
            is_heading = (y if headings else x) == 0
            label = Label(text, "muted" if is_heading else "", wrap=not is_heading)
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
        tables = [_table(condition_rows(progress)), _table(list_rows(progress))]
        if progress.participants:
            tables.append(_table(participant_rows(progress)))
        heading = Label(line[:1].upper() + line[1:], "heading", wrap=True)
        self.show_parts(heading, *map(_warning, progress.warnings), *tables)


def _warning(message: str) -> Label:
    label = Label(message, wrap=True)
    set_tone(label, "warn")
    return label


class SummaryPage(QWidget):
    def __init__(self, next_participant: Callable[[], object]) -> None:
        super().__init__()
        self.title = Label(role="title")
        self.quality = ReportCard("This session")
        self.progress = ReportCard("The study")
        self.next = Button("Next participant", next_participant, "primary")
        header = row(Logo(30), self.title, STRETCH, self.next)
        layout = column(header, row(self.quality, self.progress), grow=1)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.setFocusProxy(self.next)

    def show_session(self, state: GameState) -> None:
        assert state.session
        study = state.study
        ids = {person: str(state.session.id_of(person)) for person in state.session.people}
        who = " and ".join(ids.values())
        if not study.agreed:
            refusals = {person: study.of(person).consent for person in ids}
            who = next(
                (ids[by] for by, said in refusals.items() if said and not said.research), who
            )
            self.title.setText(f"{who} declined to take part")
            self.quality.show_parts(Label("No sound was recorded.", wrap=True))
            return
        self.title.setText(f"{who} {'completed the study' if study.completed else 'ended early'}")
        self.quality.show_parts()

    def show_quality(self, state: GameState, quality: Quality) -> None:
        if state.study.agreed:
            sharing = ("Audio may be shared", "yes" if state.study.may_share_audio else "no")
            self.quality.show_parts(_table([sharing, *quality_lines(quality)], headings=False))
