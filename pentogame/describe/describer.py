"""Describes pieces to one player, in words that the two of them come to share."""

from collections import Counter, defaultdict
from dataclasses import replace

from pentogame.describe.description import Description, PhraseTester
from pentogame.describe.parsing import Role
from pentogame.describe.repertoire import Part
from pentogame.describe.vocabulary import Vocabulary
from pentogame.describe.wording import Length
from pentogame.resolve.default.memory import looks_of
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene

_PARTS_RECALLED = 12
# The log odds for the target at which this player understands a name, and at which anyone would.
_UNDERSTOOD = 0.5
_PLAINLY_TRUE = 1.0
# A word is common if it occurs in this share of the training rounds.
_COMMON_FREQUENCY = 0.015


class Describer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.forget()

    def forget(self) -> None:
        self._resolver = self._vocabulary.model.resolver()
        self._common_ground = _CommonGround(self._vocabulary)
        self._mentions: Counter[str] = Counter()
        self._words_used: dict[str, int] = {}
        self._names: dict[str, Part] = {}
        """What the computer last called each look."""

    def learn(self, example: Example) -> None:
        """Learn from a round that the player described."""
        self._resolver.learn(example)
        self._common_ground.learn(example)

    def describe(self, scene: Scene, target: str) -> Description:
        """Describe the target. This counts as a mention, so its next description is shorter."""
        vocabulary = self._vocabulary
        index = scene.index(target)
        shape, colour, look = looks_of(scene).keys[index]
        tester = PhraseTester(self._resolver, vocabulary.senses, scene, target)
        parts = vocabulary.repertoire.about(tester.features, index, has_twin=tester.has_twin)
        if parts["colour"]:
            own_colour = self._common_ground.colour(look, colour, tester)
            if own_colour:
                parts["colour"] = [own_colour]
        name = self._common_ground.name(look, shape, parts["name"], tester) or self._names.get(look)
        names = [replace(name, oddness=0.0)] if name else parts["name"]
        length = self._length(look)
        words_last_time = self._words_used.get(look, 0)
        if name and look in self._names and name.words != self._names[look].words:
            # A name that the computer has just taken up gets its article.
            length = "brief"
            words_last_time = 0
        description = Description(parts, names, tester, vocabulary.wording, length, words_last_time)
        self._mentions[look] += 1
        self._words_used[look] = len(description.first)
        name_said = next((part for part in description.said if part.role == "name"), None)
        if name_said:
            self._names[look] = name_said
        return description

    def _length(self, look: str) -> Length:
        mentions = self._mentions[look]
        if self._common_ground.was_described(look):
            mentions += 1
        if mentions == 0:
            return "full"
        if mentions == 1:
            return "brief"
        return "bare"


class _CommonGround:
    """The names and colours that the player has used, which the computer may take up."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._player_parts: dict[str, list[Part]] = {}
        """What the player said, latest first, by the resolver's key for a shape, colour or look."""
        self._shapes_of: dict[str, Counter[str]] = defaultdict(Counter)
        """For each word, the number of rounds in which the player said it of each shape."""

    def learn(self, example: Example) -> None:
        keys = looks_of(example.scene).keys[example.scene.index(example.target)]
        shape, _, _ = keys
        parts = self._vocabulary.own_words.parts(example.tokens)
        for key in keys:
            self._player_parts[key] = [*parts, *self._player_parts.get(key, [])][:_PARTS_RECALLED]
        for word in set(example.tokens):
            self._shapes_of[word][shape] += 1

    def was_described(self, look: str) -> bool:
        return look in self._player_parts

    def colour(self, look: str, colour: str, tester: PhraseTester) -> Part | None:
        """The player's word for the target's colour, if they have one that fits."""
        said = self._said("colour", look, colour)
        return next((part for part in said if tester.fit(part) > 0), None)

    def name(self, look: str, shape: str, stock: list[Part], tester: PhraseTester) -> Part | None:
        """The player's name for the target, or else for its shape, if they have one."""
        names_of_this_piece = self._said("name", look)
        for part in self._said("name", look, shape):
            if self._is_name(part, shape, tester, part in names_of_this_piece):
                return self._respelt(part, stock, tester)
        return None

    def _said(self, role: Role, *keys: str) -> list[Part]:
        parts = [part for key in keys for part in self._player_parts.get(key, [])]
        return [part for part in parts if part.role == role]

    def _is_name(self, part: Part, shape: str, tester: PhraseTester, of_this_piece: bool) -> bool:
        frequency = self._vocabulary.senses.frequency
        rarest = min(part.words + part.detail, key=frequency)
        uses = self._shapes_of.get(rarest, Counter())
        if frequency(rarest) < _COMMON_FREQUENCY:
            if of_this_piece and uses.keys() == {shape}:
                return True
        elif tester.fit(part) < 0 and uses[shape] < 2:
            return False  # a player who once says "the cross" of an L was looking at another piece
        return tester.contrast(part.words + part.detail, ()) >= _UNDERSTOOD

    def _respelt(self, name: Part, stock: list[Part], tester: PhraseTester) -> Part:
        """Turn a recogniser's "tea" into the letter T, if the piece is a T."""
        word = " ".join(name.words)
        letter = next((part for part in stock if len(" ".join(part.words)) == 1), None)
        is_spelt = word in self._vocabulary.wording.grammar.spelt_letters
        if letter and is_spelt and tester.fit(name) >= _PLAINLY_TRUE:
            return replace(letter, detail=name.detail)
        return name
