"""A study from consent to a model that plays: synthetic speech, both windows, and a kill."""

import json
import signal
from random import Random

from pentogame.game.targets import target_order
from pentogame.records.log import read_log
from pentogame.scene.boards import BOARDS
from pentogame.session.commands import Answer, Type
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow
from tests.support.command import pentogame
from tests.support.connected import game_in
from tests.support.experimenter import until, wait
from tests.support.pilot import run_wizard
from tests.support.scenes import plain_description
from tests.support.studies import write_study
from tests.support.virtual_microphone import microphone, wait_for_sound  # noqa: F401
from tests.support.voices import say


def seed_that_begins_with(piece):
    """Of a game whose first target has this piece's colour and shape."""
    for seed in range(20_000):
        pieces = {p.id: p for p in BOARDS["pentomino"].make_pieces(Random(seed))}
        first = pieces[next(target_order(list(pieces), Random(f"targets {seed}")))]
        if (first.shape, first.color) == (piece.shape, piece.color):
            return seed
    raise AssertionError("no such seed")


def describe_and_answer(game, microphone, clip):  # noqa: F811
    """Gives the first round as it stands after the model's next guess."""

    def first():
        return game.state.rounds[0]

    picks = first().picks
    microphone.play(clip, wait=False)
    until(lambda: first().asking or first().picks != picks)
    if first().asks_yes_or_no:
        asking = first().asking
        meant = (asking.piece,) if asking.piece else asking.options[0].pieces
        game.send(Answer(round=1, yes=first().target in meant))
        until(lambda: first().asking != asking)
    elif asking := first().asking:
        fitting = [option for option in asking.options if first().target in option.pieces]
        game.send(Type(round=1, text=fitting[0].text if fitting else "no idea", final=True))
        until(lambda: first().asking != asking)
    wait(0.3)
    return first()


def test_a_killed_study_resumes_and_trains_a_model_that_plays(qtbot, microphone, tmp_path):  # noqa: F811
    study = write_study(tmp_path, trials={"practice": 1, "main": 4, "repeats": 2})
    sessions, model = tmp_path / "sessions", tmp_path / "model"

    assert run_wizard(study, microphone, "heard 3", signal.SIGKILL) == -signal.SIGKILL
    report = json.loads(pentogame("check", sessions, "--json").out)
    assert report["readable"] and report["words"] >= 6 and report["audio_seconds"] > 5

    # The console is hidden in the debrief, and still the program ends when told to.
    assert run_wizard(study, microphone, "debrief", signal.SIGTERM) == 0
    state = read_log(sessions / "P001").state
    assert [(r.trial.number, r.outcome, r.trial.resumed) for r in state.rounds] == [
        (1, "found", False),
        (2, "found", False),
        (3, "interrupted", False),
        (3, "found", True),
        (4, "found", False),
        (5, "found", False),
    ]
    assert all(round.tokens for round in state.rounds)
    assert state.end.completed and state.study.restarts == 1 and len(state.audio) == 2
    assert state.study.answers == {"understood": "Yes"}

    assert pentogame("train", sessions, "--out", model).status == 0
    assert json.loads((model / "model.json").read_text())["rounds"] == 4

    taught = state.round.scene.piece(state.round.target)
    setup = GameSetup(seed=seed_that_begins_with(taught), model=model, out=tmp_path / "games")
    window = GameWindow(setup, start=True)
    qtbot.addWidget(window)
    window.show()
    until(lambda: window.play_screen.board.picture)
    game = game_in(window)
    wait_for_sound(game.folder)
    clip = say(plain_description(taught))
    first = describe_and_answer(game, microphone, clip)
    assert first.belief[first.scene.ids.index(first.target)] > 1 / len(first.scene.ids)
    # Four rounds teach little, so the model may have to ask about several pieces.
    for _ in range(6):
        first = first if first.outcome else describe_and_answer(game, microphone, clip)
    assert first.outcome == "found"
