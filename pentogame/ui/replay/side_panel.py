"""The panel beside the board, with tabs: rounds, what if, a word's meaning, keys, correcting."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from pentogame.game.crosstalk import has_crosstalk
from pentogame.game.events import SessionStarted
from pentogame.game.round import Round
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.replay.correcting import CorrectingPanel
from pentogame.ui.replay.keys import key_list
from pentogame.ui.replay.table import SortableTable, TableRow
from pentogame.ui.replay.what_if import WhatIfPanel
from pentogame.ui.replay.word_meaning import WordMeaningPanel
from pentogame.ui.widgets.controls import Options
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Card
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.worker import Worker
from pentogame.words.tokens import spoken

_COLUMNS = {"No.": 48, "Words": 0, "Outcome": 88, "Wrong": 68, "Time": 68, "Remarks": 110}

_TABS = ("Rounds", "What if", "Word", "Keys", "Correct")
_PATIENCE_SECONDS = 2.0


def round_rows(seekable_log: SeekableLog) -> list[TableRow]:
    flags: dict[int, list[str]] = {}
    for flag in seekable_log.log.state.study.flags:
        flags.setdefault(flag.round, []).append(f"flag: {flag.reason}")
    rounds = enumerate(seekable_log.rounds)
    header = seekable_log.log.header
    return [_row(index, played, flags.get(played.number, []), header) for index, played in rounds]


class SidePanel(Card):
    def __init__(self) -> None:
        super().__init__()
        # Each panel has its own worker, as a what-if can run for minutes.
        self._workers = Worker(self), Worker(self)
        self.tabs = Options({name: name for name in _TABS}, _TABS[0])
        self.rounds = SortableTable("Rounds", _COLUMNS)
        self.what_if = WhatIfPanel(self._workers[0])
        self.meaning = WordMeaningPanel(self._workers[1])
        self.correcting = CorrectingPanel()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.rounds)
        pages = self.what_if, self.meaning, key_list(), self.correcting
        for name, page in zip(_TABS[1:], pages, strict=True):
            self._pages.addWidget(Scroller(column(page), name))
        for number, (name, button) in enumerate(self.tabs.buttons.items(), 1):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setToolTip(with_system_key_names(f"Ctrl+{number}"))
            shortcut = QShortcut(QKeySequence(f"Ctrl+{number}"), self)
            shortcut.activated.connect(partial(self.show_tab, name))
        self.tabs.changed.connect(self._show_chosen_page)
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self._focus_filter)
        top = row(self.tabs, self.rounds.filter, STRETCH)
        top.setStretch(1, 100)
        self.fill(column(top, self._pages, gap=8, grow=1))

    def show_tab(self, name: str) -> None:
        self.tabs.buttons[name].click()

    def shut_down(self) -> None:
        self.what_if.cancel()
        self.correcting.shut_down()
        for worker in self._workers:
            worker.finish(_PATIENCE_SECONDS)

    def _show_chosen_page(self) -> None:
        self._pages.setCurrentIndex(_TABS.index(self.tabs.key))
        self.rounds.filter.setVisible(self.tabs.key == "Rounds")
        if self.tabs.key == "Correct":
            self.correcting.begin()

    def _focus_filter(self) -> None:
        self.show_tab("Rounds")
        self.rounds.filter.setFocus()


def _row(index: int, played: Round, flags: list[str], header: SessionStarted) -> TableRow:
    wrong = len(played.ruled_out + played.declined)
    seconds = played.seconds
    trial = played.trial
    remarks = [*flags, played.label if played.label != str(played.number) else ""]
    if not played.seats.player_describes:
        remarks += ["computer"]
    if played.seats.two_people:
        remarks += [header.id_of(played.seats.describing), "crosstalk" * has_crosstalk(played)]
    if trial:
        remarks += ["practice" if trial.practice else "", trial.condition]
    cells = (
        (str(played.number), played.number),
        " ".join(spoken(played.tokens)),
        played.outcome or "unfinished",
        (str(wrong), wrong) if wrong else "",
        (f"{seconds:.1f} s", seconds) if seconds else "",
        ", ".join(filter(None, remarks)),
    )
    return TableRow(index, cells, "bad" if flags or played.ruled_out else "")
