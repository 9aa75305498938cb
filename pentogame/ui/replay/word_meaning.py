"""Shows what a clicked word means to the model at that moment."""

from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.state import GameState
from pentogame.records.log import Log
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.session.replay.what_if.meaning import Meaning, Meanings
from pentogame.session.replay.what_if.models import logged_resolver
from pentogame.ui.replay.fields import ModelField, named
from pentogame.ui.replay.wording import count_text
from pentogame.ui.widgets.board.pieces import paint_thumbnail
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.parts import ElidedLabel, Label, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import theme_of
from pentogame.ui.worker import Worker
from pentogame.words.tokens import PAUSE

_ROW_HEIGHT = 34
_HEADING_HEIGHT = 22
_TILE_SIDE = 30
_NUMBER_WIDTH = 50
_BAR_HEIGHT = 8
_BARS_LEFT = _TILE_SIDE + 52
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _ScoreBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._meaning: Meaning | None = None
        self._order: list[int] = []
        self.setAccessibleName("The word’s score for each piece")

    def show_meaning(self, meaning: Meaning | None) -> None:
        scores = meaning.after.scores if meaning else ()
        self._meaning = meaning
        self._order = sorted(range(len(scores)), key=lambda index: -scores[index])
        self.setMinimumHeight(_HEADING_HEIGHT + _ROW_HEIGHT * len(scores))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        meaning = self._meaning
        if meaning is None:
            return
        theme = theme_of(self)
        scene = meaning.played.scene
        numbers_left = self.width() - 2 * _NUMBER_WIDTH
        sides = ("Before", meaning.before, theme.muted), ("After", meaning.after, theme.accent)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(sized_font(self.font(), 12))
            for side, (title, _, colour) in enumerate(sides):
                painter.setPen(QColor(colour))
                head = QRectF(
                    numbers_left + side * _NUMBER_WIDTH, 0, _NUMBER_WIDTH - 4, _HEADING_HEIGHT
                )
                painter.drawText(head, _RIGHT_ALIGNED, title)
            for place, index in enumerate(self._order):
                top = _HEADING_HEIGHT + place * _ROW_HEIGHT
                piece = scene.pieces[index]
                line = QRect(0, top, self.width(), _ROW_HEIGHT)
                if not line.intersects(event.rect()):
                    continue
                if piece.id == meaning.played.target:
                    painter.fillRect(line, QColor(theme.good_wash))
                    painter.setPen(QColor(theme.good))
                    painter.drawText(
                        QRectF(0, top, _BARS_LEFT - 6, _ROW_HEIGHT), _RIGHT_ALIGNED, "Target"
                    )
                paint_thumbnail(
                    painter, QRectF(2, top + 2, _TILE_SIDE, _TILE_SIDE), scene.family, piece
                )
                for side, (_, sense, colour) in enumerate(sides):
                    score = sense.scores[index]
                    length = max(score * (numbers_left - _BARS_LEFT), 1)
                    bar = QRectF(
                        _BARS_LEFT, top + 8 + side * (_BAR_HEIGHT + 2), length, _BAR_HEIGHT
                    )
                    painter.fillRect(bar, QColor(colour))
                    painter.setPen(QColor(colour))
                    cell = QRectF(
                        numbers_left + side * _NUMBER_WIDTH, top, _NUMBER_WIDTH - 4, _ROW_HEIGHT
                    )
                    painter.drawText(cell, _RIGHT_ALIGNED, f"{score:.2f}")


class WordMeaningPanel(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._asked: tuple[GameState, int] | None = None
        self._latest_question = object()
        self.meaning: Meaning | None = None
        self.resolver = Dropdown("Resolver")
        self.model = ModelField()
        self.resolver.activated.connect(self._ask)
        self.model.changed.connect(self._ask)
        self.title = ElidedLabel(role="title")
        self.ability = Label(role="heading", wrap=True)
        self.message = Label(role="small", wrap=True)
        self.method = Label(role="small", wrap=True)
        self.bars = _ScoreBars()
        fields = row(named(self.resolver), named(self.model))
        bars = Scroller(column(self.bars), "Scores")
        parts = fields, self.title, self.ability, self.message, bars, self.method
        self.setLayout(column(*parts, gap=6, grow=4))
        self._show(None)

    def open_session(self, log: Log) -> None:
        @lru_cache(maxsize=len(RESOLVER_NAMES))
        def meanings(resolver: str, model: Path | None) -> Meanings:
            return Meanings(log, resolver, model)

        self._meanings = meanings
        self._asked = None
        self._latest_question = object()
        self.resolver.offer({name: name for name in RESOLVER_NAMES}, logged_resolver(log))
        self._show(None)

    def explain(self, state: GameState, step: int) -> None:
        """`step` is the word's place in `state.round.steps`."""
        if state.round and 0 <= step < len(state.round.steps):
            self._asked = state, step
            self._ask()

    def _ask(self) -> None:
        if self._asked is None:
            return
        state, step = self._asked
        meanings = self._meanings
        resolver = self.resolver.key
        model = self.model.folder
        question = object()  # an answer is shown only while its question is the latest
        self._latest_question = question

        def job() -> Meaning | None:
            wanted = question is self._latest_question
            return meanings(resolver, model).explain(state, step) if wanted else None

        def show(meaning: Meaning | None, fault: str = "") -> None:
            if question is self._latest_question:
                self._show(meaning, fault)

        self.ability.setText("Working it out…")
        self._worker.run(job, show, partial(show, None))

    def _show(self, meaning: Meaning | None, fault: str = "") -> None:
        self.meaning = meaning
        self.bars.show_meaning(meaning)
        message = fault or " ".join(meaning.cautions if meaning else ())
        self.message.setText(message)
        self.message.setVisible(bool(message))
        set_tone(self.message, "bad" if fault else "warn")
        self.method.setText(_method(meaning) if meaning else "")
        if meaning is None:
            self.title.setText("No meaning to show" if fault else "Click a word")
            self.ability.setText("" if fault else "See what it means to the model at that moment.")
            return
        word = "A pause" if meaning.word == PAUSE else f"“{meaning.word}”"
        self.title.setText(f"{word} in round {meaning.played.number}")
        before = meaning.before.ability
        after = meaning.after.ability
        count = meaning.lessons
        change = f" before, {after:z.2f} after adapting to {count_text(count, 'round')}"
        if self.resolver.key == "bayes":
            change = ". This resolver does not adapt"
        elif not count:
            change = ". Nothing is adapted here"
        self.ability.setText(f"Referring ability {before:z.2f}{change}.")


def _method(meaning: Meaning) -> str:
    lead = "Referring ability is the target’s lead over the other pieces’ mean"
    if meaning.uses is None:
        if not any(meaning.after.scores):
            return "This word has no classifier yet, so the resolver passes over it."
        return f"Scores are the word’s own classifier’s. {lead}, in the rounds that it learnt from."
    rounds = "round" if meaning.uses == 1 else count_text(meaning.uses, "round")
    return (
        f"Scores are the belief after this word alone. {lead}, in the last "
        f"{rounds} with this word, up to this one."
    )
