"""The chosen study file: where it is, and what checking it found."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from pentogame.ui.widgets.controls import Switch
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, Card, ElidedLabel, Label, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.worker import Worker

_NONE_YET = (
    "A study is one text file that names its conditions, trials, prompts and questions. Open one, "
    "or make a new one: it is a commented example that runs as it is."
)


@dataclass(frozen=True)
class _Findings:
    name: str
    data: Path
    cautions: list[str]


def _examine(path: Path) -> _Findings:
    from pentogame.study.file.cautions import cautions  # slow to import, so not before the window
    from pentogame.study.file.reading import read_study
    from pentogame.study.file.synced_folders import sync_caution
    from pentogame.ui.study.blank_figures import blank_figures_caution

    file = read_study(path)
    found = [
        sync_caution(file.path, file.data),
        blank_figures_caution(file.study),
        *cautions(file.study),
    ]
    return _Findings(file.study.name, file.data, list(filter(None, found)))


class StudyCard(Card):
    started = Signal(object)
    """Carries the path of a valid study file."""
    failed = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.path: Path | None = None
        self._worker = worker
        self.name = ElidedLabel("No study is open", "title")
        self.place = ElidedLabel(role="muted")
        self.data = ElidedLabel(role="muted")
        self.verdict = Label(role="heading", wrap=True)
        self.details = Label(_NONE_YET, wrap=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.details.setMinimumWidth(120)
        self.edit = Button("Edit the file", lambda: self._hand_to_desktop(folder=False))
        self.folder = Button("Open its folder", lambda: self._hand_to_desktop(folder=True))
        self.again = Button("Check again", self.check)
        self.hosts = Switch("Let other computers join, for people in other rooms", on=False)
        self.run = Button("Run the study", lambda: self.check(then_run=True), "primary", "Enter")
        self.run.setStyleSheet("min-height: 30px; font-size: 16px")
        self.findings = Scroller(column(self.verdict, self.details, STRETCH, gap=6), "Findings")
        self._with_file = (self.place, self.verdict, self.edit, self.folder, self.again, self.hosts)
        heading = column(self.name, self.place, self.data, gap=2)
        tools = row(self.edit, self.folder, self.again, STRETCH, gap=8)
        self.fill(column(heading, self.findings, tools, self.hosts, self.run, grow=1))
        for part in (*self._with_file, self.data):
            part.hide()
        self.run.setEnabled(False)

    def open(self, path: Path) -> None:
        self.path = path
        self.place.setText(str(path))
        self._show_verdict(path.name, "Checking…", "", "")
        for part in self._with_file:
            part.show()
        self.run.setEnabled(True)  # even for a faulty file, since running checks it first
        self.run.setFocus()
        self.check()

    def check(self, then_run: bool = False) -> None:
        path = self.path

        def found(findings: _Findings) -> None:
            if path == self.path:
                self._show_findings(findings)
                if then_run and self.isVisible():
                    self.started.emit(path)

        def refused(fault: str) -> None:
            if path == self.path:
                self.show_fault(fault)

        if path:
            self._worker.run(lambda: _examine(path), found, refused)

    def show_fault(self, fault: str) -> None:
        assert self.path
        self._show_verdict(self.path.name, "It cannot run until this is mended", fault, "bad")

    def _show_findings(self, findings: _Findings) -> None:
        cautions = "\n\n".join(f"Caution: {caution}" for caution in findings.cautions)
        verdict = "It can run, but read this first" if cautions else "It is ready to run"
        self._show_verdict(findings.name, verdict, cautions, "warn" if cautions else "")
        self.data.setText(f"Saves to {findings.data}")
        self.data.show()

    def _show_verdict(self, name: str, verdict: str, details: str, tone: str) -> None:
        self.name.setText(name)
        self.verdict.setText(verdict)
        self.details.setText(details)
        self.data.hide()
        set_tone(self.verdict, tone)

    def _hand_to_desktop(self, folder: bool) -> None:
        assert self.path
        path = self.path.parent if folder else self.path
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            program = "a file manager" if folder else "any text editor"
            self.failed.emit(f"No program is set up to open {path}. Open it in {program}.")
