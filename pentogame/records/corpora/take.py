"""TAKE: German speech about 15 pentominoes on a screen, with measured word times."""

from pathlib import Path
from xml.etree.ElementTree import Element

from pentogame.records.corpora.pentoref import Dialect, attribute, child, number, recording_readers
from pentogame.records.corpora.rounds import SessionReader
from pentogame.records.markup import spoken_words, without_markup
from pentogame.records.textgrids import Interval
from pentogame.scene.pieces import Piece
from pentogame.words.tokens import Token, spread_over

# The scenes give only names. These are the pure screen colours that Java calls by them.
_COLOURS = {
    "blue": "#0000ff",
    "cyan": "#00ffff",
    "gray": "#808080",
    "green": "#00ff00",
    "magenta": "#ff00ff",
    "red": "#ff0000",
    "yellow": "#ffff00",
}
# The board's size in cells: the four corner grids, with equal margins on opposite sides.
_WIDTH = 16.5
_HEIGHT = 9.0


def sessions(source: Path) -> list[SessionReader]:
    dialect = Dialect("TAKE", "TAKE_PENTOREF", r"(r\d+)", "A-words", _words, _pieces)
    return recording_readers(source, dialect)


def _words(interval: Interval) -> list[Token]:
    words = spoken_words(without_markup(interval.text))
    if len(words) == 1:
        return [Token(words[0], round(interval.start, 3), round(interval.end, 3))]
    return spread_over(words, interval.start, interval.end)  # a contraction, or nothing


def _pieces(setting: Element) -> list[Piece]:
    places = {
        attribute(field, "id"): (
            round((number(grid, "posx") + number(field, "column") + 0.5) / _WIDTH, 4),
            round((number(grid, "posy") + number(field, "row") + 0.5) / _HEIGHT, 4),
        )
        for grid in setting.iter("grid")
        for field in grid.iter("field")
    }
    pieces = []
    for piece in setting.iter("piece"):
        try:
            pieces.append(_piece(piece, places))
        except ValueError as error:
            raise ValueError(f"piece {piece.get('id')}: {error}") from error
    return pieces


def _piece(piece: Element, places: dict[str, tuple[float, float]]) -> Piece:
    colour = attribute(piece, "color").lower()
    field = (child(piece, "start-field").text or "").strip()
    if colour not in _COLOURS:
        raise ValueError(f"the colour {colour!r} is not one of {', '.join(_COLOURS)}")
    if field not in places:
        raise ValueError(f"no grid has its field {field!r}")
    posture = child(piece, "posture")
    return Piece(
        attribute(piece, "id"),
        attribute(piece, "type").upper(),
        _COLOURS[colour],
        *places[field],
        size=round(1 / _WIDTH, 3),
        rotation=number(posture, "rotation"),
        mirrored=attribute(posture, "isMirrored").lower() == "true",
    )
