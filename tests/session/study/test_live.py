"""A live session with the virtual microphone, reached only through its wire."""

import errno
import itertools
import wave

import pytest

from pentogame.records.log import LogWriter, read_log
from pentogame.session import commands
from pentogame.session.host import Host
from pentogame.session.protocol import Mirror
from pentogame.session.study import run
from pentogame.session.study.setup import StudySetup
from tests.support.studies import write_study
from tests.support.virtual_microphone import microphone, wait_for_sound, wait_until  # noqa: F401
from tests.support.voices import LJSPEECH, RATE, save, say


class Console:
    def __init__(self, study):
        self.live = Host(StudySetup(study, "P01"))
        self.mirror = Mirror(self.live.connect("wizard"))
        self.live.start()

    def until(self, condition):
        wait_until(lambda: self.mirror.refresh() or condition(self.mirror), "the session")
        return self.mirror.state

    def begin(self):
        self.mirror.send(commands.Leave(stage="before-consent"))
        state = self.until(lambda m: m.state.study.stage == "consent")
        assert not state.audio, "nothing is recorded before consent"
        self.mirror.send(commands.Consent(research=False, share_audio=False))  # not the wizard's
        participant = Mirror(self.live.connect("participant"))
        participant.send(commands.Leave(stage="after-consent"))  # nor is this theirs
        participant.send(commands.Consent(research=True, share_audio=False))
        for stage in ("after-consent", "sound-check", "instructions"):
            self.mirror.send(commands.Leave(stage=stage))
        return self.until(lambda m: m.state.round and m.gauges.recording)

    def go_on(self):
        self.mirror.send(commands.Pause(on=False))
        return self.until(lambda m: m.state.round.trial.resumed and not m.state.paused)


@pytest.fixture
def console(tmp_path, microphone):  # noqa: F811
    """Of a study in a language with no speech model."""
    study, opened = write_study(tmp_path, language="fi"), []

    def open_console():
        opened.append(Console(study))
        return opened[-1]

    yield open_console
    for each in opened:
        each.live.close()


def test_it_records_in_a_language_with_no_speech_model(console, tmp_path):
    first = console()
    state = first.begin()
    assert state.input.recogniser is None and state.notice.kind == "no-recogniser"
    first.until(lambda m: m.gauges.now > state.time + 0.5)
    first.live.close()
    folder = first.live.folder
    assert (folder / "study.toml").read_bytes() == (tmp_path / "study.toml").read_bytes()
    with wave.open(str(folder / "audio.wav")) as audio:
        assert audio.getnframes() > 4000


def test_a_trial_waits_for_a_long_prompt_and_speech_under_one_is_marked(tmp_path, microphone):  # noqa: F811
    sound = say("Very good, that is the one that I was looking for.", voice=LJSPEECH)
    save(tmp_path / "long.wav", sound / 2)
    prompts = [{"key": "F1", "text": "Very good", "sound": "long.wav", "when": "found"}]
    name = say("the ice skater")
    console = Console(write_study(tmp_path, prompts=prompts, trials={"practice": 0}))
    try:
        console.begin()
        first = read_log(console.live.folder).state.round
        wait_for_sound(console.live.folder)
        console.mirror.send(commands.Act(round=1, action="select", piece=first.target))
        console.mirror.send(commands.Act(round=1, action="confirm"))
        console.until(lambda m: m.state.round.number == 2)
        microphone.play(name)
        state = console.until(lambda m: "skater" in m.state.round.tokens)
        assert state.round.tokens[:2] == ["the", "ice"]
        assert state.round.started > state.rounds[0].ended + len(sound) / RATE
        assert not state.round.prompted and not state.rounds[0].muted

        console.mirror.send(commands.Say(key="F1"))
        console.until(lambda m: m.state.study.prompt)
        microphone.play(name)
        played = console.until(lambda m: m.state.round.muted).round
        # The ear is muted a moment before the prompt is logged, so the voice may begin earlier.
        assert played.muted[0][0] < played.prompted[0][1]
        assert played.prompted[0][0] < played.muted[0][1]
    finally:
        console.live.close()


def test_two_programs_cannot_write_one_session(console):
    first = console()
    first.begin()
    second = console()
    second.until(lambda m: m.failure)
    assert "another program" in second.mirror.failure
    assert first.until(lambda m: True).study.restarts == 0 and not first.mirror.failure


def test_lost_and_doubled_messages_change_nothing(console):
    first = console()
    first.begin()
    fates, replies = itertools.cycle(["lost", "doubled", "whole"]), []

    def unreliable(request):
        fate = next(fates)
        if fate == "doubled":
            first.live.connect("wizard")(request)
        replies.append(first.live.connect("wizard")(request))
        return replies[0 if fate == "lost" else -1]

    mirror = Mirror(unreliable)
    for text in "abcdefg":
        mirror.send(commands.Note(text=text))
    wait_until(lambda: mirror.refresh() or len(mirror.state.study.notes) >= 7, "the notes")
    first.live.close()
    notes = read_log(first.live.folder).state.study.notes
    assert "".join(note.text for note in notes) == "abcdefg" and notes == mirror.state.study.notes


def test_an_unplugged_microphone_has_the_trial_begun_again(console, microphone):  # noqa: F811
    first = console()
    first.begin()
    wait_for_sound(first.live.folder)
    microphone.kill()
    assert first.until(lambda m: m.state.round.outcome).paused.reason == "microphone"
    microphone.start()
    first.until(lambda m: any(getattr(e, "kind", "") == "microphone-back" for e in m.history))
    state = first.go_on()
    assert [(r.trial.number, r.outcome) for r in state.rounds] == [(1, "interrupted"), (1, None)]


def test_a_filling_disk_pauses_the_trials(console, monkeypatch):
    first = console()
    first.begin()
    monkeypatch.setattr(run, "LEAST_FREE_BYTES", 2**70)
    assert first.until(lambda m: m.state.round.outcome).paused.reason == "disk"
    monkeypatch.setattr(run, "LEAST_FREE_BYTES", 0)
    assert first.go_on().round.trial.number == 1


def test_a_full_disk_stops_the_session_and_it_resumes(console, monkeypatch):
    def write_half(writer, event):
        writer._file.write(b'{"type":"no')
        raise OSError(errno.ENOSPC, "No space left on device")

    first = console()
    first.begin()
    with monkeypatch.context() as patch:
        patch.setattr(LogWriter, "append", write_half)
        first.mirror.send(commands.Note(text="one too many"))
        first.until(lambda m: m.failure)
    assert "No space left" in first.mirror.failure
    second = console()
    second.until(lambda m: m.state.study.restarts and m.state.paused and m.gauges.recording)
    state = second.go_on()
    assert [audio.file for audio in state.audio] == ["audio.wav", "audio-2.wav"]
    second.live.close()
    assert [r.trial.resumed for r in read_log(second.live.folder).state.rounds] == [False, True]


def test_a_recording_that_a_crash_kept_out_of_the_log_does_not_stop_the_resuming(console):
    first = console()
    first.begin()
    first.live.close()
    stray = first.live.folder / "audio-2.wav"
    stray.write_bytes(b"RIFF")
    state = console().until(lambda m: m.failure or len(m.state.audio) > 1)
    assert state.audio[-1].file == "audio-3.wav" and stray.read_bytes() == b"RIFF"


def test_a_changed_study_file_is_not_silently_resumed(console, tmp_path):
    first = console()
    first.begin()
    first.live.close()
    write_study(tmp_path, language="fi", seed=2)
    second = console()
    second.until(lambda m: m.failure)
    assert "has changed since P01 began" in second.mirror.failure
