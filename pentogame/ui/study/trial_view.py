"""A trial as the participant sees it. It looks the same whoever listens."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pentogame.game.state import GameState
from pentogame.ui.study.reading import Passage
from pentogame.ui.widgets.board import BoardView
from pentogame.ui.widgets.board_picture import BoardPicture
from pentogame.ui.widgets.parts import Label, column, row
from pentogame.ui.widgets.theme import LIGHT


class TrialView(QWidget):
    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self._labels = labels
        self.board, self.count, self.message = BoardView(), Label(role="muted"), Passage()
        self.count.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        layout = row(self.board, column(self.count, self.message, grow=1), gap=24)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        layout.setContentsMargins(24, 24, 24, 24)
        self.setLayout(layout)

    def show_state(self, state: GameState) -> None:
        round, labels = state.round, self._labels
        assert round and round.trial and state.session
        picture = BoardPicture.of(round, beliefs=round.trial.highlight)
        self.board.show_picture(replace(picture, target_label=labels["target"]))
        count = labels["practice" if round.trial.practice else "trial"]
        self.count.setText(count.format(number=round.trial.number, total=state.session.rounds))
        colour = LIGHT.text
        if round.outcome:
            title = labels.get(round.outcome, labels["skipped"])
            colour = LIGHT.good if round.outcome == "found" else colour
        elif round.question:
            title, colour = labels["this_one"], LIGHT.accent
        else:
            title = labels["try_again" if round.ruled_out or round.declined else "describe"]
        said = state.study.prompt.text if state.study.prompt else ""
        self.message.show_text(title, "" if said == title else said, colour)
