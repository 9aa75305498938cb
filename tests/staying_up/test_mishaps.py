"""Things that break in mid-round, with the virtual microphone and the real recogniser."""

import threading

import numpy as np
import scipy.signal
import soundfile

from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.play.setup import GameSetup
from pentogame.speech import recognition
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.speech.samples import Converter
from pentogame.speech.sources import MicrophoneSource
from pentogame.ui.play.window import GameWindow
from pentogame.words.tokens import PAUSE, spoken
from tests.support.connected import Connected, committed, game_in
from tests.support.virtual_microphone import wait_until
from tests.support.voices import RATE, save, say

LONG = "the piece that I am thinking of is the one that you can see over there on the board"


def holds(recording, clip):
    """The clip is in the recording in one piece."""
    likeness = scipy.signal.correlate(recording, clip, "valid").max() / np.square(clip).sum()
    return likeness > 0.95


def test_the_game_waits_for_a_dead_audio_server_and_carries_on(microphone, start):
    game = start()
    microphone.play(say(LONG), wait=False)
    game.until_heard("thinking")
    microphone.kill()
    state = game.until(lambda state: state.paused)
    assert state.paused.reason == "microphone" and "gone" in state.notice.message

    microphone.start()
    state = game.until(lambda state: not state.paused and state.notice.kind == "gap")
    assert "microphone is back" in state.notice.message
    microphone.play(say(0.2, "the red cross"), wait=False)
    first = game.until_heard("cross").round
    assert first.number == 1 and "thinking" in first.tokens
    game.live.close()
    red = next(step.token for step in first.steps if step.token.text == "red")
    at = round((red.start - state.audio[0].start) * RATE)
    assert abs(game.recorded()[0][at : at + RATE // 4]).max() > 0.05, "the audio kept to the clock"


def test_a_microphone_lost_in_the_players_own_pause_is_still_waited_for(microphone, start):
    game = start()
    game.live.send(commands.Pause(on=True))
    game.until(lambda state: state.paused)
    microphone.kill()
    game.until_told("gone")
    game.live.send(commands.Pause(on=False))
    game.until(lambda state: state.paused and state.paused.reason == "microphone")
    game.live.send(commands.UseTyping())
    assert game.until(lambda state: not state.paused).input.source == "typed"


def test_a_fault_in_capture_pauses_the_game_and_typing_goes_on(microphone, start, monkeypatch):
    def fail(*arguments):
        raise MemoryError

    game = start()
    monkeypatch.setattr(Converter, "convert", fail)
    state = game.until(lambda state: state.paused)
    assert "MemoryError" in state.notice.message and game.recorded()[0].size
    game.live.send(commands.UseTyping())
    game.live.send(commands.Type(round=1, text="red cross ", final=False))
    game.until_heard("cross")


def test_an_overflow_is_padded_and_logged_and_is_no_hesitation(microphone, start, monkeypatch):
    queue, overflowing, lost = MicrophoneSource._queue, threading.Event(), []

    def lossy(source, frames, overflow):
        """The device goes on calling, and drops nine blocks in ten."""
        if overflowing.is_set() and len(lost) < 9:
            lost.append(frames)
            return
        queue(source, frames, overflow or bool(lost))
        lost.clear()

    monkeypatch.setattr(MicrophoneSource, "_queue", lossy)
    game = start()
    microphone.play(say(0.2, "the piece over there"), wait=False)
    game.until(lambda state: committed(state.round))
    overflowing.set()
    wait_until(lambda: len(game.gaps()) >= 6, "several overflows")
    game.live.close()
    gaps, state = game.gaps(), game.state
    pauses = [step.token for step in state.rounds[0].steps if step.token.text == PAUSE]
    assert not any(p.start < gap.end and gap.start < p.end for p in pauses for gap in gaps)
    assert state.audio[0].start + len(game.recorded()[0]) / RATE >= gaps[-1].end


def test_a_recogniser_that_raises_costs_no_audio_and_is_owned_up_to(microphone, start, monkeypatch):
    def fail(recogniser):
        raise MemoryError("out of memory")

    game, clip = start(), say("the green one")
    with monkeypatch.context() as patch:
        patch.setattr(Moonshine, "begin", fail)
        microphone.play(clip)
        game.until_told("Please say that again")
    microphone.play(say(0.5, "the red cross"), wait=False)
    game.until_heard("cross")
    assert holds(game.recorded()[0], clip)


def test_the_recognisers_process_is_killed_and_another_takes_over(microphone, start):
    game, clip = start(), say("the green one")
    Moonshine()._network._process.kill()
    microphone.play(clip)
    game.until_told("Please say that again")
    microphone.play(say(0.5, "the red cross"), wait=False)
    game.until_heard("cross")
    assert holds(game.recorded()[0], clip)


def test_a_recogniser_far_behind_costs_no_audio_and_is_owned_up_to(microphone, start, monkeypatch):
    stuck, free, begin = threading.Event(), threading.Event(), Moonshine.begin

    def slowly(*arguments):
        stuck.set()
        free.wait(60)
        return begin(*arguments)

    game, clip = start(), say("the green one")
    monkeypatch.setattr(Moonshine, "begin", slowly)
    try:
        microphone.play(clip, wait=False)
        assert stuck.wait(60)
        enough = len(game.recorded()[0]) + (recognition.HOPELESS_LAG_SECONDS + 0.5) * RATE
        wait_until(lambda: len(game.recorded()[0]) > enough, "the backlog to grow")
    finally:
        free.set()
    state = game.until(lambda state: state.notice and state.notice.kind == "gap")
    assert "say them again" in state.notice.message
    assert holds(game.recorded()[0], clip)
    microphone.play(say(0.3, "the red cross"), wait=False)
    game.until_heard("cross")


def test_a_sound_files_last_words_wait_for_a_slow_recogniser(tmp_path, monkeypatch):
    sound = save(tmp_path / "talk.wav", say(1, "the red cross"))
    game = Connected(GameSetup(seed=4, input=sound, out=tmp_path))
    begin = Moonshine.begin

    def after_the_file(*arguments):
        own = Connected(host=game.host)  # a mirror serves one thread
        wait_until(lambda: own.state.notice, "the file's end")
        wait_until(lambda: own.now() > own.state.notice.t + 0.5, "the game's patience to end")
        return begin(*arguments)

    monkeypatch.setattr("pentogame.session.microphone._AFTER_FILE_SECONDS", 0.3)
    monkeypatch.setattr(recognition, "HOPELESS_LAG_SECONDS", 600)
    game.start()
    try:
        wait_until(lambda: game.state.round, "the first round", 60)
        monkeypatch.setattr(Moonshine, "begin", after_the_file)
        wait_until(lambda: game.state.input.source == "typed", "typing to take over", 60)
    finally:
        game.close()
    assert "cross" in game.state.rounds[0].tokens


def test_words_that_are_recognised_late_never_count_for_the_next_round(
    microphone, start, monkeypatch
):
    stuck, begin = threading.Event(), Moonshine.begin

    def in_the_next_round(*arguments):
        stuck.set()
        own = Connected(host=game.live.host)  # a mirror serves one thread
        wait_until(lambda: own.state.round.number == 2, "the next round", 60)
        return begin(*arguments)

    game = start()
    monkeypatch.setattr("pentogame.session.rounds.base.RESULT_SECONDS", 0.1)
    monkeypatch.setattr(Moonshine, "begin", in_the_next_round)
    speaker = microphone.play(say("the green one in the corner"), wait=False)
    assert stuck.wait(60)
    game.live.send(commands.Skip(round=1))
    speaker.wait(60)
    microphone.play(say(0.6, "the red cross"), wait=False)
    second = game.until_heard("cross").round
    assert second.number == 2 and not {"green", "corner"} & set(second.tokens)


def test_closing_the_window_in_mid_utterance_keeps_words_and_sound(qtbot, microphone, tmp_path):
    threads, clip = set(threading.enumerate()), say(LONG, LONG, LONG)
    window = GameWindow(GameSetup(seed=4, out=tmp_path), start=True)
    qtbot.addWidget(window)
    window.show()
    qtbot.waitUntil(lambda: window.play_screen.board.picture is not None, timeout=60_000)
    game, speaker = game_in(window), microphone.play(clip, wait=False)
    qtbot.waitUntil(lambda: len(window.play_screen.transcript.chips) >= 3, timeout=60_000)
    closed = game.now()
    window.close()

    assert speaker.poll() is None and not game.failure
    assert set(threading.enumerate()) <= threads
    state = read_log(game.folder).state
    assert state.round.outcome == "interrupted" and spoken(state.round.tokens) and state.end
    (audio,) = state.audio
    assert audio.start + soundfile.info(game.folder / audio.file).duration > closed - 1
