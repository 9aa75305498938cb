"""Plays a sound file, or sound that is made as it goes."""

import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from pentogame.errors import InputError
from pentogame.speech.output import POLL_SECONDS, Output
from pentogame.speech.samples import Samples
from pentogame.speech.sound_files import check_sound_file, read_blocks

_READ_AHEAD_SECONDS = 0.5
_FILE_BUFFER_SECONDS = 0.12  # rides out another thread holding the interpreter

_log = logging.getLogger(__name__)


class Loudspeaker:
    """Plays one file at a time, in mono, on a named output or the default one (None)."""

    def __init__(self, output: str | None) -> None:
        self._name = output
        self._playback: tuple[Output, threading.Thread] | None = None

    def play(self, path: Path, start: float = 0.0) -> None:
        """Play from `start` seconds on, in place of what is playing. Returns as the sound begins.

        Raises InputError if the file or the output cannot be opened.
        """
        self.close()
        check_sound_file(path)
        self.stream(lambda rate: read_blocks(path, 0.1, rate=rate, start=start))

    def stream(self, blocks_at: Callable[[float], Generator[Samples, None, None]]) -> None:
        """Like `play`, for sound that is made as it goes, at the rate that the output asks for."""
        self.close()  # some devices take only one stream
        output = Output(self._name, _FILE_BUFFER_SECONDS)
        blocks = blocks_at(output.stream.rate)
        thread = threading.Thread(target=_play, args=[blocks, output], name="playback", daemon=True)
        self._playback = output, thread
        thread.start()

    @property
    def playing(self) -> bool:
        """True until the last sample has left the device, the device has gone, or `stop`."""
        if self._playback is None:
            return False
        output, thread = self._playback
        return thread.is_alive() and not output.muted

    @property
    def position(self) -> float:
        """How many seconds of it have left the device."""
        return self._playback[0].played if self._playback else 0.0

    def stop(self) -> None:
        if self._playback:
            self._playback[0].muted = True

    def close(self) -> None:
        """Stop, and wait until the device is free."""
        self.stop()
        if self._playback:
            self._playback[1].join()


def _play(blocks: Generator[Samples, None, None], output: Output) -> None:
    def wait() -> bool:
        time.sleep(POLL_SECONDS)
        return not output.muted and output.alive

    with closing(output.stream), closing(blocks):
        try:
            for block in blocks:
                output.give(block)
                while output.backlog > _READ_AHEAD_SECONDS:
                    if not wait():
                        return
        except InputError as error:
            _log.warning("%s", error)
        while not output.drained and wait():
            pass
