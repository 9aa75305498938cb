"""The top of the console: who and which trial, the monitor output, and the ways out."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pentogame.game.events import RECORDED_STAGES
from pentogame.game.state import GameState
from pentogame.session import commands
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import ConfirmButton, ElidedLabel, Label


class ConsoleHeader(QWidget):
    close_wanted = Signal()

    def __init__(self, send: Callable[[commands.Command], object]) -> None:
        super().__init__()
        self.title = Label(role="title")
        self.detail = ElidedLabel(role="muted")
        self.monitor = Dropdown("Monitor output")
        self.monitor.setFixedWidth(200)
        self.monitor.activated.connect(
            lambda: send(commands.ListenIn(output=self.monitor.key or None))
        )
        self.end_early = ConfirmButton(
            "End early", "Give up the other trials?", lambda: send(commands.Abandon())
        )
        self.close_session = ConfirmButton(
            "Close session", "Close it, to resume later?", self.close_wanted.emit
        )
        ways_out = self.end_early, self.close_session
        self._row = row(Logo(30), self.title, self.detail, self.monitor, *ways_out, grow=2)
        self.setLayout(self._row)

    def add_control(self, control: QWidget) -> None:
        self._row.insertWidget(self._row.indexOf(self.end_early), control)

    def offer_outputs(self, names: Sequence[str]) -> None:
        self.monitor.offer({"": "Monitor off"} | {name: f"Listen on {name}" for name in names}, "")

    def show_monitor(self, output: str | None) -> None:
        if not self.monitor.view().isVisible():
            self.monitor.setCurrentIndex(self.monitor.findData(output or ""))

    def show_state(self, state: GameState) -> None:
        session = state.session
        round = state.round
        self.end_early.setEnabled(state.study.stage in RECORDED_STAGES)
        if not (session and session.study):
            return
        title = " and ".join(str(session.id_of(person)) for person in session.people)
        details = [f"list {session.study.list}"]
        if session.study.replaces:
            details.append(f"replaces {session.study.replaces}")
        if state.study.stage == "trials" and round and round.trial:
            trial = round.trial
            title += f" · Trial {trial.number} of {session.rounds}"
            details.append("practice" if trial.practice else trial.condition)
            if trial.partner:
                details.append(f"as {trial.partner}")
            if trial.resumed:
                details.append("begun again")
            details += [f"flagged: {reason}" for reason in state.study.reasons(round.number)]
        self.title.setText(title)
        self.detail.setText(" · ".join(details))
