"""Messages over a WebSocket, sealed with ChaCha20-Poly1305 (RFC 8439).

Each direction has a key of its own, and a frame's nonce is its number. So a frame that is changed,
replayed, reflected or left out fails to open, and ends the connection.
"""

import queue
import socket
import threading
import time
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from websockets.exceptions import WebSocketException
from websockets.sync.connection import Connection

SILENCE_SECONDS = 2.5
"""Both ends speak many times a second, so after this long the connection counts as lost."""
_PART_BYTES = 60_000
MAX_FRAME_BYTES = _PART_BYTES + 100
_MOST_UNSENT = 10_000
_PARTING_SECONDS = 1.0
_MORE = b"+"
_LAST = b"."


class LinkError(Exception):
    """The connection is over. The message says why, in words for the user."""


class ConnectionLost(LinkError):
    """Through no fault of the other end."""


class Seal:
    """One direction's key and count."""

    def __init__(self, key: bytes) -> None:
        self._cipher = ChaCha20Poly1305(key)
        self._count = 0

    def close(self, plain: bytes) -> bytes:
        return self._cipher.encrypt(self._next_nonce(), plain, None)

    def open(self, frame: bytes) -> bytes:
        try:
            return self._cipher.decrypt(self._next_nonce(), frame, None)
        except InvalidTag:
            raise LinkError("A message was changed or replayed on its way.") from None

    def _next_nonce(self) -> bytes:
        self._count += 1
        return self._count.to_bytes(12)


class Allowance:
    """A token bucket. It holds ten seconds' worth, for the burst that follows a stall."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._most = 10 * per_second
        self._left = self._most
        self._counted = time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(self._left + (now - self._counted) * self._per_second, self._most) - 1
        self._counted = now
        if self._left < 0:
            raise LinkError("It sent too many messages.")


class Channel:
    """Any thread may post, and none waits for the network. One thread receives."""

    def __init__(self, connection: Connection, sending: Seal, receiving: Seal) -> None:
        self._connection = connection
        self._sending = sending
        self._receiving = receiving
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="link writer", daemon=True)
        self._writer.start()

    @property
    def backlog(self) -> int:
        """How many messages wait to be sent."""
        return self._unsent.qsize()

    def post(self, message: bytes) -> None:
        if self.backlog > _MOST_UNSENT:
            self.cut()
        else:
            self._unsent.put(message)

    def receive(self, most_bytes: int, allowance: Allowance | None = None) -> bytes:
        """The next message. Raises LinkError."""
        message = bytearray()
        while True:
            part = self._receiving.open(receive_frame(self._connection, SILENCE_SECONDS))
            if allowance:
                allowance.spend()
            message += part[1:]
            if len(message) > most_bytes:
                raise LinkError("It sent too long a message.")
            if part[:1] != _MORE:
                return bytes(message)

    def close(self) -> None:
        """Give what was posted a moment to leave, and cut."""
        self._unsent.put(None)
        self._writer.join(_PARTING_SECONDS)
        self.cut()

    def cut(self) -> None:
        self._unsent.put(None)
        cut(self._connection)

    def _write(self) -> None:
        with suppress(WebSocketException, OSError):  # the receiving thread notices too
            while (message := self._unsent.get()) is not None:
                for start in range(0, max(len(message), 1), _PART_BYTES):
                    end = start + _PART_BYTES
                    mark = _MORE if end < len(message) else _LAST
                    self._connection.send(self._sending.close(mark + message[start:end]))
            # A socket that is shut with frames unread resets, and the last message may be lost.
            self._connection.close()


def receive_frame(connection: Connection, seconds: float) -> bytes:
    try:
        return connection.recv(seconds, decode=False)
    except (WebSocketException, OSError) as error:
        raise ConnectionLost("The connection was lost.") from error


def cut(connection: Connection) -> None:
    """Unlike a WebSocket's own closing, this waits for nobody, and wakes a blocked sender."""
    with suppress(OSError):
        connection.socket.shutdown(socket.SHUT_RDWR)
