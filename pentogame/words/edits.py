"""The three edits that turn one hypothesis about the words into the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pentogame.words.tokens import Token


@dataclass(frozen=True, slots=True)
class Add:
    token: Token


@dataclass(frozen=True, slots=True)
class Revoke:
    """Takes back the last token."""

    token: Token


@dataclass(frozen=True, slots=True)
class Commit:
    """The next open tokens are final. They come again, as their times may have improved."""

    tokens: tuple[Token, ...]


Edit = Add | Revoke | Commit


def diff(old: Sequence[Token], new: Sequence[Token]) -> list[Edit]:
    """The fewest revokes and adds that give the text of `new`. Changed times cause no edit."""
    shared = 0
    while shared < min(len(old), len(new)) and old[shared].text == new[shared].text:
        shared += 1
    return [*map(Revoke, reversed(old[shared:])), *map(Add, new[shared:])]


def apply_edits(tokens: Sequence[Token], edits: Iterable[Edit]) -> list[Token]:
    result = list(tokens)
    for edit in edits:
        if isinstance(edit, Add):
            result.append(edit.token)
        elif isinstance(edit, Revoke):
            result.pop()
    return result
