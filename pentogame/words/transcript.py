"""Turns a listener's reports into the edits of one round."""

from pentogame.words.edits import Add, Commit, Edit, diff
from pentogame.words.hearing import Gap, Hearing, Silence, Speech
from pentogame.words.tokens import Token, pauses_between


class Transcript:
    """Pauses begin after the first word, and are added while the silence still lasts."""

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
                    self._quiet_since, self._pauses = hearing.time, 0
                return []
            case Speech():
                return self._edits_for_speech(hearing)

    def close(self) -> list[Edit]:
        """Take the open words as final, and count no pause until more are heard."""
        edits: list[Edit] = [Commit(self.open_words)] if self.open_words else []
        self.open_words, self._quiet_since = (), None
        return edits

    def _edits_for_speech(self, speech: Speech) -> list[Edit]:
        edits = self._pauses_until(speech.start) + diff(self.open_words, speech.words)
        self.open_words = speech.words
        # A stretch without words is mostly a filler that the recogniser dropped. The pause
        # that it interrupted simply goes on.
        if speech.final and speech.words:
            edits += self.close()
            self._quiet_since, self._pauses = speech.end, 0
        return edits

    def _pauses_until(self, time: float) -> list[Edit]:
        if self._quiet_since is None or self.open_words:
            return []
        due = pauses_between(self._quiet_since, time)[self._pauses :]
        self._pauses += len(due)
        return [*map(Add, due), Commit(tuple(due))] if due else []
