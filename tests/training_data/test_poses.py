"""Words of geometry and orientation are true of the cells, in every pose."""

import re
from itertools import product
from random import Random

import pytest

from pentogame.scene.pentominoes import PENTOMINOES, posed_cells
from pentogame.scene.pieces import Piece
from pentogame.training_data.poses import posed_list
from pentogame.training_data.speakers import SpeakerLanguage

STEPS = {
    word: step
    for step, words in {
        (-1, 0): "left links linken leftmost",
        (1, 0): "right rechts rechten rightmost",
        (0, -1): "up top above upper topmost oben oberen obersten über auf",
        (0, 1): "down bottom under below lower lowest unten unteren untersten unter",
    }.items()
    for word in words.split()
}
SIDE = rf"\b({'|'.join(STEPS)})\b"
NUMBERS = {"three": 3, "drei": 3, "four": 4, "vier": 4, "five": 5, "fünf": 5}
NUMBER = rf"^({'|'.join(NUMBERS)})(?: \w+)?"


def moved(cell, step, times=1):
    return cell[0] + times * step[0], cell[1] + times * step[1]


def runs(cells, length):
    lines = (
        [moved(cell, step, times) for times in range(length)]
        for cell, step in product(cells, [(1, 0), (0, 1)])
    )
    return [line for line in lines if cells.issuperset(line)]


def outermost_first(cells, side):
    return sorted(cells, key=lambda cell: -cell[0] * STEPS[side][0] - cell[1] * STEPS[side][1])


def has_row(cells, number):
    return any(run[0][1] == run[1][1] for run in runs(cells, NUMBERS[number]))


def has_column(cells, number):
    return any(run[0][0] == run[1][0] for run in runs(cells, NUMBERS[number]))


def longest_run(cells):
    return (runs(cells, 4) or runs(cells, 3))[0]


def attached_at_end(cells, side, end):
    return moved(outermost_first(longest_run(cells), end)[0], STEPS[side]) in cells


def attached_at_second(cells, side, end):
    return moved(outermost_first(longest_run(cells), end)[1], STEPS[side]) in cells


def sticks_out(cells, side):
    """Whether one cell alone lies farthest to that side."""
    first, second, *_ = outermost_first(cells, side)
    axis = 0 if STEPS[side][0] else 1
    return first[axis] != second[axis]


def opens(cells, side):
    return moved(longest_run(cells)[1], STEPS[side]) not in cells and any(
        moved(cell, STEPS[side]) in cells for cell in longest_run(cells)
    )


def has_corner(cells, one_side, other_side):
    step = moved(STEPS[one_side], STEPS[other_side])
    corner = moved((1, 1), step)
    return all(corner in run for run in runs(cells, 3))


def rises_to(cells, side):
    """Whether the cells of the outermost column on that side reach the top."""
    column = outermost_first(cells, side)[0][0]
    return (column, 0) in cells


# The shapes that a wording is checked for, the wording, and what it claims of the cells.
CLAIMS = {
    "en": [
        ("FILNTUVYZ", rf"{NUMBER} (?:across|side by side|horizontal|in a row)", has_row),
        ("FILNTUVYZ", rf"{NUMBER} (?:stacked|in a column|vertical)", has_column),
        ("FLZ", rf"{SIDE} (?:of )?the {SIDE}", attached_at_end),
        ("Y", rf"{SIDE} (?:of )?the second from the {SIDE}", attached_at_second),
        ("LPTY", rf"(?:stem|foot|bump|nub|tail) point(?:s|ing) (?:to the )?{SIDE}", sticks_out),
        ("U", rf"(?:opens|open|facing|faces) (?:to the )?{SIDE}", opens),
        ("V", rf"(?:corner|tip|bend) (?:at|in) the {SIDE} {SIDE}", has_corner),
        ("W", rf"(?:rising|climbing|climbs|rises) (?:to|towards) the {SIDE}", rises_to),
    ],
    "de": [
        ("FILNTUVYZ", rf"{NUMBER} (?:nebeneinander|quer|waagerecht)", has_row),
        ("FILNTUVYZ", rf"{NUMBER} (?:übereinander|senkrecht|hochkant)", has_column),
        ("FLZ", rf"{SIDE} (?:neben |von )?dem {SIDE}", attached_at_end),
        ("Y", rf"{SIDE} (?:neben |von )?dem zweiten von {SIDE}", attached_at_second),
        ("LPTY", rf"(?:stiel|fuß|nase|knubbel) (?:zeigt )?nach {SIDE}", sticks_out),
        ("U", rf"nach {SIDE} (?:offen|geöffnet)", opens),
        ("V", rf"(?:spitze|ecke|knick) {SIDE} {SIDE}", has_corner),
        ("W", rf"nach {SIDE} (?:ansteig|aufsteig|hochgeht)", rises_to),
    ],
}


@pytest.mark.parametrize("language", ["en", "de"])
def test_what_is_said_of_a_pose_is_true_of_its_cells(language):
    phrases = SpeakerLanguage(language, "pentomino", Random(0)).phrases
    checked = set()
    for shape, rotation, mirrored in product(PENTOMINOES, [0, 90, 180, 270], [False, True]):
        piece = Piece("p1", shape, "#000000", 0.5, 0.5, rotation=rotation, mirrored=mirrored)
        cells = posed_cells(shape, rotation, mirrored)
        for kind in ["geometry", "orientation"] * 40:
            said = phrases.draw(posed_list(language, kind, piece)).lower()
            assert not re.search(r"[{}()|]", said)
            for shapes, wording, holds in CLAIMS[language]:
                for match in re.finditer(wording, said) if shape in shapes else []:
                    assert holds(cells, *match.groups()), (piece, said)
                    checked.add(wording)
    assert checked == {wording for _, wording, _ in CLAIMS[language]}
