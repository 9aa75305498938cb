"""The twelve pentominoes, each upright as the letter that names it."""

Cell = tuple[int, int]

_ROWS = {
    "F": ".## ##. .#.",
    "I": "# # # # #",
    "L": "#. #. #. ##",
    "N": ".# .# ## #.",
    "P": "## ## #.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": ".# ## .# .#",
    "Z": "##. .#. .##",
}

PENTOMINOES: dict[str, tuple[Cell, ...]] = {
    letter: tuple(
        (column, row)
        for row, line in enumerate(rows.split())
        for column, mark in enumerate(line)
        if mark == "#"
    )
    for letter, rows in _ROWS.items()
}


def posed_cells(letter: str, rotation: float, mirrored: bool) -> frozenset[Cell]:
    """The cells as seen, at the nearest quarter turn. Poses that look alike compare equal."""
    cells = [(-x if mirrored else x, y) for x, y in PENTOMINOES[letter]]
    for _ in range(round(rotation / 90) % 4):
        cells = [(-y, x) for x, y in cells]
    left = min(x for x, _ in cells)
    top = min(y for _, y in cells)
    return frozenset((x - left, y - top) for x, y in cells)
