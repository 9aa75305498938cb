"""Runs resvg in a child process, the most urgent job first.

resvg keeps Python's lock while it draws, so on a thread it would stop the window and the
recording. A figure that crashes it, or takes too long, costs only that figure.
"""

import atexit
import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from queue import PriorityQueue
from typing import Any, Generic, TypeVar

MAX_SECONDS = 30.0
_START = f"import {__name__} as renderer; renderer.serve()"

Value = TypeVar("Value")


class Urgency(IntEnum):
    NOW = 0
    SOON = 1
    IDLE = 2


class Job(Generic[Value]):
    """A call that can be pickled. Its result is None if it fails."""

    def __init__(self, call: Callable[[], Value]) -> None:
        self.call = call
        self.future: Future[Value | None] = Future()


class Renderer:
    """A queue of jobs that any thread may add to.

    The child process ends when its input closes, so it does not outlive a crash of the game.
    """

    def __init__(self) -> None:
        self._jobs: PriorityQueue[tuple[Urgency, int, Job[Any]]] = PriorityQueue()
        self._arrivals = itertools.count()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._work, name="figures", daemon=True).start()
        atexit.register(self._kill)

    def submit(self, job: Job[Value], urgency: Urgency) -> Future[Value | None]:
        """A job runs once. Submitting it again can only bring it forward."""
        if not job.future.done():
            self._jobs.put((urgency, next(self._arrivals), job))
        return job.future

    def _work(self) -> None:
        while True:
            _, _, job = self._jobs.get()
            if not job.future.done():
                job.future.set_result(self._run(job.call))

    def _run(self, call: Callable[[], Value]) -> Value | None:
        deadline = threading.Timer(MAX_SECONDS, self._kill)
        try:
            deadline.start()
            if self._process is None or self._process.poll() is not None:
                self._process = _start_process()
            assert self._process.stdin and self._process.stdout
            pickle.dump(call, self._process.stdin)
            self._process.stdin.flush()
            value: Value = pickle.load(self._process.stdout)
        except (OSError, EOFError, RuntimeError, pickle.UnpicklingError):
            if self._process:
                self._process.kill()
                with suppress(OSError):
                    self._process.communicate()
            return None
        finally:
            deadline.cancel()
        return value

    def _kill(self) -> None:
        if self._process:
            self._process.kill()


def _start_process() -> "subprocess.Popen[bytes]":
    path = [str(Path(__file__).parents[4]), *sys.path]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(path), "OPENBLAS_NUM_THREADS": "1"},
    )


def serve() -> None:
    """The child process's loop: read a call, run it, and write back its result."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game, which then ends this
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # the game has gone
        while True:
            call = pickle.load(sys.stdin.buffer)
            pickle.dump(call(), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)  # without flushing again, which would only complain
