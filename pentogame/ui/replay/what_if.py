"""Runs another resolver, decider, model or recogniser, and shows it in step with the original."""

import threading
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QGridLayout, QProgressBar, QWidget

from pentogame.game.state import GameState
from pentogame.records.log import Log
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.session.replay.what_if.models import logged_resolver
from pentogame.session.replay.what_if.run import Choices, WhatIf, what_if
from pentogame.ui.replay.fields import ModelField, named
from pentogame.ui.replay.wording import count_text
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.board.view import BoardView
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Button, Label, plain_tooltip, set_tone
from pentogame.ui.widgets.transcript import TranscriptView
from pentogame.ui.worker import Worker

_DECIDERS = {"highlight": "Highlight", "max": "Max", "adaptive": "Adaptive", "n-best": "N-best"}
_ADAPTATION = {"": "As logged", "on": "On", "off": "Off"}
_RECOGNISERS = {"": "As logged", "moonshine": "Moonshine", "vosk": "Vosk"}
_WIDE_PIXELS = 500


class _MetricColumn(NamedTuple):
    title: str
    number_format: str
    tip: str


_METRICS = {
    "accuracy": _MetricColumn("Accuracy", ".0%", "How often the target leads after the last word."),
    "mrr": _MetricColumn("MRR", ".2f", "The mean of 1 over the target's rank after the last word."),
    "first_final": _MetricColumn(
        "First final", ".0%", "How far into the words the decision is right for good."
    ),
    "all_edits": _MetricColumn("Edits", ".1f", "Changes of decision in a round."),
}


class _ChoiceFields(QWidget):
    def __init__(self, button: QWidget) -> None:
        super().__init__()
        self.resolver = Dropdown("Resolver")
        self.decider = Dropdown("Decider")
        self.adapt = Dropdown("Adaptation")
        self.words = Dropdown("Recogniser")
        self.model = ModelField()
        controls = self.resolver, self.model, self.adapt, self.decider, self.words
        self._fields = [named(control) for control in controls]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, cell in enumerate((*self._fields, button)):
            grid.addWidget(cell, *divmod(place, 3), Qt.AlignmentFlag.AlignBottom)
            grid.setColumnStretch(place % 3, 1)

    def lock(self, locked: bool) -> None:
        for field in self._fields:
            field.setEnabled(not locked)

    def reset_to(self, log: Log) -> None:
        """Set the fields to what the session was played with."""
        self.resolver.offer({name: name for name in RESOLVER_NAMES}, logged_resolver(log))
        self.decider.offer(_DECIDERS, "highlight")
        self.adapt.offer(_ADAPTATION, "")
        self.words.offer(_RECOGNISERS if log.state.audio else {"": "No audio"}, "")
        self.words.setEnabled(bool(log.state.audio))

    @property
    def choices(self) -> Choices:
        adapt = self.adapt.key == "on" if self.adapt.key else None
        engine = self.words.key or None
        return Choices(self.resolver.key, self.decider.key, self.model.folder, adapt, engine)


class _Cancelled(Exception):
    pass


