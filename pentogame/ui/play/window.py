"""The game's window: it leads from the start screen through a game to the end screen."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from pentogame.game.summary import Summary
from pentogame.session.play.commands import Command, Forget
from pentogame.session.play.setup import GameSetup
from pentogame.ui.keyboard import support_non_latin_layouts
from pentogame.ui.play.end_screen import EndScreen
from pentogame.ui.play.link import GameLink
from pentogame.ui.play.play_screen import PlayScreen
from pentogame.ui.start.detour import QUIT, Detour, load_replay, load_study
from pentogame.ui.start.start_screen import StartScreen
from pentogame.ui.start.study_screen import StudyScreen
from pentogame.ui.widgets.layout import fit_to_display
from pentogame.ui.worker import Worker


class GameWindow(QStackedWidget):
    closed = Signal()

    def __init__(self, setup: GameSetup, start: bool = False) -> None:
        super().__init__()
        support_non_latin_layouts()
        self.setup = setup
        self.link: GameLink | None = None
        """To the game under way, or the last one."""
        self._worker = Worker(self)
        self.start_screen = StartScreen(setup, self._worker)
        self.play_screen = PlayScreen()
        self.end_screen = EndScreen()
        self.study_screen = StudyScreen(self._worker)
        self.detour = Detour(self, self._worker)
        for screen in (self.start_screen, self.play_screen, self.end_screen, self.study_screen):
            self.addWidget(screen)
        self.start_screen.started.connect(self.start_game)
        self.start_screen.study_wanted.connect(lambda: self.setCurrentWidget(self.study_screen))
        self.start_screen.replay_wanted.connect(lambda: self._replay(None))
        self.study_screen.card.started.connect(self._run_study)
        self.study_screen.back.connect(self._back_to_start)
        self.detour.returning.connect(self._back_to_start)
        self.currentChanged.connect(self.detour.cancel)
        self.play_screen.commanded.connect(self._send)
        self.play_screen.ended.connect(self.end_game)
        self.end_screen.again.connect(lambda: self.start_game(self.setup))
        self.end_screen.back.connect(self._back_to_start)
        self.end_screen.replay_wanted.connect(self._replay_last_game)
        self.end_screen.learnt.forgot.connect(lambda word: self._send(Forget(word)))
        QShortcut(QKeySequence(QUIT), self).activated.connect(self.close)
        self.setWindowTitle("pentogame")
        fit_to_display(self, 1240, 760)
        if start:
            self.start_game(setup)

    def start_game(self, setup: GameSetup) -> None:
        if self.link:
            self.link.close()
        self.setup = setup
        self.start_screen.banner.hide()
        self.play_screen.prepare(setup)
        self.setCurrentWidget(self.play_screen)  # first, as leaving the start screen frees the mic
        self.link = GameLink(setup, self._worker, self._refresh)

    def end_game(self) -> None:
        if self.link:
            self.link.close(self._show_outcome)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Out of sight first, then the game, then the threads: nothing outlives the window."""
        self.hide()
        self.detour.shut_down()
        if self.link:
            self.link.close()
        self.start_screen.voice.shut_down()
        self._worker.finish()
        event.accept()
        self.closed.emit()

    def _run_study(self, path: Path) -> None:
        self.detour.take(partial(load_study, path), self.study_screen.card.show_fault)

    def _replay(self, path: Path | None) -> None:
        self.detour.take(partial(load_replay, path, self.setup.out), self._show_failure)

    def _replay_last_game(self) -> None:
        assert self.link and self.link.game
        self.link.close()  # first, so that its files are whole
        self.end_screen.learnt.allow_forgetting(False)
        self._replay(self.link.game.folder)

    def _show_failure(self, message: str) -> None:
        self.start_screen.banner.announce(message, "bad")
        self._back_to_start()

    def _back_to_start(self) -> None:
        if self.link:
            self.link.close()
        self.setCurrentWidget(self.start_screen)

    def _send(self, command: Command) -> None:
        if self.link:
            self.link.send(command)

    def _refresh(self) -> None:
        assert self.link
        game = self.link.game
        if game is None or self.link.failure:
            self.end_game()
        elif game.state.end:
            self._show_outcome()  # the game stays open, so that words can still be forgotten
        else:
            self.play_screen.show_state(game.state, game.learnt)
            self.play_screen.input_bar.show_capture(game.recording, game.folder, self.link.level)

    def _show_outcome(self) -> None:
        assert self.link
        game, failure = self.link.game, self.link.failure
        if failure:
            saved = f"\nWhat was played is saved in {game.folder}" if game and game.folder else ""
            self.start_screen.banner.announce(failure + saved, "bad")
        if game is None or failure or not Summary.of(game.state).rounds:
            self._back_to_start()
        else:
            self.end_screen.learnt.allow_forgetting(not self.link.closing)
            self.end_screen.show_game(game.state, game.learnt, game.folder)
            self.setCurrentWidget(self.end_screen)
