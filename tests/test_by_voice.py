"""The whole path: synthetic speech, virtual microphone, sounddevice, Moonshine, window, log."""

import json
import time
from random import Random

import soundfile

from pentogame.game import events as ev
from pentogame.game.targets import target_order
from pentogame.records.log import read_log
from pentogame.scene.boards import BOARDS
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow
from tests.support.command import pentogame, start_pentogame
from tests.support.connected import game_in
from tests.support.virtual_microphone import microphone, wait_for_sound, wait_until  # noqa: F401
from tests.support.voices import RATE, save, say


def seed_with_red_cross_at_top_left():
    for seed in range(20_000):
        pieces = BOARDS["pentomino"].make_pieces(Random(seed))
        first = next(target_order([piece.id for piece in pieces], Random(f"targets {seed}")))
        if any((p.id, p.shape, p.color) == (first, "X", "#e02424") for p in pieces):
            target = BOARDS["pentomino"].deal(Random(seed)).piece(first)
            if max(target.x, target.y) < 0.4:
                return seed
    raise AssertionError("no such seed")


def test_the_piece_lights_up_before_the_sentence_ends(qtbot, microphone, tmp_path):  # noqa: F811
    clip = say("the red cross at the top left of the board")
    window = GameWindow(GameSetup(seed=seed_with_red_cross_at_top_left(), out=tmp_path), start=True)
    qtbot.addWidget(window)
    window.show()
    board = window.play_screen.board
    qtbot.waitUntil(lambda: board.picture is not None, timeout=30_000)
    game, target = game_in(window), board.picture.target
    assert game.state.input.source == "mic" and game.recording
    wait_for_sound(game.folder)

    player = microphone.play(clip, wait=False)
    qtbot.waitUntil(lambda: board.picture.hypothesis == target, timeout=15_000)
    assert player.poll() is None, "the clip was over before the highlight came"
    qtbot.waitUntil(lambda: game.state.score == 1, timeout=15_000)
    window.close()

    log = read_log(game.folder)
    first = log.state.rounds[0]
    assert first.first_try and {"red", "cross"} <= set(first.tokens)
    lit = next(e.t for e in log.events if isinstance(e, ev.HypothesisChanged) and e.piece == target)
    (audio,) = log.state.audio
    samples, _ = soundfile.read(game.folder / audio.file)
    (loud,) = (abs(samples) > 0.02).nonzero()
    began, ended = audio.start + loud[0] / RATE, audio.start + loud[-1] / RATE
    assert began < lit < ended
    assert abs(first.steps[0].token.start - began) < 0.35, "words and audio are on one clock"


def test_a_sound_file_plays_a_round_and_a_kill_loses_at_most_a_second(tmp_path):
    clip = save(tmp_path / "clip.wav", say(0.5, "the red cross at the top left", 30), rate=48_000)
    seed, out = seed_with_red_cross_at_top_left(), tmp_path / "out"
    process = start_pentogame("--start", "--input", clip, "--seed", seed, "--out", out)

    def logged(text):
        return any(text in path.read_text() for path in out.glob("*/events.jsonl"))

    try:
        wait_until(lambda: logged('"type":"audio"'), "the recording to start", 60)
        started = time.monotonic()
        wait_until(lambda: logged('"outcome":"found"'), "the pick")
    finally:
        process.kill()
        recorded_for = time.monotonic() - started
        process.communicate()
    report = json.loads(pentogame("check", out, "--json").out)
    assert report["readable"] and report["rounds"] >= 1 and report["words"] >= 5
    assert report["audio_seconds"] > recorded_for - 1
