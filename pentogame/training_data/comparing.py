"""Picks a piece out of a group: "the lower of the two crosses", "the longest of all"."""

from collections.abc import Sequence
from functools import cache
from random import Random
from string import Template

from pentogame.scene.outlines import outline
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.colours import ColourNames
from pentogame.training_data.phrases import PhraseList, patterns, source, split_gender
from pentogame.training_data.places import comparisons_won

_LARGEST_GROUP = 4
_LEAD_IN_PLACE = 0.12
_LEAD_IN_LENGTH = 1.15  # as a ratio
_LEAD_IN_SLIMNESS = 1.6  # of long side to short side, so that an L beats a T but a P does not
# The chunkier of two pentominoes has the higher rank. The long ones have none.
_CHUNKINESS = {"P": 3, "U": 2, "X": 2, "F": 1, "T": 1, "V": 1, "W": 1, "Z": 1}
_PLACES = ("left", "right", "top", "bottom", "central")


class Comparisons:
    def __init__(
        self, language: str, phrases: PhraseList, colours: ColourNames, random: Random
    ) -> None:
        self._words = source(f"comparing-{language}")
        self._phrases = phrases
        self._colours = colours
        self._random = random

    def sentence(self, scene: Scene, target: Piece) -> str | None:
        """A comparison that the target wins, or None if the speaker finds none."""
        others = [piece for piece in scene.pieces if piece is not target]
        groups = {
            "shape": [piece for piece in others if piece.shape == target.shape],
            "colour": [piece for piece in others if self._colours.alike(target.color, piece.color)],
        }
        groups = {key: group for key, group in groups.items() if 0 < len(group) < _LARGEST_GROUP}
        groups["board"] = others
        wins = {key: measures_won(scene.family, target, group) for key, group in groups.items()}
        # Lightness is compared between shades of one colour, and not between a red and a blue T.
        if "shape" in wins:
            wins["shape"] = [name for name in wins["shape"] if name not in ("dark", "light")]
        usable = [key for key in groups if wins[key]]
        if not usable:
            return None
        shared = self._random.choice(usable)
        # A place tells nearly any two pieces apart, so the rarer measures need more weight.
        weights = [1 if name in _PLACES else 1.5 for name in wins[shared]]
        (measure,) = self._random.choices(wins[shared], weights)
        plural = self._plural(scene.family, target, shared)
        return self._worded(measure, plural, len(groups[shared]) + 1, shared == "board")

    def _plural(self, family: str, target: Piece, shared: str) -> str:
        """What the group is called. In German it starts with the article of one member."""
        if shared == "shape":
            named = self._words["plurals"][family][target.shape]
            unnamed = family == "pentomino" and self._random.random() < 0.04
            return self._phrases.draw(self._words["alike"] if unnamed else named)
        if shared == "board":
            return self._phrases.draw(self._words["any"])
        gender, noun = split_gender(self._phrases.draw(self._words["ones"]))
        colour = self._phrases.draw(self._colours.words_for(target.color, False, self._random))
        return f"{gender} {colour} {noun}".strip()

    def _worded(self, measure: str, plural: str, count: int, whole_board: bool) -> str:
        degree = "two" if count == 2 else "more"
        gender, group = split_gender(plural)
        frame = self._phrases.draw(self._words["frames"]["board" if whole_board else degree])
        listing = self._words["measures"][measure][degree]
        if "$short" in frame:
            listing = ", ".join(pattern for pattern in patterns(listing) if pattern[0] == "<")
        marked = self._phrases.draw(listing)
        form = "short" if "$short" in frame else "adjective" if marked[0] == "<" else "phrase"
        pick = self._phrases.draw(self._words["picks"][form]).replace("$words", marked[1:])
        pick = pick.replace("%", gender).replace("~", "e")
        number = self._words["counts"].get(str(count), "")
        return Template(frame).substitute(
            pick=pick,
            short=pick,
            count=self._phrases.draw(number),
            group=group.replace("~", "e"),
            these=group.replace("~", "en"),
            dative=_dative(group).replace("~", "en"),
        )


def measures_won(family: str, target: Piece, rivals: Sequence[Piece]) -> list[str]:
    """The measures of place, size, lightness and build in which the target leads all rivals."""
    won = comparisons_won(target, rivals)
    if len(rivals) == 2:
        if _is_between(target.x, [rival.x for rival in rivals]):
            won.append("between_columns")
        elif _is_between(target.y, [rival.y for rival in rivals]):
            won.append("between_rows")
    width, height = _extent(family, target)
    extents = [_extent(family, rival) for rival in rivals]
    widths, heights = zip(*extents, strict=True)
    length = max(width, height)
    oblong = _slimness(width, height) > _LEAD_IN_SLIMNESS
    slimmest_rival = max(_slimness(*extent) for extent in extents)
    flattest_in_build = all(width / height > across / up for across, up in extents)
    builds = {
        "flat": width > height and flattest_in_build and height * _LEAD_IN_LENGTH < min(heights),
        "tall": height >= width and height > _LEAD_IN_LENGTH * max(heights),
        "wide": width >= height and width > _LEAD_IN_LENGTH * max(widths),
        "long": oblong and length > _LEAD_IN_LENGTH * max(*widths, *heights),
        "thin": _slimness(width, height) > _LEAD_IN_SLIMNESS * slimmest_rival,
        "compact": family == "pentomino" and _is_chunkiest(target, rivals),
    }
    return won + [name for name, leads in builds.items() if leads]


def _is_between(value: float, others: list[float]) -> bool:
    return min(others) + _LEAD_IN_PLACE < value < max(others) - _LEAD_IN_PLACE


def _is_chunkiest(target: Piece, rivals: Sequence[Piece]) -> bool:
    best_rival = max(_CHUNKINESS.get(rival.shape, 0) for rival in rivals)
    return _CHUNKINESS.get(target.shape, 0) > max(best_rival, 1)


def _slimness(width: float, height: float) -> float:
    return max(width, height) / min(width, height)


def _extent(family: str, piece: Piece) -> tuple[float, float]:
    """The piece's width and height on the board."""
    width, height = _unit_extent(family, piece.shape, piece.rotation, piece.mirrored)
    return width * piece.size, height * piece.size


@cache
def _unit_extent(family: str, shape: str, rotation: float, mirrored: bool) -> tuple[float, float]:
    piece = Piece("", shape, "#000000", 0.5, 0.5, size=1, rotation=rotation, mirrored=mirrored)
    xs, ys = zip(*(point for polygon in outline(family, piece) for point in polygon), strict=True)
    return round(max(xs) - min(xs), 3), round(max(ys) - min(ys), 3)


def _dative(plural: str) -> str:
    """A German plural noun, which has a capital, takes an n unless it ends in n or s."""
    last_word = plural.rpartition(" ")[2]
    takes_n = last_word[:1].isupper() and last_word[-1] not in "ns" and " mit " not in plural
    return plural + "n" if takes_n else plural
