"""The screen that opens or makes a study file, and checks it before the study runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from pentogame.ui.start.entrance import Entrance
from pentogame.ui.start.start_screen import LANGUAGES
from pentogame.ui.start.study_card import StudyCard
from pentogame.ui.widgets.controls import Dropdown, Options
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Banner, Button, Card, Label, field
from pentogame.ui.widgets.theme import GAP, MARGIN
from pentogame.ui.worker import Worker

_ABOUT = (
    "A participant describes pieces to a partner, or to what seems to be a computer while you pick "
    "from a console. Each person needs a display or a computer of their own."
)


def _write_example(folder: Path, language: str, example: str) -> Path:
    # Slow to import, so not before the window.
    from pentogame.study.file.template import copy_example, write_example

    return copy_example(folder, example) if example else write_example(folder, language)


def _examples() -> dict[str, str]:
    from pentogame.study.file.template import examples

    return examples()


class StudyScreen(QWidget):
    back = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.banner = Banner()
        self.card = StudyCard(worker)
        self.to_start = Button("Back to start", self.back.emit, tip="Esc")
        self.open = Entrance("Open a study…", "Choose its .toml file", "Ctrl+O", self._ask_for_file)
        self.new = Entrance("New study…", "Choose a folder for it", "Ctrl+N", self._ask_for_folder)
        self.language = Options(LANGUAGES, "en")
        self.example = Dropdown("A new study starts from")
        self.about_example = Label(role="muted", wrap=True)
        self._summaries: dict[str, str] = {}
        self._offer_examples({})
        self.example.currentIndexChanged.connect(self._explain_example)
        self._complain = partial(self.banner.announce, tone="bad")
        self.card.failed.connect(self._complain)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.back)
        self._lay_out()

    def _lay_out(self) -> None:
        language = field("Language of a new study", self.language)
        example = field("A new study starts from", self.example)
        about = Label(_ABOUT, "muted", wrap=True)
        choices = Card(
            column(self.open, self.new, example, self.about_example, language, STRETCH, about)
        )
        choices.setFixedWidth(340)
        top = row(Logo(30), Label("Run a study", "title"), STRETCH, self.to_start)
        page = column(top, self.banner, row(choices, self.card, grow=1), grow=2)
        page.setContentsMargins(MARGIN, GAP, MARGIN, MARGIN)
        self.setLayout(page)

    def _offer_examples(self, summaries: dict[str, str]) -> None:
        self._summaries = summaries
        titles = {name: f"The example {name}" for name in summaries}
        self.example.offer({"": "A short pilot"} | titles, "")
        self._explain_example()

    def _explain_example(self) -> None:
        summary = self._summaries.get(self.example.key)
        self.about_example.setText(summary or "")
        self.about_example.setVisible(bool(summary))
        self.language.setEnabled(summary is None)  # an example sets its own

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.banner.hide()
            if not self._summaries:
                self._worker.run(_examples, self._offer_examples)
            button = self.card.run if self.card.path else self.open
            button.setFocus()
            self.card.check()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and self.isVisible():
            self.card.check()  # the experimenter may be back from the editor
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.card.run.click()
        else:
            super().keyPressEvent(event)

    def _ask_for_file(self) -> None:
        dialog = self._dialog("Open a study file", self.card.open)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(["Study files (*.toml)", "All files (*)"])
        dialog.open()

    def _ask_for_folder(self) -> None:
        dialog = self._dialog("Choose or make a folder for the new study", self._make_study)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def _dialog(self, title: str, chosen: Callable[[Path], None]) -> QFileDialog:
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        dialog = QFileDialog(
            self, title, str(self.card.path.parent if self.card.path else documents)
        )
        dialog.fileSelected.connect(self.banner.hide)
        dialog.fileSelected.connect(lambda name: chosen(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        return dialog

    def _make_study(self, folder: Path) -> None:
        write = partial(_write_example, folder, self.language.key, self.example.key)
        self._worker.run(write, self._made, self._complain)

    def _made(self, path: Path) -> None:
        self.banner.announce(f"Wrote {path}. Edit it, or run it as it is for a pilot.", "good")
        self.card.open(path)