class WhatIfPanel(QWidget):
    def __init__(self, worker: Worker) -> None:
        """Give the panel a worker of its own: a run can take minutes, and holds up other jobs."""
        super().__init__()
        self._worker = worker
        self._log: Log | None = None
        self._state = GameState()
        self._stop: threading.Event | None = None
        self.result: WhatIf | None = None
        self.button = Button("Run", self._run_or_cancel, "primary")
        self.fields = _ChoiceFields(self.button)
        self.progress = QProgressBar(textVisible=False)
        self.message = Label(role="small", wrap=True)
        self.board = BoardView()
        self.board.setMinimumSize(170, 170)
        self.board.preferred_side = 170
        self.board.setAccessibleName("What-if board")
        self.words = TranscriptView()
        self.decision = Label(role="small")
        self.scope = Label(role="small", wrap=True)
        self.cells = {name: (Label(), Label(role="heading")) for name in _METRICS}
        above = self.fields, self.progress, self.message
        below = self.words, self._table(), row(self.scope, self.decision, grow=0)
        self._outcome = column(self.board, column(*below, gap=4, grow=0), gap=10, grow=0)
        self.setLayout(column(*above, self._outcome, gap=6, grow=len(above)))
        self.setEnabled(False)
        self._show_result(None)
        if application := QApplication.instance():
            application.aboutToQuit.connect(self.cancel)

    def open_session(self, log: Log) -> None:
        self.cancel()
        self._log = log
        self._state = GameState()
        self.fields.reset_to(log)
        self.setEnabled(True)
        self._show_result(None)

    def show_moment(self, state: GameState) -> None:
        """Show this moment. Give the playhead's time in `state`: reheard words follow it."""
        self._state = state
        played = self.result.round_at(state) if self.result else None
        self.words.show_round(played)
        if self.result is None or played is None:
            self.decision.setText("")
            if self.result is None:
                self.board.cover("What if…")
            elif state.round and not state.round.seats.player_describes:
                self.board.cover("Left out", "The computer described this round.")
            else:
                self.board.cover("No model" if state.round else "No round yet")
            return
        chosen = self.result.decision(played)
        picture = BoardPicture.of(played)
        best = chosen[0] if chosen else None
        self.board.show_picture(replace(picture, hypothesis=best, question=None, found=None))
        self.decision.setText(_verdict(chosen, played.target))

    def cancel(self) -> None:
        """Stop the run. Call this before finishing the worker, which would wait for the run."""
        if self._stop:
            self._stop.set()
            self._show_result(self.result, "Cancelled.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A wide panel has the board beside the words and metrics, so that all stay in view."""
        wide = self.width() >= _WIDE_PIXELS
        directions = QBoxLayout.Direction
        self._outcome.setDirection(directions.LeftToRight if wide else directions.TopToBottom)
        self._outcome.setStretch(0, 2)
        self._outcome.setStretch(1, 3 if wide else 0)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.cancel()

    def _table(self) -> QGridLayout:
        table = QGridLayout()
        table.setVerticalSpacing(1)
        for line, title in enumerate(("Logged", "What if"), 1):
            table.addWidget(Label(title, "small"), line, 0)
        for place, (name, metric) in enumerate(_METRICS.items(), 1):
            label = Label(metric.title, "small")
            label.setToolTip(plain_tooltip(metric.tip))
            for line, cell in enumerate((label, *self.cells[name])):
                table.addWidget(cell, line, place)
        return table

    def _run_or_cancel(self) -> None:
        log = self._log
        choices = self.fields.choices
        if self._stop or log is None:
            self.cancel()
            return
        self._show_result(None)
        stop = threading.Event()
        self._stop = stop
        shown = 0

        def progress(share: float) -> None:
            nonlocal shown
            if stop.is_set():
                raise _Cancelled
            if round(share * 100) > shown:
                shown = round(share * 100)
                self._worker.post(partial(self.progress.setValue, shown))

        def job() -> WhatIf | None:
            try:
                return what_if(log, choices, progress)
            except _Cancelled:
                return None

        def finish(result: WhatIf | None, fault: str = "") -> None:
            if not stop.is_set():
                self._show_result(result, fault, "bad")

        self.button.setText("Cancel")
        self.fields.lock(True)
        self.progress.setValue(0)
        self.progress.show()
        self._worker.run(job, finish, partial(finish, None))

    def _show_result(self, result: WhatIf | None, news: str = "", tone: str = "") -> None:
        self.result = result
        self._stop = None
        self.button.setText("Run")
        self.fields.lock(False)
        self.progress.hide()
        message = news or " ".join(result.cautions if result else ())
        self.message.setText(message)
        set_tone(self.message, tone if news else "warn")
        self.message.setVisible(bool(message))
        sides = (result.logged, result.metrics) if result else ({}, {})
        for name, cells in self.cells.items():
            for cell, metrics in zip(cells, sides, strict=True):
                value = metrics.get(name)
                cell.setText("–" if value is None else format(value, _METRICS[name].number_format))
        self.scope.setText(_scope(result))
        self.show_moment(self._state)


def _scope(result: WhatIf | None) -> str:
    if result is None:
        return "Choose and run. The recording is never changed."
    count = result.scored_rounds
    if not count:
        return "No finished round with words can be scored."
    lacking = "" if result.logged else " The log holds no beliefs to compare with."
    return f"Over {count_text(count, 'round')}.{lacking}"


def _verdict(chosen: list[str], target: str) -> str:
    if len(chosen) > 1:
        return f"Now: {len(chosen)} pieces, {'with' if target in chosen else 'without'} the target"
    if chosen:
        return "Now: the target" if target in chosen else "Now: a wrong piece"
    return "Now: undecided"
