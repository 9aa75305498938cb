"""Shows the words of a round, each shaded by how far it moved the belief."""

from dataclasses import dataclass, replace
from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from pentogame.game.round import Round, Use
from pentogame.game.summary import Telling, belief_history, tellings
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.parts import plain_tooltip
from pentogame.ui.widgets.theme import DARK, Theme, theme_of
from pentogame.words.tokens import PAUSE, PAUSE_SECONDS, Speaker

_HEIGHT = 32
_SPACE = 5
_PADDING = 9
_MOST_DOTS = 6
_DOT_STEP = 7
_LATEST_CHIPS = 150  # more than any window has room for


@dataclass(frozen=True)
class Chip:
    """A word, or a run of pauses."""

    text: str
    telling: Telling
    committed: bool
    pauses: int = 0
    by: Speaker = "speaker"
    use: Use = "describes"


def shade(telling: Telling, theme: Theme) -> QColor:
    """Hue runs from red (against the target) through yellow to green; saturation is how far."""
    hue = (telling.support + 1) / 2 * 135 / 360
    strength = min(telling.moved * 1.6, 1.0) ** 0.6
    if theme is DARK:
        return QColor.fromHslF(hue, 0.75 * strength, 0.19 + 0.07 * strength)
    return QColor.fromHslF(hue, 0.75 * strength, 0.95 - 0.22 * strength)


class TranscriptView(QWidget):
    """Words that the recogniser may still take back are in italics, with a dashed edge."""

    def __init__(self) -> None:
        super().__init__()
        self.chips: list[Chip] = []
        self._placeholder = ""
        self._last_tellings: tuple[Round, list[Telling]] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(_HEIGHT + 2)
        self.setAccessibleName("What was heard")

    def sizeHint(self) -> QSize:
        return QSize(400, 2 * (_HEIGHT + _SPACE))

    def show_round(self, round: Round | None, placeholder: str = "") -> None:
        chips = _chips(round, self._tellings(round)) if round else []
        changed = (_appearance(chips), placeholder) != (_appearance(self.chips), self._placeholder)
        self.chips = chips
        self._placeholder = placeholder
        if changed:
            self.setAccessibleDescription(" ".join(chip.text for chip in chips if not chip.pauses))
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            under = [chip for chip, box in self._lay_out() if box.contains(event.pos())]
            tip = plain_tooltip(_tooltip(under[0])) if under else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def _tellings(self, round: Round) -> list[Telling]:
        """What each token did to the belief. Only new steps are computed, to keep it quick."""
        known: list[Telling] = []
        if self._last_tellings:
            last, token_tellings = self._last_tellings
            if (last.scene, last.target, last.prior) == (round.scene, round.target, round.prior):
                pairs = enumerate(zip(last.steps, round.steps, strict=False))
                changed = (index for index, (old, new) in pairs if old.belief != new.belief)
                first_changed = next(changed, len(round.steps))
                known = token_tellings[:first_changed]
        prior = belief_history(round)[len(known)]
        known += tellings(replace(round, prior=prior, steps=round.steps[len(known) :]))
        self._last_tellings = round, known
        return known

    def _word_font(self, committed: bool = True) -> QFont:
        font = sized_font(self.font(), 17)
        font.setItalic(not committed)
        return font

    def _lay_out(self) -> list[tuple[Chip, QRectF]]:
        """Wrap the chips into lines, and keep the last lines that fit."""
        metrics = QFontMetricsF(self._word_font())
        room = self.width() - 2
        step = _HEIGHT + _SPACE
        placed = []
        x = 0.0
        line = 0
        for chip in self.chips:
            dots = min(chip.pauses, _MOST_DOTS) * _DOT_STEP + 6
            width = dots if chip.pauses else metrics.horizontalAdvance(chip.text) + 2 * _PADDING
            if x and x + width > room:
                x = 0.0
                line = line + 1
            placed.append((chip, line, x, min(width, room)))
            x += width + _SPACE
        lines_that_fit = max((self.height() + _SPACE - 2) // step, 1)
        first = max(line + 1 - lines_that_fit, 0)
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
                if chip.pauses:
                    _paint_pause(painter, chip, box, theme)
                else:
                    self._paint_word(painter, chip, box, theme)

    def _paint_word(self, painter: QPainter, chip: Chip, box: QRectF, theme: Theme) -> None:
        if chip.use in ("aside", "withdrawn"):
            self._paint_unused_word(painter, chip, box, theme)
            return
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

    def _paint_unused_word(self, painter: QPainter, chip: Chip, box: QRectF, theme: Theme) -> None:
        font = self._word_font()
        font.setStrikeOut(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted))
        text = painter.fontMetrics().elidedText(
            chip.text, Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _paint_pause(painter: QPainter, chip: Chip, box: QRectF, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.muted))
    for dot in range(min(chip.pauses, _MOST_DOTS)):
        centre = QPointF(box.left() + 3 + (dot + 0.5) * _DOT_STEP, box.center().y())
        painter.drawEllipse(centre, 1.9, 1.9)


def _chips(round: Round, token_tellings: list[Telling]) -> list[Chip]:
    tokens = round.tokens
    places: list[tuple[int, int]] = []  # each chip's first token, and its number of pauses
    for is_pause, run in groupby(range(len(tokens)), lambda index: tokens[index] == PAUSE):
        indices = list(run)
        if is_pause:
            places.append((indices[0], len(indices)))
        else:
            places += [(index, 0) for index in indices]
    return [
        Chip(
            tokens[index],
            token_tellings[index],
            round.steps[index].final,
            pauses,
            round.steps[index].by,
            round.steps[index].use,
        )
        for index, pauses in places[-_LATEST_CHIPS:]
    ]


def _appearance(chips: list[Chip]) -> list[Chip | int]:
    """What can be seen of the chips. Pauses beyond the last dot change nothing."""
    return [min(chip.pauses, _MOST_DOTS) or chip for chip in chips]


def _tooltip(chip: Chip) -> str:
    if chip.by == "computer":
        return "The computer waited" if chip.pauses else f"The computer said “{chip.text}”"
    if chip.pauses:
        return f"A pause of {chip.pauses * PAUSE_SECONDS:.1f} s"
    if chip.use == "aside":
        return f"“{chip.text}” was set aside, as not meant for the game"
    if chip.use == "withdrawn":
        return f"“{chip.text}” was taken back by starting again"
    telling = chip.telling
    return f"“{chip.text}” took the target from {telling.before:.0%} to {telling.after:.0%}"
