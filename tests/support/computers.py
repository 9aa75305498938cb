"""Runs `pentogame wizard --host` or `pentogame join` in a process, and works its windows.

The process is the real command, plus `Hands` that press what the parent names on standard input.
"""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

from pentogame.link.addresses import read_address
from tests.support.paths import ROOT
from tests.support.virtual_microphone import VirtualMicrophone, wait_until
from tests.support.wire import Wire

PEOPLE = ("participant", "partner")


class Computer:
    """Any method of `Hands` can be called on it."""

    def __init__(self, home, *arguments, microphone):
        own = {"PENTOGAME_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.support.computers", *map(str, arguments)],
            cwd=ROOT,
            env=os.environ | microphone.environment | own,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __getattr__(self, name):
        def call(*arguments):
            print(json.dumps([name, arguments]), file=self.process.stdin, flush=True)
            answer = json.loads(self.process.stdout.readline())
            assert "fault" not in answer, answer["fault"]
            return answer["result"]

        return call

    def invitation(self):
        """The address and the code, as a host prints them."""
        address, code = (self.process.stdout.readline().partition(": ")[2] for _ in range(2))
        return read_address(address), code.strip()

    def until(self, name, *arguments, seconds=60):
        return wait_until(lambda: getattr(self, name)(*arguments), f"{name}{arguments}", seconds)

    def stop(self):
        self.process.terminate()
        status = self.process.wait(30)
        self.kill()
        return status

    def kill(self):
        if not self.process.stdout.closed:
            self.process.kill()
            self.process.communicate()


class Rooms(ExitStack):
    """A host and two partners, at three computers with a sound server each."""

    def __init__(self, study, delay=0.0, jitter=0.0, guests=PEOPLE, one_room=False):
        """A partner who is not among the `guests` sits at the host."""
        super().__init__()
        self._study = study
        self._delays = (delay, jitter)
        self._guests = guests
        self._one_room = one_room
        self.folder = study.parent / "sessions" / "P001"
        self.computers = {}

    def begin_trials(self):
        self.microphones = {name: VirtualMicrophone(headphones=True) for name in ("host", *PEOPLE)}
        for microphone in self.microphones.values():
            self.callback(microphone.close)
            microphone.start()
        if self._one_room:
            self.microphones["partner"] = self.microphones["participant"]
        address, code = self.start_host()
        self.wire = Wire(address, *self._delays)
        self.callback(self.wire.close)
        for seat in self._guests:
            self.start(seat, "join", self.wire.address, "--code", code, "--seat", seat)
        for seat in self._guests:
            self.host.until("admit", seat)
        self.host.until("start", *self._guests)
        self.host.until("go_on", "before-consent")
        for seat in PEOPLE:
            self[seat].until("consent")
        for stage in ("after-consent", "sound-check", "instructions"):
            self.host.until("go_on", stage)
        for seat in PEOPLE:
            self[seat].until("trial")

    def __getitem__(self, seat):
        return self.computers.get(seat, self.host)

    @property
    def host(self):
        return self.computers["host"]

    def start_host(self, *arguments):
        self.start("host", "wizard", self._study, "--host", "--listen", "127.0.0.1:0", *arguments)
        return self.host.invitation()

    def start(self, name, *arguments):
        home = self._study.parent / name
        self.computers[name] = Computer(home, *arguments, microphone=self.microphones[name])
        self.callback(self.computers[name].kill)


class Hands:
    """Those that act say whether they could, so that the parent can try until they can."""

    def __init__(self, window):
        self._window = window
        self._painted = {}

    @property
    def _view(self):
        window = self._window
        return window.view if hasattr(window, "view") else next(iter(window.seats.values()), None)

    @property
    def _state(self):
        shown = self._window.console or self._view
        return shown.mirror.state if shown else None

    def admit(self, seat):
        return _click(self._window.setup_page.seats.rows[seat].admit)

    def start(self, *guests):
        page = self._window.setup_page
        page.seats.refresh()
        return set(guests) <= set(self._window.lobby.guests) and _click(page.start)

    def is_at(self, stage):
        return self._state is not None and self._state.study.stage == stage

    def go_on(self, stage):
        console = self._window.console
        if console:
            console.refresh()
        if self.is_at(stage) and self._window.isHidden():
            self._view.chord_pressed.emit()
            return True
        return self.is_at(stage) and _click(console.stage.go_on)

    def end_pause(self):
        console = self._window.console
        console.refresh()
        if console.mirror.is_open and self._state.paused:
            console.controls.press("Space")
        return console.mirror.is_open and not self._state.paused

    def now(self):
        return self._window.host.clock.now()

    def marks(self):
        """Each mark that this window has been told of."""
        return [each.piece for each in self._view.mirror.history if each.type == "selection"]

    def has_finished(self):
        return self._window.currentWidget() is self._window.summary_page and not self._window.host

    def consent(self):
        form = self._view and self._view.consent
        return bool(form) and _click(form.research) and _click(form.go_on)

    def text(self):
        """The page of text that a participant is reading, if any."""
        passage = self._view and self._view.passage
        return f"{passage.title} {passage.text}" if passage and passage.isVisible() else ""

    def trial(self):
        """The open round on the participant's screen, with the target if it is marked there."""
        view = self._view
        current = view and view.mirror.state.round
        if not current or current.outcome or view.passage.isVisible():
            return None
        return {"round": current.number, "target": current.target, "pieces": current.scene.ids}

    def choose(self, piece):
        """Clicks it on a partner's board, and says when by `time.perf_counter`."""
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        from tests.support.experimenter import centre_of

        board = self._view.pair.board
        place = centre_of(board, piece)
        clicked = time.perf_counter()
        QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=place)
        return clicked

    def heard(self):
        return self._window.console.heard.text()

    def lags(self):
        gauges = self._window.console.mirror.gauges
        return [gauges.lag, gauges.second.lag]

    def watch_marks(self):
        """From now on, `painted` says when the board had first been drawn with a piece marked."""
        from PySide6.QtCore import QEvent, QObject, QTimer

        board = self._view.pair.board
        painted = self._painted

        class Watcher(QObject):
            def eventFilter(self, watched, event):
                if event.type() == QEvent.Type.Paint:
                    piece = board.picture.question
                    QTimer.singleShot(0, lambda: painted.setdefault(piece, time.perf_counter()))
                return False

        board.installEventFilter(Watcher(board))

    def painted(self, piece):
        moment = self._painted.get(piece)
        if moment:
            self._painted.clear()
        return moment


def _click(button):
    can = button.isVisible() and button.isEnabled()
    if can:
        button.click()
    return can


def _serve_hands():
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from pentogame.cli.main import main
    from pentogame.ui.worker import Worker

    app = QApplication(["pentogame"])
    messenger = Worker(app)

    def act(hands, name, arguments):
        try:
            answer = {"result": getattr(hands, name)(*arguments)}
        except Exception as error:
            answer = {"fault": repr(error)}
        print(json.dumps(answer), flush=True)

    def take_orders(hands):
        # Unbuffered, since a thread that waits inside sys.stdin keeps the process from ending.
        for line in open(0, "rb", buffering=0, closefd=False):  # noqa: SIM115
            messenger.post(lambda line=line: act(hands, *json.loads(line)))

    def begin():
        [window] = [each for each in app.topLevelWidgets() if hasattr(each, "closed")]
        threading.Thread(target=take_orders, args=[Hands(window)], daemon=True).start()

    QTimer.singleShot(0, begin)
    main()


if __name__ == "__main__":
    _serve_hands()
