"""The round's words so far, of which one can be chosen, and what else is going on."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.ui.replay.wording import happening
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.painting import with_alpha
from pentogame.ui.widgets.parts import Card, ElidedLabel, Label, set_tone
from pentogame.ui.widgets.plots import BeliefPlot
from pentogame.ui.widgets.theme import theme_of
from pentogame.ui.widgets.transcript import TranscriptView
from pentogame.words.tokens import PAUSE

_MOST_TAKEN_BACK = 5


class WordChooser(TranscriptView):
    """With the focus, Left and Right choose among the words. A corpus's listener's are faint."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.step: int | None = None
        self._steps: list[int] = []
        self._listeners: list[int] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_round(self, round: Round | None, placeholder: str = "") -> None:
        super().show_round(round, placeholder)
        self._steps = [i for i, text in enumerate(round.tokens if round else ()) if text != PAUSE]
        self._listeners = [i for i in self._steps if round and round.steps[i].by == "listener"]

    def mark(self, step: int | None) -> None:
        self.step = step
        self.update()

    def boxes(self) -> dict[int, QRectF]:
        """Of the words that there is room for, which are the latest."""
        boxes = [box for chip, box in self._lay_out() if not chip.pauses]
        return dict(zip(reversed(self._steps), reversed(boxes), strict=False))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for step, box in self.boxes().items():
            if box.contains(event.position()):
                self.chosen.emit(step)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if move is None or not self._steps:
            event.ignore()
        elif self.step in self._steps:
            place = self._steps.index(self.step) + move
            self.chosen.emit(self._steps[place % len(self._steps)])
        else:
            self.chosen.emit(self._steps[min(move, 0)])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            theme, boxes = theme_of(self), self.boxes()
            accent, veil = QColor(theme.accent), with_alpha(QColor(theme.card), 0.55)
            for step in boxes.keys() & self._listeners:
                painter.fillRect(boxes[step].adjusted(-1, -1, 1, 1), veil)
            if self.step is not None and (box := boxes.get(self.step)):
                painter.setPen(QPen(accent, 2))
                painter.drawRoundedRect(box, 7, 7)
            if self.hasFocus():
                painter.fillRect(0, self.height() - 2, self.width(), 2, accent)


class HeardCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.score = Label(role="title"), Label(role="muted")
        self.doing = ElidedLabel()
        self.words = WordChooser()
        self.taken_back = ElidedLabel(role="small")
        self.remarks = ElidedLabel(role="small")
        set_tone(self.taken_back, "bad")
        self.plot = BeliefPlot()
        self.plot.setMaximumHeight(96)
        now = row(self.doing, self.score, grow=0)
        parts = self.title, now, self.words, self.taken_back, self.plot, self.remarks
        lines = column(*parts, gap=6, grow=2)
        lines.setStretchFactor(self.plot, 2)
        self.fill(lines)

    def show_moment(self, recording: SeekableLog, count: int, state: GameState) -> None:
        played, (doing, tone) = state.round, happening(state)
        self.title.setText(f"Round {played.number} of {len(recording.rounds)}" if played else "")
        self.score.setText(f"Score {state.score}".replace("-", "−") if played else "")
        prompt = state.study.prompt
        self.doing.setText(f"Prompt: “{prompt.text}”" if prompt else doing)
        set_tone(self.doing, "" if prompt else tone)
        computers = played is not None and not played.seats.player_describes
        waiting = "Nothing said yet" if computers else "Nothing heard yet"
        self.words.show_round(played, waiting if played else "")
        self.plot.setVisible(recording.believed and not computers)
        self.plot.show_round(played)
        first = recording.round_starts[recording.round_index(count)] if played else count
        gone = [
            event.text
            for event in recording.log.events[first:count]
            if isinstance(event, ev.TokenRevoked) and event.text != PAUSE
        ]
        self.taken_back.setText(f"Taken back: {', '.join(gone[-_MOST_TAKEN_BACK:])}" * bool(gone))
        reasons = recording.log.state.study.reasons(played.number) if played else ()
        remarks = [f"Condition: {played.trial.condition}"] if played and played.trial else []
        remarks += ["The computer’s words, not the player’s"] * computers
        self.remarks.setText(" · ".join([*remarks, *(f"Flagged: {why}" for why in reasons)]))
        self.remarks.setVisible(bool(self.remarks.text()))
