"""A trial as the participant sees it. It looks the same whoever listens."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.commands import Command
from pentogame.ui.study.participant.reading import Passage, type_size
from pentogame.ui.study.participant.timed_board import TimedBoard
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.description import DescriptionView
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Label
from pentogame.ui.widgets.theme import LIGHT


def trial_count(state: GameState, labels: Mapping[str, str], practice: int) -> str:
    assert state.round and state.round.trial and state.session
    trial = state.round.trial
    if trial.practice:
        return labels["practice"].format(number=trial.number, total=practice)
    total = (state.session.rounds or 0) - practice
    return labels["trial"].format(number=trial.number - practice, total=total)


def beside(board: QWidget, side: QLayout) -> QLayout:
    layout = row(board, side, gap=24)
    layout.setStretch(0, 3)
    layout.setStretch(1, 2)
    layout.setContentsMargins(24, 24, 24, 24)
    return layout


class TrialView(QWidget):
    def __init__(
        self,
        labels: Mapping[str, str],
        practice: int,
        send: Callable[[Command], object],
        session_time: Callable[[float], float] = lambda moment: moment,
    ) -> None:
        """`practice` is the number of trials that come before round 1."""
        super().__init__()
        self._labels = labels
        self._practice = practice
        self.board = TimedBoard(send, session_time)
        self.count = Label(role="muted")
        self.message = Passage()
        self.count.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.description = DescriptionView(LIGHT)
        self.description.hide()
        self.description.words_painted.connect(lambda: self.board.note_painted("text"))
        side = column(self.count, self.message, self.description, grow=1)
        side.setStretch(2, 2)
        self.setLayout(beside(self.board, side))

    def show_state(self, state: GameState) -> None:
        round = state.round
        labels = self._labels
        assert round and round.trial
        picture = BoardPicture.of(round, beliefs=round.trial.highlight)
        self.board.follow(round)
        self.board.show_picture(replace(picture, target_label=labels["target"]))
        self.board.offer(round)
        self.count.setText(trial_count(state, labels, self._practice))
        self.description.setVisible(round.seats.player_picks)
        if round.seats.player_picks:
            self.description.show_round(round)
        colour = LIGHT.text
        if round.outcome:
            title = labels.get(round.outcome, labels["skipped"])
            colour = LIGHT.good if round.outcome == "found" else colour
        elif round.asking or round.question:
            title = (round.asking and round.asking.text) or labels["this_one"]
            colour = LIGHT.accent
        elif round.seats.player_picks:
            title = labels["pick"]
            colour = LIGHT.accent
            if round.ruled_out:
                title = labels["pick_again"]
                colour = LIGHT.bad
        else:
            title = labels["try_again" if round.ruled_out or round.declined else "describe"]
        said = state.study.prompt.text if state.study.prompt else self._advice(round)
        self.message.show_text(title, "" if said == title else said, colour)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.board.take_key(event))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.description.type_size = 2 * type_size(self.window())

    def _advice(self, round: Round) -> str:
        if round.remark and not round.outcome:
            return round.remark
        if not round.seats.player_picks or round.outcome == "found":
            return ""
        if round.outcome:
            return self._labels["meant"]
        return self._labels["said_all" if round.said_all else "pick_how"]
