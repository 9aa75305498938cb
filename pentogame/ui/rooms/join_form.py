"""What a guest is asked: the host's address and code, a seat, and the devices to use."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from pentogame.session.rooms.messages import SEAT_NAMES, SeatName
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.study.participant.window import CHORD
from pentogame.ui.study.setup_page import list_outputs
from pentogame.ui.widgets.controls import Dropdown, Options
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.microphone_field import MicrophoneField
from pentogame.ui.widgets.parts import Banner, Button, Card, ConfirmButton, Label, field, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import MARGIN
from pentogame.ui.worker import Worker

_WIDTH = 620
_ABOUT = (
    "The host shows its address and code. No sound leaves this computer before the person here "
    f"has consented. The study fills the screen, and {CHORD} leads back here."
)


def centred(title: str, *parts: QWidget) -> QWidget:
    """A page with one narrow column under the logo."""
    middle = QWidget()
    middle.setMaximumWidth(_WIDTH)
    heading = row(Logo(40), Label(title, "display"), gap=14, grow=1)
    middle.setLayout(column(STRETCH, heading, *parts, STRETCH))
    layout = row(STRETCH, middle, STRETCH)
    layout.setStretch(1, 100)
    layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
    return Scroller(layout, title)


class JoinForm(QWidget):
    submitted = Signal()
    discard_wanted = Signal()

    def __init__(self, worker: Worker, address: str, code: str, seat: SeatName) -> None:
        super().__init__()
        self.banner = Banner()
        self.address = QLineEdit(address, placeholderText="192.168.1.20")
        self.code = QLineEdit(code, placeholderText="Six digits")
        self.seats = Options({name: name.capitalize() for name in SEAT_NAMES}, seat)
        self.microphone = MicrophoneField(None, worker)
        self.about_microphone = Label(wrap=True)
        self.output = Dropdown("Headphones")
        self.join = Button("Join", self.submitted.emit, "primary")
        self.about_leftover = Label(wrap=True)
        self.discard = ConfirmButton("Delete it", "Delete it for good?", self.discard_wanted.emit)
        self.leftover = Card(row(self.about_leftover, self.discard, grow=0))
        set_tone(self.leftover, "warn")
        set_tone(self.about_microphone, "bad")
        self.address.setAccessibleName("The host’s address")
        self.code.setAccessibleName("Code")
        for box in (self.address, self.code):
            box.returnPressed.connect(self.submitted)
        where = row(field("The host’s address", self.address), field("Code", self.code))
        where.setStretch(0, 2)
        where.setStretch(1, 1)
        form = column(
            Label(with_system_key_names(_ABOUT), "muted", wrap=True),
            where,
            field("Seat", self.seats),
            self.microphone,
            self.about_microphone,
            field("Headphones", self.output),
            self.join,
            gap=8,
        )
        self.setLayout(column(centred("Join a study", self.banner, self.leftover, Card(form))))
        self.leftover.hide()
        self._offer_outputs([])
        self._follow_seat()
        self.seats.changed.connect(self._follow_seat)
        self.microphone.checked.connect(self._follow_seat)
        self.microphone.checked.connect(lambda: worker.run(list_outputs, self._offer_outputs))
        worker.run(list_outputs, self._offer_outputs)

    @property
    def seat(self) -> SeatName:
        return next(name for name in SEAT_NAMES if name == self.seats.key)

    def choose_seat(self, seat: SeatName) -> None:
        self.seats.buttons[seat].setChecked(True)
        self._follow_seat()

    def show_leftover(self, seconds: float) -> None:
        self.about_leftover.setText(
            f"{seconds:.1f} s of sound have not reached their host. They are sent when this "
            "computer next joins that study in the same seat."
        )
        self.leftover.setVisible(seconds > 0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        (self.code if self.address.text() else self.address).setFocus()

    def _follow_seat(self) -> None:
        speaks = self.seat != "wizard"
        self.microphone.setVisible(speaks)
        self.about_microphone.setText(self.microphone.problem or "")
        self.about_microphone.setVisible(speaks and bool(self.microphone.problem))

    def _offer_outputs(self, names: list[str]) -> None:
        titles = {"": "The system’s default"} | {name: name for name in names}
        self.output.offer(titles, self.output.currentData() or "")
