"""A participant's session from consent to debrief: no threads, no devices and no window."""

from pentogame.game import events as ev
from pentogame.game import study_events as se
from pentogame.session.journal import Journal
from pentogame.session.study import commands
from pentogame.session.study.prompter import Prompter
from pentogame.session.study.trials import Trials
from pentogame.study.design import Study
from pentogame.words.hearing import Hearing

_AFTER: dict[se.Stage, se.Stage] = {
    "before-consent": "consent",
    "after-consent": "sound-check",
    "sound-check": "instructions",
    "instructions": "trials",
    "break": "trials",
    "before-questionnaire": "questionnaire",
    "questionnaire": "debrief",
    "debrief": "summary",
}
# After a restart the experimenter has the keyboard, and has to hand it over again.
_RESTART_AT: dict[se.Stage | None, se.Stage] = {
    None: "before-consent",
    "consent": "before-consent",
    "after-consent": "sound-check",
    "questionnaire": "before-questionnaire",
    "debrief": "before-questionnaire",
}
RECORDED_STAGES: tuple[se.Stage, ...] = ("sound-check", "instructions", "trials", "break")


class StudyRun:
    """Goes on from wherever the journal stands."""

    def __init__(self, journal: Journal, study: Study, trials: Trials, prompter: Prompter) -> None:
        self._journal, self._study = journal, study
        self._trials, self._prompter = trials, prompter
        trials.leave()
        consent = journal.state.study.consent
        if self.stage == "trials":
            self.pause("restart")
        elif self.stage == "consent" and consent:
            self._enter("sound-check" if consent.research else "summary")
        elif self.stage in _RESTART_AT:
            self._enter(_RESTART_AT[self.stage])

    @property
    def stage(self) -> se.Stage | None:
        return self._journal.state.study.stage

    def hear(self, hearing: Hearing) -> None:
        if self.running:
            self._trials.hear(hearing)

    def command(self, command: commands.Command) -> None:
        state = self._journal.state
        match command:
            case commands.Leave() if command.stage == self.stage and command.stage in _AFTER:
                self._leave(command.stage)
            case commands.Consent() if self.stage == "consent":
                shared = command.research and command.share_audio
                self._journal.emit(se.Consented(research=command.research, share_audio=shared))
                self._enter("after-consent")
            case commands.AnswerQuestion() if self.stage == "questionnaire":
                if any(question.id == command.question for question in self._study.questionnaire):
                    answer = se.QuestionAnswered(question=command.question, answer=command.answer)
                    self._journal.emit(answer)
            case commands.Act() if self.running:
                self._trials.act(command.round, command.action, command.piece)
            case commands.Act(action="skip") if self._taken_back_in(command.round):
                self._resume()
                self._trials.act(command.round, "skip", None)
            case commands.Pick() if self.running:
                self._trials.pick(command.round, command.piece)
            case commands.Undo():
                self._trials.undo()
            case commands.Flag() if 1 <= command.round <= len(state.rounds):
                reason = command.reason.strip() or "no reason given"
                self._trials.remark(se.Flagged(round=command.round, reason=reason))
            case commands.Note() if command.text.strip():
                self._trials.remark(se.Noted(text=command.text.strip()))
            case commands.Pause() if command.on:
                self.pause("wizard")
            case commands.Pause():
                self._resume()
            case commands.Suggest() if command.on != state.study.suggestions:
                self._journal.emit(se.SuggestionsSwitched(on=command.on))
            case commands.Say() if self.stage in RECORDED_STAGES:
                self._prompter.say(command.key)
            case commands.Abandon() if self.stage in RECORDED_STAGES:
                self._trials.leave()
                self._resume()
                self._journal.emit(se.Abandoned())
                self._enter("before-questionnaire")
        self.tick()

    def tick(self) -> None:
        self._prompter.tick()
        if not self.running:
            return
        self._trials.tick()
        if not self._trials.over:
            return
        upcoming, last = self._trials.upcoming, self._journal.state.round
        if upcoming is None:
            self._enter("before-questionnaire")
        elif last and last.trial and last.trial.practice and not upcoming.trial.practice:
            self._enter("break")
        else:
            self._trials.begin_next()

    def pause(self, reason: str) -> None:
        if self.running:
            self._trials.interrupt()
            self._prompter.say(None)
            self._journal.emit(ev.Paused(reason=reason))

    def break_off(self, reason: str) -> None:
        """The trial's sound is incomplete, so it is begun again once the wizard goes on."""
        if self.stage == "trials":
            self.pause(reason)
            self._trials.leave()

    def stop(self) -> None:
        """Before the debrief the log gets no end, and so the session can be resumed."""
        self.break_off("closed")
        self._prompter.say(None)
        study = self._journal.state.study
        if self.stage in ("debrief", "summary") or (study.consent and not study.consent.research):
            self._journal.emit(ev.SessionEnded(completed=study.completed))

    @property
    def running(self) -> bool:
        return self.stage == "trials" and not self._journal.state.paused

    def _taken_back_in(self, round: int) -> bool:
        """With swapped roles the console has the keyboard only in a pause, and skips from there."""
        current = self._journal.state.round
        swapped = current and current.trial and current.trial.swap_roles
        return bool(current and swapped and current.number == round and not current.outcome)

    def _resume(self) -> None:
        if self._journal.state.paused:
            self._journal.emit(ev.Resumed())
            self._trials.interrupt()

    def _leave(self, stage: se.Stage) -> None:
        study, after = self._journal.state.study, _AFTER[stage]
        if study.consent and not study.consent.research:
            after = "summary"
        elif after == "questionnaire" and (study.abandoned or not self._study.questionnaire):
            after = "debrief"
        self._enter(after)
        if after == "trials":
            self._trials.begin_next()

    def _enter(self, stage: se.Stage) -> None:
        self._trials.leave()
        self._prompter.say(None)
        self._journal.emit(se.StageEntered(stage=stage))
