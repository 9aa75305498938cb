"""Scenes for the corpora that say which tangram figures were in view, but not where."""

from collections.abc import Iterable

from pentogame.scene.pieces import Piece, Scene

CLASSIC = tuple("ABCDEFGHIJKL")


def figure_scene(shapes: Iterable[str]) -> Scene:
    """Up to twelve black figures in rows of four, by name, so that no place marks the target."""
    pieces = (
        Piece(shape, shape, "#000000", (n % 4 + 0.5) / 4, 0.25 * (n // 4 + 1), size=0.2)
        for n, shape in enumerate(sorted(shapes))
    )
    return Scene("tangram", tuple(pieces), placed=False)


CLASSIC_SCENE = figure_scene(CLASSIC)
