"""Follows a session's guests: logs their coming, going and clocks, and pauses without them."""

from collections.abc import Mapping

from pentogame.game import events as ev
from pentogame.session.journal import Journal
from pentogame.session.rooms.hosting.seat import Seat
from pentogame.session.rooms.messages import SeatName
from pentogame.session.study.run import StudySession

_CLOCK_LOG_SECONDS = 60


class Attendance:
    """It runs on the session's thread."""

    def __init__(
        self, seats: Mapping[SeatName, Seat], journal: Journal, session: StudySession
    ) -> None:
        self._seats = seats
        self._journal = journal
        self._session = session
        self._present: dict[SeatName, bool] = {}
        """A guest has no entry until it has first caught up."""
        self._clock_logged: dict[SeatName, float] = {}
        self._output_trouble: dict[SeatName, str | None] = {}

    def step(self) -> None:
        for name, seat in self._seats.items():
            self._note_presence(name, seat.present)
            if self._present.get(name):
                self._note_status(seat)
        self._session.wait_for([name for name in self._seats if not self._present.get(name)])

    def _note_presence(self, name: SeatName, present: bool) -> None:
        if present == self._present.get(name, False):
            return
        if not present:
            self._journal.notice("connection-lost", f"The {name}’s computer is not connected.")
        elif name in self._present:
            self._journal.notice("connection-back", f"The {name}’s computer is back.")
        self._present[name] = present
        self._clock_logged.pop(name, None)

    def _note_status(self, seat: Seat) -> None:
        status = seat.status
        now = self._journal.now()
        logged = self._clock_logged.get(seat.name)
        if status.clock and (logged is None or now > logged + _CLOCK_LOG_SECONDS):
            self._clock_logged[seat.name] = now
            measured = ev.ClockMeasured(
                seat=seat.name,
                offset=round(status.clock.offset, 4),
                drift_ppm=round(status.clock.drift * 1e6, 1),
                round_trip=round(status.clock.round_trip, 4),
            )
            self._journal.emit(measured)
        trouble = status.output_trouble
        if trouble and trouble != self._output_trouble.get(seat.name):
            self._journal.notice("no-sound", f"The {seat.name} hears nothing. {trouble}")
        self._output_trouble[seat.name] = trouble
