"""Simulated speakers, who choose true things to say of a target until it stands out."""

from random import Random

from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.colours import ColourNames
from pentogame.training_data.phrases import PhraseList, source
from pentogame.training_data.places import comparisons_won, regions_for, size_class
from pentogame.training_data.shapes import ShapeNames
from pentogame.training_data.wording import Content, SentenceBuilder


class SpeakerLanguage:
    """All that the speakers of one model can say."""

    def __init__(self, code: str, family: str, random: Random) -> None:
        parts = {
            **source(f"speech-{code}")["parts"],
            "family": source(f"{family}-{code}")["family"],
        }
        self.code = code
        self.family = family
        self.random = random
        self.phrases = PhraseList(parts, random)
        self.colours = ColourNames(code)
        self.shapes = ShapeNames(code, family, self.phrases, random)
        self.wording = SentenceBuilder(code, self.phrases, random)

    def colour(self, piece: Piece, exact: bool) -> str:
        return self.phrases.draw(self.colours.words_for(piece.color, exact, self.random))

    def places(self, scene: Scene, target: Piece, rivals: list[Piece]) -> list[str]:
        regions = regions_for(scene, target, rivals, self.random)
        return [self.phrases.draw(region[self.code]) for region in regions]

    def quality(self, table: str, name: str) -> str:
        return self.phrases.draw(source("places")[table][name][self.code])


class SimulatedSpeaker:
    """Has habits of their own, keeps to the names that they have used, and gets briefer."""

    def __init__(self, language: SpeakerLanguage, exactness: float) -> None:
        """`exactness` is the taste for colour words such as "teal" over ones such as "green"."""
        self._language = language
        self._random = random = language.random
        self._exactness = exactness * random.uniform(0.4, 1.6)
        self._chattiness = random.random()
        self._loyalty = random.uniform(0.45, 0.95)
        self._likes_colour = random.uniform(0.6, 1)
        self._likes_place = random.uniform(0.1, 0.75)
        self._coins_nickname = random.random() < 0.2
        self._nickname: tuple[str, str] | None = None
        self._names: dict[str, str] = {}
        self._shape_names: dict[str, str] = {}
        self._colour_words: dict[str, str] = {}

    def describe(self, scene: Scene, target: Piece) -> list[str]:
        again = target.id in self._names
        content = self._nicknamed(target) or self._content(scene, target, again)
        self._names[target.id] = content.name or self._names.get(target.id, "")
        return self._language.wording.sentence(content, self._chattiness * (0.55 if again else 1))

    def _nicknamed(self, target: Piece) -> Content | None:
        if self._coins_nickname and not self._nickname and self._chance(0.25):
            self._nickname = target.id, self._coin()
            colour = self._colour(target) if self._chance(0.4) else ""
            return Content(self._nickname[1], colour)
        if self._nickname and self._nickname[0] == target.id and self._chance(0.9):
            return Content(self._nickname[1])
        return None

    def _coin(self) -> str:
        """A word of this speaker's alone: a shared one would be learnt as some shape's name."""
        syllables = [
            self._random.choice(["bl", "z", "kr", "fl", "gn", "w", "j", "sn", "m", "d"])
            + self._random.choice("aeiou")
            for _ in range(2)
        ]
        word = "".join(syllables) + self._random.choice(["x", "p", "mp", "ng", "bo", "ff"])
        return f"der {word}" if self._language.code == "de" else word

    def _content(self, scene: Scene, target: Piece, again: bool) -> Content:
        language, content = self._language, Content()
        rivals = [piece for piece in scene.pieces if piece is not target]
        same_colour = [p for p in rivals if language.colours.alike(target.color, p.color)]
        if self._chance(self._likes_colour if len(same_colour) < len(rivals) else 0.03):
            content.colour, rivals = self._colour(target), same_colour
        if self._chance(0.88 if rivals else 0.7):
            content.name = self._name(target)
            rivals = [piece for piece in rivals if piece.shape == target.shape]
            if self._chance(0.13) and (lie := language.shapes.lie(target)):
                content.qualities.append(lie)
            elif not again and self._chance(0.15 * self._chattiness):
                self._add_second_name(content, target)

        if not rivals and bool(content.name) != bool(content.colour) and self._chance(0.14):
            content.qualities.insert(0, language.wording.draw("only"))
            content.definite = True
        elif rivals and self._chance(0.42) and (won := self._comparisons(content, target, rivals)):
            content.qualities.insert(0, language.quality("comparisons", self._random.choice(won)))
            content.definite, rivals = True, []
        elif (size := size_class(scene, target)) and self._chance(0.5 if rivals else 0.25):
            content.qualities.insert(0, language.quality("sizes", size))
            rivals = [piece for piece in rivals if size_class(scene, piece) == size]

        need = 0.9 if rivals else self._likes_place * (0.6 if again else 1)
        if content == Content() or self._chance(need * (0.3 if content.definite else 1)):
            content.places = language.places(scene, target, rivals)
        return content

    def _comparisons(self, content: Content, target: Piece, rivals: list[Piece]) -> list[str]:
        won = comparisons_won(target, rivals)
        # Lightness is compared between shades of one colour, and seldom across colours.
        return (
            won
            if content.colour or self._chance(0.3)
            else [w for w in won if w not in ("dark", "light")]
        )

    def _name(self, target: Piece) -> str:
        if self._names.get(target.id) and self._chance(self._loyalty):
            return (
                _shortened(self._names[target.id]) if self._chance(0.3) else self._names[target.id]
            )
        if self._chance(0.36) and (posed := self._language.shapes.posed_name(target)):
            return posed
        if target.shape not in self._shape_names or not self._chance(self._loyalty):
            self._shape_names[target.shape] = self._language.shapes.name(target)
        return self._shape_names[target.shape]

    def _add_second_name(self, content: Content, target: Piece) -> None:
        other = self._language.shapes.posed_name(target) or self._language.shapes.name(target)
        if other != content.name:
            content.qualities.append(self._language.wording.aside(other))

    def _colour(self, target: Piece) -> str:
        if target.color not in self._colour_words or not self._chance(self._loyalty):
            exact = self._chance(self._exactness)
            self._colour_words[target.color] = self._language.colour(target, exact)
        return self._colour_words[target.color]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _shortened(name: str) -> str:
    """Drops the padding of a name such as "t shaped piece"."""
    return name.split(" shape")[0] if len(name.split()[0]) == 1 else name
