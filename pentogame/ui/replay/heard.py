"""The card with the round's words so far, its belief plot and what is going on."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from pentogame.game import events as ev
from pentogame.game.challenge import Run
from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.ui.replay.wording import status_text
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.painting import with_alpha
from pentogame.ui.widgets.parts import Card, ElidedLabel, Label, set_tone
from pentogame.ui.widgets.plots import BeliefPlot
from pentogame.ui.widgets.theme import theme_of
from pentogame.ui.widgets.transcript import TranscriptView
from pentogame.words.tokens import PAUSE

_MOST_TAKEN_BACK = 5


class WordChooser(TranscriptView):
    """A transcript in which a click, or Left and Right, chooses a word.

    The words of a person who picks are shown faintly.
    """

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.step: int | None = None
        self._word_steps: list[int] = []
        self._listener_steps: list[int] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_round(self, round: Round | None, placeholder: str = "") -> None:
        super().show_round(round, placeholder)
        self._word_steps = []
        self._listener_steps = []
        if round:
            self._word_steps = [step for step, text in enumerate(round.tokens) if text != PAUSE]
            self._listener_steps = [
                step for step in self._word_steps if round.steps[step].by != round.seats.describing
            ]

    def mark(self, step: int | None) -> None:
        self.step = step
        self.update()

    def boxes(self) -> dict[int, QRectF]:
        """The box of each word, by its step. Only the latest words, which fit, have one."""
        boxes = [box for chip, box in self._lay_out() if not chip.pauses]
        return dict(zip(reversed(self._word_steps), reversed(boxes), strict=False))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for step, box in self.boxes().items():
            if box.contains(event.position()):
                self.chosen.emit(step)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if move is None or not self._word_steps:
            event.ignore()
        elif self.step in self._word_steps:
            place = self._word_steps.index(self.step) + move
            self.chosen.emit(self._word_steps[place % len(self._word_steps)])
        else:
            self.chosen.emit(self._word_steps[min(move, 0)])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            theme = theme_of(self)
            boxes = self.boxes()
            accent = QColor(theme.accent)
            veil = with_alpha(QColor(theme.card), 0.55)
            for step in boxes.keys() & self._listener_steps:
                painter.fillRect(boxes[step].adjusted(-1, -1, 1, 1), veil)
            if self.step is not None and (box := boxes.get(self.step)):
                painter.setPen(QPen(accent, 2))
                painter.drawRoundedRect(box, 7, 7)
            if self.hasFocus():
                painter.fillRect(0, self.height() - 2, self.width(), 2, accent)


class HeardCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.title = Label(role="title")
        self.score = Label(role="muted")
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

    def show_moment(self, seekable_log: SeekableLog, count: int, state: GameState) -> None:
        played = state.round
        doing, tone = status_text(state)
        self.title.setText(f"Round {played.number} of {len(seekable_log.rounds)}" if played else "")
        in_challenge = played is not None and played.stakes is not None
        score = f"Score {state.score}".replace("-", "−")
        self.score.setText(score if played and not in_challenge else "")
        prompt = state.study.prompt
        self.doing.setText(f"Prompt: “{prompt.text}”" if prompt else doing)
        set_tone(self.doing, "" if prompt else tone)
        computer_describes = played is not None and not played.seats.player_describes
        placeholder = "Nothing said yet" if computer_describes else "Nothing heard yet"
        self.words.show_round(played, placeholder if played else "")
        self.plot.setVisible(seekable_log.has_beliefs and not computer_describes)
        has_belief = played and (not played.steps or played.steps[-1].belief)
        self.plot.show_round(played if has_belief else None)  # a corrected word has none
        first = seekable_log.round_starts[seekable_log.round_index(count)] if played else count
        revoked = [
            event.text
            for event in seekable_log.log.events[first:count]
            if isinstance(event, ev.TokenRevoked) and event.text != PAUSE
        ]
        latest = ", ".join(revoked[-_MOST_TAKEN_BACK:])
        self.taken_back.setText(f"Taken back: {latest}" if revoked else "")
        reasons = seekable_log.log.state.study.reasons(played.number) if played else ()
        remarks = [f"Condition: {played.trial.condition}"] if played and played.trial else []
        if played and played.stakes:
            remarks.append(_challenge_text(played.stakes.level, Run.of(state)))
        if computer_describes:
            remarks.append("The computer’s words, not the player’s")
        if played and played.seats.two_people and state.session:
            remarks.insert(0, f"Faint words: {state.session.id_of(played.seats.picking)}")
        remarks += [f"Flagged: {why}" for why in reasons]
        self.remarks.setText(" · ".join(remarks))
        self.remarks.setVisible(bool(self.remarks.text()))


def _challenge_text(level: int, run: Run) -> str:
    return f"Level {level} · {run.points:,} points · streak {run.streak} · lives {run.lives}"
