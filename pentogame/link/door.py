"""The host's listening port. It lets through only those who prove the code or a ticket."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from websockets.sync.server import ServerConnection, serve

from pentogame.errors import InputError
from pentogame.link.addresses import Address, new_code
from pentogame.link.channel import Channel, LinkError, Seal, cut
from pentogame.link.handshake import (
    SOCKET_OPTIONS,
    Hello,
    answer_hello,
    receive_hello,
    send_hello,
)
from pentogame.version import __version__

MOST_WRONG_CODES = 5
_MOST_CONNECTIONS = 32


class CodeGuard:
    """Each wrong code doubles the wait before the next is looked at. Five lock the code."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.code = new_code()
        self.wrong = 0
        self._now = now
        self._not_before = now()
        self._lock = threading.Lock()

    @property
    def locked(self) -> bool:
        return self.wrong >= MOST_WRONG_CODES

    def refusal(self) -> str | None:
        if self.locked:
            return "locked"
        return "wait" if self._now() < self._not_before else None

    def judge(self, is_right: bool) -> str | None:
        """The refusal, if any. Guesses that were begun side by side are still judged in turn."""
        with self._lock:
            if (refusal := self.refusal()) or is_right:
                return refusal
            self._not_before = self._now() + 2**self.wrong
            self.wrong += 1
            return "code"


class Door:
    """Raises InputError if it cannot listen at `address`."""

    def __init__(
        self,
        address: Address,
        secret_of: Callable[[str], str | None],
        receive: Callable[[Channel, str | None, str], None],
        tell: Callable[[str], None],
    ) -> None:
        """`secret_of` looks up a ticket, and `tell` takes news for the experimenter.

        `receive` is given each proved channel, its ticket's name and its address, on a thread of
        its own. The channel is closed when it returns.
        """
        self.guard = CodeGuard()
        self._secret_of = secret_of
        self._receive = receive
        self._tell = tell
        self._connections: set[ServerConnection] = set()
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            listener = socket.create_server(address, family=family)
        except OSError as error:
            raise InputError(
                f"cannot listen at {address.host}, port {address.port}: {error.strerror}"
            ) from error
        self.address = Address(address.host, listener.getsockname()[1])
        # A web page in a browser on this network names its origin, and so is turned away.
        self._server = serve(
            self._handle, sock=listener, origins=[None], server_header=None, **SOCKET_OPTIONS
        )
        self._thread = threading.Thread(target=self._server.serve_forever, name="door", daemon=True)
        self._thread.start()

    def change_code(self) -> None:
        self.guard = CodeGuard()

    def close(self) -> None:
        for connection in self._connections.copy():
            cut(connection)
        self._server.shutdown()
        self._thread.join()

    def _handle(self, connection: ServerConnection) -> None:
        if len(self._connections) >= _MOST_CONNECTIONS:
            cut(connection)
            return
        self._connections.add(connection)
        try:
            with suppress(LinkError, OSError):
                self._let_in(connection, connection.remote_address[0])
        finally:
            self._connections.discard(connection)

    def _let_in(self, connection: ServerConnection, origin: str) -> None:
        hello = receive_hello(connection)
        guard = self.guard
        if not hello.is_like_ours:
            self._tell(f"{origin} has pentogame {hello.program}, and this is {__version__}.")
            send_hello(connection, Hello(refusal="version"))
            return
        # A ticket cannot be guessed, so wrong codes never keep a guest from their seat.
        secret = self._secret_of(hello.ticket) if hello.ticket else guard.code
        refusal = None if hello.ticket else guard.refusal()
        if refusal or secret is None:
            send_hello(connection, Hello(refusal=refusal or "ticket"))
            return
        keys, proved = answer_hello(connection, hello, secret)
        if hello.ticket:
            refusal = None if proved else "ticket"
        else:
            refusal = guard.judge(proved) if guard is self.guard else "wait"
        if refusal:
            if refusal == "code":
                self._tell(f"A wrong code came from {origin}.")
            send_hello(connection, Hello(refusal=refusal))
            return
        send_hello(connection, Hello(proof=keys.hosts_proof.hex()))
        channel = Channel(connection, Seal(keys.hosts), Seal(keys.guests))
        try:
            self._receive(channel, hello.ticket, origin)
        finally:
            channel.close()
