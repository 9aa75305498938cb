"""The panel for correcting: hear a stretch, type over its words, and press Enter for the next."""

import re
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QLineEdit, QProgressBar, QWidget

from pentogame.records.log import Log
from pentogame.session.replay.correcting import Corrector, Stretch
from pentogame.session.replay.speakers_sound import MARGIN_SECONDS
from pentogame.session.replay.transcribing import SessionTranscription
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.models import DEFAULT_MODEL, model_name
from pentogame.speech.second_pass.transcriber import Transcriber
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.replay.table import SortableTable, TableRow
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, ElidedLabel, Label, set_tone
from pentogame.ui.worker import Worker

_COLUMNS = {"Round": 84, "Words": 0, "State": 150}
_MODELS = {DEFAULT_MODEL: "Whisper small", "openai/whisper-large-v3-turbo": "Whisper turbo"}
_BROWSE = "?"
_MOST_LETTERS = 5000
_WORD_OR_BRACKETS = re.compile(r"\[[^\[\]]*\]|[^\s\[\]]+")


class _Stopped(Exception):
    pass


class WordsField(QLineEdit):
    """Up and Down leave the line, and Undo goes on to the checks once the typing is undone."""

    stepped = Signal(int)
    undone = Signal()

    def toggle_private(self) -> None:
        """Put brackets round the selected words or the one at the cursor, or take them off."""
        text = self.text()
        first = last = self.cursorPosition()
        if self.hasSelectedText():
            first = self.selectionStart() + 1
            last = self.selectionEnd() - 1
        # Qt counts an emoji as two letters, and Python as one.
        spans = [
            [len(text[:at].encode("utf-16-le")) // 2 for at in found.span()]
            for found in _WORD_OR_BRACKETS.finditer(text)
        ]
        touched = [(start, end) for start, end in spans if start <= last and end >= first]
        if touched:
            self.setSelection(touched[0][0], touched[-1][1] - touched[0][0])
            words = self.selectedText()
            bare = re.sub(r"[\[\]]", "", words)
            self.insert(bare if words == f"[{bare}]" else f"[{bare}]")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable():
            self.undone.emit()
        else:
            super().keyPressEvent(event)
        event.accept()  # or Enter would also reach the stage


class CorrectingPanel(QWidget):
    play_wanted = Signal(float, float, object)
    """With the start, the end, and the speaker's soundtrack."""
    layers_wanted = Signal()
    """The newest layer should be read again and shown."""

    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker(self)
        self._log: Log | None = None
        self._corrector: Corrector | None = None
        self._opening = False
        self._stop: threading.Event | None = None
        """Set to end the transcription that is running, if any."""
        self._drafts: dict[int, str] = {}
        self._place = 0
        self.stretches: list[Stretch] = []
        self.status = ElidedLabel(role="muted")
        self.model = Dropdown("Model")
        self.model.setMinimumContentsLength(10)
        self._offer_models(DEFAULT_MODEL)
        self.model.activated.connect(self._choose_model)
        tip = "Hear the recording again with Whisper, which is fetched the first time (Ctrl+T)"
        self.transcribe = Button("Transcribe", self._transcribe_or_stop, tip=tip)
        self.progress = QProgressBar(textVisible=False)
        self.progress.hide()
        self.table = SortableTable("Stretches", _COLUMNS)
        self.table.horizontalHeader().hide()
        self.table.setMinimumHeight(56)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.chosen.connect(self._go_to)
        self.live = ElidedLabel(role="muted")
        self.field = WordsField(maxLength=_MOST_LETTERS, placeholderText="No words")
        self.field.setAccessibleName("The words of this stretch")
        self.field.returnPressed.connect(self._check)
        self.field.stepped.connect(lambda step: self._go_to(self._place + step))
        self.field.undone.connect(self._undo)
        self.message = Label(role="small", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.message.hide()
        actions = (
            ("Play", "Ctrl+R", self._play, "Hear the stretch again"),
            ("Live", "Ctrl+L", self._take_live_words, "Take the live recogniser’s words"),
            ("Private", "Ctrl+P", self.field.toggle_private, "Mark the word as not for sharing"),
            ("Undo", "Ctrl+Z", self._undo, "Take back the latest check"),
        )
        buttons = []
        for name, keys, action, purpose in actions:
            buttons.append(
                Button(with_system_key_names(f"{name} {keys}"), action, "quiet", purpose)
            )
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        QShortcut(QKeySequence("Ctrl+T"), self).activated.connect(self._transcribe_or_stop)
        check = Button("Check ⏎", self._check, "primary", "Save these words and go on (Enter)")
        self._editor = QWidget()
        line = row(self.field, check, gap=6, grow=0)
        keys_row = row(*buttons, STRETCH, gap=0)
        self.live.setContentsMargins(0, 4, 0, 0)
        self._editor.setLayout(column(self.table, self.live, line, keys_row, gap=4, grow=0))
        top = row(self.status, self.model, self.transcribe, gap=6, grow=0)
        self.setLayout(column(top, self.progress, self.message, self._editor, gap=4, grow=3))

    def open_session(self, log: Log) -> None:
        """`log` has the words as they were logged."""
        self._end_transcription()
        self._log = log
        self._corrector = None
        self._opening = False
        self._say("")
        self._show_stretches([])
        if self.isVisible():
            self.begin()

    def begin(self) -> None:
        """Take the keyboard and play the current stretch, once the stretches have been found."""
        log = self._log
        if self._corrector:
            self._go_to(self._place)
        elif log and not self._opening and not self._stop:
            self._opening = True
            self.status.setText("Finding the stretches of speech…")
            self._worker.run(
                partial(Corrector, log), partial(self._opened, log), self._fail_to_open
            )

    def shut_down(self) -> None:
        """Waits for the checks that are not saved yet, and for Whisper to finish its window."""
        self._end_transcription()
        self._worker.finish()

    def _opened(self, log: Log, corrector: Corrector) -> None:
        if log is not self._log or not self._opening:
            return
        self._opening = False
        self._corrector = corrector
        self._drafts = {}
        self._place = 0
        if self.model.key == DEFAULT_MODEL:  # go on with the model that began this session
            self._offer_models(
                max((n for n in corrector.models if "/" in n), default=DEFAULT_MODEL)
            )
        self._show_stretches(list(corrector.stretches))
        if self.stretches and not extra.is_installed(extra.ALIGNER) and not self.message.text():
            self._say(f"New words get estimated times. To measure them: {extra.install_command()}")
        self._show_place()
        if self.stretches:
            self.layers_wanted.emit()
        if self.isVisible():
            self._go_to(0)

    def _fail_to_open(self, reason: str) -> None:
        self._opening = False
        self.status.setText("")
        self._say(reason, "bad")

    def _show_stretches(self, stretches: list[Stretch]) -> None:
        self.stretches = stretches
        self.table.show_rows([self._row(place, each) for place, each in enumerate(stretches)])
        self._editor.setEnabled(bool(stretches))
        for control in (self.model, self.transcribe):
            control.setEnabled(bool(stretches))
        checked = sum(each.checked for each in stretches)
        disputed = sum(each.disputed for each in stretches)
        if not stretches:
            self.field.clear()
            self.live.setText("")
            self.status.setText("No description was recorded" if self._corrector else "")
        elif checked == len(stretches):
            self.status.setText(f"All {checked:,} checked")
        else:
            dispute = f" · {disputed:,} disputed" if disputed else ""
            self.status.setText(f"{checked:,} of {len(stretches):,} checked{dispute}")

    def _row(self, place: int, stretch: Stretch) -> TableRow:
        assert self._log and self._corrector
        words = " ".join(stretch.words) or "(no words)"
        if len(self._corrector.sound.tracks) > 1:
            words = f"{self._log.header.id_of(stretch.span.by)}: {words}"
        state = "passes disagree" if stretch.disputed else ""
        if stretch.checked:
            state = "✓ times estimated" if stretch.estimated else "✓ checked"
        tone = "warn" if stretch.disputed else "muted" if stretch.checked else ""
        return TableRow(place, (f"Round {stretch.round}", words, state), tone)

    def _go_to(self, place: int) -> None:
        if not 0 <= place < len(self.stretches):
            return
        if self.field.isModified():
            self._drafts[self._place] = self.field.text()
        self._place = place
        self._show_place()
        self.field.setFocus()
        self._play()

    def _show_place(self) -> None:
        if not self.stretches:
            return
        stretch = self.stretches[self._place]
        self.table.select(self._place)
        self.field.setText(" ".join(stretch.words))
        if self._place in self._drafts:
            self._type(self._drafts.pop(self._place))
        live = " ".join(stretch.live) or "(no words)"
        self.live.setText("" if stretch.live == stretch.words else f"Live: {live}")

    def _type(self, text: str) -> None:
        """Unlike `setText`, this can be undone."""
        self.field.selectAll()
        self.field.insert(text)

    def _take_live_words(self) -> None:
        if self.stretches:
            self._type(" ".join(self.stretches[self._place].live))

    def _play(self) -> None:
        if self._corrector and self.stretches:
            span = self.stretches[self._place].span
            sound = self._corrector.sound.tracks.get(span.by)
            self.play_wanted.emit(span.start - MARGIN_SECONDS, span.end + MARGIN_SECONDS, sound)

    def _check(self) -> None:
        """The next stretch plays at once, while this one is aligned and saved."""
        corrector = self._corrector
        if not corrector or not self.stretches:
            return
        place = self._place
        typed = self.field.text()

        def job() -> int:
            corrector.check(place, typed)
            return place

        def refused(reason: str) -> None:
            if corrector is self._corrector:
                self._show_change(corrector, place)
                self._go_to(place)
                self._type(typed)
            self._say(f"Not saved. {reason}", "bad")

        self._say("")
        self._worker.run(job, partial(self._show_change, corrector), refused)
        self.field.setModified(False)
        expected = replace(self.stretches[place], words=tuple(typed.split()), estimated=False)
        self.stretches[place] = replace(expected, checked=True)
        self._show_stretches(self.stretches)
        in_turn = [*range(place + 1, len(self.stretches)), *range(place)]
        unchecked = [each for each in in_turn if not self.stretches[each].checked]
        if unchecked:
            self._go_to(unchecked[0])
        else:
            self._show_place()

    def _undo(self) -> None:
        corrector = self._corrector

        def show(place: int | None) -> None:
            if place is None:
                self._say("There is nothing to undo from this sitting.")
            elif corrector and corrector is self._corrector:
                self._show_change(corrector, place)
                self._go_to(place)

        if corrector:
            self._say("")
            self._worker.run(
                corrector.undo, show, lambda why: self._say(f"Not undone. {why}", "bad")
            )

    def _show_change(self, corrector: Corrector, place: int) -> None:
        if corrector is self._corrector:
            self.stretches[place] = corrector.stretches[place]
            self._show_stretches(self.stretches)
            shown = " ".join(self.stretches[place].words)
            if place == self._place and not self.field.isModified() and shown != self.field.text():
                self._show_place()
            self.layers_wanted.emit()

    def _transcribe_or_stop(self) -> None:
        log = self._log
        if self._stop:
            self._stop.set()
            self.transcribe.setEnabled(False)
            self.status.setText("Stopping…")
        elif log and self.stretches:
            self._transcribe(log, self.model.key)

    def _transcribe(self, log: Log, model: str) -> None:
        stop = self._stop = threading.Event()

        def report(activity: str, share: float | None) -> None:
            if stop.is_set():
                raise _Stopped
            self._worker.post(partial(self._show_progress, stop, activity, share))

        def job() -> str:
            try:
                work = SessionTranscription(log, model_name(model))
                transcriber = Transcriber(model, report)
                transcriber.check_language(log.header.language, log.folder)
                work.hear(transcriber, log.header.language, partial(report, "Listening"))
                work.measure_estimates(transcriber.aligner)
            except _Stopped:
                return "Stopped. Transcribe goes on from here."
            return work.summary()

        def finished(message: str, tone: str = "") -> None:
            if stop is self._stop:
                self.open_session(log)
                self._say(message[:1].upper() + message[1:], tone)
                self.layers_wanted.emit()

        self._say("")
        self._corrector = None
        self._editor.setEnabled(False)
        self.model.setEnabled(False)
        self.transcribe.setText("Stop")
        self.transcribe.setFocus()
        self._show_progress(stop, "Loading the model", None)
        self._worker.run(job, finished, partial(finished, tone="bad"))

    def _show_progress(self, stop: threading.Event, activity: str, share: float | None) -> None:
        if stop is self._stop and not stop.is_set():
            self.status.setText(f"{activity}…" if share is None else f"{activity}: {share:.0%}")
            self.progress.setValue(round(100 * (share or 0)))
            self.progress.show()

    def _end_transcription(self) -> None:
        if self._stop:
            self._stop.set()
        self._stop = None
        self.progress.hide()
        self.transcribe.setText("Transcribe")

    def _offer_models(self, chosen: str) -> None:
        self.model.offer({**_MODELS, chosen: _MODELS.get(chosen, Path(chosen).name)}, chosen)
        self.model.addItem("Folder…", _BROWSE)

    def _choose_model(self) -> None:
        if self.model.key == _BROWSE:
            folder = QFileDialog.getExistingDirectory(self, "A Whisper model’s folder")
            self._offer_models(folder or DEFAULT_MODEL)

    def _say(self, message: str, tone: str = "") -> None:
        self.message.setText(message)
        set_tone(self.message, tone)
        self.message.setVisible(bool(message))
