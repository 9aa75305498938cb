"""Tells the words that steer the game from those that describe a piece."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pentogame.words.language import Language
from pentogame.words.tokens import FILLERS

Intent = Literal["yes", "no", "skip", "pause", "resume"]


@dataclass(frozen=True)
class SpokenReply:
    intent: Intent
    length: int
    """How many of the leading words it takes up. The rest go on describing."""


def read_reply(words: Sequence[str], language: Language, *, asked: bool) -> SpokenReply | None:
    """Commands count only when said alone, and yes and no only as the answer to a question."""
    lead = next((i for i, word in enumerate(words) if word not in FILLERS), len(words))
    said = words[lead:]
    commands: tuple[Intent, ...] = ("skip", "pause", "resume")
    for command in commands:
        if language.has(f"dialogue.{command}", said):
            return SpokenReply(command, len(words))
    if not asked:
        return None
    if language.has("dialogue.lone_no", said):
        return SpokenReply("no", len(words))
    if language.has("dialogue.lone_yes", said):
        return SpokenReply("yes", len(words))
    taken = 0
    while length := language.leading("dialogue.no", said[taken:]):
        taken += length
    if taken:
        return SpokenReply("no", lead + taken)
    if language.leading("dialogue.yes", said):
        # "Yeah, no, the other one" is no yes.
        doubts = ("dialogue.no", "grammar.negation")
        if not any(language.has(doubt, [word]) for word in said for doubt in doubts):
            return SpokenReply("yes", len(words))
    return None
