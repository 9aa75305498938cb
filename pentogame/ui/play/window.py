"""The game's window: it leads from the start screen through a game to the end screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from pentogame.game.summary import GameSummary
from pentogame.session.commands import Command, Forget
from pentogame.session.host import Host
from pentogame.session.play.bests import BestKeeper
from pentogame.session.play.setup import GameSetup
from pentogame.session.protocol import Gauges, Mirror
from pentogame.ui.application import run_window
from pentogame.ui.keyboard import support_non_latin_layouts
from pentogame.ui.play.best_watcher import BestWatcher
from pentogame.ui.play.end_screen import EndScreen
from pentogame.ui.play.play_screen import PlayScreen
from pentogame.ui.start.start_screen import StartScreen
from pentogame.ui.start.study_screen import StudyScreen
from pentogame.ui.start.window_switcher import (
    QUIT,
    WindowSwitcher,
    load_hosted_study,
    load_join,
    load_replay,
    load_study,
)
from pentogame.ui.widgets.layout import fit_to_display
from pentogame.ui.worker import Worker


class GameWindow(QStackedWidget):
    closed = Signal()

    def __init__(self, setup: GameSetup, start: bool = False) -> None:
        super().__init__()
        support_non_latin_layouts()
        self.setup = setup
        self.host: Host | None = None
        self.mirror: Mirror | None = None
        """The window's copy of the running game, or of the last one."""
        self._game_is_open = False
        self._refresh_is_due = False
        self._worker = Worker(self)
        bests = BestKeeper()
        self._best_watcher = BestWatcher(bests, self._worker)
        self.start_screen = StartScreen(setup, self._worker, bests)
        self.play_screen = PlayScreen()
        self.end_screen = EndScreen()
        self.study_screen = StudyScreen(self._worker)
        self.switcher = WindowSwitcher(self, self._worker)
        for screen in (self.start_screen, self.play_screen, self.end_screen, self.study_screen):
            self.addWidget(screen)
        self.start_screen.started.connect(self.start_game)
        self.start_screen.study_wanted.connect(lambda: self.setCurrentWidget(self.study_screen))
        self.start_screen.replay_wanted.connect(lambda: self._replay(None))
        self.start_screen.join_wanted.connect(
            lambda: self.switcher.switch(load_join, self._show_failure)
        )
        self.study_screen.card.started.connect(self._run_study)
        self.study_screen.back.connect(self._back_to_start)
        self.switcher.returning.connect(self._back_to_start)
        self.currentChanged.connect(self.switcher.cancel)
        self.play_screen.commanded.connect(self._send)
        self.play_screen.ended.connect(self.end_game)
        self.play_screen.header.challenge.clock.follow(lambda: self._gauges().now)
        self._best_watcher.failed.connect(self.play_screen.banner.announce)
        self._best_watcher.failed.connect(self.end_screen.banner.announce)
        self.end_screen.again.connect(lambda: self.start_game(self.setup))
        self.end_screen.back.connect(self._back_to_start)
        self.end_screen.replay_wanted.connect(self._replay_last_game)
        self.end_screen.learnt.forgot.connect(lambda word: self._send(Forget(word=word)))
        QShortcut(QKeySequence(QUIT), self).activated.connect(self.close)
        self.setWindowTitle("pentogame")
        fit_to_display(self, 1240, 760)
        if start:
            self.start_game(setup)

    def start_game(self, setup: GameSetup) -> None:
        self._close_game()
        self.setup = setup
        self.start_screen.banner.hide()
        self.end_screen.banner.hide()
        self.play_screen.prepare(setup)
        if setup.challenge:
            self._best_watcher.begin(setup.player)
        self.setCurrentWidget(self.play_screen)  # first, as leaving the start screen frees the mic
        self.host = Host(setup, self._wake)
        self.mirror = Mirror(self.host.connect("player"))
        self._game_is_open = True
        self._worker.run(self.host.start)

    def end_game(self) -> None:
        self._close_game(then=self._show_outcome)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Hide the window, close the game, then end the threads, so that nothing outlives it."""
        self.hide()
        self.switcher.shut_down()
        self._close_game()
        self.start_screen.voice.shut_down()
        self._worker.finish()
        event.accept()
        self.closed.emit()

    def _run_study(self, path: Path) -> None:
        card = self.study_screen.card
        load = load_hosted_study if card.hosts.isChecked() else load_study
        self.switcher.switch(partial(load, path), card.show_fault)

    def _replay(self, path: Path | None) -> None:
        self.switcher.switch(partial(load_replay, path, self.setup.out), self._show_failure)

    def _replay_last_game(self) -> None:
        assert self.host
        self._close_game()  # first, so that its files are whole
        self.end_screen.learnt.allow_forgetting(False)
        self._replay(self.host.folder)

    def _show_failure(self, message: str) -> None:
        self.start_screen.banner.announce(message, "bad")
        self._back_to_start()

    def _back_to_start(self) -> None:
        self._close_game()
        self.setCurrentWidget(self.start_screen)

    def _close_game(self, then: Callable[[], object] = lambda: None) -> None:
        if self.host and self._game_is_open:
            self._game_is_open = False
            self._worker.run(self.host.close, lambda _: then())

    def _send(self, command: Command) -> None:
        if self.mirror and self._game_is_open:
            self.mirror.send(command)

    def _wake(self) -> None:
        """Ask for a refresh, from the game's thread. A burst of changes leads to only one."""
        if not self._refresh_is_due:
            self._refresh_is_due = True
            self._worker.post(self._refresh)

    def _refresh(self) -> None:
        self._refresh_is_due = False  # first, so that a change during the refresh is not lost
        if not (self.host and self.mirror and self._game_is_open):
            return
        mirror = self.mirror
        mirror.refresh()
        if mirror.failure:
            self.end_game()
        elif mirror.state.end:
            self._show_outcome()  # the game stays open, so that words can still be forgotten
        elif mirror.is_open:
            self._best_watcher.follow(mirror.state)
            best = self._best_watcher.best_before(mirror.state)
            self.play_screen.header.challenge.best_before = best.points
            self.play_screen.show_state(mirror.state, mirror.learnt)
            recording = mirror.gauges.recording
            self.play_screen.input_bar.show_capture(recording, self.host.folder, self._level)

    def _level(self) -> float:
        return self._gauges().level

    def _gauges(self) -> Gauges:
        assert self.mirror
        self.mirror.refresh()
        return self.mirror.gauges

    def _show_outcome(self) -> None:
        assert self.host and self.mirror
        mirror = self.mirror
        mirror.refresh()
        self._best_watcher.follow(mirror.state)
        folder = self.host.folder
        if mirror.failure:
            saved = f"\nWhat was played is saved in {folder}" if folder else ""
            self.start_screen.banner.announce(mirror.failure + saved, "bad")
        if mirror.failure or not GameSummary.of(mirror.state).rounds:
            self._back_to_start()
        else:
            self.end_screen.learnt.allow_forgetting(self._game_is_open)
            best = self._best_watcher.best_before(mirror.state)
            self.end_screen.show_game(mirror.state, mirror.learnt, folder, best)
            self.setCurrentWidget(self.end_screen)


def run_game(setup: GameSetup, start: bool) -> int:
    """Open the window, on the start screen or, with `start`, in the first round."""

    def make_window() -> GameWindow:
        window = GameWindow(setup, start)
        # The window is hidden during a study or replay. Qt neither closes a hidden window nor
        # notices when one closes.
        window.closed.connect(QCoreApplication.exit)
        return window

    return run_window(make_window)
