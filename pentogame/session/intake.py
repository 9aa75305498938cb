"""Which speech counts for a round, as edits by a speaker. The rule is the same live and offline."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pentogame.game import events as ev
from pentogame.game.replies import SpokenReply, read_reply
from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.words.hearing import Hearing, Speech
from pentogame.words.language import Language
from pentogame.words.tokens import MAX_ROUND_TOKENS, Speaker
from pentogame.words.transcript import Add, Commit, Edit, Revoke, Transcript


@dataclass(frozen=True)
class Taken:
    """What one hearing brought to the round."""

    events: list[ev.WordEvent]
    reply: SpokenReply | None = None
    """The command or answer that the speech began with. It is not among the events."""


class Intake:
    """Serves one round, and keeps each speaker's words apart."""

    def __init__(self, round_number: int, language: Language) -> None:
        self._number = round_number
        self._language = language
        self._transcripts: dict[Speaker, Transcript] = defaultdict(Transcript)
        self._open_stretches: dict[Speaker, float] = {}
        """When each speaker's latest stretch of speech began."""
        self._length = 0

    def take(self, hearing: Hearing, state: GameState) -> Taken | None:
        """None for a hearing that does not count."""
        current = state.round
        assert current
        if state.paused:
            return None
        if not isinstance(hearing, Speech):
            return None if current.outcome else Taken(self._events_for(hearing))
        since = _listening_since(current, state)
        if hearing.start < since:
            if not current.seats.two_people:
                return None
            # Two people talk on from one round into the next, with no silence to part them.
            later = (
                word for word in hearing.words if word.start is not None and word.start >= since
            )
            hearing = replace(hearing, start=since, words=tuple(later))
        if current.outcome and not self._ends_a_sentence(hearing, current):
            return None
        self._open_stretches[hearing.by] = hearing.start
        return self.take_typed(hearing, current)

    def take_typed(self, line: Speech, current: Round) -> Taken:
        """A typed line counts whenever it began, since it stays in the box through a pause."""
        reply = None
        # A person who listens hears "yes" and "skip" as words like any other.
        if not _a_person_listens(current):
            words = [word.text for word in line.words]
            # In a conversation an answer stays among the words, and is understood with them.
            asked = current.question is not None and not current.converses
            reply = read_reply(words, self._language, asked=asked)
        if current.seats.player_picks:
            return Taken([], reply)
        described = line.words[reply.length if reply else 0 :]
        events = self._events_for(replace(line, words=described))
        if current.seats.two_people and line.by != current.seats.describing and line.words:
            # Listening is no hesitation, so only the describer pauses, and only until a reply.
            for transcript in self._transcripts.values():
                transcript.stop_counting()
        return Taken(events, reply)

    def close(self) -> list[ev.WordEvent]:
        """Take the open words as final, and count no pause until more are heard."""
        events = []
        for speaker, transcript in self._transcripts.items():
            events += self._as_events(transcript.close(), speaker)
        return events

    def _ends_a_sentence(self, speech: Speech, current: Round) -> bool:
        """A quick wizard picks in mid-sentence. The corpus still needs that sentence's end."""
        if current.seats.two_people:  # even if its first report comes only after the pick
            return current.ended is not None and speech.start < current.ended
        return _a_person_listens(current) and self._open_stretches.get(speech.by) == speech.start

    def _events_for(self, hearing: Hearing) -> list[ev.WordEvent]:
        transcript = self._transcripts[hearing.by]
        if isinstance(hearing, Speech):
            room = max(MAX_ROUND_TOKENS - self._length + len(transcript.open_words), 0)
            hearing = replace(hearing, words=hearing.words[:room])
        return self._as_events(transcript.edits_for(hearing), hearing.by)

    def _as_events(self, edits: Sequence[Edit], by: Speaker) -> list[ev.WordEvent]:
        events: list[ev.WordEvent] = []
        for edit in edits:
            match edit:
                case Add(token):
                    events.append(ev.TokenAdded(round=self._number, token=token, by=by))
                    self._length += 1
                case Revoke(token):
                    events.append(ev.TokenRevoked(round=self._number, text=token.text, by=by))
                    self._length -= 1
                case Commit(tokens):
                    events.append(ev.TokensCommitted(round=self._number, tokens=tokens, by=by))
        return events


def _a_person_listens(current: Round) -> bool:
    return current.seats.matcher in ("wizard", "listener", "partner")


def _listening_since(current: Round, state: GameState) -> float:
    """Speech counts only if it began in the round, and after its last pause."""
    # A sound file is played from a moment before the first round, and may begin with a word.
    from_file = state.input is not None and state.input.source == "file"
    start = -math.inf if from_file and not state.earlier else current.started
    return max([start, *(spell.end for spell in current.deaf if spell.cause == "pause")])
