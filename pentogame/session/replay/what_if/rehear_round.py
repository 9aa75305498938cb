"""Turns what is heard again into one round's words, by the rules of the live game."""

from dataclasses import replace

from pentogame.game import events as ev
from pentogame.game.replies import read_reply
from pentogame.game.round import DeafSpell, Round
from pentogame.game.state import GameState, advance
from pentogame.records.log import Log
from pentogame.words.edits import Add, Commit, Edit, Revoke
from pentogame.words.hearing import Gap, Hearing, Speech
from pentogame.words.language import language_named
from pentogame.words.tokens import MAX_ROUND_TOKENS
from pentogame.words.transcript import Transcript


class RoundHearing:
    def __init__(
        self, log: Log, played: Round, events: list[ev.Event], last: float, deaf: list[DeafSpell]
    ) -> None:
        """`events` are the round's logged ones, and `last` is when the next round begins."""
        self._played, self._events, self._last = played, events, last
        self._end = last if played.ended is None else played.ended
        self._deaf = [spell for spell in deaf if spell.start < last and spell.end > played.started]
        # A wizard, like a corpus's listener, hears "yes" and "skip" as words like any other.
        machine = played.trial.listener == "resolver" if played.trial else log.header.kind == "play"
        self._language = language_named(log.header.language) if machine else None
        self._transcript = Transcript()
        self._words: list[ev.Event] = []
        self._count, self._now = 0, played.started

    def hear(self, hearing: Hearing) -> None:
        began = hearing.start if isinstance(hearing, Speech) else hearing.time
        if began >= self._end or self._count >= MAX_ROUND_TOKENS:
            return
        self._now = min(max(self._now, hearing.time), self._last)
        spell = next((spell for spell in self._deaf if spell.start <= began < spell.end), None)
        if isinstance(hearing, Speech):
            self._apply(self._transcript.hear(self._without_reply(hearing)))
        elif spell and spell.cause == "pause":
            self._apply(self._transcript.close())
        else:
            self._apply(self._transcript.hear(Gap(began, spell.start) if spell else hearing))

    def finish(self) -> list[ev.Event]:
        self._apply(self._transcript.close())
        return self._words

    def _without_reply(self, speech: Speech) -> Speech:
        if self._language is None:
            return speech
        state = GameState()
        for event in self._events:
            if event.t <= speech.start and isinstance(
                event, ev.RoundStarted | ev.Asked | ev.Answered | ev.Picked
            ):
                state = advance(state, event)
        asked = bool(state.round and state.round.question)
        reply = read_reply([word.text for word in speech.words], self._language, asked=asked)
        return replace(speech, words=speech.words[reply.length if reply else 0 :])

    def _apply(self, edits: list[Edit]) -> None:
        t, number = self._now, self._played.number
        for edit in edits:
            match edit:
                case Add(token):
                    self._words.append(ev.TokenAdded(t=t, round=number, token=token))
                    self._count += 1
                case Revoke(token):
                    self._words.append(ev.TokenRevoked(t=t, round=number, text=token.text))
                    self._count -= 1
                case Commit(tokens):
                    self._words.append(ev.TokensCommitted(t=t, round=number, tokens=tokens))
