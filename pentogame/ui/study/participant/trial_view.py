"""A trial as the participant sees it. It looks the same whoever listens."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.commands import Pick
from pentogame.ui.study.following import Send
from pentogame.ui.study.participant.reading import Passage, type_size
from pentogame.ui.widgets.board.picking import PickingBoard
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.description import DescriptionView
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Label
from pentogame.ui.widgets.theme import LIGHT


class TrialView(QWidget):
    def __init__(self, labels: Mapping[str, str], practice: int, send: Send) -> None:
        """`practice` is the number of trials that come before round 1."""
        super().__init__()
        self._labels, self._practice = labels, practice
        self.board, self.count, self.message = PickingBoard(), Label(role="muted"), Passage()
        self.count.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.description = DescriptionView(LIGHT)
        self.description.hide()
        self.board.picked.connect(lambda round, piece: send(Pick(round=round, piece=piece)))
        side = column(self.count, self.message, self.description, grow=1)
        side.setStretch(2, 2)
        layout = row(self.board, side, gap=24)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        layout.setContentsMargins(24, 24, 24, 24)
        self.setLayout(layout)

    def show_state(self, state: GameState) -> None:
        round, labels = state.round, self._labels
        assert round and round.trial and state.session
        picture = BoardPicture.of(round, beliefs=round.trial.highlight)
        self.board.show_picture(replace(picture, target_label=labels["target"]))
        self.board.offer(round)
        count, number, total = labels["practice"], round.trial.number, self._practice
        if not round.trial.practice:
            count, number = labels["trial"], number - self._practice
            total = (state.session.rounds or 0) - self._practice
        self.count.setText(count.format(number=number, total=total))
        self.description.setVisible(round.seats.player_picks)
        if round.seats.player_picks:
            self.description.show_round(round)
        colour = LIGHT.text
        if round.outcome:
            title = labels.get(round.outcome, labels["skipped"])
            colour = LIGHT.good if round.outcome == "found" else colour
        elif round.question:
            title, colour = labels["this_one"], LIGHT.accent
        elif round.seats.player_picks:
            title, colour = labels["pick"], LIGHT.accent
            if round.ruled_out:
                title, colour = labels["pick_again"], LIGHT.bad
        else:
            title = labels["try_again" if round.ruled_out or round.declined else "describe"]
        said = state.study.prompt.text if state.study.prompt else self._advice(round)
        self.message.show_text(title, "" if said == title else said, colour)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.board.take_key(event))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.description.type_size = 2 * type_size(self.window())

    def _advice(self, round: Round) -> str:
        if not round.seats.player_picks or round.outcome == "found":
            return ""
        return self._labels[
            "meant" if round.outcome else "said_all" if round.said_all else "pick_how"
        ]
