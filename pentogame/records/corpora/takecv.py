"""TAKE-CV: German speech about real pentominoes, as a camera saw them."""

from pathlib import Path
from xml.etree.ElementTree import Element

from pentogame.records.corpora.pentoref import Dialect, attribute, child, number, recording_readers
from pentogame.records.corpora.rounds import SessionReader
from pentogame.records.markup import estimate_times
from pentogame.records.textgrids import Interval
from pentogame.scene.pieces import Piece
from pentogame.words.tokens import Token

# The camera frame's size in pixels. The scenes' coarse place names change at thirds of these.
_FRAME_WIDTH = 640
_FRAME_HEIGHT = 480
# The camera gives no sizes. At this size, neighbours seldom overlap when drawn.
_PIECE_SIZE = 0.08


def sessions(source: Path) -> list[SessionReader]:
    dialect = Dialect("TAKE-CV", "TAKECV_PENTOREF", r"(r\d+)_p\d+", "A-utts", _words, _pieces)
    return recording_readers(source, dialect)


def _words(utterance: Interval) -> list[Token]:
    return estimate_times(utterance.text, utterance.start, utterance.end)


def _pieces(file: Element) -> list[Piece]:
    pieces = []
    # Direct children only: the objects under <occluded> were not seen.
    for seen in child(file, "timestamp").findall("object"):
        try:
            pieces.append(_piece(seen))
        except ValueError as error:
            raise ValueError(f"object {seen.get('id')}: {error}") from error
    return pieces


def _piece(seen: Element) -> Piece:
    position = child(seen, "position")
    rgb = child(seen, "colour/rgbValue")
    colours = _guess(child(seen, "colour/distribution"))
    return Piece(
        attribute(seen, "id"),
        attribute(child(seen, "shape"), "BestResponse").upper(),
        "#" + bytes(round(number(rgb, channel)) for channel in "RGB").hex(),
        round(number(position, "x") / _FRAME_WIDTH, 4),
        round(number(position, "y") / _FRAME_HEIGHT, 4),
        size=_PIECE_SIZE,
        rotation=round(number(child(seen, "shape/orientation"), "value"), 1),
        shape_guess=_guess(child(seen, "shape/distribution")),
        color_guess={name.lower(): share for name, share in colours.items()},
    )


def _guess(distribution: Element) -> dict[str, float]:
    """Return the camera's probability for each shape or colour, leaving out the zeros."""
    shares = {name: round(number(distribution, name), 3) for name in sorted(distribution.attrib)}
    return {name: share for name, share in shares.items() if share > 0}
