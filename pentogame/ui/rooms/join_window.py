"""A guest's window: the form, the wait, and then the seat's own view of each session."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget

from pentogame.errors import InputError
from pentogame.game.state import GameState
from pentogame.link.addresses import read_address, read_code
from pentogame.scene.figures import Figures
from pentogame.session.rooms.brief import Brief
from pentogame.session.rooms.joining.guest import Guest, Invitation
from pentogame.session.rooms.joining.locker import Locker, unattended_locker
from pentogame.session.rooms.joining.relay import Relay
from pentogame.session.rooms.messages import SeatName
from pentogame.ui.application import run_window
from pentogame.ui.keyboard import support_non_latin_layouts
from pentogame.ui.rooms.join_form import JoinForm, centred
from pentogame.ui.study.console.page import Console
from pentogame.ui.study.participant.window import ParticipantWindow
from pentogame.ui.widgets.board.figures import register_figures
from pentogame.ui.widgets.layout import STRETCH, column, fit_to_display, row
from pentogame.ui.widgets.parts import Button, Card, ConfirmButton, Label
from pentogame.ui.worker import Worker

_PHASES = {
    "calling": ("Calling the host…", ""),
    "knocking": ("The code is right", "Waiting for the experimenter to admit the {seat}."),
    "seated": ("This is the {seat}’s computer", "The experimenter starts each session."),
    "away": (
        "The host is not connected",
        "This computer keeps trying, and goes back to its seat by itself.",
    ),
}


class GuestView(ParticipantWindow):
    """A participant's window whose wording comes stage by stage, and whose host can be lost."""

    def __init__(self, relay: Relay, brief: Brief) -> None:
        super().__init__(brief.as_study(), brief.labels, relay.exchange)
        self._relay = relay
        self._connected = True

    def set_connected(self, connected: bool) -> None:
        if connected != self._connected:
            self._connected = connected
            self.mirror.refresh()
            self._show(self.mirror.state)

    def _show(self, state: GameState) -> None:
        if self._connected or state.study.stage in ("debrief", "summary"):
            self._study = self._relay.brief_for(state.study.stage).as_study()
            super()._show(state)
        else:
            self._say(self._labels["paused"], self._labels["wait"])


