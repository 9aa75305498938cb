"""Describes pieces to one player, in words that the two of them come to share."""

from collections import Counter, defaultdict
from dataclasses import replace

from pentogame.describe.description import Description, PhraseTester
from pentogame.describe.layout import is_striking, neighbours, telling_pose
from pentogame.describe.parsing import PartRole, Role
from pentogame.describe.repertoire import Part
from pentogame.describe.vocabulary import Vocabulary
from pentogame.describe.wording import Length, Plan
from pentogame.resolve.default.memory import looks_of
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import split_words

_PARTS_RECALLED = 12
# The log odds for the target at which this player understands a name, and at which anyone would.
_UNDERSTOOD = 0.5
_PLAINLY_TRUE = 1.0
# A word is common if it occurs in this share of the training rounds.
_COMMON_FREQUENCY = 0.015
_WORTH_OF_A_STRIKING_POSE = 1.5
# A landmark is easy to name if the resolver is this sure of it after its short name.
_BELIEF_IN_A_LANDMARK = 0.9
# The partner must first find the landmark, so a place that tells as much is better.
_ODDNESS_OF_A_LANDMARK = 0.6
_ODDNESS_OF_ITS_COLOUR = 0.5
# Anyone finds "the cross", but not "the priest" before that figure has been called so.
_ODDNESS_OF_A_NEW_FIGURE = 0.7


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
        self._colours: dict[str, Part] = {}
        """Its last word for each look's colour."""

    def learn(self, example: Example) -> None:
        """Learn from a round that the player described."""
        self._resolver.learn(example)
        self._common_ground.learn(example)

    def describe(self, scene: Scene, target: str) -> Description:
        """Describe the target. This counts as a mention, so its next description is shorter."""
        vocabulary = self._vocabulary
        tester = PhraseTester(self._resolver, vocabulary.senses, scene, target)
        look, parts, name = self._ways_to_say(tester)
        parts["pose"] = self._poses(tester)
        parts["landmark"] = self._landmarks(tester)
        names = [name] if name else parts["name"]
        length = self._length(look)
        words_last_time = self._words_used.get(look, 0)
        if name and look in self._names and name.words != self._names[look].words:
            # A name that the computer has just taken up gets its article.
            length = "brief"
            words_last_time = 0
        description = Description(parts, names, tester, vocabulary.wording, length, words_last_time)
        self._mentions[look] += 1
        self._words_used[look] = len(description.first)
        for part in description.said:
            if part.role == "name":
                self._names[look] = part
            elif part.role == "colour":
                self._colours[look] = part
        return description

    def _ways_to_say(
        self, tester: PhraseTester
    ) -> tuple[str, dict[PartRole, list[Part]], Part | None]:
        """The look of the tester's piece, the phrases that are true of it, and its agreed name."""
        repertoire = self._vocabulary.repertoire
        index = tester.scene.index(tester.piece.id)
        shape, colour, look = looks_of(tester.scene).keys[index]
        parts = repertoire.about(tester.features, index, has_twin=tester.has_twin())
        agreed_colour = self._common_ground.colour(look, colour, tester) or self._colours.get(look)
        if parts["colour"] and agreed_colour:
            parts["colour"] = [replace(agreed_colour, oddness=0.0)]
        name = self._names.get(look)
        # A twin that lies otherwise has the same look, and may be no "vertical stick".
        if name and tester.has_twin() and name.words not in [n.words for n in parts["name"]]:
            name = None
        name = self._common_ground.name(look, shape, parts["name"], tester) or name
        return look, parts, name and replace(name, oddness=0.0)

    def _poses(self, tester: PhraseTester) -> list[Part]:
        """The piece's pose, if it is worth saying and the model knows the words for it."""
        pose = telling_pose(tester.scene, tester.piece)
        wording = self._vocabulary.wording.grammar.poses.get(pose) if pose else None
        if not wording or not all(map(self._vocabulary.senses.frequency, split_words(wording))):
            return []
        before, _, after = wording.partition("@")
        worth = _WORTH_OF_A_STRIKING_POSE * is_striking(tester.piece, pose)
        part = Part("pose", tuple(before.split()), detail=tuple(after.split()))
        return [replace(part, worth_at_first=worth)]

    def _landmarks(self, tester: PhraseTester) -> list[Part]:
        """The relations to those neighbours that are easy to name."""
        grammar = self._vocabulary.wording.grammar
        found = []
        for side, other in neighbours(tester.scene, tester.piece).items():
            # "The cross left of the cross" would only confuse.
            if side not in grammar.relations or other.shape == tester.piece.shape:
                continue
            plan = self._short_name(tester.with_target(other.id))
            if plan:
                words = tuple(word for part in plan for word in part.words)
                oddness = _ODDNESS_OF_A_LANDMARK + sum(part.oddness for part in plan)
                phrase = grammar.beside(side, plan[-1].gender, words)
                found.append(Part("landmark", phrase, oddness=oddness))
        return found

    def _short_name(self, tester: PhraseTester) -> Plan:
        """A noun that fits the tester's piece alone, with its colour if need be."""
        wording = self._vocabulary.wording
        _, parts, agreed = self._ways_to_say(tester)
        name = agreed or next(iter(parts["name"]), None)
        if not name or name.detail or len(name.words) > 1 or not name.gender:
            return ()
        shapes = [piece.shape for piece in tester.scene.pieces]
        if not agreed and tester.scene.family != "pentomino":
            name = replace(name, oddness=_ODDNESS_OF_A_NEW_FIGURE)
        plan: Plan = (name,)
        if shapes.count(tester.piece.shape) > 1:
            if tester.has_twin() or not parts["colour"]:
                return ()
            plan = (replace(parts["colour"][0], oddness=_ODDNESS_OF_ITS_COLOUR), name)
        is_clear = tester.belief(wording.opening(plan, "brief")) >= _BELIEF_IN_A_LANDMARK
        return plan if is_clear else ()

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
