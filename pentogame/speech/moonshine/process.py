"""Runs the network in a process of its own.

Loading it holds Python's lock for half a second, which would freeze the window and cost audio.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pentogame.speech.moonshine.network import Network
from pentogame.speech.moonshine.search import Expected, transcribe
from pentogame.speech.moonshine.sound import Tokens, guess
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.speech.recogniser import Hints, Transcription
from pentogame.speech.samples import Samples

_START = f"import {__name__} as process; process.serve()"


@dataclass(frozen=True)
class Expectation:
    hints: Hints
    general: WordPairs | None = None
    """Word pairs to use in place of the shipped ones."""


@dataclass(frozen=True)
class _GuessRequest:
    audio: Samples
    draft: Tokens


@dataclass(frozen=True)
class _FinalRequest:
    audio: Samples
    after_unclear: bool
    new_expectation: Expectation | None


class NetworkProcess:
    """The child process that runs the network.

    Any thread may call it. The child ends when its input closes, so it also ends if the game
    crashes.
    """

    def __init__(self) -> None:
        path = [str(Path(__file__).parents[3]), *sys.path]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._lock = threading.Lock()
        self._sent: Expectation | None = None
        atexit.register(self.stop)
        self._exchange(None)  # its first answer says that it has loaded

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def guess(self, audio: Samples, draft: Tokens) -> tuple[str, Tokens]:
        """A quick guess from the sound alone, and its tokens as a draft for the next."""
        with self._lock:
            text, tokens = self._exchange(_GuessRequest(audio, draft))
            return text, tokens

    def transcribe(
        self, audio: Samples, expectation: Expectation, after_unclear: bool
    ) -> Transcription:
        with self._lock:
            new_expectation = None if expectation is self._sent else expectation
            self._sent = expectation
            heard: Transcription = self._exchange(
                _FinalRequest(audio, after_unclear, new_expectation)
            )
            return heard

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.communicate()
        atexit.unregister(self.stop)

    def _exchange(self, request: _GuessRequest | _FinalRequest | None) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            if request:
                pickle.dump(request, self._process.stdin)
                self._process.stdin.flush()
            result, fault = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            result = None
            fault = "its process has ended"
        if fault:
            self.stop()
            raise RuntimeError(fault)
        return result


def serve() -> None:
    """Answer requests from standard input until it closes. This runs in the child process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game, which then ends this

    def answer(result: object, fault: str = "") -> None:
        os.write(sys.stdout.fileno(), pickle.dumps((result, fault)))

    try:
        network = Network()
        shipped = cache(WordPairs.shipped)
        answer(None)
        while True:
            request = pickle.load(sys.stdin.buffer)
            if isinstance(request, _GuessRequest):
                tokens = guess(network, request.audio, request.draft)
                answer((network.text(tokens), tokens))
                continue
            if new := request.new_expectation:
                expected = Expected(new.general or shipped(), new.hints)
            answer(
                transcribe(network, expected, request.audio, after_unclear=request.after_unclear)
            )
    except Exception as error:
        with suppress(OSError):  # as a rule the fault is that the game has gone
            answer(None, repr(error))
