"""Turns what is heard or typed into edits: add, revoke and commit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pentogame.words.hearing import Gap, Hearing, Silence, Speech
from pentogame.words.tokens import Token, pauses_between, split_words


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


class Transcript:
    """One speaker's words. Pauses begin after the first word, and are added while they last."""

    def __init__(self) -> None:
        self.open_words: tuple[Token, ...] = ()
        self._quiet_since: float | None = None
        self._pauses = 0

    def edits_for(self, hearing: Hearing) -> list[Edit]:
        match hearing:
            case Silence():
                return self._pauses_until(hearing.time)
            case Gap():
                if self._quiet_since is not None:
                    self._begin_silence(hearing.time)
                return []
            case Speech():
                return self._edits_for_speech(hearing)

    def close(self) -> list[Edit]:
        """Take the open words as final, and count no pause until more are heard."""
        edits: list[Edit] = [Commit(self.open_words)] if self.open_words else []
        self.open_words = ()
        self._quiet_since = None
        return edits

    def stop_counting(self) -> None:
        """Count no pause until more words are heard, as when another person has the floor."""
        self._quiet_since = None

    def _edits_for_speech(self, speech: Speech) -> list[Edit]:
        edits = self._pauses_until(speech.start) + diff(self.open_words, speech.words)
        self.open_words = speech.words
        # A stretch without words is mostly a filler that the recogniser dropped. The pause
        # that it interrupted simply goes on.
        if speech.final and speech.words:
            edits += self.close()
            self._begin_silence(speech.end)
        return edits

    def _begin_silence(self, time: float | None) -> None:
        self._quiet_since = time
        self._pauses = 0

    def _pauses_until(self, time: float) -> list[Edit]:
        if self._quiet_since is None or self.open_words:
            return []
        due = pauses_between(self._quiet_since, time)[self._pauses :]
        self._pauses += len(due)
        return [*map(Add, due), Commit(tuple(due))] if due else []


class Typing:
    """Each line in the text box is one stretch. Its last word counts once it is finished."""

    def __init__(self) -> None:
        self._line: Speech | None = None

    def as_speech(self, text: str, final: bool, now: float) -> Speech:
        words = split_words(text)
        if not final and (text[-1:].isalnum() or text[-1:] in "'’"):
            words = words[:-1]
        line = self._line or Speech(now, now, ())
        speech = replace(line, time=now, words=tuple(map(Token, words)), final=final)
        self._line = None if final else speech
        return speech
