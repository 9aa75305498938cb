"""What the resolver had learnt at each moment of a session, worked out from its log."""

from dataclasses import replace

from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.game.study_events import Restarted
from pentogame.records.log import Log
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.session.play.player_words import PROFILE_COPY
from pentogame.session.play.profiles import read_profile


class Lessons:
    """Follows a log by the rules of the live game and the live study."""

    def __init__(self, log: Log, adapt: bool | None = None) -> None:
        """With no `adapt`, each round adapts if it did in the session."""
        self._header, self._adapt = log.header, adapt
        profile = log.folder / PROFILE_COPY
        known = adapt is not False and profile.exists()
        self.rounds = read_profile(profile).rounds if known else []
        """Appended to or replaced, and never otherwise changed."""
        self._seen = 0

    def adapts(self, played: Round) -> bool:
        logged = played.trial.adapt if played.trial else self._header.adapt
        return logged if self._adapt is None else self._adapt

    def follow(self, before: GameState, event: ev.Event) -> None:
        match event:
            case ev.RoundStarted():
                self._catch_up(before, before.rounds)
            case ev.Forgot(word=word):
                over = before.round and before.round.outcome
                self._catch_up(before, before.rounds if over else before.earlier)
                self.rounds = [
                    replace(e, tokens=tuple(t for t in e.tokens if t != word))
                    for e in (self.rounds if word else [])
                ]
            case Restarted():
                # A resumed study learns afresh, and so drops the rounds flagged in the meantime.
                self.rounds, self._seen = [], 0

    def _catch_up(self, state: GameState, over: tuple[Round, ...]) -> None:
        for played in over[self._seen :]:
            tokens = played.player_tokens
            unfit = played.outcome in (None, "interrupted") or state.study.reasons(played.number)
            if tokens and not unfit and self.adapts(played):
                self.rounds.append(Example(played.scene, tokens, played.target))
        self._seen = len(over)


class Pupil:
    """One family's resolvers: one that takes lessons and one that does not."""

    def __init__(self, model: Model, family: str) -> None:
        self.background, self.adapted = model.resolver(adapt=False), model.resolver(adapt=True)
        self._family = family
        self._lessons: list[Example] = []
        self._learnt = 0

    def learn(self, lessons: list[Example], count: int) -> None:
        """Know just the first `count` lessons. Going on from the last call costs only the new."""
        if lessons is not self._lessons or count < self._learnt:
            self.adapted.forget()
            self._lessons, self._learnt = lessons, 0
        for example in lessons[self._learnt : count]:
            if example.scene.family == self._family:
                self.adapted.learn(example)
        self._learnt = count
