"""A participant's session: its stages from consent to debrief, and the trials between them."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.base import Session
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.protocol import SPEAKER_OF, Gauges, Role
from pentogame.session.rounds.partner import PartnerRound
from pentogame.session.study.interlude import interlude
from pentogame.session.study.prompter import StudyPrompter
from pentogame.session.study.setup import HOW_TO_RESUME
from pentogame.study.design import Study
from pentogame.study.schedule import PlannedTrial
from pentogame.words.hearing import Hearing

if TYPE_CHECKING:
    from pentogame.session.microphone import Microphone

# Ten minutes of sound. Stopping before the disk is full leaves room to close the trial properly.
LEAST_FREE_BYTES = 20_000_000

_NEXT_STAGE: dict[ev.Stage, ev.Stage] = {
    "before-consent": "consent",
    "after-consent": "sound-check",
    "sound-check": "instructions",
    "before-questionnaire": "questionnaire",
    "questionnaire": "debrief",
    "debrief": "summary",
}
_QUESTION_STAGES = ("questionnaire", "block-questions")
# What follows these depends on the schedule.
_BETWEEN_TRIALS = set(ev.RECORDED_STAGES) - {"sound-check", "trials"}
# After a restart the experimenter has the keyboard, and has to hand it over again.
_STAGE_AFTER_RESTART: dict[ev.Stage | None, ev.Stage] = {
    None: "before-consent",
    "consent": "before-consent",
    "questionnaire": "before-questionnaire",
    "debrief": "before-questionnaire",
}


class StudySession(Session):
    """Goes on from wherever the journal stands."""

    def __init__(
        self,
        journal: Journal,
        learner: Learner,
        study: Study,
        plan: Sequence[PlannedTrial],
        prompter: StudyPrompter,
        folder: Path,
        microphones: "Mapping[ev.Person, Microphone] | None" = None,
    ) -> None:
        self._microphones = microphones or {}
        super().__init__(journal, learner, self._microphones.get("speaker"), prompter)
        assert journal.state.session
        self._people = journal.state.session.people
        self._study = study
        self._plan = plan
        self._prompter: StudyPrompter = prompter
        self._folder = folder
        self._free_bytes: int | None = None
        self._absent: Sequence[str] = ()
        self._undo_stack: list[Literal["action", "flag", "note"]] = []
        self._leave_trial()
        if self.stage is None and len(self._people) > 1:
            journal.emit(ev.SuggestionsSwitched(on=True))  # here they can sway no pick
        if self.stage == "trials":
            self.wait_for(())
            self._pause_trials("restart")
        elif self.stage in ("consent", "after-consent") and self._consent_is_settled():
            self._leave_stage("after-consent")
        elif self.stage == "after-block-questions":
            self._go_on_between_trials()
        elif self.stage == "block-questions":
            self._go_on_between_trials(from_start=True)
        elif self.stage in _STAGE_AFTER_RESTART:
            self._enter(_STAGE_AFTER_RESTART[self.stage])

    @property
    def stage(self) -> ev.Stage | None:
        return self._journal.state.study.stage

    @property
    def running(self) -> bool:
        return self.stage == "trials" and not self._journal.state.paused

    @property
    def undoable(self) -> str | None:
        """What `Undo` would take back."""
        if not self._undo_stack:
            return None
        if self._undo_stack[-1] != "action":
            return self._undo_stack[-1]
        acted = self._journal.round.undoable
        return acted.action if acted else None

    def hear(self, hearing: Hearing) -> None:
        if self._runner and self.running:
            self._runner.listen(hearing)
            self._prompter.voice_response()

    def command(self, command: commands.Command, role: Role = "participant") -> None:
        state = self._journal.state
        person = SPEAKER_OF.get(role)
        if person and person not in self._people:
            return
        asking = self.stage in _QUESTION_STAGES
        match command:
            case commands.Leave() if command.stage == self.stage:
                if asking and person and len(self._people) > 1:
                    self._finish_form(person)
                else:
                    self._go_on()
            case commands.Consent() if person and self.stage == "consent":
                self._consent(command, person)
            case commands.AnswerQuestion() if person and asking:
                self._answer(command, person)
            case commands.Act():
                self._act(command)
            case commands.RoundCommand() if person and isinstance(self._runner, PartnerRound):
                self._runner.take(command, person)
            case commands.Pick() | commands.ReportShown() | commands.ReportPointer() if (
                self._runner
            ):
                self._runner.command(command)
            case commands.Undo() if self.undoable:
                self._undo()
            case commands.Flag() if 1 <= command.round <= len(state.rounds):
                reason = command.reason.strip() or "no reason given"
                self._journal.emit(ev.Flagged(round=command.round, reason=reason))
                self._undo_stack.append("flag")
            case commands.Note() if command.text.strip():
                self._journal.emit(ev.Noted(text=command.text.strip()))
                self._undo_stack.append("note")
            case commands.Pause(on=True):
                self._pause_trials("wizard")
            case commands.Pause() if self._absent:
                message = f"The {self._absent[0]}’s computer is not back yet."
                self._journal.notice("connection-lost", message)
            case commands.Pause() if any(each.lost for each in self._microphones.values()):
                self._journal.notice("microphone-lost", "The microphone is not back yet.")
            case commands.Pause() if state.paused:
                self._resume()
            case commands.Suggest() if command.on != state.study.suggestions:
                self._journal.emit(ev.SuggestionsSwitched(on=command.on))
            case commands.Say() if self.stage in ev.RECORDED_STAGES:
                self._prompter.say(command.key)
            case commands.SayTyped() if self.stage in ev.RECORDED_STAGES and command.text.strip():
                self._prompter.say_typed(" ".join(command.text.split()))
            case commands.ListenIn() if self.stage in ev.RECORDED_STAGES:
                for microphone in self._microphones.values():
                    microphone.send_to(command.output)
            case commands.Abandon() if self.stage in ev.RECORDED_STAGES:
                self._abandon()
        self.tick()

    def tick(self) -> None:
        self._check_disk()
        self._prompter.tick()
        if self._runner and self.running:
            self._runner.tick()
            self._prompter.voice_response()
        if self.running and self._trial_is_over():
            self._after_trial()
        self._record()
        if cause := self._journal.failure:
            raise InputError(f"{self._folder}: the log cannot be written: {cause}. {HOW_TO_RESUME}")

    def pause_for_microphone(self) -> None:
        self._break_off("microphone")

    def wait_for(self, absent: Sequence[str]) -> None:
        """The trial is paused while any of these seats is not connected, and then goes on."""
        self._absent = absent
        if absent:
            self._pause_trials("connection")
        elif self._journal.state.waits_for_connection:
            self._resume()

    def stop(self) -> None:
        """Before the debrief the log gets no end, and so the session can be resumed."""
        self._break_off("closed")
        self._prompter.stop()
        study = self._journal.state.study
        if self.stage in ("debrief", "summary") or study.declined:
            self._journal.emit(ev.SessionEnded(completed=study.completed))

    def gauges(self) -> Gauges:
        second = self._microphones.get("listener")
        own = {
            "disk_bytes": self._free_bytes,
            "undo": self.undoable,
            "second": second.gauges() if second else None,
        }
        return super().gauges().model_copy(update=own)

    def _go_on(self) -> None:
        if self.stage in _NEXT_STAGE:
            self._leave_stage(self.stage)
        elif self.stage in _BETWEEN_TRIALS:
            self._go_on_between_trials()

    def _consent(self, command: commands.Consent, person: ev.Person) -> None:
        if self._journal.state.study.of(person).consent:
            return
        shared = command.research and command.share_audio
        self._journal.emit(
            ev.Consented(research=command.research, share_audio=shared, by=_if_second(person))
        )
        if self._consent_is_settled():
            self._enter("after-consent")

    def _consent_is_settled(self) -> bool:
        study = self._journal.state.study
        return study.declined or len(study.consents) == len(self._people)

    def _finish_form(self, person: ev.Person) -> None:
        if person not in self._journal.state.study.finished:
            self._journal.emit(ev.FormFinished(by=person))
        if len(self._journal.state.study.finished) == len(self._people):
            self._go_on()

    def _answer(self, command: commands.AnswerQuestion, person: ev.Person) -> None:
        state = self._journal.state.study
        questions = self._study.questionnaire
        if self.stage == "block-questions":
            questions = self._study.block_entry(state.entry).questions
        if any(question.id == command.question for question in questions):
            self._journal.emit(
                ev.QuestionAnswered(
                    question=command.question,
                    answer=command.answer,
                    block=state.block,
                    by=_if_second(person),
                )
            )

    def _act(self, command: commands.Act) -> None:
        if not self._runner:
            return
        current = self._journal.round
        # With swapped roles the console has the keyboard only in a pause, and skips from there.
        swapped = current.trial is not None and current.trial.participant_has_input
        skips_it = command.action == "skip" and command.round == current.number
        if self._journal.state.paused and swapped and skips_it and not current.outcome:
            self._resume()
        if self._runner.act(command):
            self._undo_stack.append("action")

    def _undo(self) -> None:
        last = self._undo_stack.pop()
        if last != "action":
            self._journal.emit(ev.Retracted(what=last))
            return
        current = self._journal.round
        assert current.undoable
        shown = not current.pending
        action = current.undoable.action
        self._journal.emit(ev.Undone(round=current.number, action=action, shown=shown))
        if shown:
            self._prompter.stop()
            self._drop_actions()  # the earlier ones no longer describe the screen

    def _drop_actions(self) -> None:
        self._undo_stack = [step for step in self._undo_stack if step != "action"]

    def _trials_done(self) -> int:
        last = self._journal.state.round
        if last is None or last.trial is None:
            return 0
        return last.trial.number - 1 if last.outcome == "interrupted" else last.trial.number

    def _trial_is_over(self) -> bool:
        """A trial waits for the last one's prompt, under which its first words would be lost."""
        if self._runner is None:
            return True
        return self._runner.result_was_shown and not self._prompter.busy

    def _after_trial(self) -> None:
        last = self._journal.state.round
        if last is None or last.outcome == "interrupted":
            self._begin_trial()  # whatever comes before it has been shown
        else:
            self._go_on_between_trials()

    def _go_on_between_trials(self, from_start: bool = False) -> None:
        """Enter the next stage before the upcoming trial, or with none left begin that trial."""
        done = self._trials_done()
        waiting = interlude(self._study, self._plan, done)
        stages = [entered.stage for entered in waiting]
        if self.stage in stages and not from_start:
            waiting = waiting[stages.index(self.stage) + 1 :]
        if waiting:
            following = waiting[0]
            partner = self._plan[done].trial.partner if following.stage == "new-partner" else None
            if partner and partner != self._journal.state.study.partner:
                self._journal.emit(ev.PartnerChanged(partner=partner))
            self._enter(following.stage, following.block, following.entry)
        elif done == len(self._plan):
            self._leave_stage("before-questionnaire")
        else:
            if self.stage != "trials":
                self._enter("trials")
            self._begin_trial()

    def _begin_trial(self) -> None:
        self._leave_trial()
        planned = self._plan[self._trials_done()]
        last = self._journal.state.round
        resumed = last is not None and last.outcome == "interrupted"
        self._begin_round(
            ev.RoundStarted(
                round=last.number + 1 if last else 1,
                scene=planned.scene,
                target=planned.target,
                describer=planned.describer,
                trial=planned.trial.model_copy(update={"resumed": resumed}),
                matcher_scene=planned.matcher_scene,
            ),
            planned.sound,
        )

    def _leave_trial(self) -> None:
        """Close the present trial for good. One that is unfinished will be begun again."""
        if self._runner:
            self._runner.interrupt()
        current = self._journal.state.round
        if current and not current.outcome:
            self._journal.emit(ev.RoundEnded(round=current.number, outcome="interrupted"))
        self._runner = None
        self._drop_actions()

    def _pause_trials(self, reason: str) -> None:
        if self.running:
            self._prompter.stop()
            self._pause(reason)

    def _break_off(self, reason: str) -> None:
        """The trial's sound is incomplete, so it is begun again once the wizard goes on."""
        if self.stage == "trials":
            self._pause_trials(reason)
            self._leave_trial()

    def _abandon(self) -> None:
        self._leave_trial()
        if self._journal.state.paused:
            self._resume()
        self._journal.emit(ev.Abandoned())
        self._enter("before-questionnaire")

    def _leave_stage(self, stage: ev.Stage) -> None:
        study = self._journal.state.study
        after = _NEXT_STAGE[stage]
        if study.declined:
            after = "summary"
        elif after == "questionnaire" and (study.abandoned or not self._study.questionnaire):
            after = "debrief"
        elif after == "sound-check" and not self._study.participant_speaks:
            after = "instructions"
        self._enter(after)

    def _enter(self, stage: ev.Stage, block: int | None = None, entry: int | None = None) -> None:
        self._leave_trial()
        self._prompter.stop()
        self._journal.emit(ev.StageEntered(stage=stage, block=block, entry=entry))

    def _check_disk(self) -> None:
        self._free_bytes = shutil.disk_usage(self._folder).free
        if self._free_bytes < LEAST_FREE_BYTES and self.running:
            message = "The disk is almost full. Free some space, then go on."
            self._journal.notice("disk-full", message)
            self._break_off("disk")

    def _record(self) -> None:
        """Nothing is recorded or overheard before consent, or after the trials."""
        for person, microphone in self._microphones.items():
            if not microphone.recording_failed:
                consent = self._journal.state.study.of(person).consent
                wanted = self.stage in ev.RECORDED_STAGES and bool(consent and consent.research)
                microphone.record(wanted)
                if not wanted:
                    microphone.send_to(None)
            if microphone.recording_failed:
                raise InputError(f"{self._folder}: the sound cannot be written. {HOW_TO_RESUME}")


def _if_second(person: ev.Person) -> ev.Person | None:
    """The first person's consent and answers are logged as those of a lone participant are."""
    return person if person == "listener" else None
