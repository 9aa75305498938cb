"""A trial as one of two people sees it. In their mirror, they are always the first person."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session import commands
from pentogame.ui.study.participant.chat import ChatBox
from pentogame.ui.study.participant.reading import Passage
from pentogame.ui.study.participant.trial_view import beside, trial_count
from pentogame.ui.widgets.board.picking import PickingBoard
from pentogame.ui.widgets.board.picture import BoardPicture
from pentogame.ui.widgets.layout import column
from pentogame.ui.widgets.parts import Button, Label
from pentogame.ui.widgets.theme import LIGHT


class PairView(QWidget):
    def __init__(
        self,
        labels: Mapping[str, str],
        practice: int,
        send: Callable[[commands.Command], object],
        session_time: Callable[[float], float],
    ) -> None:
        """`practice` is the number of trials that come before round 1."""
        super().__init__()
        self._labels = labels
        self._practice = practice
        self._send = send
        self._session_time = session_time
        self._round: Round | None = None
        self._marked: str | None = None
        """Kept here, since a double click is over before the session has answered its first."""
        self.board = PickingBoard()
        self.count = Label(role="muted")
        self.message = Passage()
        self.confirm = Button(labels["pair_confirm"], self._pick_marked, "primary")
        self.chat = ChatBox(labels)
        self.count.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.board.picked.connect(self._choose)
        self.board.piece_clicked.connect(self._return_to_chat)
        self.chat.written.connect(self._write)
        side = column(self.count, self.message, self.chat, self.confirm)
        side.setStretch(1, 2)
        side.setStretch(2, 3)
        self.setLayout(beside(self.board, side))

    def show_state(self, state: GameState) -> None:
        round = state.round
        assert round and round.pairing
        pairing = round.pairing
        before = self._round
        self._round = round
        is_new = before is None or before.number != round.number
        if is_new or (before and before.picks != round.picks):
            self._marked = round.tentative
        self._show_board(round)
        count = trial_count(state, self._labels, self._practice)
        score = self._labels["pair_score"].format(score=state.score).replace("-", "−")
        self.count.setText(f"{count} · {score}" if pairing.show_score else count)
        title, colour = self._title(round)
        said = state.study.prompt.text if state.study.prompt else self._advice(round)
        self.message.show_text(title, said, colour)
        self.confirm.setVisible(_picks(round) and pairing.tentative_picks != "none")
        self.confirm.setEnabled(round.tentative in round.choices)
        self.chat.setVisible(pairing.chat)
        self.chat.entry.setReadOnly(round.outcome is not None)
        if is_new:
            self.chat.clear()
            self.setFocusProxy(self.chat if pairing.chat else self.board)
            self.setFocus()
        self.chat.show_messages(round.messages)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The Enter that ends a typed line comes here too, and must pick nothing."""
        event.setAccepted(not self.chat.isVisible() and self.board.take_key(event))

    def _show_board(self, round: Round) -> None:
        assert round.pairing
        picture = BoardPicture.of(round, beliefs=False)
        marked = None if round.outcome else round.tentative
        self.board.animated = round.pairing.layouts == "same"
        self.board.show_picture(
            replace(picture, question=marked, target_label=self._labels["target"])
        )
        self.board.offer(round)

    def _title(self, round: Round) -> tuple[str, str]:
        labels = self._labels
        if round.outcome:
            colour = LIGHT.good if round.outcome == "found" else LIGHT.text
            return labels.get(round.outcome, labels["skipped"]), colour
        if round.picks:
            return labels["pick_again" if _picks(round) else "try_again"], LIGHT.bad
        return (
            (labels["pair_pick"], LIGHT.accent)
            if _picks(round)
            else (labels["describe"], LIGHT.text)
        )

    def _advice(self, round: Round) -> str:
        assert round.pairing
        labels = self._labels
        if round.outcome == "found":
            return ""
        if round.outcome and _picks(round):
            return labels["pair_meant"] if round.target else ""
        if not _picks(round):
            if round.picks:
                return labels["pair_picked"]
            has_own_layout = round.pairing.layouts == "own" and not round.outcome
            return labels["pair_own_layout"] if has_own_layout else ""
        if not round.choices:
            return labels["pair_read_first"]
        marks_first = round.pairing.tentative_picks != "none"
        return labels["pair_mark_how" if marks_first else "pair_pick_how"]

    def _choose(self, number: int, piece: str) -> None:
        assert self._round and self._round.pairing
        if piece == self._marked or self._round.pairing.tentative_picks == "none":
            self._send(commands.Pick(round=number, piece=piece, at=self._now()))
        else:
            self._marked = piece
            self._send(commands.Select(round=number, piece=piece, at=self._now()))

    def _pick_marked(self) -> None:
        if self._round and self._marked:
            self._choose(self._round.number, self._marked)

    def _write(self, text: str) -> None:
        if self._round:
            self._send(commands.Chat(round=self._round.number, text=text, at=self._now()))

    def _return_to_chat(self) -> None:
        if self.chat.isVisible():
            self.chat.setFocus()

    def _now(self) -> float:
        return self._session_time(time.perf_counter())


def _picks(round: Round) -> bool:
    return round.seats.picking == "speaker"
