"""Shows what a clicked word means to the model at that moment."""

from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from pentogame.game.state import GameState
from pentogame.records.log import Log
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.session.replay.what_if.meaning import Meaning, Meanings
from pentogame.session.replay.what_if.models import logged_resolver
from pentogame.ui.replay.fields import ModelField, named
from pentogame.ui.replay.word_meaning.bars import ScoreBars
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import ElidedLabel, Label, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.worker import Worker
from pentogame.words.tokens import PAUSE


class WordMeaningPanel(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._asked: tuple[GameState, int] | None = None
        self._latest = object()
        self.meaning: Meaning | None = None
        self.resolver, self.model = Dropdown("Resolver"), ModelField()
        self.resolver.activated.connect(self._ask)
        self.model.changed.connect(self._ask)
        self.title, self.ability = ElidedLabel(role="title"), Label(role="heading", wrap=True)
        self.message = Label(role="small", wrap=True)
        self.method = Label(role="small", wrap=True)
        self.bars = ScoreBars()
        fields = row(named(self.resolver), named(self.model))
        bars = Scroller(column(self.bars), "Scores")
        parts = fields, self.title, self.ability, self.message, bars, self.method
        self.setLayout(column(*parts, gap=6, grow=4))
        self._show(None)

    def open_session(self, log: Log) -> None:
        @lru_cache(maxsize=len(RESOLVER_NAMES))
        def meanings(resolver: str, model: Path | None) -> Meanings:
            return Meanings(log, resolver, model)

        self._meanings, self._asked, self._latest = meanings, None, object()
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
        (state, step), meanings = self._asked, self._meanings
        resolver, model = self.resolver.key, self.model.folder
        question = self._latest = object()

        def job() -> Meaning | None:
            wanted = question is self._latest
            return meanings(resolver, model).explain(state, step) if wanted else None

        def show(meaning: Meaning | None, fault: str = "") -> None:
            if question is self._latest:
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
        before, after, count = meaning.before.ability, meaning.after.ability, meaning.lessons
        change = f" before, {after:z.2f} after adapting to {_rounds(count)}"
        if self.resolver.key == "bayes":
            change = ". This resolver does not adapt"
        elif not count:
            change = ". Nothing is adapted here"
        self.ability.setText(f"Referring ability {before:z.2f}{change}.")


def _rounds(count: int) -> str:
    return f"{count:,} round{'s' * (count != 1)}"


def _method(meaning: Meaning) -> str:
    lead = "Referring ability is the target’s lead over the other pieces’ mean"
    if meaning.uses is None:
        if not any(meaning.after.scores):
            return "This word has no classifier yet, so the resolver passes over it."
        return f"Scores are the word’s own classifier’s. {lead}, in the rounds that it learnt from."
    rounds = "round" if meaning.uses == 1 else _rounds(meaning.uses)
    return (
        f"Scores are the belief after this word alone. {lead}, in the last "
        f"{rounds} with this word, up to this one."
    )
