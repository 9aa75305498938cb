"""What a host and a guest say to each other: JSON, and after a zero byte any sound or picture.

The guest sends a `Status` ten times a second, and the host answers each with a `Beat`. Both say
how things stand rather than what has changed, so a new connection needs nothing from the last.
"""

import hashlib
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from pentogame.game.events import Frozen
from pentogame.link.channel import LinkError
from pentogame.session.protocol import Reply, Request
from pentogame.session.rooms.brief import Brief
from pentogame.words.tokens import Speaker

SeatName = Literal["participant", "partner", "wizard"]
SEAT_NAMES: tuple[SeatName, ...] = ("participant", "partner", "wizard")

MOST_GUEST_BYTES = 500_000
MOST_HOST_BYTES = 64_000_000
GUEST_FRAMES_PER_SECOND = 400
MOST_COMMANDS = 8
"""In one message. Each can hold 60 kB of text."""
MOST_TAKES = 50
UNATTENDED_SECONDS = 600
"""For so long a guest that has lost its host goes on recording."""
PLAYING_RATE = 48_000

Token = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Line = Annotated[str, Field(max_length=1000)]
Position = Annotated[int, Field(ge=0, lt=2**40)]
"""A sample's number on the session's clock."""
Moment = Annotated[float, Field(gt=-1e10, lt=1e10)]


class Knock(Frozen):
    """The first message after the code is proved."""

    type: Literal["knock"] = "knock"
    seat: SeatName
    computer: str = Field(max_length=60)


class ClockReport(Frozen):
    offset: Moment
    drift: float = Field(ge=-1, le=1)
    round_trip: Moment


class PlayReport(Frozen):
    number: int
    onset: Moment | None = None
    """On the session's clock."""
    over: bool = False
    broke_off: bool = False


class Status(Frozen):
    type: Literal["status"] = "status"
    asked: Moment
    """The guest's own clock."""
    run: Token | None = None
    ready: bool = False
    """It has caught up with the session, and the host with its sound."""
    clock: ClockReport | None = None
    microphone: Line = ""
    microphone_trouble: Line | None = None
    microphone_is_silent: bool = False
    output_trouble: Line | None = None
    played: PlayReport | None = None
    spooled: dict[Token, Position] = Field(default={}, max_length=MOST_TAKES)
    """Where the sound that it holds of each take ends, by the take's `digest`."""


class Ask(Frozen):
    """A window's request. From then on the host sends each new event unasked."""

    type: Literal["ask"] = "ask"
    run: Token
    request: Request


class Sound(Frozen):
    """With 16-bit samples."""

    type: Literal["sound"] = "sound"
    take: Token
    first: Position


class Farewell(Frozen):
    """The seat is given up, or from the host taken away or refused."""

    type: Literal["farewell"] = "farewell"
    why: Line = ""


class Admitted(Frozen):
    """The ticket with which the guest can come back to its seat."""

    type: Literal["admitted"] = "admitted"
    ticket: Token
    secret: Token


class Beat(Frozen):
    type: Literal["beat"] = "beat"
    asked: Moment
    run: Token | None = None
    """Names the session that is running. A resumed one has a new name, and a new clock."""
    clock: Moment = 0.0
    listens: bool = False
    """The session needs this seat's microphone."""
    take: Token | None = None
    """The recording that is under way. With none, no sound is kept or sent."""
    stored: dict[Token, Position] = Field(default={})
    """How far the host has each take of which the guest holds sound."""


class Told(Frozen):
    type: Literal["told"] = "told"
    run: Token
    reply: Reply
    brief: Brief | None = None
    """Replaces the last one, if the events enter a stage."""


class Picture(Frozen):
    """With the drawing."""

    type: Literal["picture"] = "picture"
    family: str
    name: str


class Voice(Frozen):
    """With 16-bit samples of another seat's microphone, to be played at once."""

    type: Literal["voice"] = "voice"
    by: Speaker


class Play(Frozen):
    """With the 16-bit samples of a prompt or a description. A `held` one waits for `Start`."""

    type: Literal["play"] = "play"
    number: int
    held: bool


class Start(Frozen):
    type: Literal["start"] = "start"
    at: Moment


class Stop(Frozen):
    type: Literal["stop"] = "stop"


FromGuest = Knock | Status | Ask | Sound | Farewell
FromHost = Admitted | Beat | Told | Picture | Voice | Play | Start | Stop | Farewell
_FROM_GUEST: TypeAdapter[FromGuest] = TypeAdapter(Annotated[FromGuest, Field(discriminator="type")])
_FROM_HOST: TypeAdapter[FromHost] = TypeAdapter(Annotated[FromHost, Field(discriminator="type")])
_UNREADABLE = "It sent a message that cannot be read."


def packed(message: FromGuest | FromHost, payload: bytes = b"") -> bytes:
    return message.model_dump_json(exclude_none=True).encode() + b"\0" + payload


def read_from_guest(message: bytes) -> tuple[FromGuest, bytes]:
    """Raises LinkError, and nothing else."""
    head, _, payload = message.partition(b"\0")
    try:
        return _FROM_GUEST.validate_json(head), payload
    except ValidationError as error:
        raise LinkError(_UNREADABLE) from error


def read_from_host(message: bytes) -> tuple[FromHost, bytes]:
    head, _, payload = message.partition(b"\0")
    try:
        return _FROM_HOST.validate_json(head), payload
    except ValidationError as error:
        raise LinkError(_UNREADABLE) from error


def digest(take: str) -> str:
    """Only the host that began a take can answer this with its name, and so be sent its sound."""
    return hashlib.sha256(take.encode()).hexdigest()[:32]
