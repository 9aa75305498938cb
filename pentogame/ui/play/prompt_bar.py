"""The bar in which the game speaks, and asks "this one?"."""

from PySide6.QtCore import Signal

from pentogame.game.state import GameState
from pentogame.ui.play.prompts import Phrases, prompt_for
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Button, Card, ElidedLabel, set_tone


class PromptBar(Card):
    answered = Signal(bool)
    typing_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title, self.detail = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.yes = Button("", lambda: self.answered.emit(True), "primary", "Enter")
        self.no = Button("", lambda: self.answered.emit(False), tip="Esc")
        self.use_typing = Button("Type instead", self.typing_wanted.emit, "primary")
        for button in (self.yes, self.no):
            button.setFixedWidth(84)
        words = column(self.title, self.detail, gap=2)
        self.fill(row(words, self.yes, self.no, self.use_typing, gap=8, grow=0))

    def show_state(self, state: GameState, phrases: Phrases) -> None:
        prompt = prompt_for(state, phrases)
        self.title.setText(prompt.title)
        self.detail.setText(prompt.detail)
        set_tone(self, prompt.tone)
        asking = bool(state.round and state.round.question and not state.paused)
        for button, word in ((self.yes, phrases.yes), (self.no, phrases.no)):
            button.setText(word.capitalize())
            button.setVisible(asking)
        self.use_typing.setVisible(bool(state.paused and state.paused.reason == "microphone"))
