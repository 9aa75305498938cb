"""A network between two programs on loopback, which can be slow, be cut, and be listened to."""

import queue
import random
import socket
import threading
import time
from contextlib import suppress

from pentogame.link.addresses import Address


class Wire:
    """Guests connect to `address`, and reach `host` through it."""

    def __init__(self, host, delay=0.0, jitter=0.0):
        assert host.host == "127.0.0.1"
        self.host = host
        self.delay = delay
        self.jitter = jitter
        self.to_host = []
        self.to_guest = []
        """All that has passed, in the pieces that it came in."""
        self._random = random.Random(0)
        self._mended = True
        self._pairs = []
        self._swallowed = set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = Address(*self._listener.getsockname())
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, silently=False):
        """Like a pulled cable, a silent cut swallows all and tells neither end."""
        self._mended = False
        for pair in self._pairs:
            self._swallowed.update(pair)
            if not silently:
                _shut(*pair)

    def mend(self):
        self._mended = True

    def inject(self, data):
        """Towards the host, on the latest connection."""
        self._pairs[-1][1].sendall(data)

    def close(self):
        self.cut()
        _shut(self._listener)
        for each in (self._listener, *(end for pair in self._pairs for end in pair)):
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, guest):
        try:
            if not self._mended:
                raise ConnectionRefusedError
            host = socket.create_connection(self.host)
        except OSError:
            guest.close()
            return
        self._pairs.append((guest, host))
        for source, sink, heard in ((guest, host, self.to_host), (host, guest, self.to_guest)):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            under_way = queue.SimpleQueue()
            threading.Thread(target=self._read, args=[source, under_way], daemon=True).start()
            threading.Thread(target=self._write, args=[under_way, sink, heard], daemon=True).start()

    def _read(self, source, under_way):
        with suppress(OSError):
            while data := source.recv(65536):
                delay = self.delay + self._random.uniform(-self.jitter, self.jitter)
                under_way.put((time.perf_counter() + delay, data))
        under_way.put(None)

    def _write(self, under_way, sink, heard):
        with suppress(OSError):
            while item := under_way.get():
                due, data = item
                time.sleep(max(due - time.perf_counter(), 0))
                if sink not in self._swallowed:
                    heard.append(data)
                    sink.sendall(data)
        if sink not in self._swallowed:
            _shut(sink)


def _shut(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
