"""The console during a session. It knows the session only through its mirror."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from pentogame.game import events as ev
from pentogame.game.state import GameState
from pentogame.session import commands
from pentogame.session.protocol import Exchange, Mirror
from pentogame.study.design import Prompt
from pentogame.ui.keyboard import with_system_key_names
from pentogame.ui.study.console.gauge_bar import GaugeBar
from pentogame.ui.study.console.header import ConsoleHeader
from pentogame.ui.study.console.keyed_board import KeyedBoard, piece_keys
from pentogame.ui.study.console.remarks import RemarkBox
from pentogame.ui.study.console.stage_card import StageCard
from pentogame.ui.study.console.status_text import latest_turns, recent_actions, situation
from pentogame.ui.study.console.wizard_controls import WizardControls, button_grid
from pentogame.ui.study.input_turns import chat_turn, needing_input
from pentogame.ui.study.participant.window import REFRESH_MS
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.notices import withdraw_silence_warning
from pentogame.ui.widgets.parts import Banner, Card, Label, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.words.tokens import spoken

_RECENT_LINES = 12
_HEARD_WORDS = 30
_LEAST_BOARD = 280
_FORM_STAGES = ("consent", "block-questions", "questionnaire")
_NOTICE_TONES = {
    "connection-back": "good",
    "connection-lost": "bad",
    "microphone-back": "good",
    "microphone-lost": "bad",
    "disk-full": "bad",
}


class Console(QWidget):
    """The wizard's view. Its mirror holds only what the wizard may know."""

    changed = Signal()
    """Emitted when the stage changes, the keyboard must change hands, or the session fails."""
    hand_over_again = Signal()

    def __init__(
        self, prompts: Sequence[Prompt], exchange: Exchange, here: Collection[ev.Person]
    ) -> None:
        """`here` are the people with whom the console shares its keyboard."""
        super().__init__()
        self._here = here
        mirror = Mirror(exchange)
        self.mirror = mirror
        self._shown: GameState | None = None
        self._announced: tuple[object, ...] = (None, None, None)
        self._notice: ev.Notice | None = None
        self.header = ConsoleHeader(mirror.send)
        self.board = KeyedBoard()
        self.gauges = GaugeBar()
        self.banner = Banner()
        self.stage = StageCard(self._go_on, self._skip_questions, len(here))
        self.remarks = RemarkBox(mirror.send)
        self.controls = WizardControls(mirror, prompts, self.remarks)
        self.status = Label(role="title", wrap=True)
        self.advice = Label(wrap=True)
        self.heard = _running_text(wrap=True)
        self.recent = _running_text(wrap=False)
        self._lay_out()
        self.board.piece_clicked.connect(self.controls.click)
        self.remarks.closed.connect(self.setFocus)
        self.board.piece_clicked.connect(self._restore_focus)
        self.header.monitor.activated.connect(self._restore_focus)
        for button in (*self.controls.actions, *self.controls.prompts):
            button.clicked.connect(self._restore_focus)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard with a note
        self.timer = QTimer(self, interval=REFRESH_MS)
        self.timer.timeout.connect(self.refresh)
        self.timer.start()
        self._show(mirror.state)

    def _lay_out(self) -> None:
        self._main = QStackedWidget()
        self._main.addWidget(self.stage)
        self._main.addWidget(self.board)
        self._situation = Card(column(self.status, self.advice, gap=2))
        self._whose_words = Label("Heard", "heading")
        texts = row(
            Card(column(self._whose_words, self.heard, gap=4, grow=1)),
            Card(column(Label("Recent actions", "heading"), self.recent, gap=4, grow=1)),
            gap=8,
        )
        actions = button_grid(self.controls.actions)
        prompts = button_grid(self.controls.prompts)
        texts.setStretch(0, 1)
        texts.setStretch(1, 1)
        tools = Scroller(column(actions, prompts, texts, grow=2), "Actions and words")
        side = column(self._situation, tools, self.remarks, self.banner, grow=1)
        body = row(self._main, side, grow=1)
        layout = column(self.header, body, self.gauges, gap=8, grow=1)
        layout.setContentsMargins(16, 10, 16, 10)
        self.setLayout(layout)

    def refresh(self) -> None:
        mirror = self.mirror
        mirror.refresh()
        is_open = mirror.is_open
        if is_open and mirror.state is not self._shown:
            self._show(mirror.state)
        self.gauges.show_gauges(mirror.gauges, mirror.state)
        self.controls.show_undo(mirror.gauges.undo)
        self.header.show_monitor(mirror.gauges.monitor)
        stage = mirror.state.study.stage if is_open else None
        turn = (needing_input(mirror.state), chat_turn(mirror.state)) if is_open else None
        news = (stage, mirror.failure, turn)
        if news != self._announced:
            self._announced = news
            self.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The board is square, and leaves the rest of the width to the buttons."""
        self._main.setMaximumWidth(max(min(self._main.height(), self.width() // 2), _LEAST_BOARD))
        self.board.preferred_side = self._main.maximumWidth()
        self.board.updateGeometry()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if event.isAutoRepeat() or modifiers & ~Qt.KeyboardModifier.ShiftModifier:
            return
        key = QKeySequence(event.key()).toString().replace("Return", "Enter")
        if modifiers and len(key) == 1 and key.isalpha():
            key = f"⇧{key}"
        in_trials = self.mirror.state.study.stage == "trials"
        if key == "Enter" and not in_trials:
            self._go_on()
        elif not self.controls.press(key) and in_trials and key in self.board.keys:
            self.controls.select(self.board.keys[key])

    def _restore_focus(self) -> None:
        if self.remarks.isHidden():
            self.setFocus()
        else:
            self.remarks.text.setFocus()

    def _go_on(self) -> None:
        stage = self.mirror.state.study.stage
        if stage in ev.PARTICIPANTS_STAGES and self._here:
            self.hand_over_again.emit()
        elif stage and stage not in _FORM_STAGES:
            self._leave(stage)

    def _skip_questions(self) -> None:
        stage = self.mirror.state.study.stage
        if stage in ("questionnaire", "block-questions"):
            self._leave(stage)

    def _leave(self, stage: ev.Stage) -> None:
        self.mirror.send(commands.Leave(stage=stage))
        self._restore_focus()

    def _show(self, state: GameState) -> None:
        before = self._shown or state
        self._shown = state
        round = state.round
        in_trials = state.study.stage == "trials"
        self.header.show_state(state)
        self.controls.show_state()
        self.stage.show_state(state)
        self._main.setCurrentWidget(self.board if in_trials else self.stage)
        self._situation.setVisible(in_trials)
        if in_trials and round:
            picture = BoardPicture.of(round, target=False, beliefs=state.study.suggestions)
            self.board.show_picture(picture)
            if round.seats.two_people:
                self.board.mark({}, None if round.outcome else round.tentative)
            else:
                held = round.pending[-1].piece if round.pending else None
                self.board.mark(piece_keys(round.scene), held)
            is_locked = any(person in self._here for person in needing_input(state))
            title, advice, tone = situation(state, apart=not is_locked)
            self.status.setText(title)
            self.advice.setText(with_system_key_names(advice))
            set_tone(self._situation, tone)
        words = spoken(round.tokens) if round and in_trials else []
        computer_describes = bool(in_trials and round and not round.seats.player_describes)
        self._whose_words.setText("The computer says" if computer_describes else "Heard")
        if in_trials and round and round.seats.two_people:
            self._whose_words.setText(
                "Typed, the latest first" if round.is_chat else "Heard, the latest first"
            )
            self.heard.setText("\n".join(latest_turns(state, _RECENT_LINES)))
        else:
            self.heard.setText(" ".join(words[-_HEARD_WORDS:]))
        self.recent.setText("\n".join(recent_actions(state, self.mirror.history, _RECENT_LINES)))
        if state.notice and state.notice is not self._notice:
            notice = state.notice
            self._notice = notice
            if not self._from_earlier_run(notice):
                self.banner.announce(notice.message, _NOTICE_TONES.get(notice.kind, "warn"))
        withdraw_silence_warning(self.banner, before, state)

    def _from_earlier_run(self, notice: ev.Notice) -> bool:
        events = self.mirror.history
        return any(isinstance(event, ev.Restarted) and event.t > notice.t for event in events)


def _running_text(wrap: bool) -> Label:
    """A label that fills the room it is given, and never asks for more."""
    label = Label(wrap=wrap)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    label.setMinimumHeight(2 * label.fontMetrics().lineSpacing() + 4)
    return label
