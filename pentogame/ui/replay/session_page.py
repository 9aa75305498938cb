"""The page of an open session: its heading, the choice of transcript, and saving pictures."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, Signal
from PySide6.QtGui import QImage, QKeySequence, QPainter, QRegion, QShortcut
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from pentogame.errors import InputError
from pentogame.session.replay.opening import RAW_LAYER, OpenedSession, open_layer, with_saved_layers
from pentogame.storage import file_name_part, replace_file
from pentogame.ui.replay.stage import Stage
from pentogame.ui.replay.wording import date_text, kind_text, people_text
from pentogame.ui.widgets.controls import Dropdown
from pentogame.ui.widgets.layout import column, row
from pentogame.ui.widgets.parts import Banner, Button, ElidedLabel, plain_tooltip, set_tone
from pentogame.ui.widgets.scroller import Scroller
from pentogame.ui.widgets.theme import GAP
from pentogame.ui.worker import Worker

PARTS = ("Whole view", "Board", "Timeline")

_PNG_SCALE = 3
_FILTERS = {"PNG picture (*.png)": "png", "SVG drawing (*.svg)": "svg"}


class SessionPage(QWidget):
    left = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._raw: OpenedSession | None = None
        self._latest_request = object()
        self.stage = Stage()
        self.stage.side.correcting.layers_wanted.connect(self._show_newest_layer)
        self.banner = Banner()
        self.title = ElidedLabel(role="title")
        self.facts = ElidedLabel(role="muted")
        self.title.setMaximumWidth(380)
        self.note = ElidedLabel(role="muted")
        set_tone(self.note, "warn")
        self.errors = ElidedLabel(role="muted")
        self.layer = Dropdown("Words")
        self.layer.setMinimumContentsLength(13)
        self.layer.activated.connect(self._choose_layer)
        self._save = Button("Save view…", self._offer_parts, tip="As PNG or SVG (Ctrl+S)")
        back = Button("‹ Sessions", self.left.emit, tip="Esc")
        parts = self.title, self.facts, self.stage.note, self.errors, self.layer, self._save
        layout = column(
            row(back, *parts, grow=2), self.note, self.banner, self.stage, gap=10, grow=3
        )
        layout.setContentsMargins(GAP, 10, GAP, GAP)
        self.setLayout(column(Scroller(layout)))
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(self._offer_parts)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._escape)

    def show_session(self, opened: OpenedSession) -> None:
        self._raw = opened
        log = opened.seekable_log.log
        header = log.header
        self.title.setText(log.folder.resolve().name)
        cut = "" if log.state.end else "cut off before its end"
        facts = (kind_text(header), people_text(header), date_text(header), header.resolver, cut)
        self.facts.setText(" · ".join(filter(None, facts)))
        self.facts.setToolTip(plain_tooltip(f"{self.facts.text()}\n{header.credit or ''}".strip()))
        self.note.setText(" ".join((header.note or "").split()))
        self.note.setVisible(bool(self.note.text()))
        self._offer_layers(opened, RAW_LAYER)
        self.banner.hide()
        if opened.problems:
            self.banner.announce(f"It replays without this: {'; '.join(opened.problems[:3])}")
        self.stage.show_session(opened)

    def save(self, part: str, path: Path) -> None:
        stage = self.stage
        areas: dict[str, tuple[QWidget, QRect]] = {
            "Whole view": (stage, stage.rect()),
            "Board": (stage.board, stage.board.square().toRect()),
            "Timeline": (stage.timeline, stage.timeline.rect()),
        }
        stage.timeline.cached = False
        try:
            save_picture(*areas[part], path)
            self.banner.announce(f"Saved {path}", "good")
        except InputError as error:
            self.banner.announce(f"Not saved: {error}", "bad")
        finally:
            stage.timeline.cached = True

    def _escape(self) -> None:
        """Leave a focused control first, so that a slip does not close the session."""
        if self.stage.timeline.hasFocus():
            self.left.emit()
        else:
            self.stage.timeline.setFocus()

    def _offer_parts(self) -> None:
        self.stage.pause()
        menu = QMenu(self)
        for part in PARTS:
            menu.addAction(part, partial(self._ask_and_save, part))
        menu.setActiveAction(menu.actions()[0])
        menu.exec(self._save.mapToGlobal(self._save.rect().bottomLeft()))
        menu.deleteLater()

    def _ask_and_save(self, part: str) -> None:
        played = self.stage.playhead.state.round
        name = f"{file_name_part(self.title.text())}-round-{played.number if played else 0}"
        if path := _ask_for_picture(self, name):
            self.save(part, path)

    def _offer_layers(self, raw: OpenedSession, chosen: str) -> None:
        titles = {name: name for name in raw.layers}
        self.layer.offer({RAW_LAYER: "Words as logged"} | titles, chosen)
        self.layer.setVisible(bool(raw.layers))
        self._show_word_errors()

    def _show_newest_layer(self) -> None:
        """Of several requests that wait, only the last is carried out."""
        raw = self._raw
        request = self._latest_request = object()

        def job() -> tuple[OpenedSession, str, OpenedSession] | None:
            if raw is None or request is not self._latest_request:
                return None
            saved = with_saved_layers(raw)
            name = next(reversed(saved.layers), RAW_LAYER)
            return saved, name, open_layer(saved, name)

        def show(result: tuple[OpenedSession, str, OpenedSession] | None) -> None:
            if result and self._raw and result[0].seekable_log is self._raw.seekable_log:
                self._raw, name, opened = result
                self._offer_layers(self._raw, name)
                self.stage.show_transcript(opened)

        self._worker.run(job, show, self.banner.announce)

    def _show_word_errors(self) -> None:
        """Show the word error rate of the chosen layer, or of the newest if none is chosen."""
        layers = self._raw.layers if self._raw else {}
        errors = layers.get(self.layer.key) or next(reversed(layers.values()), None)
        self.errors.setVisible(bool(errors and (errors.words or errors.errors)))
        if errors:
            rate = "undefined" if errors.rate is None else f"{errors.rate:.1%}"
            self.errors.setText(f"Word error rate {rate}")
            self.errors.setToolTip(plain_tooltip(str(errors)))

    def _choose_layer(self) -> None:
        raw = self._raw
        name = self.layer.key
        assert raw

        def show(opened: OpenedSession) -> None:
            if raw is self._raw and name == self.layer.key:
                self._show_word_errors()
                self.stage.show_transcript(opened)

        self._worker.run(partial(open_layer, raw, name), show, self.banner.announce)


def _ask_for_picture(parent: QWidget, name: str) -> Path | None:
    dialog = QFileDialog(parent, "Save the view", name, ";;".join(_FILTERS))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("png")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_FILTERS[chosen]))
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def save_picture(widget: QWidget, area: QRect, path: Path) -> None:
    content = QBuffer()
    suffix = path.suffix.lower()
    if suffix == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(content)
        drawing.setSize(area.size())
        drawing.setViewBox(QRect(QPoint(), area.size()))
        drawing.setResolution(widget.logicalDpiX())
        drawing.setTitle(path.stem)
        drawing.setDescription("A replay in pentogame")
        _render(widget, area, drawing)
    elif suffix == ".png":
        image = QImage(area.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        _render(widget, area, image)
        image.save(content, "PNG")  # type: ignore[call-overload]
    else:
        raise InputError(f"{path}: a picture's name must end in .png or .svg")
    try:
        replace_file(path, bytes(content.data().data()))
    except OSError as error:
        raise InputError(f"{path}: cannot save there: {error.strerror}") from error


def _render(widget: QWidget, area: QRect, device: QImage | QSvgGenerator) -> None:
    with QPainter(device) as painter:
        widget.render(painter, QPoint(), QRegion(area))
