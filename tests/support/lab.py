"""A study's session with no devices, on a clock that the test moves."""

from pentogame.game import events as ev
from pentogame.records.log import LOG_NAME, read_log
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.study.opening import load_vocabularies
from pentogame.session.study.prompter import StudyPrompter
from pentogame.session.study.run import StudySession
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import split_words, spread_over
from tests.support.scenes import plain_description, shipped


class Lab:
    """Resumes the folder's session if it has one."""

    def __init__(self, study_path, folder, participant="P01", models=None, plan=None, second=None):
        file = read_study(study_path)
        self.study, self.folder, self.events = file.study, folder, []
        folder.mkdir(parents=True, exist_ok=True)
        earlier = read_log(folder).state if (folder / LOG_NAME).exists() else None
        self.now = earlier.time + 1 if earlier else 0.0
        self.journal = Journal(folder, lambda: self.now, earlier, self.events.append)
        if not earlier:
            info = ev.StudyInfo(name=self.study.name, sha256=file.sha256, list=1)
            ids = {"speaker": participant, "second_speaker": second}
            language = self.study.language
            self.journal.emit(ev.SessionStarted(kind="study", language=language, study=info, **ids))
        prompter = StudyPrompter(self.journal, self.study)
        models = {"pentomino": shipped()} if models is None else models
        plan = plan or schedule(self.study, 1)
        self.learner = Learner(models, load_vocabularies(self.study, plan))
        self.run = StudySession(self.journal, self.learner, self.study, plan, prompter, folder)
        self.send = self.run.command

    @property
    def round(self):
        return self.journal.round

    @property
    def stage(self):
        return self.run.stage

    @property
    def wrong(self):
        spared = (self.round.target, self.round.trial.decoy)
        return next(piece for piece in self.round.scene.ids if piece not in spared)

    def leave(self):
        self.send(commands.Leave(stage=self.stage))

    def begin(self, share_audio=True):
        self.leave()
        self.send(commands.Consent(research=True, share_audio=share_audio))
        while self.stage != "trials":
            self.leave()
        return self

    def act(self, action, piece=None):
        self.send(commands.Act(round=self.round.number, action=action, piece=piece))

    def pick(self, piece=None):
        self.act("select", piece or self.round.target)
        self.act("confirm")

    def say(self, text=None, start=None):
        text = text or plain_description(self.round.scene.piece(self.round.target))
        start, self.now = self.now if start is None else start, self.now + 1
        words = tuple(spread_over(split_words(text), start, self.now))
        self.run.hear(Speech(self.now, start, words, final=True, end=self.now))

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.now = round(self.now + 0.1, 3)
            self.run.hear(Silence(self.now))
            self.run.tick()

    def play_trials(self):
        while self.stage in ("trials", "break"):
            if self.stage == "break":
                self.leave()
            self.say()
            self.pick()
            self.wait(1.6)

    def logged(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
