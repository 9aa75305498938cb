"""One session in replay: the words, the board and the timeline, in step with the playhead."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.replay.opening import OpenedSession
from pentogame.session.replay.playhead import SPEEDS, Playhead
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.session.replay.tracks import Word
from pentogame.ui.replay.heard import HeardCard
from pentogame.ui.replay.keys import Action, action_for
from pentogame.ui.replay.pointer_board import PointerBoard
from pentogame.ui.replay.side_panel import SidePanel, round_rows
from pentogame.ui.replay.timeline.transport import Transport
from pentogame.ui.replay.timeline.view import TimelineView
from pentogame.ui.widgets.board.figures import register_figures
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Card, ElidedLabel
from pentogame.words.tokens import PAUSE

_FRAME_MS = 30
_LEAP_SECONDS = 5
_LEAST_BOARD_SIDE = 220


class Stage(QWidget):
    playhead: Playhead

    def __init__(self) -> None:
        super().__init__()
        self._actions: dict[Action, Callable[[], object]] = {
            action: partial(self._act, command) for action, command in self._commands().items()
        }
        self._shown: GameState | None = None
        self._loaded = False
        self.heard = HeardCard()
        self.board = PointerBoard()
        self.side = SidePanel()
        self.transport = Transport(self._actions)
        self.timeline = TimelineView()
        self.note = ElidedLabel(role="small")
        self.board.animated = False  # an eased belief would be one that was never logged
        self.board.setMinimumSize(_LEAST_BOARD_SIDE, _LEAST_BOARD_SIDE)
        self.heard.setMinimumWidth(210)
        self._frame_timer = QTimer(self, interval=_FRAME_MS)
        self._frame_timer.timeout.connect(lambda: self._act(self.playhead.tick))
        top = row(self.heard, self.board, self.side)
        top.setStretch(0, 1)
        top.setStretch(2, 2)
        self._below = Card(column(self.transport, self.timeline, gap=6))
        self.setLayout(column(top, self._below, gap=10, grow=0))
        self.timeline.scrubbed.connect(self.seek)
        self.timeline.word_clicked.connect(self._go_to_word)
        self.transport.scrubber.scrubbed.connect(self.seek)
        self.transport.speed.activated.connect(
            lambda place: self._act(lambda: self.playhead.set_speed(SPEEDS[place]))
        )
        self.heard.words.chosen.connect(self.explain)
        self.side.rounds.chosen.connect(self._go_to_round)
        self.side.tabs.changed.connect(self._refresh)
        self.side.correcting.play_wanted.connect(self._play_part)

    def show_session(self, opened: OpenedSession) -> None:
        if self._loaded:
            self.playhead.close()
        if opened.figures:
            register_figures(opened.figures)
        self.playhead = Playhead(opened.seekable_log, opened.sound)
        self._loaded = True
        self.side.rounds.filter.clear()
        self.side.correcting.open_session(opened.seekable_log.log)
        self.timeline.show_session(opened, self.playhead.duration)
        self._show_words(opened)

    def show_transcript(self, opened: OpenedSession) -> None:
        """Show the same session with other words. The sound plays on."""
        if self._loaded:
            self.playhead.take_words(opened.seekable_log)
            self.timeline.show_session(opened, self.playhead.duration, same_view=True)
            self._show_words(opened)

    def _show_words(self, opened: OpenedSession) -> None:
        log = opened.seekable_log.log
        self.side.rounds.show_rows(round_rows(opened.seekable_log))
        self.side.what_if.open_session(log)
        self.side.meaning.open_session(log)
        self.transport.show_session(self.playhead)
        self._shown = None
        self._refresh()

    def seek(self, time: float) -> None:
        self._act(lambda: self.playhead.seek(time))

    def explain(self, step: int) -> None:
        self.pause()
        self.heard.words.mark(step)
        self.side.show_tab("Word")
        self.side.meaning.explain(self.playhead.state, step)

    def pause(self) -> None:
        self._act(lambda: self.playhead.pause())

    def shut_down(self) -> None:
        self._frame_timer.stop()
        if self._loaded:
            self._loaded = False
            self.playhead.close()
        self.side.shut_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := action_for(event):
            self._actions[action]()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The board is a square as tall as its row, if the width allows."""
        side = min(self.height() - self._below.sizeHint().height() - 10, self.width() * 0.36)
        self.board.preferred_side = max(int(side), _LEAST_BOARD_SIDE)
        self.board.updateGeometry()

    def _commands(self) -> dict[Action, Callable[[], object]]:
        return {
            "Play or pause": lambda: self.playhead.toggle(),
            "Previous word": partial(self._step_word, False),
            "Next word": partial(self._step_word, True),
            "Previous round": lambda: self.playhead.step(self.playhead.round_stops, False),
            "Next round": lambda: self.playhead.step(self.playhead.round_stops, True),
            "Back 5 seconds": lambda: self.seek(self.playhead.moment.time - _LEAP_SECONDS),
            "On 5 seconds": lambda: self.seek(self.playhead.moment.time + _LEAP_SECONDS),
            "Start": lambda: self.playhead.go_to_count(1),
            "End": lambda: self.seek(self.playhead.duration),
            "Next wrong pick or flag": lambda: self.playhead.step_to_trouble(True),
            "Previous wrong pick or flag": lambda: self.playhead.step_to_trouble(False),
            "Slower": partial(self._change_speed, -1),
            "Faster": partial(self._change_speed, 1),
            "Zoom in": lambda: self.timeline.zoom(2),
            "Zoom out": lambda: self.timeline.zoom(0.5),
            "Whole session": lambda: self.timeline.zoom(1e-9),
            "Explain the last word": self._explain_last_word,
            "Correct the words": lambda: self.side.show_tab("Correct"),
        }

    def _act(self, command: Callable[[], object]) -> None:
        """Run a command and redraw. Nothing happens until a session is open."""
        if self._loaded:
            command()
            self._refresh()

    def _play_part(self, start: float, end: float, sound: Soundtrack | None) -> None:
        self.timeline.show_part(start, end)
        self._act(lambda: self.playhead.play_part(start, end, sound or self.playhead.sound))

    def _step_word(self, forward: bool) -> None:
        self.playhead.pause()
        self.playhead.step(self.playhead.seekable_log.word_stops, forward)
        if self.side.tabs.key == "Word":
            self._explain_last_word()

    def _change_speed(self, notches: int) -> None:
        place = min(max(SPEEDS.index(self.playhead.speed) + notches, 0), len(SPEEDS) - 1)
        self.playhead.set_speed(SPEEDS[place])

    def _explain_last_word(self) -> None:
        played = self.playhead.state.round
        tokens = played.tokens if played else []
        word_steps = [step for step, text in enumerate(tokens) if text != PAUSE]
        if word_steps:
            self.explain(word_steps[-1])

    def _go_to_word(self, word: Word) -> None:
        self._act(lambda: self.playhead.go_to_count(self.playhead.seekable_log.settled(word.added)))
        if word.token.text != PAUSE:
            self.explain(word.step)

    def _go_to_round(self, index: int) -> None:
        self._act(lambda: self.playhead.go_to_count(self.playhead.round_stops[index]))

    def _refresh(self) -> None:
        if not self._loaded:
            return
        playhead = self.playhead
        state = self.playhead.state
        if state is not self._shown:
            self._show_state(state)
        finished = playhead.seekable_log.rounds[len(state.earlier)] if state.round else None
        now = state.time if playhead.seekable_log.paced else playhead.moment.time
        self.board.show_pointer(finished, now)
        if self.side.tabs.key == "What if":
            self.side.what_if.show_moment(replace(state, time=now))
        self.transport.show_playhead(playhead)
        self.timeline.show_time(playhead.moment.time)
        self.note.setText(_note(playhead))
        if not playhead.playing:
            self._frame_timer.stop()
        elif not self._frame_timer.isActive():
            self._frame_timer.start()

    def _show_state(self, state: GameState) -> None:
        seekable_log = self.playhead.seekable_log
        count = self.playhead.moment.count
        before = self._shown
        self._shown = state
        self.heard.words.mark(None)
        self.heard.show_moment(seekable_log, count, state)
        if state.round:
            self.board.show_picture(_picture(state.round, seekable_log))
        else:
            self.board.cover("No round yet" if seekable_log.rounds else "No round was played")
        if before is None or len(before.rounds) != len(state.rounds):
            self.side.rounds.select(seekable_log.round_index(count))


def _picture(played: Round, seekable_log: SeekableLog) -> BoardPicture:
    """The board's picture, with no belief if none was logged (a corpus, or a corrected word)."""
    has_belief = bool(played.prior or seekable_log.has_beliefs)
    if played.steps:
        has_belief = bool(played.steps[-1].belief)
    picture = replace(BoardPicture.of(played), target=played.target)
    return picture if has_belief else replace(picture, belief=None)


def _note(playhead: Playhead) -> str:
    if playhead.seekable_log.paced:
        return "No word times: the words are spaced evenly"
    return "No sound device: playing silently" if playhead.silent_because else ""
