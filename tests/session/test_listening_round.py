"""Trials in which a list gives the description, driven by hand."""

import csv
import time
from random import Random

import numpy as np
import pytest
import soundfile

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.state import GameState, advance
from pentogame.records.log import read_log
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.protocol import visible_to
from pentogame.session.replay.opening import open_session
from pentogame.session.replay.tracks import marks_of
from pentogame.session.rounds.listening import MAX_POINTER_SAMPLES, ListeningRound
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.speech.sound_files import check_stimulus
from tests.support.command import pentogame
from tests.support.paths import SAMPLES
from tests.support.virtual_microphone import microphone, wait_until  # noqa: F401

SCENE = BOARDS["pentomino"].deal(Random(1))
SAMPLE = SAMPLES / "listener-log-1"


class ListeningTrial:
    def __init__(self, target="p1", path=None, time_limit=None, clock=None, **stimulus):
        self.now = 0.0
        self.events = []
        self.journal = Journal(None, clock or (lambda: self.now), on_event=self.events.append)
        self.journal.emit(ev.SessionStarted(kind="study", language="en"))
        trial = ev.Trial(
            number=1,
            condition="",
            time_limit=time_limit,
            stimulus=ev.Stimulus(**stimulus),
            item={"answer": target},
        )
        self.journal.emit(
            ev.RoundStarted(round=1, scene=SCENE, target=target, describer="computer", trial=trial)
        )
        self.runner = ListeningRound(self.journal, Loudspeaker(None), path)

    @property
    def round(self):
        return self.journal.round

    def at(self, now):
        self.now = now
        self.runner.tick()
        return self.round

    def shown(self, what, at):
        self.now = at + 0.02
        self.runner.command(commands.ReportShown(round=1, what=what, at=at))

    def describe(self):
        self.shown("board", 1)
        self.at(2)
        self.shown("text", 2)

    def pick(self, piece, at):
        self.now = max(self.now, at + 0.05)
        self.runner.command(commands.Pick(round=1, piece=piece, at=at))


@pytest.fixture
def tone(tmp_path):
    path = tmp_path / "tone.wav"
    soundfile.write(path, 0.2 * np.sin(np.arange(4410) / 9), 44100)
    return {"path": path, "sound": path.name, "sound_sha256": check_stimulus(path)}


def test_the_preview_waits_for_the_board_and_the_time_limit_for_the_description():
    trial = ListeningTrial(text="The red one", preview=1, time_limit=2)
    assert not trial.at(30).tokens
    trial.shown("board", 30)
    assert not trial.at(30.9).tokens
    assert trial.at(31).tokens == ["The", "red", "one"]
    trial.shown("text", 31.1)
    assert not trial.at(33).outcome
    assert trial.at(33.2).outcome == "timeout"


@pytest.mark.parametrize(("retry", "outcome"), [(False, "missed"), (True, "found")])
def test_a_pick_counts_by_the_time_of_its_click(retry, outcome):
    trial = ListeningTrial(text="it", retry=retry)
    trial.describe()
    trial.pick("p1", at=1.99)
    trial.pick("p2", at=2.5)
    trial.pick("p1", at=3)
    assert (trial.round.responses[0].piece, trial.round.responses[0].at) == ("p2", 2.5)
    assert trial.round.outcome == outcome


def test_the_pointers_path_is_bounded_and_runs_forwards():
    trial = ListeningTrial(text="it")
    trial.now = 100
    random = Random(0)
    for batch in range(30):
        samples = [(batch + n / 500 + random.gauss(0, 0.001), 0.5, 0.5) for n in range(500)]
        trial.runner.command(commands.ReportPointer(round=1, samples=samples))
    times = [sample[0] for sample in trial.round.pointer]
    assert times == sorted(set(times)) and len(times) == MAX_POINTER_SAMPLES


@pytest.mark.parametrize("role", ["participant", "wizard"])
def test_a_window_is_sent_nothing_that_depends_on_the_target(role):
    def sent(target):
        trial = ListeningTrial(target, text="it", sound_sha256=target, fixation=0.5)
        trial.describe()
        state = GameState()
        return [visible_to(role, event, state := advance(state, event)) for event in trial.events]

    assert sent("p1") == sent("p2")


@pytest.mark.parametrize("show_text", [False, True])
def test_a_sound_begins_one_preview_after_the_board(microphone, tone, show_text):  # noqa: F811
    trial = ListeningTrial(
        clock=time.perf_counter, text="it", show_text=show_text, preview=0.3, **tone
    )
    trial.shown("board", time.perf_counter())
    wait_until(lambda: trial.at(0).choices, "the sound")
    assert trial.round.onset("sound") >= trial.round.onset("board") + 0.298
    assert trial.round.tokens == ["it"] * show_text
    trial.runner.interrupt()
    assert trial.at(0).outcome == "interrupted"


def test_a_sound_that_has_changed_pauses_the_session(tone):
    soundfile.write(tone["path"], np.full(100, 0.1), 16000)
    state = ListeningTrial(**tone).journal.state
    assert state.paused.reason == "sound" and "has changed" in state.notice.message


@pytest.mark.parametrize(
    ("samples", "cause"), [(np.zeros(100), "only silence"), (np.full(500_000, 0.1), "120 s")]
)
def test_a_useless_sound_is_refused(tmp_path, samples, cause):
    soundfile.write(tmp_path / "a.wav", samples, 4000)
    with pytest.raises(InputError, match=cause):
        check_stimulus(tmp_path / "a.wav")


def test_the_export_and_replay_give_the_real_moments(tmp_path):
    assert pentogame("export", SAMPLE, "--to", "csv", "--out", tmp_path / "out").status == 0
    trials, path = (
        list(csv.DictReader((tmp_path / "out" / name).read_text("utf-8-sig").splitlines()))
        for name in ("listening.csv", "pointer.csv")
    )
    log = read_log(SAMPLE)
    played = log.state.rounds[0]
    reaction = played.responses[0].at - played.onset("sound")
    assert float(trials[0]["rt_description"]) == pytest.approx(reaction)
    assert len(path) == sum(len(each.pointer) for each in log.state.rounds) > 0
    marks = marks_of(open_session(SAMPLE).seekable_log)
    began = next(mark for mark in marks if mark.text == "Sound began")
    assert began.time == pytest.approx(played.onset("sound"))
