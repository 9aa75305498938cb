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
from pentogame.ui.replay.wording import clock_text, date_text, kind_text
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Banner, Button, Card, ElidedLabel, Label
from pentogame.ui.widgets.theme import GAP, MARGIN
from pentogame.ui.worker import Worker

_COLUMNS = {
    "Session": 0, "Kind": 170, "Speaker": 130, "Language": 95, "Started": 135, "Length": 75,
    "Remarks": 140,
}  # fmt: skip


class Browser(QWidget):
    chosen = Signal(object)

    def __init__(self, worker: Worker, recordings: Path) -> None:
        super().__init__()
        self._worker, self._recordings = worker, recordings
        self.folder: Path | None = None
        self.banner, self.status = Banner(), Label(role="muted")
        self._place = ElidedLabel(role="muted")
        self.table = SortableTable("Sessions", _COLUMNS)
        self.table.chosen.connect(self.chosen)
        own = Button("My recordings", lambda: self.list_folder(recordings))
        other = Button("Open folder…", self.ask_for_folder, tip="Ctrl+O")
        header = row(Logo(32), Label("Replay", "title"), self._place, own, other, grow=2)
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
        self._place.setText(str(folder))
        self.status.setText("Looking for sessions…")
        rows = partial(_rows, folder, self._recordings)
        self._worker.run(rows, partial(self._show, folder), self.banner.announce)

    def _show(self, folder: Path, rows: list[TableRow]) -> None:
        if folder != self.folder:
            return
        self.table.show_rows(rows)
        if self.table.current is None and self.table.shown:
            self.table.select(self.table.shown[0].key)
        count = f"{len(rows):,} session{'s' * (len(rows) != 1)}. Click one, or press Enter."
        self.status.setText(count if rows else "There is no session in this folder.")


def _rows(folder: Path, recordings: Path) -> list[TableRow]:
    """One's own recordings come newest first, and the demo after them."""
    sessions, demo = sessions_below(folder), locations.demo_session().resolve()
    own = folder.resolve() == recordings.resolve()
    rows = [
        _row(session, session.name if session == folder else str(session.relative_to(folder)))
        for session in sessions
        if not (own and session.resolve() == demo)
    ]
    if own:
        rows.sort(key=lambda each: each.text(list(_COLUMNS).index("Started")), reverse=True)
        rows.append(_row(demo, "Demo", "Synthetic speech"))
    return rows


def _row(session: Path, name: str, remark: str = "") -> TableRow:
    try:
        seen = read_log_ends(session)
    except InputError:
        seen = None  # opening it says why
    if seen is None:
        return TableRow(session, (name, "", "", "", "", "", "Cannot be read"), "bad")
    header, end = seen.header, seen.end
    length: Cell = (clock_text(end.t), end.t) if end and end.t else ""
    facts = (kind_text(header), header.speaker or "", header.language, date_text(header))
    return TableRow(session, (name, *facts, length, remark or _ending(seen)))


def _ending(seen: LogEnds) -> str:
    if seen.consent and not seen.consent.research:
        return "Declined"
    if seen.end is None:
        return "Cut off"
    return "" if seen.end.completed else "Ended early"
