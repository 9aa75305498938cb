"""The host's address and code, who sits where, and who asks to be let in."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from pentogame.errors import InputError
from pentogame.link.addresses import spaced
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.parts import Button, Card, ConfirmButton, ElidedLabel, Label, set_tone

if TYPE_CHECKING:
    from pentogame.session.rooms.hosting.lobby import Applicant, Lobby
    from pentogame.session.rooms.hosting.seat import Seat

_REFRESH_MS = 100
_HOW = "On the other computer, choose “Join a study” and type these."
_LOCKED = "Too many wrong codes were tried, so this one is locked. Those who have a seat keep it."


class SeatRow(QWidget):
    def __init__(self, seat: "Seat", free: Callable[[], object]) -> None:
        super().__init__()
        self._seat = seat
        self._applicant: Applicant | None = None
        name = Label(seat.name.capitalize(), "heading")
        name.setFixedWidth(100)
        self.state = ElidedLabel()
        self.admit = Button("Admit", partial(self._decide, True), "primary")
        self.refuse = Button("Refuse", partial(self._decide, False), "quiet")
        self.free = ConfirmButton("Free the seat", "Send them away?", free)
        self.setLayout(row(name, self.state, self.admit, self.refuse, self.free, gap=8, grow=1))
        self.setMinimumHeight(36)

    def refresh(self, applicants: list["Applicant"]) -> None:
        applicant = applicants[0] if applicants else None
        self._applicant = applicant
        ticket = self._seat.ticket
        if applicant and len(applicants) > 1:
            self._say(f"{len(applicants)} ask. First: {applicant.computer}", "accent")
        elif applicant:
            self._say(f"{applicant.computer} asks{' to take over' if ticket else ''}", "accent")
        elif ticket is None:
            self._say("At this computer", "")
        elif self._seat.connected:
            self._say(f"At {ticket.computer}", "good")
        else:
            self._say(f"Not connected: {ticket.computer}", "bad")
        self.admit.setVisible(applicant is not None)
        self.refuse.setVisible(applicant is not None)
        self.free.setVisible(applicant is None and ticket is not None)

    def _say(self, text: str, tone: str) -> None:
        if text != self.state.text():
            self.state.setText(text)
        set_tone(self.state, tone)

    def _decide(self, admitted: bool) -> None:
        if self._applicant:
            self._applicant.admitted = admitted


class SeatsPanel(Card):
    changed = Signal()
    """A seat was asked for, taken or freed, or its guest has come or gone."""

    def __init__(self, lobby: "Lobby") -> None:
        super().__init__()
        self.lobby = lobby
        self._shown: object = None
        first, *others = map(str, lobby.addresses)
        self.address = Label(first, "title")
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.code = Label(role="title")
        self.new_code = Button("New code", lobby.change_code, "quiet")
        how = f"{_HOW} On other networks this is {' or '.join(others)}." if others else _HOW
        self.news = Label(wrap=True)
        set_tone(self.news, "warn")
        self.rows = {
            name: SeatRow(seat, partial(self._free, seat)) for name, seat in lobby.seats.items()
        }
        invitation = row(
            column(Label("Address", "small"), self.address, gap=0),
            column(Label("Code", "small"), self.code, gap=0),
            STRETCH,
            self.new_code,
            gap=28,
        )
        about = Label(how, "muted", wrap=True)
        self.fill(column(invitation, about, *self.rows.values(), self.news, gap=6))
        timer = QTimer(self, interval=_REFRESH_MS)
        timer.timeout.connect(self.refresh)
        timer.start()
        self.refresh()
        self._shown = None  # so that whoever connects to `changed` hears how things stand

    def refresh(self) -> None:
        lobby = self.lobby
        guard = lobby.door.guard
        self.code.setText("Locked" if guard.locked else spaced(guard.code))
        self.news.setText(_LOCKED if guard.locked else lobby.news)
        self.news.setVisible(bool(self.news.text()))
        waiting = [each for each in list(lobby.applicants) if each.admitted is None]
        for name, seat_row in self.rows.items():
            seat_row.refresh([each for each in waiting if each.seat == name])
        guests = {name: seat.connected for name, seat in lobby.guests.items()}
        standing = (guests, list(lobby.applicants))
        if standing != self._shown:
            self._shown = standing
            self.changed.emit()

    def _free(self, seat: "Seat") -> None:
        try:
            seat.dismiss("The experimenter has freed this seat.")
        except InputError as error:
            self.lobby.news = str(error)


class SeatsButton(Button):
    """Opens the panel within a session, when another computer has to take over a seat."""

    def __init__(self, lobby: "Lobby") -> None:
        super().__init__("Seats", self._open, "quiet")
        self._lobby = lobby
        self.dialog = QDialog(self)
        self.dialog.setWindowTitle("Seats")
        self.panel = SeatsPanel(lobby)
        self.done = Button("Close", self.dialog.hide)
        layout = column(self.panel, row(STRETCH, self.done))
        layout.setContentsMargins(12, 12, 12, 12)
        self.dialog.setLayout(layout)
        self.dialog.setMinimumWidth(620)
        timer = QTimer(self, interval=_REFRESH_MS)
        timer.timeout.connect(self._show_applicants)
        timer.start()

    def _open(self) -> None:
        self.dialog.show()
        self.dialog.raise_()
        self.done.setFocus()  # or an Enter that was meant for the console would change the code

    def _show_applicants(self) -> None:
        self.setText("Seats · someone asks to join" if self._lobby.applicants else "Seats")
