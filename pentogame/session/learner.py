"""What is learnt from a finished round, from its events alone. Live and offline, it is the same."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pentogame.dialogue.lessons import lesson_of
from pentogame.dialogue.reader import reader_for
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.game.state import GameState
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model

if TYPE_CHECKING:
    from pentogame.describe.describer import Describer
    from pentogame.describe.description import Description
    from pentogame.describe.vocabulary import Vocabulary


def without_word(lessons: Iterable[Example], word: str | None) -> list[Example]:
    """As if the word had never been said; with no word, as if nothing had."""
    if not word:
        return []
    return [
        replace(lesson, tokens=tuple(token for token in lesson.tokens if token != word))
        for lesson in lessons
    ]


class Learner:
    """One player's lessons, and the resolvers and describers that have taken them.

    Each family of pieces has one of each that adapts and one that does not, as a study's
    conditions can differ in that.
    """

    def __init__(
        self,
        models: Mapping[str, Model],
        vocabularies: "Mapping[str, Vocabulary] | None" = None,
        known: Iterable[Example] = (),
        adapt: bool | None = None,
    ) -> None:
        """Both mappings go by family. With no `adapt`, each round says whether it adapts."""
        self.models = models
        self.lessons: list[Example] = []
        """Appended to or replaced, and never otherwise changed."""
        self._adapt = adapt
        self._resolvers = {
            (family, adapts): model.resolver(adapt=adapts)
            for family, model in models.items()
            for adapts in (True, False)
        }
        self._describers: dict[tuple[str, bool], Describer] = {}
        if vocabularies:
            from pentogame.describe import describer  # slow to import

            for family, vocabulary in vocabularies.items():
                self._describers[family, True] = describer.Describer(vocabulary)
                self._describers[family, False] = describer.Describer(vocabulary)
        self._history: list[Example | Round] = []
        """The lessons and the computer's own rounds, in order. A describer depends on both."""
        self._rounds_seen = 0
        self._partner: str | None = None
        self._described: int | None = None
        for lesson in known:
            self._teach(lesson)

    def adapts(self, played: Round) -> bool:
        return played.adapts if self._adapt is None else self._adapt

    def adapted_resolver(self, family: str) -> Resolver[Any]:
        return self._resolvers[family, True]

    def resolver_for(self, current: Round) -> Resolver[Any] | None:
        """None if no model knows its pieces, or the words in it are not the player's."""
        if not current.seats.player_describes:
            return None
        return self._resolvers.get((current.scene.family, self.adapts(current)))

    def describe(self, current: Round) -> "Description":
        """The computer's description of the target. It counts as a mention of that piece."""
        self._described = current.number
        describer = self._describers[current.scene.family, self.adapts(current)]
        return describer.describe(current.scene, current.target)

    def catch_up(self, state: GameState) -> list[Example]:
        """Learn from the rounds that are over and were not seen yet, and give their lessons."""
        if state.study.partner != self._partner:
            # A new partner has heard nothing, and one who returns knows only their own rounds.
            self._partner = state.study.partner
            self.forget(None)
            self._rounds_seen = 0
        known = len(self.lessons)
        over = state.rounds if state.round and state.round.outcome else state.earlier
        for played in over[self._rounds_seen :]:
            if played.trial and played.trial.partner != self._partner:
                continue
            if not played.seats.player_describes:
                self._note_mention(played)
            elif not state.study.reasons(played.number):
                self.learn_from(played, state.session.language if state.session else "")
        self._rounds_seen = len(over)
        return self.lessons[known:]

    def learn_from(self, played: Round, language: str) -> None:
        """A round that does not converse teaches all of its words, even if it was skipped."""
        if played.outcome in (None, "interrupted") or not self.adapts(played):
            return
        reader = reader_for(language) if played.converses else None
        if reader is None:
            if played.dialogue:
                self._teach(Example(played.scene, played.dialogue, played.target))
        elif lesson := lesson_of(played, reader):
            self._teach(lesson)

    def forget(self, word: str | None) -> None:
        lessons = without_word(self.lessons, word)
        self.lessons = []
        self._history = []
        for resolver in self._resolvers.values():
            resolver.forget()
        for describer in self._describers.values():
            describer.forget()
        for lesson in lessons:
            self._teach(lesson)

    def follow_log(self, before: GameState, event: ev.Event) -> None:
        """Learn and forget at the same moments as the logged session did."""
        match event:
            case ev.RoundStarted():
                self.catch_up(before)
            case ev.Forgot():
                self.catch_up(before)
                self.forget(event.word)
            case ev.Restarted():
                # A resumed study learns afresh, and so drops the rounds flagged in the meantime.
                self.forget(None)
                self._rounds_seen = 0

    def _teach(self, lesson: Example) -> None:
        self.lessons.append(lesson)
        self._history.append(lesson)
        if resolver := self._resolvers.get((lesson.scene.family, True)):
            resolver.learn(lesson)
        self._tell_describers(lesson)

    def _note_mention(self, played: Round) -> None:
        described_here = played.number == self._described
        if played.outcome != "interrupted":
            self._history.append(played)
            if not described_here:
                self._tell_describers(played)
        elif described_here:
            # The trial begins again, and must not be described as if it had been mentioned.
            for describer in self._describers.values():
                describer.forget()
            for entry in self._history:
                self._tell_describers(entry)

    def _tell_describers(self, entry: Example | Round) -> None:
        if isinstance(entry, Example):
            if describer := self._describers.get((entry.scene.family, True)):
                describer.learn(entry)
        elif describer := self._describers.get((entry.scene.family, self.adapts(entry))):
            describer.describe(entry.scene, entry.target)
