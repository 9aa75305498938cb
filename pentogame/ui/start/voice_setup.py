"""The start screen's speech settings: microphone, recogniser and model download."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from pentogame.errors import InputError
from pentogame.session.play.setup import GameSetup
from pentogame.speech.engines import EngineChoice, choose_engine, has_vosk, remember_engine
from pentogame.speech.vosk_models import DOWNLOADS
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.microphone_field import MicrophoneField
from pentogame.ui.widgets.parts import Button, Card, ElidedLabel, Label, field, set_tone
from pentogame.ui.worker import Worker

_DOWNLOAD_TITLE = "Download the Vosk model"

_ENGINES = {"auto": "Automatic", "moonshine": "Moonshine (built in)", "vosk": "Vosk"}
_OWN_MODEL = "own"


class ModelDownload(QWidget):
    installed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.language = "en"
        self.running = False
        self._cancelled = threading.Event()
        self._worker = Worker(self)  # a separate worker, so that a game can start meanwhile
        self.button = Button(_DOWNLOAD_TITLE, self._press)
        self.bar = QProgressBar(textVisible=False)
        self.status = Label(role="small", wrap=True)
        self.setLayout(column(row(self.button, self.bar, grow=1), self.status, gap=6))
        self._show_idle("")

    def shut_down(self) -> None:
        self._cancelled.set()
        self._worker.finish(patience=1.0)  # a stalled connection must not hold the program

    def _press(self) -> None:
        if self.running:
            self._cancelled.set()
            self.status.setText("Cancelling…")
            return
        self.running = True
        self._cancelled.clear()
        self.button.setText("Cancel")
        self.bar.setRange(0, 0)
        self.bar.show()
        self.status.setText("Connecting…")
        self.status.show()
        set_tone(self.status, "")
        self._worker.run(partial(self._download, self.language), self._done, self._show_idle)

    def _download(self, language: str) -> None:
        from pentogame.speech.vosk_install import install_vosk_model

        def progress(done: int, total: int) -> None:
            if self._cancelled.is_set():
                raise InputError("The download was cancelled.")
            self._worker.post(partial(self._show_progress, done, total))

        install_vosk_model(language, progress)

    def _show_progress(self, done: int, total: int) -> None:
        self.bar.setRange(0, total >> 10)
        self.bar.setValue(done >> 10)
        amount = f"{done / 1e6:.0f}" + (f" of {total / 1e6:.0f}" if total else "")
        self.status.setText("Unpacking…" if done == total else f"{amount} MB")

    def _done(self, _: None) -> None:
        self._show_idle("")
        self.installed.emit()

    def _show_idle(self, problem: str) -> None:
        self.running = False
        self.button.setText(_DOWNLOAD_TITLE)
        self.bar.hide()
        self.status.setText(problem)
        self.status.setVisible(bool(problem))
        set_tone(self.status, "" if self._cancelled.is_set() else "bad")


class RecogniserField(QWidget):
    checked = Signal()

    def __init__(self, engine: str, model_folder: Path | None, worker: Worker) -> None:
        super().__init__()
        self.problem: str | None = None
        self._worker = worker
        self._language = "en"
        self._own_folder = model_folder
        self.engines = Dropdown("Recogniser")
        self.label = ElidedLabel(role="small")
        self._offer(_OWN_MODEL if model_folder else engine)
        self.engines.activated.connect(self._chosen)
        browse = Button("Use my own model…", self._browse, "quiet", "Choose a Vosk model’s folder")
        line = row()
        line.addWidget(self.engines, 1)
        line.addWidget(self.label, 1)
        self.setLayout(field("Recogniser", line, browse))

    @property
    def engine(self) -> str:
        return "vosk" if self.engines.key == _OWN_MODEL else self.engines.key

    @property
    def model_folder(self) -> Path | None:
        return self._own_folder if self.engines.key == _OWN_MODEL else None

    @property
    def download_would_help(self) -> bool:
        if not self.problem or self.model_folder:
            return False
        return self._language in DOWNLOADS and has_vosk()

    def check(self, language: str) -> None:
        self._language = language
        engine = self.engine
        folder = self.model_folder
        self._worker.run(lambda: choose_engine(engine, language, folder), self._found, self._failed)

    def use_folder(self, folder: str) -> None:
        self._own_folder = Path(folder)
        self._offer(_OWN_MODEL)
        self.check(self._language)

    def use_download(self) -> None:
        self._offer("auto")  # installing has made Vosk the automatic choice for that language
        self.check(self._language)

    def _offer(self, chosen: str) -> None:
        own = {_OWN_MODEL: f"Own model: {self._own_folder.name}"} if self._own_folder else {}
        self.engines.offer(_ENGINES | own, chosen)

    def _chosen(self) -> None:
        language = self._language
        engine = self.engine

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


class VoiceSetup(QWidget):
    def __init__(self, setup: GameSetup, worker: Worker) -> None:
        super().__init__()
        self._source = "typed"
        self.microphone = MicrophoneField(setup.microphone, worker)
        self.recogniser = RecogniserField(setup.engine, setup.speech_model, worker)
        self.reasons = Label(wrap=True)
        self.download = ModelDownload()
        heading = Label("Voice is not available, so you will type", "heading", wrap=True)
        self.trouble = Card(column(heading, self.reasons, self.download, gap=6))
        set_tone(self.trouble, "warn")
        self.setLayout(column(self.microphone, self.recogniser, self.trouble))
        self.microphone.checked.connect(self._explain)
        self.recogniser.checked.connect(self._explain)
        self.download.installed.connect(self.recogniser.use_download)

    def use(self, language: str, source: str) -> None:
        self._source = source
        self.download.language = language
        self.microphone.setHidden(source != "mic")
        self.setHidden(source == "typed")
        self.recogniser.check(language)
        self._explain()

    def shut_down(self) -> None:
        self.microphone.release()
        self.download.shut_down()

    def _explain(self) -> None:
        microphone_problem = self.microphone.problem if self._source == "mic" else None
        reasons = "\n".join(filter(None, [microphone_problem, self.recogniser.problem]))
        self.reasons.setText(reasons)
        self.download.setVisible(self.recogniser.download_would_help or self.download.running)
        self.trouble.setVisible(bool(reasons) or self.download.running)
