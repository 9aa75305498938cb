"""The link, on loopback: what a wrong code, a listener and a replayed message get out of it."""

import queue
import socket
from contextlib import closing
from functools import partial

import pytest
from websockets.sync.client import connect

from pentogame.errors import InputError
from pentogame.link import door as door_module
from pentogame.link import handshake
from pentogame.link.addresses import (
    EVERY_INTERFACE,
    Address,
    own_addresses,
    read_address,
    read_code,
)
from pentogame.link.channel import Allowance, LinkError
from pentogame.link.door import MOST_WRONG_CODES, CodeGuard, Door
from pentogame.link.handshake import Hello, Refused, dial
from tests.support.virtual_microphone import wait_until
from tests.support.wire import Wire

TICKET = ("ticket", "a long secret")


class Listener:
    """A door behind which each message is noted and answered."""

    def __init__(self):
        self.let_in = 0
        self.news = []
        self.received = queue.SimpleQueue()
        self.door = Door(Address("127.0.0.1", 0), dict([TICKET]).get, self._serve, self.news.append)
        self.wire = Wire(self.door.address)
        self.code = self.door.guard.code
        self.wrong_code = f"{(int(self.code) + 1) % 10**6:06}"

    def _serve(self, channel, ticket, origin):
        self.let_in += 1
        allowance = Allowance(10)
        try:
            while True:
                self.received.put(channel.receive(200_000, allowance))
                channel.post(b"the target is the red cross")
        except LinkError as error:
            self.received.put(str(error))

    def next(self):
        return self.received.get(timeout=20)

    def close(self):
        self.wire.close()
        self.door.close()


@pytest.fixture
def host():
    with closing(Listener()) as listener:
        yield listener


def test_the_right_code_opens_a_channel_that_a_listener_cannot_read(host):
    with closing(dial(host.wire.address, host.code)) as channel:
        long = bytes(range(256)) * 700
        for message in (b"", long):
            channel.post(message)
            assert host.next() == message
        assert channel.receive(100) == b"the target is the red cross"
    overheard = b"".join(host.wire.to_guest)
    assert b"red cross" not in overheard and host.code.encode() not in overheard


def test_a_wrong_code_gets_no_proof_against_which_to_try_others(host):
    with pytest.raises(Refused, match="code is wrong"):
        dial(host.wire.address, host.wrong_code)
    assert host.let_in == 0
    assert host.news == ["A wrong code came from 127.0.0.1."]
    assert b"".join(host.wire.to_guest).count(b'"proof":""') == 2


def test_a_host_that_does_not_know_the_code_is_found_out(host, monkeypatch):
    honest = door_module.answer_hello
    monkeypatch.setattr(door_module, "answer_hello", lambda *each: (honest(*each)[0], True))
    with pytest.raises(Refused, match="does not know the code"):
        dial(host.door.address, host.wrong_code)


def test_wrong_codes_are_slowed_and_then_locked_out():
    now = [0.0]
    guard = CodeGuard(lambda: now[0])
    for wait in (1, 2, 4, 8):
        assert guard.judge(False) == "code"
        now[0] += wait - 0.5
        assert guard.judge(True) == guard.judge(False) == "wait"
        now[0] += 0.5
    assert guard.judge(False) == "code"
    now[0] += 1e6
    assert guard.judge(True) == "locked"


def test_a_locked_door_opens_to_a_ticket_or_a_new_code(host):
    host.door.guard.wrong = MOST_WRONG_CODES
    with pytest.raises(Refused, match="Too many wrong codes"):
        dial(host.door.address, host.code)
    with pytest.raises(Refused, match="no longer keeps"):
        dial(host.door.address, "a guess", TICKET[0])
    dial(host.door.address, TICKET[1], TICKET[0]).close()
    host.door.change_code()
    dial(host.door.address, host.door.guard.code).close()


def test_a_replayed_message_is_not_taken_and_ends_the_connection(host):
    with closing(dial(host.wire.address, host.code)) as channel:
        channel.post(b"pick")
        assert host.next() == b"pick"
        host.wire.inject(host.wire.to_host[-1])
        assert "replayed" in host.next()


def test_a_replayed_connection_is_not_let_in(host):
    with closing(dial(host.wire.address, host.code)) as channel:
        channel.post(b"pick")
        host.next()
        request, *frames = host.wire.to_host
    with socket.create_connection(host.door.address) as line:
        line.sendall(request)
        line.recv(10_000)
        line.sendall(b"".join(frames))
        wait_until(lambda: host.news, "the refusal")
    assert host.let_in == 1


def test_messages_are_limited_in_size_and_rate(host):
    with closing(dial(host.door.address, host.code)) as channel:
        channel.post(bytes(200_001))
        assert "too long" in host.next()
    with closing(dial(host.door.address, host.code)) as channel:
        for _ in range(500):
            channel.post(b"")
        assert "too many" in next(filter(None, iter(host.next, None)))


def test_unlike_versions_say_so_at_both_ends(host, monkeypatch):
    monkeypatch.setattr(handshake, "Hello", partial(Hello, program="0.0.1"))
    handshake.Hello.model_validate_json = Hello.model_validate_json
    with pytest.raises(Refused):
        dial(host.door.address, host.code)
    assert "has pentogame 0.0.1" in host.news[0]
    monkeypatch.undo()
    monkeypatch.setattr(door_module, "Hello", partial(Hello, program="9.9"))
    host.door.guard.wrong = MOST_WRONG_CODES
    with pytest.raises(Refused, match=r"The host has pentogame 9\.9, and this computer has"):
        dial(host.door.address, host.code)


@pytest.mark.parametrize("share", ["", "zz", "41" + "00" * 32, "41" + "ff" * 32, "42" + "11" * 32])
def test_a_malformed_greeting_is_dropped_and_the_door_stays_open(host, share):
    line = socket.create_connection(host.door.address)
    with connect("ws://pentogame/", sock=line) as connection:
        connection.send(Hello(share=share).model_dump_json())
        assert list(connection) == []
    assert host.let_in == 0
    dial(host.door.address, host.code).close()


def test_addresses_and_codes_are_read_as_people_type_them():
    assert read_address(" 192.168.1.20 ") == ("192.168.1.20", 7415)
    assert read_address("lab-2.local:80") == ("lab-2.local", 80)
    assert str(read_address("[::1]:9")) == "[::1]:9"
    assert read_code("123 456") == read_code("１２３-456\n") == "123456"
    for slip in ("", "192.168.120", "192.168.1.256", "a:99999", "a..b", "ws://a", "a b"):
        with pytest.raises(InputError, match="not an address"):
            read_address(slip)
    with pytest.raises(InputError, match="6 digits"):
        read_code("12345")


def test_a_hosts_addresses_are_found_with_nothing_sent(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert {each.port for each in own_addresses(Address(EVERY_INTERFACE, 9))} == {9}
