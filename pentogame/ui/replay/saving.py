"""Saves a part of the window as a picture for a paper."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QWidget

from pentogame.errors import InputError
from pentogame.storage import replace_file

_PNG_SCALE = 3
_FILTERS = {"PNG picture (*.png)": "png", "SVG drawing (*.svg)": "svg"}


def ask_for_picture(parent: QWidget, name: str) -> Path | None:
    dialog = QFileDialog(parent, "Save the view", name, ";;".join(_FILTERS))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("png")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_FILTERS[chosen]))
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def save_picture(widget: QWidget, area: QRect, path: Path) -> None:
    content, suffix = QBuffer(), path.suffix.lower()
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
