"""Two partners' session: with no devices on a clock that the test moves, or in real windows."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pentogame.session import commands
from pentogame.session.protocol import SPEAKER_OF
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import split_words, spread_over
from tests.support.experimenter import Experimenter, centre_of, click, press, until
from tests.support.lab import Lab
from tests.support.scenes import plain_description
from tests.support.studies import write_study

ROLE_OF = {person: role for role, person in SPEAKER_OF.items()}


def write_pair_study(folder, condition=None, **study):
    conditions = [{"name": "pair", "listener": "partner", **(condition or {})}]
    usual = {"conditions": conditions, "trials": {"practice": 0, "main": 4}, "prompts": None}
    return write_study(folder, **usual | study)


class Pair(Lab):
    def __init__(self, study_path, folder, ids=("P01", "P02"), **options):
        super().__init__(study_path, folder, ids[0], second=ids[1], **options)

    @property
    def describer(self):
        return self.round.seats.describing

    @property
    def matcher(self):
        return self.round.seats.picking

    def by(self, person, command):
        self.run.command(command, ROLE_OF[person])

    def leave(self):
        self.run.command(commands.Leave(stage=self.stage), "wizard")

    def begin(self, share_audio=(True, True)):
        self.leave()
        for person, shares in zip(ROLE_OF, share_audio, strict=True):
            self.by(person, commands.Consent(research=True, share_audio=shares))
        while self.stage != "trials":
            self.leave()
        return self

    def say(self, text=None, start=None, by=None):
        """By the describer, unless another is named. In a chat it is typed."""
        text = text or plain_description(self.round.scene.piece(self.round.target))
        by = by or self.describer
        start, self.now = self.now if start is None else start, self.now + 1
        if self.round.is_chat:
            self.by(by, commands.Chat(round=self.round.number, text=text))
            return
        words = tuple(spread_over(split_words(text), start, start + 1))
        self.run.hear(Speech(self.now, start, words, final=True, end=start + 1, by=by))

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.now = round(self.now + 0.1, 3)
            for person in ROLE_OF:
                self.run.hear(Silence(self.now, person))
            self.run.tick()

    def mark(self, piece):
        self.by(self.matcher, commands.Select(round=self.round.number, piece=piece))

    def pick(self, piece=None):
        piece = piece or self.round.target
        self.by(self.matcher, commands.Pick(round=self.round.number, piece=piece))

    def finish(self, answers=("Yes", "No")):
        """From the end of the trials to the end of the log."""
        self.leave()
        for person, answer in zip(ROLE_OF, answers, strict=True):
            self.by(person, commands.AnswerQuestion(question="understood", answer=answer))
            self.by(person, commands.Leave(stage="questionnaire"))
        self.run.stop()
        self.journal.close()


class PairExperimenter(Experimenter):
    """Works the console and both people's windows, on one keyboard."""

    def seat(self, person):
        return self.window.seats[person]

    @property
    def watched(self):
        """As the console has it: true of both, but with no target."""
        return self.console.mirror.state

    def _both_show_the_latest(self):
        for seat in self.window.seats.values():
            seat.refresh()
        return super()._both_show_the_latest()

    def consent(self, *choices):
        press("Return")
        for person in ROLE_OF:
            seat = self.seat(person)
            until(lambda seat=seat: seat.isActiveWindow() and seat.consent.isVisible())
            for choice in (*choices, "go_on"):
                click(getattr(seat.consent, choice))
        self.reaches("after-consent", handed_over=True)

    def begin_trials(self):
        self.start()
        self.consent("research")
        press("Ctrl+Shift+W")
        until(lambda: self.watched.study.stage != "after-consent" and self.window.isActiveWindow())
        while (stage := self.watched.study.stage) != "trials":
            press("Return")
            self.sees(lambda stage=stage: self.watched.study.stage != stage)
        self.trial(1)

    def choose(self, person, piece):
        board = self.seat(person).pair.board
        QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=centre_of(board, piece))
