"""Pictures for `study preview`: a sheet of the stimuli, and a trial as the participant sees it."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLoggingCategory, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.state import state_after
from pentogame.scene.boards import PALETTE
from pentogame.scene.figures import Figures
from pentogame.scene.pieces import Piece
from pentogame.storage import replace_file
from pentogame.study.design import Study
from pentogame.study.schedule import PlannedTrial
from pentogame.study.texts import labels
from pentogame.ui.study.participant.reading import participants_style, type_size
from pentogame.ui.study.participant.trial_view import TrialView
from pentogame.ui.widgets.board.figures import register_figures
from pentogame.ui.widgets.board.pieces import INK, paint_thumbnail
from pentogame.ui.widgets.painting import sized_font
from pentogame.ui.widgets.theme import LIGHT, apply_theme
from pentogame.words.tokens import Token

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_DISPLAY = QSize(1920, 1080)
_MOST_ON_A_SHEET = 1000
# The sheet's measures, in pixels.
_TILE = 200
_GAP = 20
_LINE = 20
_HEADING = 64
_COLOUR_NAMES = {code: name for name, code in PALETTE.items()}


class _Stimulus(NamedTuple):
    family: str
    piece: Piece
    name: str
    note: str


def save_sheet(study: Study, plan: Sequence[PlannedTrial], path: Path) -> None:
    """Every picture of the study's folder, and each other shape and colour of the plan once."""
    _check_path(study, path)
    stimuli = _stimuli(plan, _prepare(study))
    if len(stimuli) > _MOST_ON_A_SHEET:
        raise InputError(f"a sheet holds {_MOST_ON_A_SHEET:,} stimuli, not {len(stimuli):,}")
    columns = max(math.ceil(math.sqrt(1.5 * len(stimuli))), 3)
    rows = math.ceil(len(stimuli) / columns)
    across = _TILE + _GAP
    down = _TILE + 2 * _LINE + _GAP
    sheet = QImage(_GAP + columns * across, _HEADING + rows * down, QImage.Format.Format_RGB32)
    sheet.fill(QColor(LIGHT.line).lighter(105))
    with QPainter(sheet) as painter:
        painter.setPen(INK)
        heading = QRectF(_GAP, 0, sheet.width() - 2 * _GAP, _HEADING)
        _write(painter, heading, f"{study.name}: {len(stimuli)} stimuli", 22, bold=True)
        for index, stimulus in enumerate(stimuli):
            row, column = divmod(index, columns)
            tile = QRectF(_GAP + column * across, _HEADING + row * down, _TILE, _TILE)
            paint_thumbnail(painter, tile, stimulus.family, stimulus.piece)
            line = QRectF(tile.left(), tile.bottom() + 2, _TILE, _LINE)
            _write(painter, line, stimulus.name, 15, bold=True)
            _write(painter, line.translated(0, _LINE), stimulus.note, 13)
    _save(sheet, path)


def save_trial(study: Study, plan: Sequence[PlannedTrial], number: int, path: Path) -> None:
    """The participant's own view, as the trial with this number begins, with any text to read."""
    _check_path(study, path)
    if not 1 <= number <= len(plan):
        raise InputError(f"there is no trial {number}: this list has trials 1 to {len(plan)}")
    _prepare(study)
    planned = plan[number - 1]
    header = ev.SessionStarted(kind="study", language=study.language, rounds=len(plan))
    start = ev.RoundStarted(
        round=1,
        scene=planned.scene,
        target=planned.target,
        describer=planned.describer,
        trial=planned.trial,
    )
    practice = sum(each.trial.practice for each in plan)
    view = TrialView(labels(study), practice, lambda command: None)
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    view.resize(_DISPLAY)
    view.setStyleSheet(participants_style(type_size(view)))
    view.show_state(state_after([header, start, *_presentation(planned.trial.stimulus)]))
    view.show()
    image = QImage(_DISPLAY, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        view.render(painter, view.rect().topLeft())
    view.close()
    _save(image, path)


def _presentation(stimulus: ev.Stimulus | None) -> list[ev.Event]:
    """The events of a listening trial, up to the moment when the participant can pick."""
    if stimulus is None:
        return []
    events: list[ev.Event] = [ev.Presented(round=1, what="board", at=0)]
    if stimulus.sound:
        events.append(ev.Presented(round=1, what="sound", at=0))
    if stimulus.text and (stimulus.show_text or not stimulus.sound):
        tokens = tuple(map(Token, stimulus.text.split()))
        events += [ev.TokenAdded(round=1, token=token, by="computer") for token in tokens]
        events.append(ev.TokensCommitted(round=1, tokens=tokens, by="computer"))
        events.append(ev.Presented(round=1, what="text", at=0))
    return events


def _prepare(study: Study) -> Figures | None:
    """Start Qt, also on a computer with no display, and give it the study's figures."""
    if QApplication.instance() is None:
        # Only Linux can lack a display, and elsewhere Qt finds no fonts off screen.
        flags = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QLoggingCategory.setFilterRules("default.warning=false")  # of what it lacks off screen
        apply_theme(QApplication(["pentogame", *flags]), LIGHT)
    figures = study.read_figures() if study.figures else None
    if figures:
        register_figures(figures)
    return figures


def _stimuli(plan: Sequence[PlannedTrial], figures: Figures | None) -> list[_Stimulus]:
    stimuli = []
    if figures:
        for name in figures.names:
            piece = Piece("", name, "#000000", 0.5, 0.5)
            note = ", ".join(figures.aliases.get(name, ()))
            stimuli.append(_Stimulus(figures.family, piece, name, note))
    built_in = {
        (planned.scene.family, piece.shape, piece.color): piece
        for planned in plan
        for piece in planned.scene.pieces
        if not figures or planned.scene.family != figures.family
    }
    for (family, shape, colour), piece in sorted(built_in.items()):
        upright = replace(piece, rotation=0.0, mirrored=False)
        note = _COLOUR_NAMES.get(colour, colour)
        stimuli.append(_Stimulus(family, upright, f"{family} {shape}", note))
    return stimuli


def _write(painter: QPainter, box: QRectF, text: str, pixels: int, bold: bool = False) -> None:
    painter.setFont(sized_font(painter.font(), pixels, bold=bold))
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fitting)


def _check_path(study: Study, path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a picture's name must end in .png or .jpg")
    if study.figures and path.resolve().parent == study.figures.resolve():
        raise InputError(f"{path}: it would become one of the stimuli. Save it in another folder.")


def _save(image: QImage, path: Path) -> None:
    content = QBuffer()
    image.save(content, _FORMATS[path.suffix.lower()])  # type: ignore[call-overload]
    try:
        replace_file(path, bytes(content.data().data()))
    except OSError as error:
        raise InputError(f"{path}: cannot save there: {error.strerror}") from error
