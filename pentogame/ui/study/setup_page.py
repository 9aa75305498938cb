"""Before a session: who takes part, and with which display, microphone and loudspeaker."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from pentogame.session.study.setup import StudySetup
from pentogame.study.file.reading import StudyFile
from pentogame.study.file.synced_folders import sync_caution
from pentogame.study.participants.enrolment import (
    participants,
    unreplaced,
    unused_id,
    unused_second_id,
)
from pentogame.study.participants.roster import Participant
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.rooms.seats_panel import SeatsPanel
from pentogame.ui.study.displays import displays, participants_display, partners_display
from pentogame.ui.study.participant.window import CHORD
from pentogame.ui.study.summary_page import ReportCard
from pentogame.ui.widgets.controls import Dropdown, Switch
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.microphone_field import MicrophoneField
from pentogame.ui.widgets.parts import Banner, Button, Card, ElidedLabel, Label, field, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import MARGIN
from pentogame.ui.worker import Worker

if TYPE_CHECKING:
    from pentogame.session.rooms.hosting.seat import Seat
    from pentogame.session.rooms.messages import SeatName

ONE_DISPLAY = (
    "There is only one display, so the participant gets an ordinary window. That is for trying "
    "out. For a real session, connect a second display and extend the desktop to it."
)
TWO_DISPLAYS = (
    "One of the two shares this display, so the console hides while they read and play. "
    f"{CHORD} brings it back. With another display you can watch."
)
_DEFAULT = {"": "The system’s default"}
_SAME_OUTPUT = {"": "The same"}


class SetupPage(QWidget):
    started = Signal(StudySetup)
    outputs_listed = Signal(list)

    def __init__(self, file: StudyFile, worker: Worker, seats: SeatsPanel | None = None) -> None:
        """`seats` is given where other computers can join."""
        super().__init__()
        self.seats = seats
        self._file = file
        self._worker = worker
        self._everyone: list[Participant] = []
        self._unused_id = ""
        self._unused_second_id = ""
        self.outputs: list[str] = []
        self.id = QLineEdit()
        self.about_id = Label(role="muted", wrap=True)
        self.who = Dropdown("Session")
        self.replaces = Dropdown("Replaces")
        self.display = Dropdown("Display")
        self.about_display = Label(ONE_DISPLAY, wrap=True)
        self.microphone = MicrophoneField(None, worker)
        self.partner_id = QLineEdit()
        self.partner_display = Dropdown("Partner’s display")
        self.partner_microphone = MicrophoneField(None, worker, "Partner’s microphone")
        self.about_sound = Label(wrap=True)
        self.output = Dropdown("Prompt output")
        self.partner_output = Dropdown("Partner’s headphones")
        self.hear = Switch("Carry their voices through the program", on=seats is not None)
        self.hear.setToolTip("It needs headphones. Turn it off for people who share a room.")
        self.start = Button("Start", self._start, "primary")
        self.progress = ReportCard("Progress")
        self.banner = Banner()
        self.id.setAccessibleName("Participant ID")
        self.id.textChanged.connect(self._explain_id)
        self.id.returnPressed.connect(self._start)
        self.partner_id.setAccessibleName("Partner’s ID")
        self.partner_id.textChanged.connect(self._explain_id)
        self.partner_id.returnPressed.connect(self._start)
        self.partner_microphone.checked.connect(self._sound_checked)
        self.display.activated.connect(self.offer_displays)
        if file.study.has_partners:
            for one, other in permutations((self.microphone, self.partner_microphone)):
                # New devices are found only while no microphone is open.
                one.look_again.pressed.connect(other.release)
                one.look_again.clicked.connect(other.check)
        self.who.activated.connect(self._choose_session)
        self.replaces.activated.connect(self._explain_id)
        self.microphone.checked.connect(self._sound_checked)
        self.output.offer(_DEFAULT, "")
        self.partner_output.offer(_SAME_OUTPUT, "")
        set_tone(self.about_display, "warn")
        set_tone(self.about_sound, "bad")
        self.about_folder = Label(wrap=True)
        self.about_folder.hide()
        set_tone(self.about_folder, "warn")
        self._lay_out()
        if seats:
            seats.changed.connect(self._follow_seats)
        worker.run(partial(sync_caution, file.path, file.data), self._explain_folder)

    def _lay_out(self) -> None:
        study = self._file.study
        who = row(field("Session", self.who), field("Participant ID", self.id))
        self._display_name = _heading("Participant’s display")
        self._display_field = _whole(column(self._display_name, self.display, gap=2))
        self._partner_display_field = _whole(field("Partner’s display", self.partner_display))
        self._output_name = _heading("Prompts play on")
        self._partner_output_field = _whole(field("Partner’s headphones", self.partner_output))
        screens = row(self._display_field)
        outputs = row(_whole(column(self._output_name, self.output, gap=2)))
        microphones = column(self.microphone, gap=6)
        if study.has_partners:
            who.addLayout(field("Partner’s ID", self.partner_id))
            screens.addWidget(self._partner_display_field)
            outputs.addWidget(self._partner_output_field)
            microphones.addWidget(self.partner_microphone)
        form = column(
            who,
            field("Replaces", self.replaces),
            self.about_id,
            screens,
            self.about_display,
            microphones,
            self.about_sound,
            outputs,
            self.hear,
            STRETCH,
            gap=6,
        )
        side = column(self.seats, self.progress, grow=1) if self.seats else self.progress
        body = row(Card(column(Scroller(form), self.start, gap=6, grow=0)), side)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        title = ElidedLabel(self._file.study.name, "title")
        folder = str(self._file.data)
        header = row(Logo(30), title, STRETCH, ElidedLabel(f"Saves to {folder}", "muted"))
        layout = column(header, self.about_folder, self.banner, body, grow=3)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.hear.setVisible(study.participant_speaks and (study.has_partners or bool(self.seats)))
        if study.has_partners and not study.participant_speaks:
            self.microphone.hide()
            self.partner_microphone.hide()
            self._sound_checked()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Pass the focus to the ID field. A focus proxy would make Tab skip the field before it."""
        self.id.setFocus()

    def prepare(self, participant: str | None) -> None:
        """Propose this participant's ID, or an unused ID if there is none."""
        file = self._file
        self.id.setText(participant or "")
        self.partner_id.clear()
        self._explain_id()
        self._worker.run(
            lambda: _ids_of(file, participant),
            lambda found: self._offer_ids(*found),
            partial(self.banner.announce, tone="bad"),
        )

    def offer_displays(self) -> None:
        chosen = participants_display(self.display.key, self.window())
        here = self._people_here()
        fills_it = len(here) == 1 and bool(self._guests())
        alone = {"": "This display" if fills_it else "An ordinary window"}
        titles = {title: title for title in displays()} if chosen else alone
        self.display.offer(titles, chosen or "")
        self.display.setEnabled(chosen is not None)
        others = {key: title for key, title in titles.items() if key != chosen}
        wish = self.partner_display.key
        self.partner_display.offer(others, partners_display(wish, chosen, self.window()) or "")
        self.partner_display.setEnabled(len(others) > 1)
        shared = self._file.study.has_partners and len(here) == len(titles)
        self.about_display.setText(with_system_key_names(TWO_DISPLAYS) if shared else ONE_DISPLAY)
        lacks_one = chosen is None and bool(here) and not fills_it
        self.about_display.setVisible(lacks_one or shared)

    def release_microphones(self) -> None:
        self.microphone.release()
        self.partner_microphone.release()

    def _guests(self) -> dict["SeatName", "Seat"]:
        return self.seats.lobby.guests if self.seats else {}

    def _people_here(self) -> list[str]:
        people = ("participant", "partner") if self._file.study.has_partners else ("participant",)
        return [name for name in people if name not in self._guests()]

    def _follow_seats(self) -> None:
        """A guest chooses their own devices."""
        study = self._file.study
        here = self._people_here()
        self._display_field.setVisible(bool(here))
        self._display_name.setText(
            f"{'Partner' if here == ['partner'] else 'Participant'}’s display"
        )
        self.microphone.setVisible("participant" in here and study.participant_speaks)
        if study.has_partners:
            self._partner_display_field.setVisible(len(here) > 1)
            self._partner_output_field.setVisible(len(here) > 1)
            self.partner_microphone.setVisible("partner" in here and study.participant_speaks)
        self._output_name.setText("Prompts and voices play on" if here else "You listen on")
        self.offer_displays()
        self._sound_checked()
        self._explain_id()

    def _offer_ids(self, everyone: Sequence[Participant], unused: str, second: str) -> None:
        self._everyone = list(everyone)
        self._unused_id = unused
        self._unused_second_id = second
        unfinished = [person.id for person in everyone if person.status == "unfinished"]
        self.who.offer({"": "A new participant"} | {id: f"Resume {id}" for id in unfinished}, "")
        gone = {
            person.id: f"{person.id} ({person.status}, list {person.list})"
            for person in unreplaced(self._everyone)
        }
        stalled = {id: f"{id} (unfinished, and will not come back)" for id in unfinished}
        self.replaces.offer((gone or {"": "Nobody"}) | stalled, next(iter(gone), ""))
        self.id.setText(self.id.text() or unused)
        self.partner_id.setText(self.partner_id.text() or second)
        self._explain_id()

    def _choose_session(self) -> None:
        self.id.setText(self.who.key or self._unused_id)
        known = self._known()
        self.partner_id.setText((known and known.second) or self._unused_second_id)

    def _known(self) -> Participant | None:
        return next(
            (person for person in self._everyone if person.spelling_of(self.id.text())), None
        )

    def _explain_id(self) -> None:
        known = self._known()
        status = known.status if known else "new"
        if known and status == "unfinished":
            who = f"{known.id} and {known.second} go" if known.second else f"{known.id} goes"
            about = f"{who} on where they stopped, at any interrupted trial."
            self.partner_id.setText(known.second or "")
        elif known and status != "new":
            about = (
                f"{known.spelling_of(self.id.text())} is taken ({status}). An ID is used only once."
            )
        elif self.replaces.currentData():
            about = f"They inherit the list of {self.replaces.key}, who then counts as replaced."
        elif self._everyone and self._everyone[-1].status == "unfinished":
            last = self._everyone[-1].id
            about = f"This starts anew. To go on with {last}, choose “Resume {last}” under Session."
        else:
            about = "The ID is a code, never a name."
        self.about_id.setText(about)
        self.who.setCurrentIndex(max(self.who.findData(known.id), 0) if known else 0)
        self.replaces.setEnabled(status == "new")
        self.start.setText("Resume" if status == "unfinished" else "Start")
        self.partner_id.setEnabled(status == "new")
        boxes = (self.id, self.partner_id) if self._file.study.has_partners else (self.id,)
        filled = all(box.text().strip() for box in boxes)
        absent = [name for name, seat in self._guests().items() if not seat.connected]
        asking = list(self.seats.lobby.applicants) if self.seats else []
        if asking:  # or their seat would stay at this computer for the whole session
            self.start.setText(f"First admit or refuse the {asking[0].seat}")
        elif absent:
            self.start.setText(f"Waiting for the {absent[0]}’s computer")
        self.start.setEnabled(status in ("new", "unfinished") and filled and not (asking or absent))

    def _explain_folder(self, caution: str | None) -> None:
        self.about_folder.setText(caution or "")
        self.about_folder.setVisible(bool(caution))

    def _sound_checked(self) -> None:
        fields = {"participant": self.microphone, "partner": self.partner_microphone}
        problem = next(filter(None, (fields[name].problem for name in self._people_here())), None)
        self.about_sound.setText(problem or "")
        self.about_sound.setVisible(bool(problem))
        self._worker.run(list_outputs, self._offer_outputs, lambda _: self._offer_outputs([]))

    def _offer_outputs(self, names: list[str]) -> None:
        self.outputs = names
        self.outputs_listed.emit(names)
        usual = _DEFAULT if names else {"": "No loudspeaker found: prompts show as text"}
        self.output.offer(usual | {name: name for name in names}, self.output.key)
        others = _SAME_OUTPUT | {name: name for name in names}
        self.partner_output.offer(others, self.partner_output.key)

    def _start(self) -> None:
        if self.start.isEnabled():
            replaces = self.replaces.currentData() if self.replaces.isEnabled() else None
            sound = self.microphone.name, self.output.key or None
            self.banner.hide()
            id = self.id.text().strip()
            setup = StudySetup(self._file.path, id, replaces or None, *sound)
            here = self._people_here()
            hear = self.hear.isChecked() and self._file.study.participant_speaks
            setup = replace(setup, guests=self._guests(), hear=hear)
            if not here and not setup.prompt_output:  # the console's monitor goes by name
                setup = replace(setup, prompt_output=next(iter(self.outputs), None))
            if self._file.study.has_partners:
                setup = replace(
                    setup,
                    partner=self.partner_id.text().strip(),
                    partner_microphone=self.partner_microphone.name,
                    partner_output=(self.partner_output.key or None) if len(here) > 1 else None,
                )
            self.started.emit(setup)


def _heading(text: str) -> Label:
    """Like a `field`'s, for a name that changes."""
    label = Label(text, "heading")
    label.setMinimumHeight(26)
    return label


def _whole(layout: QLayout) -> QWidget:
    """So that a control can be hidden together with its name."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _ids_of(file: StudyFile, wished: str | None) -> tuple[list[Participant], str, str]:
    """Return everyone, an unused ID, and one for a partner."""
    unused = unused_id(file)
    second = unused_second_id(file, wished or unused) if file.study.has_partners else ""
    return participants(file), unused, second


def list_outputs() -> list[str]:
    from pentogame.speech import loudspeaker  # NumPy is slow to import

    return loudspeaker.list_outputs()
