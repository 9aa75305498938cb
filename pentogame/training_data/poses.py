"""What a pentomino is made of and which way it lies, in words that turn with the piece."""

import re
from functools import cache

from pentogame.scene.pieces import Piece
from pentogame.training_data.phrases import source

_SLOT = re.compile(r"\{(\w+)\.([LRUD]+)\}")
_CLOCKWISE = ("up", "right", "down", "left")
# A slot's words are listed by direction, or by the line that two opposite directions share.
_LINES = {
    "up": "vertical",
    "down": "vertical",
    "left": "horizontal",
    "right": "horizontal",
    "up_right": "rising",
    "down_left": "rising",
    "up_left": "falling",
    "down_right": "falling",
}


def pose_parts(language: str) -> dict[str, str]:
    """The parts that `posed_list` refers to, such as `to_left`."""
    words = source(f"poses-{language}")
    parts = dict(words["parts"])
    for slot, lists in words["slots"].items():
        for direction, line in _LINES.items():
            listing = lists.get(direction) or lists.get(line)
            if listing:
                parts[f"{slot}_{direction}"] = listing
    return parts


def posed_list(language: str, kind: str, piece: Piece) -> str:
    """The piece's "geometry" or "orientation" list, true as it lies. Empty if it has none."""
    listing = source(f"poses-{language}")["shapes"][piece.shape].get(kind, "")
    return _turned(listing, round(piece.rotation / 90), piece.mirrored)


@cache
def _turned(listing: str, quarter_turns: int, mirrored: bool) -> str:
    def part(slot: re.Match[str]) -> str:
        sides = ["URDL".index(letter) for letter in slot[2]]
        sides = [((-side if mirrored else side) + quarter_turns) % 4 for side in sides]
        vertical_first = sorted(sides, key=lambda side: side % 2)
        return "{" + "_".join([slot[1], *(_CLOCKWISE[side] for side in vertical_first)]) + "}"

    return _SLOT.sub(part, listing)
