"""The screen after a game: its results, learning curves and learnt words."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from pentogame.game.challenge import Run
from pentogame.game.events import Partner
from pentogame.game.round import RIGHT_PICK, WRONG_PICK
from pentogame.game.state import GameState
from pentogame.game.summary import CURVE_WINDOW, GameSummary
from pentogame.session.play.bests import NO_BEST, Best
from pentogame.session.protocol import LearntWord
from pentogame.ui.play.learnt_panel import LearntPanel
from pentogame.ui.play.prompt_bar import signed
from pentogame.ui.widgets.controls import Options
from pentogame.ui.widgets.layout import STRETCH, column, row
from pentogame.ui.widgets.logo import Logo
from pentogame.ui.widgets.parts import Banner, Button, Card, ElidedLabel, Label, set_tone
from pentogame.ui.widgets.plots import RoundsPlot
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import GAP, MARGIN

_ROLES: dict[Partner, str] = {"player": "You described", "computer": "The computer described"}


class _ResultCard(Card):
    def __init__(self, name: str) -> None:
        self.value = Label(role="display")
        self.note = ElidedLabel(role="small")
        super().__init__(column(Label(name, "heading"), self.value, self.note, gap=2))

    def show_value(self, value: float | None, form: str, note: str) -> None:
        self.value.setText("–" if value is None else form.format(value).replace("-", "−"))
        self.note.setText(note)

    def show_against(self, value: int, best: int) -> None:
        beaten = 0 < best < value
        note = f"Up from {best:,}" if beaten else f"Your best is {best:,}"
        self.show_value(value, "{:,}", note if best else "No earlier best")
        set_tone(self, "good" if beaten else "")


def _verdict(run: Run, best: Best) -> str:
    if not run.points:
        return "No points this time"
    if not best.points:
        return f"{run.points:,} points: now there is a best to beat"
    if run.points > best.points:
        return f"A new personal best: {run.points:,} points"
    if run.points == best.points:
        return f"{run.points:,} points, level with your best"
    return f"{run.points:,} points, {best.points - run.points:,} short of your best"


class EndScreen(QWidget):
    again = Signal()
    back = Signal()
    replay_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._folder: Path | None = None
        self._summaries: dict[str, GameSummary] = {}
        self.roles = Options({str(role): title for role, title in _ROLES.items()}, "player")
        self.roles.changed.connect(self._show_role)
        self._by_round = Label(role="small")
        self.title = ElidedLabel(role="title")
        self.play_again = Button("Play again", self.again.emit, "primary", "Enter")
        self.to_start = Button("Back to start", self.back.emit, tip="Esc")
        self.accuracy = _ResultCard("Accuracy")
        self.time = _ResultCard("Time to pick")
        self.words = _ResultCard("Words needed")
        self.score = _ResultCard("Score")
        self.points = _ResultCard("Points")
        self.level = _ResultCard("Level reached")
        self.streak = _ResultCard("Longest streak")
        self.banner = Banner()
        self.points_curve = RoundsPlot("Points")
        self.accuracy_curve = RoundsPlot(
            f"Right first time, over the last {CURVE_WINDOW} rounds", shares=True
        )
        self.time_curve = RoundsPlot("Seconds to the right pick")
        self.words_curve = RoundsPlot("Words needed")
        self.learnt = LearntPanel()
        self.learnt.hint.setText("No words of your own this time.")
        self.saved = ElidedLabel(role="muted")
        self._open = Button("Open folder", self._open_folder, "quiet")
        self.replay = Button("Replay this game", self.replay_wanted.emit, tip="Ctrl+R")
        self.replay.setShortcut("Ctrl+R")
        self._lay_out()
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.back)

    def _lay_out(self) -> None:
        figures = row()
        self._challenge_only: list[QWidget] = [self.points, self.level, self.streak]
        self._ordinary_only: list[QWidget] = [self.accuracy, self.time, self.score]
        for figure in (*self._challenge_only, self.accuracy, self.time, self.words, self.score):
            figures.addWidget(figure, 1)
        curves = column(row(Label("Learning curve", "heading"), STRETCH, self._by_round), gap=4)
        captions = {}
        for plot in (self.points_curve, self.accuracy_curve, self.time_curve, self.words_curve):
            captions[plot] = Label(plot.accessibleName(), "small")
            curves.addWidget(captions[plot])
            curves.addWidget(plot, 1)
        self._challenge_only += [self.points_curve, captions[self.points_curve]]
        self._ordinary_only += [self.accuracy_curve, captions[self.accuracy_curve]]
        middle = row()
        middle.addWidget(Card(curves), 2)
        middle.addWidget(self.learnt, 1)
        buttons = row(self.to_start, self.replay, self.play_again, gap=8)
        top = row(Logo(30), self.title, buttons, grow=1)
        below = row(self.saved, self._open, STRETCH)
        results = Scroller(column(row(self.roles, STRETCH), figures, middle, grow=2), "Results")
        page = column(top, self.banner, results, below, grow=2)
        page.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setLayout(page)

    def show_game(
        self,
        state: GameState,
        learnt: Sequence[LearntWord],
        folder: Path | None,
        best: Best = NO_BEST,
    ) -> None:
        """`best` is the player's as a challenge began."""
        self._summaries = {role: GameSummary.of(state, role) for role in _ROLES}
        both = self._summaries.values()
        found = sum(each.found for each in both)
        played = sum(len(each.rounds) for each in both)
        self.title.setText(f"Together you found {found} of {played}")
        for role, title in _ROLES.items():
            summary = self._summaries[role]
            self.roles.buttons[role].setText(
                f"{title}: {summary.found} of {len(summary.rounds)} found"
            )
        self.roles.buttons["player"].setChecked(True)
        self.roles.setVisible(bool(self._summaries["computer"].rounds))
        self._show_role()
        in_challenge = bool(state.session and state.session.challenge)
        for widget in self._ordinary_only:
            widget.setVisible(not in_challenge)
        for widget in self._challenge_only:
            widget.setVisible(in_challenge)
        if in_challenge:
            self._show_run(Run.of(state), best)
        self.learnt.show_words(learnt)
        self._folder = folder
        self.saved.setText(f"Saved in {folder}" if folder else "")
        self._open.setVisible(folder is not None)

    def _show_run(self, run: Run, best: Best) -> None:
        self.title.setText(_verdict(run, best))
        self.points.show_against(run.points, best.points)
        self.level.show_against(run.level, best.level)
        self.streak.show_against(run.longest_streak, best.streak)
        self.points_curve.show_values([award.points or None for award in run.awards])

    def _show_role(self) -> None:
        """Show the figures and curves for the descriptions of the chosen partner."""
        summary = self._summaries[self.roles.key]
        swapped = not self.roles.isHidden()
        played = len(summary.rounds)
        whose = "your" if self.roles.key == "player" else "the computer’s"
        self._by_round.setText(f"By {whose} turns" if swapped else "By round")
        right = f"{summary.first_tries} of {played} right first time"
        self.accuracy.show_value(summary.accuracy, "{:.0%}", right)
        self.time.show_value(summary.median_seconds, "{:.1f} s", "Median of the rounds found")
        self.words.show_value(summary.median_words, "{:g}", "Median of the rounds found")
        rule = f"{signed(RIGHT_PICK)} a right pick, {signed(WRONG_PICK)} a wrong one"
        self.score.show_value(summary.score, "{}", "Of both roles together" if swapped else rule)
        self.accuracy_curve.show_values(summary.accuracy_curve)
        self.time_curve.show_values(summary.seconds_curve)
        self.words_curve.show_values(summary.words_curve)

    def showEvent(self, event: QShowEvent) -> None:
        self.play_again.setFocus()

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._folder)))
