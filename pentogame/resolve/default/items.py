"""An item of a description: one word or one cue, with what the words around it make of it."""

from dataclasses import dataclass

from pentogame.resolve.default.counting import Count
from pentogame.words.language import Phrase


@dataclass(frozen=True, slots=True)
class Item:
    """One word, or the words of one cue, with its place in the phrase."""

    words: Phrase
    cue: str = ""
    """The cue's class in the language file, such as `relations.left`."""
    previous: str = "^"
    share: float = 1.0
    """A word that is said again within a phrase tells less each time."""
    negated: bool = False
    new_phrase: bool = False
    """Whether it starts a new noun phrase, which probably returns from a landmark to the target."""
    since_cue: int = 99
    """The number of items since the last cue; large if there has been none."""
    last_cue: str = ""
    has_article: bool = False
    earlier: str = ""
    """The way in which it refers to an earlier round, such as `last`."""
    count: Count | None = None
    """Set on an ordinal that counts pieces, rows or columns."""
    direction: str = ""
    context: str = ""
    """For a direction: `facing`, `part`, `number`, `among`, `before`, `later`, or none: a place."""
    context_words: Phrase = ()
    """The word that opened the context, and the part that it is said of: "stem points left"."""
    opens: str = ""
    """The context that it opens for the directions after it."""

    @property
    def is_relation(self) -> bool:
        return self.cue.startswith("relations")

    @property
    def relation(self) -> str:
        return self.cue.partition(".")[2]

    @property
    def is_worked_out(self) -> bool:
        """Whether its whole meaning is computed. A bare ordinal can be a name: "second baby"."""
        return bool(self.earlier or (self.count and not self.count.is_bare))

    @property
    def is_earlier_landmark(self) -> bool:
        """Whether it ends a phrase such as "below the one from last round"."""
        names_a_round = self.earlier in ("last", "before_last", "first", "any")
        return names_a_round and self.last_cue.startswith("relations.") and self.since_cue <= 4

    @property
    def is_within_figure(self) -> bool:
        """Whether it probably relates two parts of one piece: "one square above the middle"."""
        return self.context in ("facing", "part", "number")


Items = tuple[Item, ...]
