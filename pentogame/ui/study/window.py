"""The experimenter's window. It owns the session and its views, and hands over between them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from pentogame.errors import InputError
from pentogame.game.events import PARTICIPANTS_STAGES, RECORDED_STAGES, Person
from pentogame.game.state import GameState
from pentogame.records.log import read_log
from pentogame.session.commands import Leave, Pause
from pentogame.session.host import Host
from pentogame.session.protocol import SPEAKER_OF
from pentogame.session.study.setup import StudySetup
from pentogame.study.file.reading import StudyFile, read_study
from pentogame.study.participants.progress import progress_of
from pentogame.study.participants.quality import quality_of
from pentogame.study.texts import labels
from pentogame.ui.application import run_window
from pentogame.ui.keyboard import support_non_latin_layouts
from pentogame.ui.rooms.seats_panel import SeatsButton, SeatsPanel
from pentogame.ui.study.blank_figures import blank_figures_caution
from pentogame.ui.study.console.page import Console
from pentogame.ui.study.displays import (
    displays,
    move_off,
    move_pointer_to,
    participants_display,
    partners_display,
    side_by_side,
)
from pentogame.ui.study.input_turns import needing_input
from pentogame.ui.study.participant.window import CHORD, ParticipantWindow
from pentogame.ui.study.setup_page import SetupPage
from pentogame.ui.study.summary_page import SummaryPage
from pentogame.ui.widgets.board.figures import register_figures
from pentogame.ui.widgets.layout import fit_to_display
from pentogame.ui.worker import Worker

if TYPE_CHECKING:
    from pentogame.session.rooms.hosting.lobby import Lobby

_READING_STAGES = set(RECORDED_STAGES) - {"sound-check", "trials", "before-block-questions"}


class StudyWindow(QStackedWidget):
    """Raises InputError, before anything shows, if the study file is not valid."""

    closed = Signal()

    def __init__(
        self, study: Path, participant: str | None = None, lobby: "Lobby | None" = None
    ) -> None:
        """With a `lobby`, other computers can take seats. The window closes it in the end."""
        file = _read(study)
        super().__init__()
        support_non_latin_layouts()
        self._file = file
        self.lobby = lobby
        self._worker = Worker(self)
        self.host: Host | None = None
        self._setup: StudySetup | None = None
        self.console: Console | None = None
        self.seats: dict[Person, ParticipantWindow] = {}
        """The windows of those who take part at this computer."""
        self._shares_display = False
        """A participant's window lies under the console."""
        self.setup_page = SetupPage(file, self._worker, SeatsPanel(lobby) if lobby else None)
        self.summary_page = SummaryPage(partial(self._back_to_setup, None))
        self.addWidget(self.setup_page)
        self.addWidget(self.summary_page)
        self.setup_page.started.connect(self._start)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        for change in (app.screenAdded, app.screenRemoved):
            change.connect(self._displays_changed, Qt.ConnectionType.QueuedConnection)
        # A click on the locked console brings the keyboard here, and the chord must still work.
        self._unlock = QShortcut(QKeySequence(CHORD), self, autoRepeat=False, enabled=False)
        self._unlock.activated.connect(self._chord_pressed)
        self.setWindowTitle("pentogame console")
        fit_to_display(self, 1340, 700)
        self._back_to_setup(participant)
        self._worker.run(partial(blank_figures_caution, file.study), self._caution)

    @property
    def participant(self) -> ParticipantWindow | None:
        return self.seats.get("speaker")

    def closeEvent(self, event: QCloseEvent) -> None:
        """In a session, the close button has to be pressed twice. All else closes at once."""
        if event.spontaneous() and self.host and self.console:
            event.ignore()
            self.console.header.close_session.click()
            return
        for seat in self.seats.values():
            seat.send_answers()
        self.hide()
        is_unfinished = self.host is not None
        self._close_session()
        if self.lobby:
            self._worker.run(partial(self.lobby.close, keep_seats=is_unfinished))
        self.setup_page.release_microphones()
        self._worker.finish()
        for seat in self.seats.values():
            seat.dismiss()
        self.closed.emit()

    def _caution(self, message: str | None) -> None:
        if message:
            self.setup_page.banner.announce(message)

    def _start(self, setup: StudySetup) -> None:
        try:
            self._file = _read(setup.study)  # the session reads it afresh, so the windows must too
        except InputError as error:
            self.setup_page.banner.announce(str(error), "bad")
            return
        study = self._file.study
        earlier = self.seats
        self._setup = setup
        # What a guest does must show here at once, and not with the next turn of a timer.
        hurry = partial(self._worker.post, self._refresh_seats)
        self.host = Host(setup, hurry) if setup.guests else Host(setup)
        self.console = Console(study.prompts, self.host.connect("wizard"), setup.outputs.keys())
        if self.lobby:
            self.console.header.add_control(SeatsButton(self.lobby))
        self.console.header.offer_outputs(self.setup_page.outputs)
        self.setup_page.outputs_listed.connect(self.console.header.offer_outputs)
        self.console.changed.connect(self._follow_stage)
        self.console.hand_over_again.connect(self._hand_over)
        self.console.header.close_wanted.connect(self._break_off)
        self.addWidget(self.console)
        self.setCurrentWidget(self.console)  # first, as leaving the set-up frees the microphone
        self._worker.run(self.host.start)
        self.seats = {
            person: ParticipantWindow(study, labels(study), self.host.connect(role))
            for role, person in SPEAKER_OF.items()
            if person in setup.outputs
        }
        for seat in self.seats.values():
            seat.chord_pressed.connect(self._chord_pressed)
            seat.quit_asked.connect(self.close)
        self._place_seats()
        for seat in earlier.values():
            seat.dismiss()
            seat.deleteLater()
        self._take_back()

    def _refresh_seats(self) -> None:
        if self.host:
            for seat in self.seats.values():
                seat.refresh()

    @property
    def _wizard_is_elsewhere(self) -> bool:
        return self._setup is not None and "wizard" in self._setup.guests

    def _follow_stage(self) -> None:
        assert self.console
        mirror = self.console.mirror
        stage = mirror.state.study.stage
        if mirror.failure:
            self._break_off()
            self.setup_page.banner.announce(mirror.failure, "bad")
        elif self._wizard_is_elsewhere and self.seats and stage not in (None, "summary"):
            self._give_input(self._seats_needing_input() or list(self.seats.values())[:1])
            self.hide()
        elif stage in PARTICIPANTS_STAGES:
            self._hand_over()
        elif stage == "summary":
            assert self.host and self.host.folder
            folder = self.host.folder
            self.summary_page.show_session(mirror.state)
            self.setCurrentWidget(self.summary_page)
            self._close_session()
            # Read the log, since the console was never told the targets that were not found.
            quality = partial(self.summary_page.show_quality, mirror.state)
            problem = self.summary_page.quality.show_problem
            self._worker.run(lambda: quality_of(read_log(folder).events), quality, problem)
            self._count_progress()
            self._take_back()
        elif self._seats_needing_input():
            self._lend_input()
        elif self._shares_display and (stage in _READING_STAGES or _is_playing(mirror.state)):
            self._stay_out_of_sight()
        elif self.isHidden() or not self.console.isEnabled():
            self._take_back()

    def _stay_out_of_sight(self) -> None:
        self._give_input(list(self.seats.values())[-1:])  # so that the chord is heard
        self.hide()

    def _lend_input(self) -> None:
        """Give a participant the keyboard and pointer, with the console visible but locked."""
        assert self.console
        self.console.setEnabled(False)
        self._unlock.setEnabled(True)
        self._give_input(self._seats_needing_input())
        if self._shares_display:
            self.hide()

    def _hand_over(self) -> None:
        """Give one participant the keyboard and pointer, and hide the console."""
        if waiting := self._seats_needing_input():
            self._give_input(waiting[:1])
            self.hide()
        elif self._shares_display:  # the one here has finished first
            self._stay_out_of_sight()
        else:
            self._take_back()

    def _seats_needing_input(self) -> list[ParticipantWindow]:
        assert self.console
        people = needing_input(self.console.mirror.state)
        return [self.seats[person] for person in people if person in self.seats]

    def _give_input(self, seats: list[ParticipantWindow]) -> None:
        """The first gets the keyboard. The last gets the pointer, and can take it with a click."""
        assert self.console
        self.console.remarks.put_away()
        for seat in self.seats.values():
            seat.give_input(seat in seats)
        if len(seats) > 1:
            seats[0].take_keyboard()
            move_pointer_to(seats[-1])

    def _take_back(self) -> None:
        """Return the keyboard and pointer to the experimenter."""
        lent = self._unlock.isEnabled()
        self._unlock.setEnabled(False)
        if self.console:
            self.console.setEnabled(True)
        for seat in self.seats.values():
            seat.give_input(False)
        if self.isHidden() or lent:
            self.show()
            move_pointer_to(self)
        self.raise_()
        self.activateWindow()
        if page := self.currentWidget():
            page.setFocus()

    def _chord_pressed(self) -> None:
        assert self.console
        state = self.console.mirror.state
        stage = state.study.stage
        has_lent = self._shares_display or self._seats_needing_input()
        if stage in ("after-consent", "after-block-questions", "debrief"):
            self.console.mirror.send(Leave(stage=stage))
        elif stage == "trials" and has_lent and not state.paused:
            self.console.mirror.send(Pause(on=True))
        else:
            self._take_back()

    def _break_off(self) -> None:
        """Close the session and return to the set-up page, which offers to resume it."""
        self._close_session()
        self._back_to_setup(self._setup.participant if self._setup else None)
        self._take_back()

    def _close_session(self) -> None:
        host = self.host
        console = self.console
        self.host = None
        self.console = None
        if host and console:
            console.remarks.put_away()
            console.timer.stop()
            for seat in self.seats.values():
                seat.detach()
            self._worker.run(host.close)
            console.deleteLater()

    def _back_to_setup(self, participant: str | None) -> None:
        for seat in self.seats.values():
            seat.ask_to_wait()
        self.setup_page.prepare(participant)
        self.setup_page.offer_displays()
        self.setCurrentWidget(self.setup_page)
        self.setup_page.setFocus()
        self._count_progress()

    def _count_progress(self) -> None:
        card = self.summary_page.progress
        if self.currentWidget() is self.setup_page:
            card = self.setup_page.progress
        self._worker.run(partial(progress_of, self._file), card.show_progress, card.show_problem)

    def _place_seats(self) -> None:
        titles = [participants_display(self.setup_page.display.key, self)]
        if len(self.seats) > 1:
            titles.append(partners_display(self.setup_page.partner_display.key, titles[0], self))
        screens = [displays().get(title or "") for title in titles]
        other_is_elsewhere = self._wizard_is_elsewhere or self._file.study.has_partners
        if len(self.seats) == 1 and other_is_elsewhere:
            screens = [screens[0] or self.screen()]
        taken = [screen for screen in screens if screen]
        if taken and self.seats:
            move_off(self, taken)
        none_is_free = bool(self.seats) and len(taken) == len(displays())
        self._shares_display = none_is_free and not self._wizard_is_elsewhere
        for seat, screen in zip(self.seats.values(), screens, strict=False):
            seat.place(screen)
        if len(self.seats) > 1 and not taken:
            side_by_side(list(self.seats.values()))

    def _displays_changed(self) -> None:
        """Place the windows again, and pause.

        The system may have put the participant's window, with its target, over the console.
        """
        self.setup_page.offer_displays()
        plays_hidden = self._unlock.isEnabled()
        if any(seat.isVisible() for seat in self.seats.values()):
            self._place_seats()
        if self.console and (plays_hidden or not self.isHidden()):
            self.console.mirror.send(Pause(on=True))
            self.console.banner.announce("The displays have changed. Check both, then go on.")
            self._take_back()


def _is_playing(state: GameState) -> bool:
    """A pause for a lost connection ends by itself, so it needs no console."""
    return state.study.stage == "trials" and (not state.paused or state.waits_for_connection)


def _read(path: Path) -> StudyFile:
    file = read_study(path)
    if file.study.figures:
        register_figures(file.study.read_figures())
    return file


def run_study(study: Path, participant: str | None, lobby: "Lobby | None" = None) -> int:
    def make_window() -> StudyWindow:
        window = StudyWindow(study, participant, lobby)
        window.closed.connect(QCoreApplication.exit)  # Qt does not notice a hidden window closing
        return window

    return run_window(make_window)