class JoinWindow(QStackedWidget):
    closed = Signal()

    def __init__(self, address: str = "", code: str = "", seat: SeatName | None = None) -> None:
        """With an address and a code it joins at once. With no code it goes back to a kept seat."""
        super().__init__()
        support_non_latin_layouts()
        self.guest: Guest | None = None
        self.view: GuestView | None = None
        self.console: Console | None = None
        self._relay: Relay | None = None
        self._worker = Worker(self)
        self.form = JoinForm(self._worker, address, code, seat or "participant")
        self.status = Label(role="title", wrap=True)
        self.advice = Label(role="muted", wrap=True)
        self.back = Button("Back to the study", self._return_to_view, "primary")
        self.leave = ConfirmButton("Leave", "Give up this seat?", self._leave)
        card = Card(column(self.status, self.advice, row(self.back, STRETCH, self.leave)))
        self.waiting = centred("Join a study", card)
        self.addWidget(self.form)
        self.addWidget(self.waiting)
        self.form.submitted.connect(self._join)
        self.form.discard_wanted.connect(self._discard_leftover)
        self.setWindowTitle("pentogame")
        fit_to_display(self, 1340, 700)
        self.form.setFocus()
        if address and code:
            self._join()
        else:
            self._go_back(seat, address)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.view:
            self.view.send_answers()
        self._drop_guest()
        self.form.microphone.release()
        self._worker.finish()
        self.closed.emit()

    def _go_back(self, seat: SeatName | None, typed_address: str) -> None:
        """A host that has moved still knows the ticket, so a typed address comes first."""
        locker = unattended_locker(seat)
        if locker is None:
            return
        self.form.choose_seat(locker.seat)
        if kept := locker.kept:
            self.form.address.setText(typed_address or kept.address)
            self._begin(locker, None, kept.microphone, kept.output)
        else:
            self.form.show_leftover(locker.spool.seconds)
            locker.close()

    def _join(self) -> None:
        form = self.form
        try:
            read_address(form.address.text())
            code = read_code(form.code.text())
            locker = Locker(form.seat)
        except InputError as error:
            form.banner.announce(str(error), "bad")
            return
        self._begin(locker, code, form.microphone.name, form.output.key or None)

    def _begin(
        self, locker: Locker, code: str | None, microphone: str | None, output: str | None
    ) -> None:
        invitation = Invitation(read_address(self.form.address.text()), code, microphone, output)
        self.guest = Guest(locker, invitation, partial(self._worker.post, self._follow))
        self.form.banner.hide()
        self._follow()  # first, as leaving the form frees the microphone
        self._worker.run(self.guest.start)

    def _follow(self) -> None:
        guest = self.guest
        if guest is None:
            return
        if guest.phase == "over":
            self._show_form(guest.why_over)
            return
        relay = guest.relay
        if self._relay and relay is not self._relay:
            self._end_session()
        if relay and relay.caught_up and relay is not self._relay:
            self._begin_session(relay, guest.seat)
        connected = guest.phase == "seated" and self._relay is not None and self._relay.caught_up
        if self.view and self._relay:
            self.view.set_connected(connected)
            self.view.refresh()
        if self.console and connected:
            self.console.refresh()
        title, advice = _PHASES.get(guest.phase, ("", ""))
        self.status.setText(title.format(seat=guest.seat))
        self.advice.setText(advice.format(seat=guest.seat))
        self.back.setVisible(self.view is not None)
        page = self.console if self.console and connected else self.waiting
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            page.setFocus()

    def _begin_session(self, relay: Relay, seat: SeatName) -> None:
        self._relay = relay
        brief = relay.brief_for(None)
        for family, drawings in relay.pictures.items():
            register_figures(Figures(Path(), family, drawings, {}))
        if seat == "wizard":
            self.console = Console(brief.prompts, relay.exchange, here=())
            # These two act on the host's own computer.
            self.console.header.monitor.hide()
            self.console.header.close_session.hide()
            self.addWidget(self.console)
            return
        earlier = self.view
        self.view = GuestView(relay, brief)
        self.view.chord_pressed.connect(self._take_back)
        self.view.quit_asked.connect(self.close)
        self._return_to_view()
        if earlier:
            earlier.dismiss()
            earlier.deleteLater()

    def _end_session(self) -> None:
        self._relay = None
        if self.view:
            self.view.set_connected(True)
            self.view.detach()
            self.view.give_input(True)  # so that the chord is heard
            if self.view.mirror.state.study.stage != "summary":
                self.view.ask_to_wait()
        if self.console:
            self.console.timer.stop()
            self.console.deleteLater()
            self.console = None

    def _return_to_view(self) -> None:
        if self.view:
            self.view.place(self.screen())
            self.view.give_input(True)
            self.view.take_keyboard()

    def _take_back(self) -> None:
        if self.view:
            self.view.hide()
        self.raise_()
        self.activateWindow()

    def _leave(self) -> None:
        self._show_form("", give_up=True)

    def _show_form(self, why: str, give_up: bool = False) -> None:
        self._drop_guest(give_up)
        self.setCurrentWidget(self.form)
        self.form.setFocus()
        if why:
            self.form.banner.announce(why)
        self._worker.run(partial(_leftover_seconds, self.form.seat), self.form.show_leftover)

    def _drop_guest(self, give_up: bool = False) -> None:
        guest = self.guest
        self.guest = None
        self._end_session()
        if self.view:
            self.view.dismiss()
            self.view.deleteLater()
            self.view = None
        if guest:
            self._worker.run(partial(guest.close, give_up))

    def _discard_leftover(self) -> None:
        job = partial(_leftover_seconds, self.form.seat, discard=True)
        self._worker.run(job, self.form.show_leftover, self.form.banner.announce)


def _leftover_seconds(seat: SeatName, discard: bool = False) -> float:
    locker = Locker(seat)
    try:
        if discard:
            locker.spool.discard()
        return locker.spool.seconds
    finally:
        locker.close()


def run_join(address: str, code: str, seat: SeatName | None) -> int:
    def make_window() -> JoinWindow:
        window = JoinWindow(address, code, seat)
        window.closed.connect(QCoreApplication.exit)
        return window

    return run_window(make_window)
