"""A game in progress. It draws a state and sends commands; the session decides everything."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session import commands
from pentogame.session.play.setup import GameSetup
from pentogame.session.protocol import LearntWord
from pentogame.ui.play.header import Header
from pentogame.ui.play.input_bar import InputBar
from pentogame.ui.play.learnt_panel import LearntPanel
from pentogame.ui.play.prompt_bar import PromptBar, message_for, spoken_commands_in
from pentogame.ui.widgets.board.picking import PickingBoard
from pentogame.ui.widgets.description import DescriptionView
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.notices import withdraw_silence_warning
from pentogame.ui.widgets.parts import Banner, Card, Label
from pentogame.ui.widgets.plots import BeliefPlot
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import GAP, MARGIN
from pentogame.ui.widgets.transcript import TranscriptView

MAX_TYPED_CHARACTERS = 2000
_SIDE_WIDTH = 460
_NOTICE_SECONDS = 20  # a notice goes with the first new round after this long


class PlayScreen(QWidget):
    commanded = Signal(object)
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._state = GameState()
        self._spoken_commands = spoken_commands_in("en")
        self.header = Header(skip=self._skip, pause=self._toggle_pause, end=self.ended.emit)
        self.board = PickingBoard()
        self.banner = Banner()
        self.prompt = PromptBar()
        self.transcript = TranscriptView()
        self.text_box = QLineEdit()
        self.input_bar = InputBar()
        self.plot = BeliefPlot()
        self.learnt = LearntPanel()
        self.description = DescriptionView()
        self.text_box.setAccessibleName("Your description")
        self.text_box.setPlaceholderText("Its colour, shape or place, or a name of your own")
        self.text_box.setMaxLength(MAX_TYPED_CHARACTERS)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._lay_out()
        self.prompt.answered.connect(self._answer)
        self.prompt.typing_wanted.connect(lambda: self.commanded.emit(commands.UseTyping()))
        self.input_bar.audio_switched.connect(
            lambda on: self.commanded.emit(commands.RecordAudio(on=on))
        )
        self.input_bar.speak_switched.connect(
            lambda on: self.commanded.emit(commands.SpeakAloud(on=on))
        )
        self.board.picked.connect(
            lambda round, piece: self.commanded.emit(commands.Pick(round=round, piece=piece))
        )
        self.learnt.forgot.connect(self._forget)
        self.text_box.textEdited.connect(lambda: self._type(final=False))
        self.text_box.returnPressed.connect(lambda: self._type(final=True))
        for keys, action in (
            ("Ctrl+S", self._skip),
            ("Ctrl+P", self._toggle_pause),
            ("Ctrl+W", self.ended.emit),
        ):
            QShortcut(QKeySequence(keys), self, autoRepeat=False).activated.connect(action)

    def _lay_out(self) -> None:
        def titled(title: str, key: Label, *parts: QWidget) -> Card:
            top = row(Label(title, "heading"), STRETCH, key)
            return Card(column(top, *parts, gap=8, grow=1))

        shading = Label("Green spoke for the target, red against", "small")
        heard = titled("Heard", shading, self.transcript, self.text_box)
        belief = titled("Belief", Label("Thick: the target. Thin: its rivals", "small"), self.plot)
        self._more = Label("It says more if you wait", "small")
        said = titled("The computer describes", self._more, self.description)
        said.hide()
        self._players_cards = (heard, belief, self.learnt)
        self._computers_card = said
        cards = column(heard, belief, said, self.learnt)
        for card, share in ((heard, 5), (belief, 5), (said, 9), (self.learnt, 4)):
            cards.setStretchFactor(card, share)
        middle = Scroller(cards, "This round")
        side = column(self.prompt, self.banner, middle, self.input_bar, grow=2)
        page = column(self.header, row(self.board, side, gap=GAP + 4, grow=1), grow=1)
        page.setContentsMargins(MARGIN, GAP, MARGIN, MARGIN - 4)
        self.setLayout(page)

    def prepare(self, setup: GameSetup) -> None:
        self._spoken_commands = spoken_commands_in(setup.language)
        self.input_bar.offer_voice(setup)
        self.banner.hide()
        self.text_box.clear()
        self.learnt.hint.setText(
            "Give a piece a name of your own, and use it again next time."
            if setup.adapt
            else "Learning is turned off for this game."
        )
        self.show_state(GameState())
        self.setFocus()

    def show_state(self, state: GameState, learnt: Sequence[LearntWord] = ()) -> None:
        before = self._state
        self._state = state
        round = state.round
        if round and not state.paused:
            self.board.show_round(round)
        else:
            message = message_for(state, self._spoken_commands)
            self.board.cover(message.title, message.detail)
        self.board.offer(None if state.paused else round)
        if state.notice and state.notice != before.notice:
            self.banner.announce(state.notice.message)
        withdraw_silence_warning(self.banner, before, state)
        self.header.show_state(state)
        self.prompt.show_state(state, self._spoken_commands)
        self._show_words(round)
        self.learnt.show_words(learnt)
        self.input_bar.show_input(state.input)
        self.text_box.setVisible(self._typed)
        self.text_box.setReadOnly(not self._playing)
        if len(state.rounds) != len(before.rounds):
            self.text_box.clear()
            if state.notice and state.time - state.notice.t > _NOTICE_SECONDS:
                self.banner.hide()
        if _focus_cues(state) != _focus_cues(before):
            self._take_keyboard()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The board is as large a square as fits; the side takes the rest."""
        height = self.height() - self.header.sizeHint().height() - 2 * GAP - MARGIN + 4
        self.board.setMaximumWidth(max(min(height, self.width() - _SIDE_WIDTH - 56), 280))
        self.board.preferred_side = self.board.maximumWidth()
        self.board.updateGeometry()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the keys that no focused control has taken."""
        key = event.key()
        keys = Qt.Key
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return
        if self.board.take_key(event) or event.isAutoRepeat():
            return
        if key == keys.Key_Escape:
            self._answer(False)
        elif self._typed and not self._state.paused:
            printable = event.text().isprintable() and event.text()
            if printable and not self.text_box.hasFocus() and not self._picking:
                self.text_box.setFocus()
                self.text_box.event(event)
        elif key in (keys.Key_Space, keys.Key_P):
            self._toggle_pause()
        elif key in (keys.Key_Return, keys.Key_Enter, keys.Key_Y, keys.Key_J, keys.Key_N):
            self._answer(key != keys.Key_N)
        elif key == keys.Key_S:
            self._skip()

    @property
    def _typed(self) -> bool:
        return self._state.input is not None and self._state.input.source == "typed"

    @property
    def _playing(self) -> bool:
        round = self._state.round
        return round is not None and not round.outcome and not self._state.paused

    @property
    def _picking(self) -> bool:
        return self._state.round is not None and self._state.round.seats.player_picks

    def _show_words(self, round: Round | None) -> None:
        """Show the cards for whoever describes.

        In the computer's turn, the belief plot and the learnt words are hidden, since they would
        give the target away.
        """
        if round and self._picking:
            self.description.show_round(round)
            self._more.setVisible(not (round.outcome or round.said_all))
            round = None
        self.transcript.show_round(round, "Your words appear here." if round else "")
        self.plot.show_round(round)
        cards = dict.fromkeys(self._players_cards, not self._picking)
        cards[self._computers_card] = self._picking
        for card in sorted(cards, key=cards.__getitem__):  # hidden first, or the window would grow
            card.setVisible(cards[card])

    def _take_keyboard(self) -> None:
        typing = self._typed and not self._state.paused and not self._picking
        if typing:
            self.text_box.setFocus()
        else:
            self.setFocus()

    def _type(self, final: bool) -> None:
        if self._state.round and self._playing:
            self.commanded.emit(
                commands.Type(
                    round=self._state.round.number, text=self.text_box.text(), final=final
                )
            )
            if final:
                self.text_box.clear()

    def _answer(self, yes: bool) -> None:
        if self._state.round and self._state.round.asks_yes_or_no and self._playing:
            self.commanded.emit(commands.Answer(round=self._state.round.number, yes=yes))

    def _skip(self) -> None:
        if self._state.round and self._playing:
            self.commanded.emit(commands.Skip(round=self._state.round.number))

    def _toggle_pause(self) -> None:
        if self._state.round:
            self.commanded.emit(commands.Pause(on=not self._state.paused))

    def _forget(self, word: str | None) -> None:
        self.commanded.emit(commands.Forget(word=word))
        self._take_keyboard()


def _focus_cues(state: GameState) -> object:
    """The parts of the state whose change returns the keyboard focus to the game."""
    return len(state.rounds), state.paused, state.input, state.round and state.round.asking
