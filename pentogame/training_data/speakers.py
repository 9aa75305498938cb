"""Simulated speakers, who choose true things to say of a target until it stands out."""

from random import Random

from pentogame.scene.pentominoes import posed_cells
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.colours import ColourNames
from pentogame.training_data.comparing import Comparisons
from pentogame.training_data.phrases import PhraseList, source
from pentogame.training_data.places import comparisons_won, regions_for, size_class
from pentogame.training_data.poses import pose_parts, posed_list
from pentogame.training_data.sentences import Content, SentenceBuilder
from pentogame.training_data.shapes import ShapeNames

# How often a speaker tries each way of describing. "plain" is by colour, name, size and place.
_STYLES = {
    "pentomino": {"plain": 50, "geometry": 14, "orientation": 12, "comparing": 13, "metaphor": 11},
    "tangram": {"plain": 70, "comparing": 18, "metaphor": 12},
}


class SpeakerLanguage:
    """The words, sentence patterns and random numbers that one model's speakers share."""

    def __init__(self, code: str, family: str, random: Random) -> None:
        parts = {
            **source(f"speech-{code}")["parts"],
            **pose_parts(code),
            "family": source(f"{family}-{code}")["family"],
        }
        self.code = code
        self.family = family
        self.random = random
        self.phrases = PhraseList(parts, random)
        self.colours = ColourNames(code)
        self.shapes = ShapeNames(code, family, self.phrases, random)
        self.comparisons = Comparisons(code, self.phrases, self.colours, random)
        self.sentences = SentenceBuilder(code, self.phrases, random)

    def colour(self, piece: Piece, exact: bool) -> str:
        return self.phrases.draw(self.colours.words_for(piece.color, exact, self.random))

    def places(self, scene: Scene, target: Piece, rivals: list[Piece]) -> list[str]:
        regions = regions_for(scene, target, rivals, self.random)
        return [self.phrases.draw(region[self.code]) for region in regions]

    def quality(self, table: str, name: str) -> str:
        return self.phrases.draw(source("places")[table][name][self.code])


