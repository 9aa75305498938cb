"""`train`, then `play --model` with no further flag, through the start screen."""

import shutil
from dataclasses import replace
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from pentogame.game import events as ev
from pentogame.scene.boards import BOARDS
from pentogame.scene.figures import figures_in, read_figures
from pentogame.session.journal import Journal
from pentogame.ui import display
from pentogame.ui.play.window import GameWindow
from pentogame.ui.widgets.board.figures import drawing_of
from pentogame.words.tokens import Token
from tests.support.command import pentogame, refusal
from tests.support.connected import game_in
from tests.support.figures import write_figures
from tests.support.speech_models import user_home  # noqa: F401
from tests.support.voices import korean_model, save, say_korean  # noqa: F401

SWEDISH = {"ball": "bollen", "roof": "taket", "stick": "pinnen"}


def trained(folder, language, board, words, figures=None):
    """A model from sessions in which each shape in `words` was called by its word."""
    for speaker in range(3):
        session = folder / "sessions" / str(speaker)
        session.mkdir(parents=True)
        if figures:
            figures.copy_to(session)
        journal = Journal(session, lambda: 0.0)
        journal.emit(ev.SessionStarted(kind="play", language=language))
        for number, (shape, word) in enumerate(list(words.items()) * 4, 1):
            scene = board.deal(Random(100 * speaker + number))
            target = next(piece.id for piece in scene.pieces if piece.shape == shape)
            journal.emit(ev.RoundStarted(round=number, scene=scene, target=target))
            journal.emit(ev.TokenAdded(round=number, token=Token(word)))
            journal.emit(ev.RoundEnded(round=number, outcome="found"))
        journal.close()
    result = pentogame("train", folder / "sessions", "--out", folder / "model")
    assert not result.status, result
    return folder / "model"


@pytest.fixture
def figures(tmp_path):
    return read_figures(write_figures(tmp_path / "lab"))


@pytest.fixture
def opened(monkeypatch, shown, tmp_path):
    def play(model, *flags, **changes):
        setups = []
        monkeypatch.setattr(display, "display_problem", lambda: None)
        monkeypatch.setattr(
            "pentogame.ui.play.window.run_game", lambda setup, start: setups.append(setup) or 0
        )
        result = pentogame("play", "--model", model, "--out", tmp_path / "games", *flags)
        assert setups, result
        return shown(GameWindow(replace(setups[0], **changes)))

    return play


def begin(qtbot, window):
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: window.play_screen.board.picture is not None, timeout=30_000)
    return game_in(window)


def test_a_model_plays_on_the_figures_that_were_described(qtbot, opened, figures, tmp_path):
    model = trained(tmp_path, "sv", figures.board(4), SWEDISH, figures)
    shutil.rmtree(figures.folder)
    shutil.rmtree(tmp_path / "sessions")
    window = opened(model, "--input", "typed")
    assert list(window.start_screen.boards.tiles) == ["figures"]
    assert [b.text() for b in window.start_screen.language.buttons.values()] == ["Swedish"]
    game = begin(qtbot, window)
    scene, target = game.state.round.scene, game.state.round.target
    assert {piece.shape for piece in scene.pieces} == set(SWEDISH)
    assert drawing_of(scene.family, "ball")
    qtbot.keyClicks(QApplication.focusWidget(), SWEDISH[scene.piece(target).shape] + " ")
    qtbot.waitUntil(lambda: game.state.round.hypothesis == target, timeout=30_000)
    assert figures_in(game.folder).family == figures.family

    (model / "figures" / "ring.svg").unlink()
    assert "missing or changed" in refusal("play", "--model", model)


def test_a_model_without_its_figures_says_why_it_cannot_be_played(figures, tmp_path):
    model = trained(tmp_path, "sv", figures.board(4), SWEDISH)
    assert "holds no figures" in refusal("play", "--model", model)


def test_a_korean_tangram_model_plays_by_voice(qtbot, opened, korean_model, tmp_path, monkeypatch):  # noqa: F811
    # This model is too large to keep up on a busy computer.
    monkeypatch.setattr("pentogame.speech.recognition.HOPELESS_LAG_SECONDS", 600)
    model = trained(tmp_path, "ko", BOARDS["tangram"], {"A": "사람", "B": "학교"})
    assert "not for a pentomino board" in refusal("play", "--model", model, "--board", "pentomino")
    sound = save(tmp_path / "talk.wav", say_korean("안녕하세요 사람"))
    window = opened(model, "--input", sound, speech_model=korean_model)
    assert list(window.start_screen.boards.tiles) == ["tangram", "tangram-classic"]
    game = begin(qtbot, window)
    qtbot.waitUntil(lambda: bool(game.state.round.tokens), timeout=30_000)
    assert (game.state.session.board, game.state.input.recogniser[:4]) == ("tangram", "Vosk")
