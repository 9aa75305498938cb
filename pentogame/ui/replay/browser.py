"""The list of sessions to choose from."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QWidget

from pentogame import locations
from pentogame.errors import InputError
from pentogame.records.folders import sessions_below
from pentogame.records.log_ends import LogEnds, read_log_ends
from pentogame.ui.replay.table import Cell, SortableTable, TableRow
from pentogame.ui.replay.wording import clock_text, count_text, date_text, kind_text, people_text
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Banner, Button, Card, ElidedLabel, Label
from pentogame.ui.widgets.theme import GAP, MARGIN
from pentogame.ui.worker import Worker

_COLUMNS = {
    "Session": 0,
    "Kind": 170,
    "Speaker": 130,
    "Language": 95,
    "Started": 135,
    "Length": 75,
    "Remarks": 140,
}


class Browser(QWidget):
    chosen = Signal(object)

    def __init__(self, worker: Worker, recordings: Path) -> None:
        super().__init__()
        self._worker = worker
        self._recordings = recordings
        self.folder: Path | None = None
        self.banner = Banner()
        self.status = Label(role="muted")
        self._folder_label = ElidedLabel(role="muted")
        self.table = SortableTable("Sessions", _COLUMNS)
        self.table.chosen.connect(self.chosen)
        own = Button("My recordings", lambda: self.list_folder(recordings))
        other = Button("Open folder…", self.ask_for_folder, tip="Ctrl+O")
        header = row(Logo(32), Label("Replay", "title"), self._folder_label, own, other, grow=2)
        sessions = Card(column(row(self.table.filter, self.status, grow=0), self.table))
        layout = column(header, self.banner, sessions, grow=2)
        layout.setContentsMargins(MARGIN, GAP, MARGIN, MARGIN)
        self.setLayout(layout)
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self.table.filter.setFocus)
        QShortcut(QKeySequence("Ctrl+O"), self).activated.connect(self.ask_for_folder)

    def ask_for_folder(self) -> None:
        title = "Open a session, or a folder above sessions"
        if name := QFileDialog.getExistingDirectory(self, title, str(self.folder or "")):
            self.list_folder(Path(name))

    def list_folder(self, folder: Path) -> None:
        self.folder = folder
        self._folder_label.setText(str(folder))
        self.status.setText("Looking for sessions…")
        rows = partial(_rows, folder, self._recordings)
        self._worker.run(rows, partial(self._show, folder), self.banner.announce)

    def _show(self, folder: Path, rows: list[TableRow]) -> None:
        if folder != self.folder:
            return
        self.table.show_rows(rows)
        if self.table.current is None and self.table.shown:
            self.table.select(self.table.shown[0].key)
        count = f"{count_text(len(rows), 'session')}. Click one, or press Enter."
        self.status.setText(count if rows else "There is no session in this folder.")


def _rows(folder: Path, recordings: Path) -> list[TableRow]:
    """A row for each session in the folder. In the user's own, the newest first, then the demo."""
    sessions = sessions_below(folder)
    demo = locations.demo_session().resolve()
    own = folder.resolve() == recordings.resolve()
    rows = [
        _row(session, session.name if session == folder else str(session.relative_to(folder)))
        for session in sessions
        if not (own and session.resolve() == demo)
    ]
    if own:
        started_column = list(_COLUMNS).index("Started")
        rows.sort(key=lambda each: each.text(started_column), reverse=True)
        rows.append(_row(demo, "Demo", "Synthetic speech"))
    return rows


def _row(session: Path, name: str, remark: str = "") -> TableRow:
    try:
        ends = read_log_ends(session)
    except InputError:
        ends = None  # opening it says why
    if ends is None:
        return TableRow(session, (name, "", "", "", "", "", "Cannot be read"), "bad")
    header = ends.header
    end = ends.end
    length: Cell = (clock_text(end.t), end.t) if end and end.t else ""
    facts = (kind_text(header), people_text(header), header.language, date_text(header))
    return TableRow(session, (name, *facts, length, remark or _ending(ends)))


def _ending(ends: LogEnds) -> str:
    if ends.consent and not ends.consent.research:
        return "Declined"
    if ends.end is None:
        return "Cut off"
    return "" if ends.end.completed else "Ended early"