class SimulatedSpeaker:
    """A speaker who has habits, tends to reuse their own names, and gets briefer."""

    def __init__(self, language: SpeakerLanguage, exactness: float, plain: bool) -> None:
        """`exactness` is the taste for colour words such as "teal" over ones such as "green"."""
        self._language = language
        self._styles = {"plain": 1} if plain else _STYLES[language.family]
        random = language.random
        self._random = language.random
        self._exactness = exactness * random.uniform(0.4, 1.6)
        self._chattiness = random.random()
        self._consistency = random.uniform(0.45, 0.95)
        self._likes_colour = random.uniform(0.6, 1)
        self._likes_place = random.uniform(0.1, 0.75)
        self._coins_nickname = random.random() < 0.2
        self._nickname = ""
        self._nicknamed_id = ""
        self._names: dict[str, str] = {}
        self._shape_names: dict[str, str] = {}
        self._colour_words: dict[str, str] = {}

    def describe(self, scene: Scene, target: Piece) -> list[str]:
        described_before = target.id in self._names
        content = (
            self._nickname_content(target)
            or self._elaborate_content(scene, target)
            or self._content(scene, target, described_before)
        )
        self._names[target.id] = content.name or self._names.get(target.id, "")
        chattiness = self._chattiness * (0.55 if described_before else 1)
        return self._language.sentences.build(content, chattiness)

    def _nickname_content(self, target: Piece) -> Content | None:
        """A description by nickname, if the speaker coins one now or has one for the target."""
        if self._coins_nickname and not self._nickname and self._chance(0.25):
            self._nicknamed_id = target.id
            self._nickname = self._coin_nickname()
            colour = self._colour(target) if self._chance(0.4) else ""
            return Content(self._nickname, colour)
        if self._nickname and self._nicknamed_id == target.id and self._chance(0.9):
            return Content(self._nickname)
        return None

    def _coin_nickname(self) -> str:
        """Make up a new word. One that speakers shared would be learnt as some shape's name."""
        syllables = [
            self._random.choice(["bl", "z", "kr", "fl", "gn", "w", "j", "sn", "m", "d"])
            + self._random.choice("aeiou")
            for _ in range(2)
        ]
        word = "".join(syllables) + self._random.choice(["x", "p", "mp", "ng", "bo", "ff"])
        return f"der {word}" if self._language.code == "de" else word

    def _elaborate_content(self, scene: Scene, target: Piece) -> Content | None:
        """A description for when colour and name will not do, if the speaker chooses one."""
        (style,) = self._random.choices(list(self._styles), list(self._styles.values()))
        if style == "plain":
            return None
        if style == "comparing":
            return self._comparing_content(scene, target)
        if style == "metaphor":
            content = self._metaphor_content(target)
        else:
            content = self._pose_content(style, target)
        if content == Content():
            return None
        rivals = [
            piece for piece in scene.pieces if piece is not target and piece.shape == target.shape
        ]
        if style != "metaphor":
            rivals = [piece for piece in rivals if _cells(piece) == _cells(target)]
        if self._chance(0.45 if rivals else 0.15):
            content.colour = self._colour(target)
            alike = self._language.colours.alike
            rivals = [piece for piece in rivals if alike(target.color, piece.color)]
        if self._chance(0.85 if rivals else 0.27):
            content.places = self._language.places(scene, target, rivals)
        return content

    def _comparing_content(self, scene: Scene, target: Piece) -> Content | None:
        sentence = self._language.comparisons.sentence(scene, target)
        if not sentence:
            return None
        places = self._language.places(scene, target, []) if self._chance(0.12) else []
        return Content(statement=sentence, places=[place for place in places if place[0] != "<"])

    def _metaphor_content(self, target: Piece) -> Content:
        metaphor = self._language.shapes.metaphor(target)
        if self._chance(0.5):
            return Content(metaphor)
        return Content(statement=self._language.sentences.simile(metaphor))

    def _pose_content(self, style: str, target: Piece) -> Content:
        """The piece's geometry or orientation, at times with a name. An X has no orientation."""
        language = self._language
        listing = posed_list(language.code, style, target)
        if not listing:
            return Content()
        phrase = language.phrases.draw(listing)
        content = Content(qualities=[phrase]) if phrase[0] in "<>" else Content(statement=phrase)
        chance_of_name = 0.1 if style == "geometry" else 0.7 if content.qualities else 0.4
        if self._chance(chance_of_name):
            content.name = language.shapes.short_name(target)
        return content

    def _content(self, scene: Scene, target: Piece, described_before: bool) -> Content:
        """Choose a colour, name, quality and place. Each is likelier while rivals remain.

        The rivals are the other pieces that fit what has been chosen so far.
        """
        language = self._language
        content = Content()
        rivals = [piece for piece in scene.pieces if piece is not target]
        same_colour = [
            piece for piece in rivals if language.colours.alike(target.color, piece.color)
        ]
        if self._chance(self._likes_colour if len(same_colour) < len(rivals) else 0.03):
            content.colour = self._colour(target)
            rivals = same_colour
        if self._chance(0.88 if rivals else 0.7):
            content.name = self._name(target)
            rivals = [piece for piece in rivals if piece.shape == target.shape]
            orientation = language.shapes.orientation(target) if self._chance(0.13) else None
            if orientation:
                content.qualities.append(orientation)
            elif not described_before and self._chance(0.15 * self._chattiness):
                self._add_second_name(content, target)

        rivals = self._add_quality(content, scene, target, rivals)

        taste_for_place = self._likes_place * (0.6 if described_before else 1)
        chance_of_place = 0.9 if rivals else taste_for_place
        if content.definite:
            chance_of_place *= 0.3
        if content == Content() or self._chance(chance_of_place):
            content.places = language.places(scene, target, rivals)
        return content

    def _add_quality(
        self, content: Content, scene: Scene, target: Piece, rivals: list[Piece]
    ) -> list[Piece]:
        """Perhaps add "only", a comparison or a size, and return the rivals that remain."""
        language = self._language
        name_or_colour_alone = bool(content.name) != bool(content.colour)
        if not rivals and name_or_colour_alone and self._chance(0.14):
            content.qualities.insert(0, language.sentences.draw("only"))
            content.definite = True
            return []
        if rivals and self._chance(0.42):
            won = self._comparisons(content, target, rivals)
            if won:
                comparison = self._random.choice(won)
                content.qualities.insert(0, language.quality("comparisons", comparison))
                content.definite = True
                return []
        size = size_class(scene, target)
        if size and self._chance(0.5 if rivals else 0.25):
            content.qualities.insert(0, language.quality("sizes", size))
            return [piece for piece in rivals if size_class(scene, piece) == size]
        return rivals

    def _comparisons(self, content: Content, target: Piece, rivals: list[Piece]) -> list[str]:
        won = comparisons_won(target, rivals)
        # Lightness is compared between shades of one colour, and seldom across colours.
        if content.colour or self._chance(0.3):
            return won
        return [comparison for comparison in won if comparison not in ("dark", "light")]

    def _name(self, target: Piece) -> str:
        last_name = self._names.get(target.id)
        if last_name and self._chance(self._consistency):
            return _shortened(last_name) if self._chance(0.3) else last_name
        if self._chance(0.36):
            posed_name = self._language.shapes.posed_name(target)
            if posed_name:
                return posed_name
        if target.shape not in self._shape_names or not self._chance(self._consistency):
            self._shape_names[target.shape] = self._language.shapes.name(target)
        return self._shape_names[target.shape]

    def _add_second_name(self, content: Content, target: Piece) -> None:
        other = self._language.shapes.posed_name(target) or self._language.shapes.name(target)
        if other != content.name:
            content.qualities.append(self._language.sentences.aside(other))

    def _colour(self, target: Piece) -> str:
        if target.color not in self._colour_words or not self._chance(self._consistency):
            exact = self._chance(self._exactness)
            self._colour_words[target.color] = self._language.colour(target, exact)
        return self._colour_words[target.color]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _cells(piece: Piece) -> frozenset[tuple[int, int]]:
    return posed_cells(piece.shape, piece.rotation, piece.mirrored)


def _shortened(name: str) -> str:
    """Drops the padding of a name such as "t shaped piece"."""
    return name.split(" shape")[0] if len(name.split()[0]) == 1 else name
