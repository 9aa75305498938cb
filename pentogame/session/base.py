"""What a game and a study share: beginning rounds, pausing, and passing things to the round."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.game import events as ev
from pentogame.session.commands import Command
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.prompter import Prompter
from pentogame.session.protocol import Gauges, LearntWord, Role
from pentogame.session.rounds.base import RoundRunner
from pentogame.session.rounds.computer import ComputerRound
from pentogame.session.rounds.conversation import resolver_round
from pentogame.session.rounds.listening import ListeningRound
from pentogame.session.rounds.partner import PartnerRound
from pentogame.session.rounds.wizard import WizardRound
from pentogame.words.hearing import Hearing

if TYPE_CHECKING:
    from pentogame.session.microphone import Microphone


class Session(ABC):
    """A subclass decides what comes next. It has no thread, so tests can drive it by hand."""

    def __init__(
        self,
        journal: Journal,
        learner: Learner,
        microphone: "Microphone | None",
        prompter: Prompter | None = None,
    ) -> None:
        self.learnt: tuple[LearntWord, ...] = ()
        self._journal = journal
        self._learner = learner
        self._microphone = microphone
        self._prompter = prompter or Prompter(journal)
        self._runner: RoundRunner | None = None

    @abstractmethod
    def hear(self, hearing: Hearing) -> None: ...

    @abstractmethod
    def command(self, command: Command, role: Role) -> None:
        """A command that makes no sense now, or in this kind of session, is ignored."""

    @abstractmethod
    def tick(self) -> None:
        """Do what has become due. It is called after every message, and many times a second."""

    @abstractmethod
    def pause_for_microphone(self) -> None:
        """It is called again and again, for as long as a microphone is lost."""

    @abstractmethod
    def stop(self) -> None:
        """Close the log properly."""

    def gauges(self) -> Gauges:
        gauges = self._microphone.gauges() if self._microphone else Gauges()
        return gauges.model_copy(update={"now": self._journal.now()})

    def _begin_round(self, event: ev.RoundStarted, sound: Path | None = None) -> None:
        """`sound` is where the sound file of a listening trial lies."""
        journal = self._journal
        self._learner.catch_up(journal.state)  # only now can no undo reopen the last round
        journal.emit(event)
        current = journal.round
        match current.seats.matcher:
            case "player" if current.stimulus:
                self._runner = ListeningRound(journal, self._prompter.loudspeaker, sound)
            case "player":
                description = self._learner.describe(current)
                self._runner = ComputerRound(journal, description, self._prompter)
            case "wizard":
                self._runner = WizardRound(journal, self._learner.resolver_for(current))
            case "partner":
                self._runner = PartnerRound(journal, self._learner.resolver_for(current))
            case _:
                self._runner = resolver_round(journal, self._learner.resolver_for(current))

    def _pause(self, reason: str) -> None:
        if self._runner:
            self._runner.interrupt()
        self._journal.emit(ev.Paused(reason=reason))

    def _resume(self) -> None:
        self._journal.emit(ev.Resumed())
        if self._runner:
            self._runner.interrupt()
