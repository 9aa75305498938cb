"""Shows the recogniser and microphone in use, the sound level, and what is being recorded."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pentogame.game.events import InputChosen
from pentogame.session.play.setup import GameSetup
from pentogame.ui.widgets.controls import Switch
from pentogame.ui.widgets.layout import row
from pentogame.ui.widgets.meter import MeterView
from pentogame.ui.widgets.parts import ElidedLabel, Label, plain_tooltip, set_tone


class InputBar(QWidget):
    audio_switched = Signal(bool)
    speak_switched = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.meter = MeterView()
        self.meter.setFixedWidth(110)
        self.source = ElidedLabel(role="small")
        self.recording = Label(role="small")
        self.audio = Switch("Audio")
        self.audio.setToolTip("Keep the sound with this session. pentogame sends it nowhere.")
        self.audio.clicked.connect(self.audio_switched)
        self.speak = Switch("Speak")
        self.speak.setToolTip("The game says its questions and descriptions aloud.")
        self.speak.clicked.connect(self.speak_switched)
        self._hears_sound = False
        parts = (self.meter, self.source, self.recording, self.audio, self.speak)
        self.setLayout(row(*parts, gap=10, grow=1))
        self.setFixedHeight(self.audio.sizeHint().height())

    def offer_voice(self, setup: GameSetup) -> None:
        self.speak.setVisible(setup.voice is not None)
        self.speak.setChecked(setup.speak)

    def show_input(self, chosen: InputChosen | None) -> None:
        self._hears_sound = chosen is not None and chosen.source != "typed"
        self.meter.setVisible(self._hears_sound)
        self.audio.setVisible(self._hears_sound)
        if chosen is None:
            self.source.setText("")
            self.recording.setText("")
        elif chosen.source == "typed":
            self.source.setText("Typing: no microphone is in use")
        else:
            self.source.setText(" · ".join(filter(None, (chosen.recogniser, chosen.name))))

    def show_capture(self, audio: bool, folder: Path | None, level: Callable[[], float]) -> None:
        self.meter.watch(level if self._hears_sound else None)
        self.audio.setChecked(audio)
        if folder is None:
            self.recording.setText("")
        elif audio:
            self.recording.setText("● Recording")
        else:
            self.recording.setText("● Recording words only")
        self.recording.setToolTip(plain_tooltip(f"Saved in {folder}" if folder else ""))
        set_tone(self.recording, "bad" if audio else "")
