"""What a shape may be called, in any pose and in the pose that it has."""

from collections.abc import Mapping
from random import Random

from pentogame.scene.pentominoes import posed_cells
from pentogame.scene.pieces import Piece
from pentogame.training_data.phrases import PhraseList, source

# Some letters are far better known as names of their pentomino than others.
_LETTER_SHARE = {"T": 0.4, "L": 0.3, "U": 0.3, "Z": 0.28, "I": 0.12, "X": 0.12}
_USUAL_LETTER_SHARE = 0.2
_OBLONG = "ILNPY"
_PLURALS = ("Stufen", "stufen", "stairs", "steps", "teeth", "jaws")


class ShapeNames:
    def __init__(self, language: str, family: str, phrases: PhraseList, random: Random) -> None:
        self._words = source(f"{family}-{language}")
        self._metaphors = source(f"metaphors-{language}")[family]
        self._phrases = phrases
        self._random = random

    def name(self, piece: Piece) -> str:
        """A name that fits the shape however it lies."""
        words = self._words["shapes"][piece.shape]
        share = _LETTER_SHARE.get(piece.shape, _USUAL_LETTER_SHARE)
        if "letter" in words and self._random.random() < share:
            return self._spell(self._words["lettered"], piece)
        return self._phrases.draw(words["names"])

    def short_name(self, piece: Piece) -> str:
        """A name of a few words, which leaves room to say more of the piece.

        It is no plural, because the verbs that follow it are in the singular.
        """
        while True:
            name = self.name(piece)
            if name[0] != ">" and len(name.split()) <= 3 and not name.endswith(_PLURALS):
                return name

    def posed_name(self, piece: Piece) -> str | None:
        """A name that fits the piece only in some poses, its present one among them."""
        words = self._words["shapes"][piece.shape]
        if "letter" not in words:
            return None
        lists = _lists_for_pose(words, piece)
        turned_letter_share = 0.5 if piece.shape in "LTUZ" else 0.25
        if piece.shape not in "IX" and self._random.random() < turned_letter_share:
            # Of poses that look alike the first is the plainest: a mirrored T is just a T.
            lists = _lists_for_pose(self._words["turned"], piece)[:1]
        return self._spell(self._random.choice(lists), piece) if lists else None

    def metaphor(self, piece: Piece) -> str:
        """One of the many things that the piece looks like as it lies, beyond its usual names."""
        lists = self._metaphors[piece.shape]
        return self._phrases.draw(", ".join([lists["any"], *_lists_for_pose(lists, piece)]))

    def orientation(self, piece: Piece) -> str | None:
        """A word for standing or lying, where the shape has a long side."""
        if "tall" not in self._words or piece.shape not in _OBLONG:
            return None
        columns, rows = zip(*posed_cells(piece.shape, piece.rotation, piece.mirrored), strict=True)
        return self._phrases.draw(self._words["tall" if max(rows) > max(columns) else "wide"])

    def _spell(self, listing: str, piece: Piece) -> str:
        """Draw a phrase from the list, with a spelling of the piece's letter in place of `@`."""
        letter = self._phrases.draw(self._words["shapes"][piece.shape]["letter"])
        return self._phrases.draw(listing).replace("@", letter)


def _lists_for_pose(lists: Mapping[str, str], piece: Piece) -> list[str]:
    """The word lists whose key names a pose that looks like the piece's.

    Such a key lists rotations in degrees, with an `m` before the mirrored ones: "90 m270".
    """
    fitting = []
    for key, listing in lists.items():
        if not key[-1].isdigit():
            continue
        seen = posed_cells(piece.shape, piece.rotation, piece.mirrored)
        for pose in key.split():
            if posed_cells(piece.shape, int(pose.lstrip("m")), pose.startswith("m")) == seen:
                fitting.append(listing)
                break
    return fitting
