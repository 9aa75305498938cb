"""Chooses a microphone, and shows that it hears something."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import row
from pentogame.ui.widgets.meter import MeterView
from pentogame.ui.widgets.parts import Button, field
from pentogame.ui.worker import Worker

if TYPE_CHECKING:
    from pentogame.speech.microphones import LevelMeter

_DEFAULT = {"": "The system’s default"}


class MicrophoneField(QWidget):
    """A list of microphones with a level meter. The microphone is open only while it is shown."""

    checked = Signal()

    def __init__(self, name: str | None, worker: Worker, title: str = "Microphone") -> None:
        super().__init__()
        self.problem: str | None = None
        self._worker = worker
        self._level_meter: LevelMeter | None = None  # only the worker changes it
        self.names = Dropdown(title)
        self.meter = MeterView()
        self.names.offer(_DEFAULT, name or "")
        self.names.activated.connect(self.check)
        self.look_again = Button("Look again", self.check, "quiet")
        self.meter.setFixedWidth(130)
        self.meter.watch(self._level)
        self.setLayout(field(title, row(self.names, self.meter, grow=0), self.look_again))

    @property
    def name(self) -> str | None:
        return self.names.key or None

    def check(self) -> None:
        name = self.name
        self.release()
        self._worker.run(_list_microphones, self._offer)
        self._worker.run(lambda: self._open(name), self._report, self._report)

    def release(self) -> None:
        self._worker.run(self._close)

    def showEvent(self, event: QShowEvent) -> None:
        self.check()

    def hideEvent(self, event: QHideEvent) -> None:
        self.release()

    def _level(self) -> float:
        level_meter = self._level_meter
        return level_meter.level if level_meter else 0.0

    def _offer(self, names: list[str]) -> None:
        self.names.offer(_DEFAULT | {name: name for name in names}, self.names.key)

    def _report(self, problem: str | None) -> None:
        self.problem = problem
        self.meter.watch(None if problem else self._level)
        self.checked.emit()

    def _open(self, name: str | None) -> None:
        from pentogame.speech.microphones import LevelMeter

        self._level_meter = LevelMeter(name)

    def _close(self) -> None:
        level_meter = self._level_meter
        self._level_meter = None
        if level_meter:
            level_meter.close()


def _list_microphones() -> list[str]:
    from pentogame.speech.microphones import list_microphones  # NumPy is slow to import

    return list_microphones()
