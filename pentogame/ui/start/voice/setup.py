"""The start screen's part on speech: microphone, recogniser, and why they cannot listen."""

from PySide6.QtWidgets import QWidget

from pentogame.session.play.setup import GameSetup
from pentogame.ui.start.voice.model_download import ModelDownload
from pentogame.ui.start.voice.recogniser_field import RecogniserField
from pentogame.ui.widgets.layout import column
from pentogame.ui.widgets.microphone_field import MicrophoneField
from pentogame.ui.widgets.parts import Card, Label, set_tone
from pentogame.ui.worker import Worker


class VoiceSetup(QWidget):
    def __init__(self, setup: GameSetup, worker: Worker) -> None:
        super().__init__()
        self._source = "typed"
        self.microphone = MicrophoneField(setup.microphone, worker)
        self.recogniser = RecogniserField(setup.engine, setup.speech_model, worker)
        self.reasons, self.download = Label(wrap=True), ModelDownload()
        heading = Label("Voice is not available, so you will type", "heading", wrap=True)
        self.trouble = Card(column(heading, self.reasons, self.download, gap=6))
        set_tone(self.trouble, "warn")
        self.setLayout(column(self.microphone, self.recogniser, self.trouble))
        self.microphone.checked.connect(self._explain)
        self.recogniser.checked.connect(self._explain)
        self.download.installed.connect(self.recogniser.use_download)

    def use(self, language: str, source: str) -> None:
        self._source, self.download.language = source, language
        self.microphone.setHidden(source != "mic")
        self.setHidden(source == "typed")
        self.recogniser.check(language)
        self._explain()

    def shut_down(self) -> None:
        self.microphone.release()
        self.download.shut_down()

    def _explain(self) -> None:
        problems = [self.microphone.problem if self._source == "mic" else None]
        reasons = "\n".join(filter(None, [*problems, self.recogniser.problem]))
        self.reasons.setText(reasons)
        self.download.setVisible(self.recogniser.download_would_help or self.download.running)
        self.trouble.setVisible(bool(reasons) or self.download.running)
