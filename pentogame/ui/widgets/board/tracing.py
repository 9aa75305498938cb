"""Draws a figure, with resvg or as the bitmap that it is, and finds its ink and its silhouette.

It runs in a process of its own; see `renderer.py`.
"""

import base64
import io
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from pentogame.scene.bitmaps import suffix_of

_QUICK_CHECK_PIXELS = 32
_TRACE_PIXELS = 256
_SEAM_PIXELS = 2  # gaps up to twice as wide, as between tans, are no part of a silhouette

Fonts = Mapping[str, Any]
"""resvg's options that name the font for each generic family."""


class Square(NamedTuple):
    """A square part of the unit square. The figure's page is centred in the unit square."""

    left: float = 0.0
    top: float = 0.0
    side: float = 1.0


class Trace(NamedTuple):
    ink: Square
    draft: bytes
    """The ink as a PNG picture of a fixed size."""
    outlines: list[NDArray[np.float64]]
    """The corners of the silhouette, in a square of side 1 around the origin."""
    pale: bool


def is_bitmap(figure: bytes) -> bool:
    return suffix_of(figure) != ".svg"


def draw(figure: bytes, fonts: Fonts, part: Square, pixels: int) -> bytes:
    """Draw a part of the page as a square PNG picture. A bitmap is drawn whole."""
    return (
        _draw_bitmap(figure, pixels)
        if is_bitmap(figure)
        else _draw_svg(figure, fonts, part, pixels)
    )


def _draw_bitmap(bitmap: bytes, pixels: int) -> bytes:
    from PIL import Image

    image = Image.open(io.BytesIO(bitmap), formats=("JPEG", "PNG"))
    width, height = (max(round(side * pixels / max(image.size)), 1) for side in image.size)
    image.draft(None, (width, height))
    scaled = image.convert("RGBA").resize((width, height), Image.Resampling.LANCZOS)
    page = Image.new("RGBA", (pixels, pixels))
    page.paste(scaled, ((pixels - width) // 2, (pixels - height) // 2))
    png = io.BytesIO()
    page.save(png, "PNG", compress_level=1)
    return png.getvalue()


def _draw_svg(svg: bytes, fonts: Fonts, part: Square, pixels: int) -> bytes:
    import resvg_py

    # As a picture inside another SVG, a figure can be cropped whatever its units, and resvg opens
    # no file for it. The clip hides what lies beside the page, as a browser does.
    has_text = b"<text" in svg
    empty_text = "<text/>" if has_text else ""  # fonts are loaded only if the frame has text too
    frame = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" '
        f'viewBox="{part.left} {part.top} {part.side} {part.side}">'
        '<clipPath id="page" clipPathUnits="objectBoundingBox"><rect width="1" height="1"/>'
        '</clipPath><g clip-path="url(#page)"><image width="1" height="1" '
        f'href="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"/></g>'
        f"{empty_text}</svg>"
    )
    return resvg_py.svg_to_bytes(frame, dpi=96, skip_system_fonts=not has_text, **fonts)


def has_ink(figure: bytes, fonts: Fonts) -> bool:
    sizes = (_QUICK_CHECK_PIXELS, _TRACE_PIXELS)  # the first is quick, and enough for most
    return any(_rgba(draw(figure, fonts, Square(), pixels))[..., 3].any() for pixels in sizes)


def trace(figure: bytes, fonts: Fonts) -> Trace | None:
    """Find the figure's ink and silhouette. Returns None if it draws nothing."""
    page = draw(figure, fonts, Square(), _TRACE_PIXELS)
    rows, columns = np.nonzero(_rgba(page)[..., 3])
    if not len(rows):
        return None
    start = np.array([columns.min(), rows.min()]) / _TRACE_PIXELS
    end = np.array([columns.max() + 1, rows.max() + 1]) / _TRACE_PIXELS
    side = float((end - start).max())
    left, top = ((start + end - side) / 2).tolist()
    ink = Square(left, top, side)
    draft = page if is_bitmap(figure) else draw(figure, fonts, ink, _TRACE_PIXELS)
    pixels = _rgba(draft)
    inked = pixels[..., 3] > pixels[..., 3].max() // 4
    brightness = pixels[inked][:, :3] @ [0.3, 0.59, 0.11]
    pale = bool(np.percentile(brightness, 2) > 180)
    if is_bitmap(figure) and len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1):
        # A photograph's frame, which tracing would tilt by a pixel.
        corners = np.array([start, (end[0], start[1]), end, (start[0], end[1])]) - 0.5
        return Trace(ink, draft, [corners], pale)
    return Trace(ink, draft, _outlines(inked, holes=pale), pale)


def _rgba(png: bytes) -> NDArray[np.uint8]:
    image = QImage.fromData(png).convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)


def _outlines(inked: NDArray[np.bool_], holes: bool) -> list[NDArray[np.float64]]:
    from contourpy import contour_generator
    from scipy import ndimage

    margin = _SEAM_PIXELS + 1
    solid = ndimage.binary_closing(np.pad(inked, margin), np.ones((3, 3)), _SEAM_PIXELS)
    lines = contour_generator(z=solid if holes else ndimage.binary_fill_holes(solid)).lines(0.5)
    return [(_corners(np.asarray(line)) + 0.5 - margin) / _TRACE_PIXELS - 0.5 for line in lines]


def _corners(line: NDArray[np.float64]) -> NDArray[np.float64]:
    """The corners of a line, with its pixel steps straightened (Ramer-Douglas-Peucker)."""
    kept = {0, len(line) - 1}
    spans = [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        points = line[first:last] - line[first]
        chord = line[last] - line[first]
        along = np.clip(points @ chord / max(chord @ chord, 1e-9), 0, 1)
        distances = np.linalg.norm(points - along[:, None] * chord, axis=1)
        if distances.max() > 1:
            farthest = first + int(distances.argmax())
            kept.add(farthest)
            spans += [(first, farthest), (farthest, last)]
    return line[sorted(kept)]
