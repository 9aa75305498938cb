"""Where guests knock, and the experimenter admits them to their seats."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass

from pentogame.errors import InputError
from pentogame.link.addresses import EVERY_INTERFACE, USUAL_PORT, Address, own_addresses
from pentogame.link.channel import Allowance, Channel, ConnectionLost, LinkError
from pentogame.link.door import Door
from pentogame.session.rooms import messages
from pentogame.session.rooms.hosting.register import SeatRegister, Ticket
from pentogame.session.rooms.hosting.seat import Seat
from pentogame.session.rooms.messages import SEAT_NAMES, SeatName, packed
from pentogame.study.file.reading import StudyFile

_LAST_SOUND_SECONDS = 3.0
_MOST_KNOCK_BYTES = 10_000
_KNOCK_FRAMES_PER_SECOND = 50


@dataclass(eq=False)
class Applicant:
    """A computer that has proved the code. It is told nothing until it is admitted."""

    seat: SeatName
    computer: str
    admitted: bool | None = None


class Lobby:
    """Listens until it is closed. Raises InputError if it cannot."""

    def __init__(self, file: StudyFile, listen: Address | None = None) -> None:
        self.news = ""
        """The latest thing that went wrong, for the experimenter."""
        self.applicants: list[Applicant] = []
        self._register = SeatRegister(file.data)
        names = [name for name in SEAT_NAMES if name != "partner" or file.study.has_partners]
        self.seats = {name: Seat(name, self._register) for name in names}
        try:
            self.door = self._open_door(listen)
        except InputError:
            self._register.close()
            raise
        with suppress(InputError), self._register.changing() as seats:  # admitting will say so
            seats.port = self.door.address.port
        self.addresses = own_addresses(self.door.address)

    @property
    def guests(self) -> dict[SeatName, Seat]:
        """The seats that are held, whether or not their guests are connected just now."""
        return {name: seat for name, seat in self.seats.items() if seat.ticket}

    def change_code(self) -> None:
        self.door.change_code()
        self.news = ""

    def close(self, keep_seats: bool = False) -> None:
        """A guest that is away, or still holds sound, keeps its seat in any case."""
        deadline = time.monotonic() + _LAST_SOUND_SECONDS
        for seat in self.guests.values():
            while seat.connected and seat.status.spooled and time.monotonic() < deadline:
                time.sleep(0.02)  # it deletes its last sound only once it hears that we have it
            if seat.connected and not seat.status.spooled and not keep_seats:
                with suppress(InputError):
                    seat.dismiss("The host has closed the study.")
        self.door.close()
        self._register.close()

    def _open_door(self, listen: Address | None) -> Door:
        """On the port of the last time, if it can, since guests will look for it there."""

        def door_at(address: Address) -> Door:
            return Door(address, self._secret_of, self._receive, self._tell)

        if listen and listen.port:
            return door_at(listen)
        host = listen.host if listen else EVERY_INTERFACE
        with suppress(InputError):
            port = self._register.seats.port or (0 if listen else USUAL_PORT)
            return door_at(Address(host, port))
        return door_at(Address(host, 0))

    def _tell(self, news: str) -> None:
        self.news = news

    def _holder_of(self, ticket: str) -> tuple[Seat, Ticket] | None:
        held = [(seat, seat.ticket) for seat in self.seats.values()]
        return next(((seat, each) for seat, each in held if each and each.name == ticket), None)

    def _secret_of(self, ticket: str) -> str | None:
        holder = self._holder_of(ticket)
        return holder[1].secret if holder else None

    def _receive(self, channel: Channel, ticket: str | None, origin: str) -> None:
        try:
            if ticket is None:
                seat = self._wait_for_admission(channel, origin)
            else:
                holder = self._holder_of(ticket)
                seat = holder[0] if holder else None
            if seat:
                seat.serve(channel)
        except ConnectionLost:
            pass
        except (LinkError, InputError) as error:
            self._tell(f"The connection to {origin} was ended. {error}")

    def _wait_for_admission(self, channel: Channel, origin: str) -> Seat | None:
        allowance = Allowance(_KNOCK_FRAMES_PER_SECOND)
        knock, _ = messages.read_from_guest(channel.receive(_MOST_KNOCK_BYTES, allowance))
        if not isinstance(knock, messages.Knock):
            raise LinkError("It did not ask for a seat.")
        if knock.seat not in self.seats:
            channel.post(packed(messages.Farewell(why=f"This study has no {knock.seat}.")))
            return None
        name = "".join(filter(str.isprintable, knock.computer))
        applicant = Applicant(knock.seat, f"{name} ({origin})")
        self.applicants.append(applicant)
        try:
            while applicant.admitted is None:
                status, _ = messages.read_from_guest(channel.receive(_MOST_KNOCK_BYTES, allowance))
                if not isinstance(status, messages.Status):
                    raise LinkError("It did not wait to be admitted.")
                channel.post(packed(messages.Beat(asked=status.asked)))
        finally:
            self.applicants.remove(applicant)
        if not applicant.admitted:
            channel.post(packed(messages.Farewell(why="The experimenter did not admit you.")))
            return None
        return self._seat(applicant, channel)

    def _seat(self, applicant: Applicant, channel: Channel) -> Seat:
        seat = self.seats[applicant.seat]
        seat.dismiss("Another computer has taken this seat.")
        ticket = Ticket(
            name=secrets.token_hex(16), secret=secrets.token_hex(16), computer=applicant.computer
        )
        with self._register.changing() as seats:
            seats.tickets[seat.name] = ticket
        channel.post(packed(messages.Admitted(ticket=ticket.name, secret=ticket.secret)))
        return seat
