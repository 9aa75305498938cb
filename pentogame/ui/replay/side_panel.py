"""Beside the board: the rounds, what if, a word's meaning, or the keys."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.replay.keys import key_list
from pentogame.ui.replay.round_rows import COLUMNS
from pentogame.ui.replay.table import Table
from pentogame.ui.replay.what_if.panel import WhatIfPanel
from pentogame.ui.replay.word_meaning.panel import WordMeaningPanel
from pentogame.ui.widgets.controls import Options
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Card
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.worker import Worker

_TABS = ("Rounds", "What if", "Word", "Keys")
_PATIENCE_SECONDS = 2.0


class SidePanel(Card):
    def __init__(self) -> None:
        super().__init__()
        # One each, as a what-if can run for minutes.
        self._workers = Worker(self), Worker(self)
        self.tabs = Options({name: name for name in _TABS}, _TABS[0])
        self.rounds = Table("Rounds", COLUMNS)
        self.what_if = WhatIfPanel(self._workers[0])
        self.meaning = WordMeaningPanel(self._workers[1])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.rounds)
        for name, page in zip(_TABS[1:], (self.what_if, self.meaning, key_list()), strict=True):
            self._pages.addWidget(Scroller(column(page), name))
        for number, (name, button) in enumerate(self.tabs.buttons.items(), 1):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setToolTip(with_system_key_names(f"Ctrl+{number}"))
            shortcut = QShortcut(QKeySequence(f"Ctrl+{number}"), self)
            shortcut.activated.connect(partial(self.show_tab, name))
        self.tabs.changed.connect(self._turn)
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self._find)
        top = row(self.tabs, self.rounds.filter, None)
        top.setStretch(1, 100)
        self.fill(column(top, self._pages, gap=8, grow=1))

    def show_tab(self, name: str) -> None:
        self.tabs.buttons[name].click()

    def shut_down(self) -> None:
        self.what_if.cancel()
        for worker in self._workers:
            worker.finish(_PATIENCE_SECONDS)

    def _turn(self) -> None:
        self._pages.setCurrentIndex(_TABS.index(self.tabs.key))
        self.rounds.filter.setVisible(self.tabs.key == "Rounds")

    def _find(self) -> None:
        self.show_tab("Rounds")
        self.rounds.filter.setFocus()
