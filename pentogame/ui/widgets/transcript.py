"""What was heard in a round, each word shaded by how much it told."""

from dataclasses import dataclass, replace
from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from pentogame.game.round import Round
from pentogame.game.summary import Telling, belief_history, tellings
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.parts import plain_tooltip
from pentogame.ui.widgets.theme import DARK, Theme, theme_of
from pentogame.words.tokens import PAUSE, PAUSE_SECONDS, Speaker

_HEIGHT, _SPACE, _PADDING = 32, 5, 9
_MOST_DOTS, _DOT_STEP = 6, 7
_LATEST_CHIPS = 150  # more than any window has room for


@dataclass(frozen=True)
class Chip:
    """A word, or a run of pauses."""

    text: str
    telling: Telling
    committed: bool
    pauses: int = 0
    by: Speaker = "speaker"


def shade(telling: Telling, theme: Theme) -> QColor:
    """Hue runs from red (against the target) through yellow to green; saturation is how far."""
    hue, strength = (telling.support + 1) / 2 * 135 / 360, min(telling.moved * 1.6, 1.0) ** 0.6
    if theme is DARK:
        return QColor.fromHslF(hue, 0.75 * strength, 0.19 + 0.07 * strength)
    return QColor.fromHslF(hue, 0.75 * strength, 0.95 - 0.22 * strength)


class TranscriptView(QWidget):
    """Words that the recogniser may still take back are in italics, with a dashed edge."""

    def __init__(self) -> None:
        super().__init__()
        self.chips: list[Chip] = []
        self._placeholder = ""
        self._told: tuple[Round, list[Telling]] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(_HEIGHT + 2)
        self.setAccessibleName("What was heard")

    def sizeHint(self) -> QSize:
        return QSize(400, 2 * (_HEIGHT + _SPACE))

    def show_round(self, round: Round | None, placeholder: str = "") -> None:
        chips = _chips(round, self._tellings(round)) if round else []
        changed = (_look(chips), placeholder) != (_look(self.chips), self._placeholder)
        self.chips, self._placeholder = chips, placeholder
        if changed:
            self.setAccessibleDescription(" ".join(c.text for c in chips if not c.pauses))
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            under = [chip for chip, box in self._lay_out() if box.contains(event.pos())]
            tip = plain_tooltip(_explain(under[0])) if under else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def _tellings(self, round: Round) -> list[Telling]:
        """Worked out only for the steps that are new, or a long round would slow the window."""
        known: list[Telling] = []
        if self._told:
            last, told = self._told
            if (last.scene, last.target, last.prior) == (round.scene, round.target, round.prior):
                pairs = enumerate(zip(last.steps, round.steps, strict=False))
                changed = (index for index, (old, new) in pairs if old.belief != new.belief)
                known = told[: next(changed, len(round.steps))]
        prior = belief_history(round)[len(known)]
        known += tellings(replace(round, prior=prior, steps=round.steps[len(known) :]))
        self._told = round, known
        return known

    def _word_font(self, committed: bool = True) -> QFont:
        font = sized_font(self.font(), 17)
        font.setItalic(not committed)
        return font

    def _lay_out(self) -> list[tuple[Chip, QRectF]]:
        """Wrap the chips into lines, and keep the last lines that fit."""
        metrics, room, step = QFontMetricsF(self._word_font()), self.width() - 2, _HEIGHT + _SPACE
        placed, x, line = [], 0.0, 0
        for chip in self.chips:
            dots = min(chip.pauses, _MOST_DOTS) * _DOT_STEP + 6
            width = dots if chip.pauses else metrics.horizontalAdvance(chip.text) + 2 * _PADDING
            if x and x + width > room:
                x, line = 0.0, line + 1
            placed.append((chip, line, x, min(width, room)))
            x += width + _SPACE
        first = max(line + 1 - max((self.height() + _SPACE - 2) // step, 1), 0)
        return [
            (chip, QRectF(x + 1, (line - first) * step + 1, width, _HEIGHT))
            for chip, line, x, width in placed
            if line >= first
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.chips:
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    self.rect().adjusted(0, 7, 0, 0), Qt.TextFlag.TextWordWrap, self._placeholder
                )
            for chip, box in self._lay_out():
                (_paint_pause if chip.pauses else self._paint_word)(painter, chip, box, theme)

    def _paint_word(self, painter: QPainter, chip: Chip, box: QRectF, theme: Theme) -> None:
        dashes = QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine)
        painter.setPen(QPen(Qt.PenStyle.NoPen) if chip.committed else dashes)
        painter.setBrush(shade(chip.telling, theme))
        painter.drawRoundedRect(box, 7, 7)
        painter.setFont(self._word_font(chip.committed))
        painter.setPen(QColor(theme.text))
        text = painter.fontMetrics().elidedText(
            chip.text, Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        if chip.telling.support < -0.3 and chip.telling.moved > 0.05:
            # For those who cannot tell red from green.
            left = box.bottomLeft() + QPointF(_PADDING, -4)
            painter.drawLine(left, left + QPointF(box.width() - 2 * _PADDING, 0))


def _paint_pause(painter: QPainter, chip: Chip, box: QRectF, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.muted))
    for dot in range(min(chip.pauses, _MOST_DOTS)):
        centre = QPointF(box.left() + 3 + (dot + 0.5) * _DOT_STEP, box.center().y())
        painter.drawEllipse(centre, 1.9, 1.9)


def _chips(round: Round, told: list[Telling]) -> list[Chip]:
    tokens, places = round.tokens, list[tuple[int, int]]()
    for is_pause, run in groupby(range(len(tokens)), lambda index: tokens[index] == PAUSE):
        indices = list(run)
        places += [(indices[0], len(indices))] if is_pause else [(index, 0) for index in indices]
    return [
        Chip(tokens[index], told[index], round.steps[index].final, pauses, round.steps[index].by)
        for index, pauses in places[-_LATEST_CHIPS:]
    ]


def _look(chips: list[Chip]) -> list[Chip | int]:
    """What can be seen of them: a long silence adds nothing."""
    return [min(chip.pauses, _MOST_DOTS) or chip for chip in chips]


def _explain(chip: Chip) -> str:
    if chip.by == "computer":
        return "The computer waited" if chip.pauses else f"The computer said “{chip.text}”"
    if chip.pauses:
        return f"A pause of {chip.pauses * PAUSE_SECONDS:.1f} s"
    telling = chip.telling
    return f"“{chip.text}” took the target from {telling.before:.0%} to {telling.after:.0%}"
