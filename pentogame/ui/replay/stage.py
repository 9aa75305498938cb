"""One session in replay: the words, the board and the timeline, kept in step with the player."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.replay.opening import Opened
from pentogame.session.replay.playhead import SPEEDS, Playhead
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.session.replay.tracks import Word
from pentogame.ui.replay.heard import HeardCard
from pentogame.ui.replay.keys import Action, action_for
from pentogame.ui.replay.side_panel import SidePanel, round_rows
from pentogame.ui.replay.timeline.transport import Transport
from pentogame.ui.replay.timeline.view import TimelineView
from pentogame.ui.widgets.board.figures import register_figures
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.board.view import BoardView
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Card, ElidedLabel
from pentogame.words.tokens import PAUSE

_FRAME_MS = 30
_LEAP_SECONDS = 5
_LEAST_BOARD = 220


class Stage(QWidget):
    player: Playhead

    def __init__(self) -> None:
        super().__init__()
        self._actions: dict[Action, Callable[[], object]] = {
            action: partial(self._act, deed) for action, deed in self._deeds().items()
        }
        self._shown: GameState | None = None
        self._loaded = False
        self.heard, self.board, self.side = HeardCard(), BoardView(), SidePanel()
        self.transport, self.timeline = Transport(self._actions), TimelineView()
        self.note = ElidedLabel(role="small")
        self.board.animated = False  # an eased belief would be one that was never logged
        self.board.setMinimumSize(_LEAST_BOARD, _LEAST_BOARD)
        self.heard.setMinimumWidth(210)
        self._frames = QTimer(self, interval=_FRAME_MS)
        self._frames.timeout.connect(lambda: self._act(self.player.tick))
        top = row(self.heard, self.board, self.side)
        top.setStretch(0, 1)
        top.setStretch(2, 2)
        self._below = Card(column(self.transport, self.timeline, gap=6))
        self.setLayout(column(top, self._below, gap=10, grow=0))
        self.timeline.scrubbed.connect(self.seek)
        self.timeline.word_clicked.connect(self._go_to_word)
        self.transport.scrubber.scrubbed.connect(self.seek)
        self.transport.speed.activated.connect(
            lambda place: self._act(lambda: self.player.set_speed(SPEEDS[place]))
        )
        self.heard.words.chosen.connect(self.explain)
        self.side.rounds.chosen.connect(self._go_to_round)
        self.side.tabs.changed.connect(self._refresh)

    def show_session(self, opened: Opened, *, same_place: bool = False) -> None:
        before = self.player if self._loaded else None
        if before:
            before.close()
        if opened.figures:
            register_figures(opened.figures)
        log = opened.recording.log
        self.player, self._loaded = Playhead(opened.recording, opened.sound), True
        if before and same_place:
            self.player.seek(before.moment.time)
        else:
            self.side.rounds.filter.clear()
        self.side.rounds.show_rows(round_rows(opened.recording))
        self.side.what_if.open_session(log)
        self.side.meaning.open_session(log)
        self.transport.show_session(self.player)
        self.timeline.show_session(opened, self.player.duration)
        self._shown = None
        self._refresh()

    def seek(self, time: float) -> None:
        self._act(lambda: self.player.seek(time))

    def explain(self, step: int) -> None:
        self.pause()
        self.heard.words.mark(step)
        self.side.show_tab("Word")
        self.side.meaning.explain(self.player.state, step)

    def pause(self) -> None:
        self._act(lambda: self.player.pause())

    def shut_down(self) -> None:
        self._frames.stop()
        if self._loaded:
            self._loaded = False
            self.player.close()
        self.side.shut_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := action_for(event):
            self._actions[action]()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The board is a square as tall as its row, if the width allows."""
        side = min(self.height() - self._below.sizeHint().height() - 10, self.width() * 0.36)
        self.board.preferred_side = max(int(side), _LEAST_BOARD)
        self.board.updateGeometry()

    def _deeds(self) -> dict[Action, Callable[[], object]]:
        return {
            "Play or pause": lambda: self.player.toggle(),
            "Previous word": partial(self._step_word, False),
            "Next word": partial(self._step_word, True),
            "Previous round": lambda: self.player.step(self.player.round_stops, False),
            "Next round": lambda: self.player.step(self.player.round_stops, True),
            "Back 5 seconds": lambda: self.seek(self.player.moment.time - _LEAP_SECONDS),
            "On 5 seconds": lambda: self.seek(self.player.moment.time + _LEAP_SECONDS),
            "Start": lambda: self.player.go_to_count(1),
            "End": lambda: self.seek(self.player.duration),
            "Next wrong pick or flag": lambda: self.player.step_to_trouble(True),
            "Previous wrong pick or flag": lambda: self.player.step_to_trouble(False),
            "Slower": partial(self._change_speed, -1),
            "Faster": partial(self._change_speed, 1),
            "Zoom in": lambda: self.timeline.zoom(2),
            "Zoom out": lambda: self.timeline.zoom(0.5),
            "Whole session": lambda: self.timeline.zoom(1e-9),
            "Explain the last word": self._explain_last_word,
        }

    def _act(self, deed: Callable[[], object]) -> None:
        if self._loaded:
            deed()
            self._refresh()

    def _step_word(self, forward: bool) -> None:
        self.player.pause()
        self.player.step(self.player.recording.word_stops, forward)
        if self.side.tabs.key == "Word":
            self._explain_last_word()

    def _change_speed(self, notches: int) -> None:
        place = min(max(SPEEDS.index(self.player.speed) + notches, 0), len(SPEEDS) - 1)
        self.player.set_speed(SPEEDS[place])

    def _explain_last_word(self) -> None:
        played = self.player.state.round
        if words := [i for i, text in enumerate(played.tokens if played else ()) if text != PAUSE]:
            self.explain(words[-1])

    def _go_to_word(self, word: Word) -> None:
        self._act(lambda: self.player.go_to_count(self.player.recording.settled(word.added)))
        if word.token.text != PAUSE:
            self.explain(word.step)

    def _go_to_round(self, index: int) -> None:
        self._act(lambda: self.player.go_to_count(self.player.round_stops[index]))

    def _refresh(self) -> None:
        if not self._loaded:
            return
        player, state = self.player, self.player.state
        if state is not self._shown:
            self._show_state(state)
        if self.side.tabs.key == "What if":
            now = state.time if player.recording.paced else player.moment.time
            self.side.what_if.show_moment(replace(state, time=now))
        self.transport.show_player(player)
        self.timeline.show_time(player.moment.time)
        self.note.setText(_note(player))
        if not player.playing:
            self._frames.stop()
        elif not self._frames.isActive():
            self._frames.start()

    def _show_state(self, state: GameState) -> None:
        recording, count = self.player.recording, self.player.moment.count
        before, self._shown = self._shown, state
        self.heard.words.mark(None)
        self.heard.show_moment(recording, count, state)
        if state.round:
            self.board.show_picture(_picture(state.round, recording))
        else:
            self.board.cover("No round yet" if recording.rounds else "No round was played")
        if before is None or len(before.rounds) != len(state.rounds):
            self.side.rounds.select(recording.round_index(count))


def _picture(played: Round, recording: SeekableLog) -> BoardPicture:
    """With no shares where none were logged, as in a corpus or after a corrected word."""
    logged = played.steps[-1].belief if played.steps else played.prior or recording.believed
    picture = replace(BoardPicture.of(played), target=played.target)
    return picture if logged else replace(picture, belief=None)


def _note(player: Playhead) -> str:
    if player.recording.paced:
        return "No word times: the words are spaced evenly"
    return "No sound device: playing silently" if player.silent_because else ""
