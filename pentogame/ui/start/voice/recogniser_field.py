"""Chooses the recogniser, and finds out whether it can listen."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from pentogame.speech.engines import EngineChoice, choose_engine, has_vosk, remember_engine
from pentogame.speech.vosk_models import DOWNLOADS
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import row
from pentogame.ui.widgets.parts import Button, ElidedLabel, field
from pentogame.ui.worker import Worker

_ENGINES = {"auto": "Automatic", "moonshine": "Moonshine (built in)", "vosk": "Vosk"}
_OWN = "own"


class RecogniserField(QWidget):
    checked = Signal()

    def __init__(self, engine: str, model_folder: Path | None, worker: Worker) -> None:
        super().__init__()
        self.problem: str | None = None
        self._worker, self._language, self._own_folder = worker, "en", model_folder
        self.engines, self.label = Dropdown("Recogniser"), ElidedLabel(role="small")
        self._offer(_OWN if model_folder else engine)
        self.engines.activated.connect(self._chosen)
        browse = Button("Use my own model…", self._browse, "quiet", "Choose a Vosk model’s folder")
        line = row()
        line.addWidget(self.engines, 1)
        line.addWidget(self.label, 1)
        self.setLayout(field("Recogniser", line, browse))

    @property
    def engine(self) -> str:
        return "vosk" if self.engines.key == _OWN else self.engines.key

    @property
    def model_folder(self) -> Path | None:
        return self._own_folder if self.engines.key == _OWN else None

    @property
    def download_would_help(self) -> bool:
        if not self.problem or self.model_folder:
            return False
        return self._language in DOWNLOADS and has_vosk()

    def check(self, language: str) -> None:
        self._language, engine, folder = language, self.engine, self.model_folder
        self._worker.run(lambda: choose_engine(engine, language, folder), self._found, self._failed)

    def use_folder(self, folder: str) -> None:
        self._own_folder = Path(folder)
        self._offer(_OWN)
        self.check(self._language)

    def use_download(self) -> None:
        self._offer("auto")  # installing has made Vosk the automatic choice for that language
        self.check(self._language)

    def _offer(self, chosen: str) -> None:
        own = {_OWN: f"Own model: {self._own_folder.name}"} if self._own_folder else {}
        self.engines.offer(_ENGINES | own, chosen)

    def _chosen(self) -> None:
        language, engine = self._language, self.engine

        def remember_if_usable() -> None:
            choose_engine(engine, language)
            remember_engine(language, engine)

        if not self.model_folder:
            self._worker.run(remember_if_usable)
        self.check(language)

    def _browse(self) -> None:
        dialog = QFileDialog(self, "Choose a Vosk model’s folder")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(self.use_folder)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _found(self, choice: EngineChoice) -> None:
        self.problem = None
        self.label.setText(choice.label)
        self.checked.emit()

    def _failed(self, problem: str) -> None:
        self.problem = problem
        self.label.setText("Not available")
        self.checked.emit()
