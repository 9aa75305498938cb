"""Turns a short secret into a channel, by SPAKE2 (Abdalla and Pointcheval, 2005).

    guest -> host   Hello: version, ticket's name if any, SPAKE2 share
    host -> guest   Hello: version, SPAKE2 share
    guest -> host   proof of the key
    host -> guest   proof of the key, or a refusal

The keys and proofs come by HKDF from the shared secret and both greetings. A listener learns
nothing against which to try codes, and an impostor at either end gets one guess.
"""

import hashlib
import hmac
import logging
import socket
from contextlib import suppress
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from pydantic import BaseModel, Field, ValidationError
from spake2 import SPAKE2_A, SPAKE2_B
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from pentogame.link.addresses import Address
from pentogame.link.channel import MAX_FRAME_BYTES, Channel, LinkError, Seal, cut, receive_frame
from pentogame.version import __version__

LINK_FORMAT = 1
PATIENCE_SECONDS = 5.0

_QUIET = logging.Logger("websockets", logging.CRITICAL)  # a lost connection is no fault here
SOCKET_OPTIONS: dict[str, Any] = {
    "compression": None,
    "max_size": MAX_FRAME_BYTES,
    "open_timeout": PATIENCE_SECONDS,
    "close_timeout": 1.0,
    "ping_interval": None,
    "logger": _QUIET,
}
_SIDES = {"idA": b"pentogame guest", "idB": b"pentogame host"}
_REFUSALS = {
    "code": "That code is wrong. Check it on the host’s screen.",
    "wait": "A wrong code was just tried. Wait a few seconds, and try again.",
    "locked": "Too many wrong codes were tried. Ask the experimenter for a new code.",
    "ticket": "The host no longer keeps this seat. Join again with its code.",
}
_STRANGER = "What answers at that address is not a pentogame host."


class Refused(LinkError):
    """Trying again in the same way will not help."""


class Hello(BaseModel):
    """Every version must be able to read this much of another's greeting."""

    format: int = LINK_FORMAT
    program: str = Field(default=__version__, pattern=r"^[\w.+-]{1,40}$")
    ticket: str | None = Field(default=None, max_length=64)
    share: str = Field(default="", max_length=200)
    proof: str = Field(default="", pattern="^[0-9a-f]{0,64}$")
    refusal: str | None = Field(default=None, max_length=40)

    @property
    def is_like_ours(self) -> bool:
        return (self.format, self.program) == (LINK_FORMAT, __version__)


class Keys(NamedTuple):
    guests: bytes
    hosts: bytes
    guests_proof: bytes
    hosts_proof: bytes


def send_hello(connection: Connection, hello: Hello) -> None:
    with suppress(WebSocketException, OSError):  # the next reading says so
        connection.send(hello.model_dump_json(exclude_none=True).encode())


def receive_hello(connection: Connection) -> Hello:
    try:
        return Hello.model_validate_json(receive_frame(connection, PATIENCE_SECONDS))
    except ValidationError:
        raise Refused(_STRANGER) from None


def answer_hello(connection: Connection, theirs: Hello, secret: str) -> tuple[Keys, bool]:
    """The host's part up to its own proof. Returns the keys, and whether the guest has them too."""
    exchange = SPAKE2_B(secret.encode(), **_SIDES)
    ours = Hello(share=exchange.start().hex())
    keys = _keys(exchange, theirs.share, theirs, ours)
    send_hello(connection, ours)
    return keys, hmac.compare_digest(receive_hello(connection).proof, keys.guests_proof.hex())


def dial(address: Address, secret: str, ticket: str | None = None) -> Channel:
    """Connect to a host, with its code or with a ticket's name and secret. Raises LinkError."""
    try:
        # Given a socket, the library follows neither a proxy setting nor a redirection.
        line = socket.create_connection(address, PATIENCE_SECONDS)
    except OSError as error:
        raise LinkError(
            f"No host answers at {address}. Check the address, that both computers are on one "
            "network, and that the host’s firewall lets pentogame in."
        ) from error
    try:
        line.settimeout(None)
        connection = connect("ws://pentogame/", sock=line, **SOCKET_OPTIONS).__enter__()
    except (WebSocketException, OSError, ValueError) as error:
        line.close()
        raise LinkError(_STRANGER) from error
    try:
        return _greet(connection, secret, ticket)
    except LinkError:
        cut(connection)
        raise


def _greet(connection: Connection, secret: str, ticket: str | None) -> Channel:
    exchange = SPAKE2_A(secret.encode(), **_SIDES)
    ours = Hello(ticket=ticket, share=exchange.start().hex())
    send_hello(connection, ours)
    theirs = _hosts_answer(connection)
    keys = _keys(exchange, theirs.share, ours, theirs)
    send_hello(connection, Hello(proof=keys.guests_proof.hex()))
    if not hmac.compare_digest(_hosts_answer(connection).proof, keys.hosts_proof.hex()):
        raise Refused("The computer at that address does not know the code. Nothing was sent.")
    return Channel(connection, Seal(keys.guests), Seal(keys.hosts))


def _hosts_answer(connection: Connection) -> Hello:
    hello = receive_hello(connection)
    if not hello.is_like_ours:
        raise Refused(
            f"The host has pentogame {hello.program}, and this computer has {__version__}. "
            "Install the same version on both."
        )
    if hello.refusal:
        raise Refused(_REFUSALS.get(hello.refusal, _STRANGER))
    return hello


def _keys(exchange: Any, share: str, guests: Hello, hosts: Hello) -> Keys:
    try:
        shared = exchange.finish(bytes.fromhex(share))
    except Exception as error:  # the library has no one class for a malformed share
        raise Refused(_STRANGER) from error
    greetings = hashlib.sha256((guests.model_dump_json() + hosts.model_dump_json()).encode())
    material = HKDF(SHA256(), 128, greetings.digest(), b"pentogame link").derive(shared)
    return Keys(*(material[start : start + 32] for start in range(0, 128, 32)))
