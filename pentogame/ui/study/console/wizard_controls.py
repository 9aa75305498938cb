"""The wizard's actions, each as a button and as a key."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from pentogame.game import events as ev
from pentogame.game.events import RECORDED_STAGES
from pentogame.session import commands
from pentogame.session.protocol import Mirror
from pentogame.study.design import Prompt
from pentogame.ui.study.console.remarks import RemarkBox
from pentogame.ui.widgets.parts import Button

_DOUBLE_CLICK_SECONDS = 0.5
_PADDING = 8


class KeyButton(Button):
    def __init__(self, key: str, title: str, action: Callable[[], object]) -> None:
        super().__init__("", action, tip=title)
        self.key = key
        self.action = action
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet("padding-left: 2px; padding-right: 2px")
        self.retitle(title)

    def retitle(self, title: str) -> None:
        """Set the title, shortened if need be so that the key always shows."""
        self._title = title
        key = f" · {self.key}"
        metrics = self.fontMetrics()
        room = self.width() - metrics.horizontalAdvance(key) - _PADDING
        self.setText(metrics.elidedText(title, Qt.TextElideMode.ElideRight, room) + key)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.retitle(self._title)


class WizardControls:
    """The wizard's buttons and their keys.

    A key is sent even while its button is greyed, since the session decides what counts.
    """

    def __init__(self, mirror: Mirror, prompts: Sequence[Prompt], remarks: RemarkBox) -> None:
        self._mirror = mirror
        self._just_selected: tuple[str, float] | None = None
        send = mirror.send
        self.confirm = KeyButton("Enter", "Confirm", partial(self._act, "confirm"))
        self.retry = KeyButton("Backspace", "Retry", partial(self._act, "retry"))
        self.skip = KeyButton("S", "Skip", partial(self._act, "skip"))
        self.undo = KeyButton("U", "Undo", lambda: send(commands.Undo()))
        self.pause = KeyButton("Space", "Pause", self._pause)
        self.suggest = KeyButton("G", "Suggestions", self._suggest)
        self.flag = KeyButton("F", "Flag", lambda: remarks.ask_for_reason(mirror.state))
        self.note = KeyButton("N", "Note", remarks.ask_for_note)
        self.actions = [self.confirm, self.retry, self.skip, self.undo]
        self.actions += [self.pause, self.suggest, self.flag, self.note]
        self.prompts = [
            KeyButton(each.key, each.text, partial(send, commands.Say(key=each.key)))
            for each in prompts
        ]
        self.prompts.append(KeyButton("/", "Say…", remarks.ask_for_sentence))
        self.prompts.append(KeyButton("Esc", "Cut off", lambda: send(commands.Say())))

    def press(self, key: str) -> bool:
        for button in (*self.actions, *self.prompts):
            if button.key.casefold() == key.casefold():
                button.action()
                return True
        return False

    def select(self, piece: str) -> None:
        self._act("select", piece)

    def click(self, piece: str) -> None:
        """Select the piece, or confirm it if it is selected.

        The last click is remembered here, since a double click is over before the session has
        answered its first half.
        """
        round = self._mirror.state.round
        last_piece, clicked_at = self._just_selected or (None, 0.0)
        if round is None or piece in round.ruled_out:
            return
        fresh = time.monotonic() - clicked_at < _DOUBLE_CLICK_SECONDS
        if piece == (last_piece if fresh else self.selected()):
            self._act("confirm")
        else:
            self.select(piece)

    def selected(self) -> str | None:
        round = self._mirror.state.round
        return round.selected if round else None

    def show_state(self) -> None:
        state = self._mirror.state
        in_trials = state.study.stage == "trials"
        round = state.round
        open_trial = bool(in_trials and round and not round.outcome and not state.paused)
        wizard_picks = bool(
            open_trial and round and round.trial and round.trial.listener == "wizard"
        )
        for button in (self.confirm, self.retry):
            button.setEnabled(wizard_picks and self.selected() is not None)
        for button in self.prompts:
            button.setEnabled(state.study.stage in RECORDED_STAGES)
        swapped = bool(in_trials and round and round.trial and round.trial.participant_has_input)
        self.skip.setEnabled(open_trial or bool(swapped and round and not round.outcome))
        self.flag.setEnabled(round is not None)
        self.pause.setEnabled(in_trials)
        self.pause.retitle("Go on" if state.paused else "Pause")
        self.suggest.retitle("Hide guess" if state.study.suggestions else "Suggest")

    def show_undo(self, what: str | None) -> None:
        self.undo.setEnabled(what is not None)
        self.undo.retitle(f"Undo {what or ''}".strip())

    def _act(self, action: ev.Action, piece: str | None = None) -> None:
        if round := self._mirror.state.round:
            self._just_selected = (piece, time.monotonic()) if piece else None
            self._mirror.send(commands.Act(round=round.number, action=action, piece=piece))

    def _pause(self) -> None:
        self._mirror.send(commands.Pause(on=not self._mirror.state.paused))

    def _suggest(self) -> None:
        self._mirror.send(commands.Suggest(on=not self._mirror.state.study.suggestions))


def button_grid(buttons: Sequence[KeyButton]) -> QGridLayout:
    grid = QGridLayout()
    columns = 4 if len(buttons) > 6 else 3
    grid.setSpacing(6)
    grid.setAlignment(Qt.AlignmentFlag.AlignTop)
    for index, button in enumerate(buttons):
        grid.addWidget(button, *divmod(index, columns))
    for index in range(columns):
        grid.setColumnStretch(index, 1)
    return grid
