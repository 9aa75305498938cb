"""After a session: how it went, and how far the study has come."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pentogame.game.state import GameState
from pentogame.study.participants.quality import Quality
from pentogame.study.participants.wording import quality_lines
from pentogame.ui.study.tables import ReportCard, table
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Button, Label
from pentogame.ui.widgets.theme import MARGIN


class SummaryPage(QWidget):
    def __init__(self, next_participant: Callable[[], object]) -> None:
        super().__init__()
        self.title = Label(role="title")
        self.quality, self.progress = ReportCard("This session"), ReportCard("The study")
        self.next = Button("Next participant", next_participant, "primary")
        header = row(Logo(30), self.title, STRETCH, self.next)
        layout = column(header, row(self.quality, self.progress), grow=1)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.setFocusProxy(self.next)

    def show_session(self, state: GameState) -> None:
        assert state.session
        study = state.study
        who = state.session.speaker
        if not (study.consent and study.consent.research):
            self.title.setText(f"{who} declined to take part")
            self.quality.show_parts(Label("No sound was recorded.", wrap=True))
            return
        self.title.setText(f"{who} {'completed the study' if study.completed else 'ended early'}")
        self.quality.show_parts()

    def show_quality(self, state: GameState, quality: Quality) -> None:
        consent = state.study.consent
        if consent and consent.research:
            sharing = ("Audio may be shared", "yes" if consent.share_audio else "no")
            self.quality.show_parts(table([sharing, *quality_lines(quality)], headings=False))
