"""Features of a pentomino that are computed from its cells, as they lie on the board."""

from collections.abc import Iterator

from pentogame.scene.pentominoes import Cell

_SIDES = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}

EXTENTS = ("width", "height", "length", "thickness", "area")


def extents(cells: frozenset[Cell]) -> tuple[int, ...]:
    """The measures in `EXTENTS` of the box around the cells."""
    width = 1 + max(x for x, _ in cells)
    height = 1 + max(y for _, y in cells)
    return width, height, max(width, height), min(width, height), width * height


def cell_features(cells: frozenset[Cell]) -> list[str]:
    """The names of the features that hold. Each begins with its aspect."""
    width, height, length, thickness, _ = extents(cells)
    across = max(map(len, _runs(cells, (1, 0))))
    down = max(map(len, _runs(cells, (0, 1))))
    joins = {cell: _joined_sides(cell, cells) for cell in cells}
    ends = [cell for cell, sides in joins.items() if len(sides) == 1]
    straight = ({"left", "right"}, {"above", "below"})
    bends = sum(len(sides) == 2 and sides not in straight for sides in joins.values())
    names = [
        f"shape run {max(across, down)}",
        f"shape box {length} {thickness}",
        f"shape ends {len(ends)}",
        f"shape bends {bends}",
        f"pose across {across}",
        f"pose down {down}",
        f"pose width {width}",
        f"pose height {height}",
    ]
    names += [f"pose opens {side}" for side in _sides_towards_the_box_centre(cells)]
    spine = _spine(cells)
    if spine and len(spine) < len(cells):
        horizontal = spine[0][1] == spine[1][1]
        names.append("pose spine across" if horizontal else "pose spine down")
        across_the_spine = ("above", "below") if horizontal else ("left", "right")
        rest = cells.difference(spine)
        for side in _sides_between(spine, rest):
            names.append(f"pose {'sticks' if side in across_the_spine else 'end'} {side}")
    return names


def _runs(cells: frozenset[Cell], step: Cell) -> Iterator[list[Cell]]:
    """The straight lines of cells in one direction."""
    for x, y in sorted(cells):
        if (x - step[0], y - step[1]) in cells:
            continue
        run = []
        while (x, y) in cells:
            run.append((x, y))
            x += step[0]
            y += step[1]
        yield run


def _joined_sides(cell: Cell, cells: frozenset[Cell]) -> set[str]:
    x, y = cell
    return {side for side, (dx, dy) in _SIDES.items() if (x + dx, y + dy) in cells}


def _spine(cells: frozenset[Cell]) -> list[Cell] | None:
    """The longest line, to which the other cells are attached. None if no line stands out.

    Of two equally long lines, one along the edge stands out, as the bar of a T does.
    """
    width, height, *_ = extents(cells)
    ranked = [((len(run), run[0][1] in (0, height - 1)), run) for run in _runs(cells, (1, 0))]
    ranked += [((len(run), run[0][0] in (0, width - 1)), run) for run in _runs(cells, (0, 1))]
    ranked.sort(reverse=True)
    return ranked[0][1] if ranked[0][0] > ranked[1][0] else None


def _sides_towards_the_box_centre(cells: frozenset[Cell]) -> list[str]:
    """A piece is open where its box is emptiest."""
    width, height, *_ = extents(cells)
    return _sides_between(cells, [(0, 0), (width - 1, height - 1)])


def _sides_between(
    origin: frozenset[Cell] | list[Cell], other: frozenset[Cell] | list[Cell]
) -> list[str]:
    """The sides on which the centre of `other` lies, seen from the centre of `origin`."""
    dx, dy = (
        sum(cell[axis] for cell in other) / len(other)
        - sum(cell[axis] for cell in origin) / len(origin)
        for axis in (0, 1)
    )
    return [side for side, (x, y) in _SIDES.items() if x * dx + y * dy > 0.01]
