"""Runs the `pentogame` command with a window that takes notes, and plays one game in it.

It is a process of its own, so that its CPU time and memory are the game's alone. Notes are JSON
lines, written at once so that they take no memory.
"""

import json
import os
import re
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer

from pentogame.cli.main import main
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play import window
from pentogame.ui.play.window import GameWindow

_BEAT_MS = 5
_NOTED_GAP_SECONDS = 0.012
_SAMPLE_MS = 100
_LOOK_MS = 1000


class ProbedWindow(GameWindow):
    _words: list[str] | None = None

    def __init__(self, setup: GameSetup, start: bool) -> None:
        super().__init__(setup, start)
        plan = json.loads(sys.stdin.read())
        self._skips = plan["skips"]
        self._seconds = plan["seconds"]
        self._silent_from = plan["silent_from"]
        self._words = []
        self._phase = "launch"
        self._samples = 0
        self._last_beat: float | None = None
        self._heart = QTimer(self, interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._sampler = QTimer(self, interval=_SAMPLE_MS)
        self._sampler.timeout.connect(self._sample)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if self._words is None:
            return handled
        if event.type() == QEvent.Type.Paint and self._phase == "launch":
            self._heart.start()
        # By now every changed widget is painted: the board shows the same state as these words.
        if event.type() == QEvent.Type.UpdateRequest and self._phase == "play":
            words = [chip.text for chip in self.play_screen.transcript.chips if not chip.pauses]
            if words != self._words:
                self._words = words
                _note("painted", self.host.clock.now(), words)
        return handled

    def _beat(self) -> None:
        now = time.perf_counter()
        if self._last_beat is None:
            _note("responds", time.time())
            self._phase = "screens"
            QTimer.singleShot(_LOOK_MS, self.start_screen.start.click)
            self._sampler.start()
        elif now - self._last_beat > _NOTED_GAP_SECONDS:
            _note("stall", now - self._last_beat, self._phase)
        self._last_beat = now

    def _sample(self) -> None:
        game = self.mirror
        if game and game.failure:
            print(game.failure, file=sys.stderr)
            self.close()
        elif game and game.state.round:
            self._play(game)
        elif game:
            self._phase = "loading"

    def _play(self, game: Any) -> None:
        if not game.state.audio:
            print(game.state.notice, file=sys.stderr)
            self.close()
            return
        self._phase = "play"
        now = self.host.clock.now()
        _note("cpu", now, time.process_time() + sum(map(_cpu_seconds, _children())))
        if self._samples % 50 == 0:
            _note("memory", now, _megabytes("VmRSS"))
        self._samples += 1
        into_sound = now - game.state.audio[0].start
        if self._skips and into_sound >= self._skips[0]:
            del self._skips[0]
            self.play_screen.header.skip.click()
        if into_sound >= self._silent_from:
            self._heart.stop()  # it would cost as much as the game does in silence
        if into_sound >= self._seconds:
            self._last_beat = time.perf_counter()
            self._heart.start()
            _note("ended", game.state.audio[0].start, str(self.host.folder), _megabytes("VmHWM"))
            self._phase = "screens"
            self._sampler.stop()
            self.play_screen.header.end.click()
            QTimer.singleShot(_LOOK_MS, self.end_screen.to_start.click)
            QTimer.singleShot(_LOOK_MS * 3 // 2, self._quit)

    def _quit(self) -> None:
        self._heart.stop()
        self.close()


def _note(*fields: object) -> None:
    print(json.dumps(fields))


def _megabytes(field: str) -> float:
    """Memory use, including the recogniser's process. Libraries that both share count twice."""
    statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in ("self", *_children()))
    return sum(map(int, re.findall(rf"{field}:\s*(\d+)", statuses))) * 1024 / 1e6


@cache
def _children() -> list[str]:
    """As they are once the game has begun."""
    listed = subprocess.run(["pgrep", "-P", str(os.getpid())], capture_output=True, text=True)
    return listed.stdout.split()


def _cpu_seconds(pid: str) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


if __name__ == "__main__":
    window.GameWindow = ProbedWindow
    main()
