"""The box in which the wizard types a note, a flag's reason or a sentence to be spoken."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from pentogame.game.state import GameState
from pentogame.session import commands
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, Card, Label

STOCK_REASONS = ("Wizard error", "Noise", "Off task", "Technical fault")

_Purpose = Literal["note", "flag", "sentence"]


class RemarkBox(Card):
    closed = Signal()

    def __init__(self, send: Callable[[commands.Command], object]) -> None:
        super().__init__()
        self._send = send
        self._purpose: _Purpose = "note"
        self._trials: list[tuple[int, int]] = []
        """The round and trial numbers of the trials that could be flagged when the box opened."""
        self.title = Label(role="heading")
        self.text = QLineEdit()
        self.text.textChanged.connect(self._show_title)
        self.text.textEdited.connect(self._take_stock_reason)
        self.other = Button("", self._other_trial, "quiet")
        self.stock = [
            Button(f"{number}  {reason}", partial(self._save, reason), "quiet")
            for number, reason in enumerate(STOCK_REASONS, 1)
        ]
        heading = row(self.title, STRETCH, self.other)
        self.fill(column(heading, self.text, row(*self.stock, STRETCH, gap=2), gap=4))
        self.hide()

    def ask_for_note(self) -> None:
        self._open("note", [], "Enter saves, Esc cancels")

    def ask_for_sentence(self) -> None:
        self._open("sentence", [], "Enter speaks and shows it, Esc cancels")

    def ask_for_reason(self, state: GameState) -> None:
        latest = [
            (round.number, round.trial.number)
            for round in reversed(state.rounds[-2:])
            if round.trial
        ]
        if latest:
            self._open("flag", latest, "Press a number, or type a reason and Enter. Esc cancels")

    def put_away(self) -> None:
        """Hide the box, and save whatever has been typed so far. Half a sentence is not said."""
        if not self.isHidden() and self.text.text().strip() and self._purpose != "sentence":
            self._save(self.text.text())
        self.text.clear()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take every key, so that none reaches the trial."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._save(self.text.text())
        elif event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._other_trial()

    def _open(self, purpose: _Purpose, trials: list[tuple[int, int]], hint: str) -> None:
        if purpose != self._purpose or self.isHidden():
            self.put_away()
            self._purpose = purpose
            self._trials = trials
        self.text.setMaxLength(
            commands.MAX_SENTENCE if purpose == "sentence" else commands.MAX_TEXT
        )
        self.text.setAccessibleName(
            "Sentence to say" if purpose == "sentence" else "Note or reason"
        )
        self.text.setPlaceholderText(hint)
        for button in self.stock:
            button.setVisible(bool(trials))
        self._show_title()
        self.show()
        self.text.setFocus()

    def _other_trial(self) -> None:
        self._trials.reverse()
        self._show_title()

    def _show_title(self) -> None:
        if self._purpose == "sentence":
            length = f"{len(self.text.text())} of {commands.MAX_SENTENCE} characters"
            self.title.setText(f"Say to the participant · {length}")
        else:
            self.title.setText(f"Flag trial {self._trials[0][1]}" if self._trials else "Note")
        self.other.setVisible(len(self._trials) > 1)
        self.other.setText(f"↑  Trial {self._trials[-1][1]} instead" if self._trials else "")

    def _take_stock_reason(self, text: str) -> None:
        number = int(text) if len(text) == 1 and text.isdecimal() else 0  # a digit of any script
        if self._trials and 1 <= number <= len(STOCK_REASONS):
            self._save(STOCK_REASONS[number - 1])

    def _save(self, text: str) -> None:
        if self._trials:
            self._send(commands.Flag(round=self._trials[0][0], reason=text))
        elif self._purpose == "sentence":
            self._send(commands.SayTyped(text=text))
        else:
            self._send(commands.Note(text=text))
        self._close()

    def _close(self) -> None:
        self.text.clear()
        self.closed.emit()
        self.hide()
