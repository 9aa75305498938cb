"""Leads through a schedule's trials, from the first that the journal has not finished."""

from collections.abc import Sequence
from typing import Literal

from pentogame.game import events as ev
from pentogame.game import study_events as se
from pentogame.session.computer_round import reveal_seconds
from pentogame.session.journal import Journal
from pentogame.session.study.describers import Describers
from pentogame.session.study.listeners import Listeners
from pentogame.session.study.prompter import Prompter
from pentogame.session.study.trial_play import Response, TrialPlay
from pentogame.study.schedule import PlannedTrial
from pentogame.words.hearing import Hearing
from pentogame.words.language import Language

FEEDBACK_SECONDS = 1.5

Undoable = Response | Literal["flag", "note"]


class Trials:
    def __init__(
        self,
        journal: Journal,
        plan: Sequence[PlannedTrial],
        listeners: Listeners,
        language: Language,
        prompter: Prompter,
        describers: Describers,
    ) -> None:
        self._journal, self._plan, self._listeners = journal, plan, listeners
        self._language, self._prompter, self._describers = language, prompter, describers
        self._play: TrialPlay | None = None
        self._undoable: list[Undoable] = []
        self._responses_seen = (0, 0)

    @property
    def upcoming(self) -> PlannedTrial | None:
        """The trial to begin once the present one is over."""
        last = self._journal.state.round
        done = last.trial.number - (last.outcome == "interrupted") if last and last.trial else 0
        return self._plan[done] if done < len(self._plan) else None

    @property
    def over(self) -> bool:
        """No trial is under way, and the last one's feedback and prompt have ended."""
        current = self._journal.state.round
        if self._play is None or current is None:
            return True
        now = self._journal.now()
        if self._journal.state.study.prompt or any(spell.end > now for spell in current.deaf):
            return False  # the next trial's first words would be lost under the prompt
        feedback = FEEDBACK_SECONDS + reveal_seconds(current)
        return current.ended is not None and now >= current.ended + feedback

    @property
    def undoable(self) -> str | None:
        if not self._undoable:
            return None
        last = self._undoable[-1]
        if isinstance(last, Response):
            return last.action if self._play and self._play.can_undo(last) else None
        return last

    def begin_next(self) -> None:
        self.leave()
        planned, last = self.upcoming, self._journal.state.round
        assert planned
        self._listeners.catch_up(self._journal.state)
        self._describers.catch_up(self._journal.state)
        resumed = last is not None and last.outcome == "interrupted"
        self._journal.emit(
            ev.RoundStarted(
                round=last.number + 1 if last else 1,
                scene=planned.scene,
                target=planned.target,
                describer=planned.describer,
                trial=planned.trial.model_copy(update={"resumed": resumed}),
            )
        )
        resolver = self._listeners.for_trial(planned.scene.family, planned.trial.adapt)
        describer = self._describers.for_trial(planned)
        self._play = TrialPlay(self._journal, resolver, self._language, describer)
        self._responses_seen = (0, 0)

    def leave(self) -> None:
        """Close the present trial for good. One that is unfinished will be begun again."""
        self.interrupt()
        current = self._journal.state.round
        if current and not current.outcome:
            self._journal.emit(ev.RoundEnded(round=current.number, outcome="interrupted"))
        self._play = None
        self._undoable = [step for step in self._undoable if not isinstance(step, Response)]

    def interrupt(self) -> None:
        if self._play:
            self._play.interrupt()

    def hear(self, hearing: Hearing) -> None:
        if self._play:
            self._play.hear(hearing)
            self._voice_response()

    def act(self, round: int, action: se.Action, piece: str | None) -> None:
        if self._play and round == self._journal.round.number:
            if response := self._play.act(action, piece):
                self._undoable.append(response)
            self._voice_response()

    def pick(self, round: int, piece: str) -> None:
        if self._play and round == self._journal.round.number:
            self._play.pick(piece)

    def remark(self, event: se.Flagged | se.Noted) -> None:
        self._journal.emit(event)
        self._undoable.append(event.type)

    def undo(self) -> None:
        if self.undoable is None:
            return
        last = self._undoable.pop()
        if not isinstance(last, Response):
            self._journal.emit(se.Retracted(what=last))
        elif self._play:
            self._play.undo(last)
            if last.shown:
                self._prompter.say(None)
                # What came before it no longer describes the screen.
                self._undoable = [s for s in self._undoable if not isinstance(s, Response)]
            self._responses_seen = self._responses()

    def tick(self) -> None:
        if self._play:
            self._play.tick()
            self._voice_response()

    def _responses(self) -> tuple[int, int]:
        return self._journal.round.questions, len(self._journal.round.picks)

    def _voice_response(self) -> None:
        """The same prompts whoever listens, so that the conditions sound alike."""
        (questions, picks), current = self._responses_seen, self._journal.round
        self._responses_seen = self._responses()
        if current.computer_describes:
            return  # the prompts are a listener's
        if len(current.picks) > picks:
            self._prompter.say_at("found" if current.outcome == "found" else "wrong")
        elif current.questions > questions:
            self._prompter.say_at("ask")
